// Derivatives in a compute shader need quads that fill the workgroup.
// args[quads]: -DWIDTH=2
// args[odd]: -DWIDTH=3
// has[quads]: ExecutionMode.DerivativeGroupQuadsKHR SPV_KHR_compute_shader_derivatives OpImageSampleImplicitLod
// error[odd] 16: even
#version 450
#extension GL_KHR_compute_shader_derivatives : require

layout(derivative_group_quadsKHR) in;
layout(local_size_x = WIDTH, local_size_y = 2) in;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) buffer Data { vec4 v; };

void main() { v = texture(picture, v.xy) + dFdxFine(v); }

