// Without a grouping, NVIDIA's extension leaves a compute shader at the first level of detail.
// has: OpImageSampleExplicitLod
#version 450
#extension GL_NV_compute_shader_derivatives : require

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) buffer Data { vec4 v; };

void main() { v = texture(picture, v.xy); }
