// The derivatives of a 16-bit value that is (x, 2y, x - y) at the position (x, y) in pixels.
// vertex: ../graphics/cover.vert
// has: Capability.Float16 Capability.DerivativeControl
#version 460
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    f16vec2 at = f16vec2(gl_FragCoord);
    f16vec3 plane = f16vec3(at.x, 2.0hf * at.y, at.x - at.y);
    f16vec3 scalar = f16vec3(dFdx(plane.x), dFdy(plane.y), fwidth(plane.z));
    f16mat3x2 fine = f16mat3x2(dFdxFine(plane.xy), dFdyFine(plane.xy), fwidthFine(plane.xy));
    f16mat3 coarse = f16mat3(dFdxCoarse(plane), dFdyCoarse(plane), fwidthCoarse(plane));
    if (gl_FragCoord.xy != vec2(2.5, 1.5)) return;
    put(vec3(scalar)); // = 1.0 2.0 2.0
    put(mat3x2(fine)); // = 1.0 0.0 0.0 2.0 1.0 2.0
    put(mat3(coarse)); // = 1.0 0.0 1.0 0.0 2.0 -1.0 1.0 2.0 2.0
}
