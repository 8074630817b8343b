// Interpolation of a 16-bit input. It does not run, since lavapipe lacks `storageInputOutput16`.
// has: Capability.StorageInputOutput16 Capability.InterpolationFunction
// has: Std450.InterpolateAtCentroid Std450.InterpolateAtSample Std450.InterpolateAtOffset
#version 460
#extension GL_AMD_gpu_shader_half_float : require
layout(location = 0) in f16vec3 plane;
layout(location = 0) out f16vec3 color;

void main() {
    color = interpolateAtOffset(plane, f16vec2(0.25hf, -0.25hf));
    color.x += interpolateAtCentroid(plane.x);
    color.yz += interpolateAtSample(plane.xy, 1);
}
