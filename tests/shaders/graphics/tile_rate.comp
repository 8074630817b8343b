// Beside a tile shading rate, a stated workgroup size is only the constant.
// has: ExecutionMode.TileShadingRateQCOM BuiltIn.WorkgroupSize
// lacks: ExecutionMode.LocalSize
// glslang: it leaves out the capability that the rate needs.
#version 460
#extension GL_QCOM_tile_shading : require

layout(shading_rate_xQCOM = 2) in;
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uvec3 size; };

void main() { size = gl_WorkGroupSize + gl_TileDimensionQCOM; }
