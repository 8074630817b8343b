// HLSL's bitwise reductions take no 16-bit integers.
// args: --target-env vulkan1.1
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#include <put.glsl>
layout(local_size_x = 2) in;

void main() {
    int16_t n = int16_t(gl_LocalInvocationIndex == 0u ? -4 : 6);
    ivec3 results = ivec3(subgroupAnd(n), subgroupOr(n), subgroupXor(n));
    if (gl_LocalInvocationIndex == 0u) put(results); // = 4 -2 -6
}
