// Subgroup operations and rotation on every extended type.
// args: --target-env vulkan1.1
// args[int8]: -DT=int8_t -DT2=i8vec2
// args[uint16]: -DT=uint16_t -DT2=u16vec2
// args[int64]: -DT=int64_t -DT2=i64vec2
// args[float16]: -DT=float16_t -DT2=f16vec2
// args[double]: -DT=double -DT2=dvec2
// has: OpGroupNonUniformRotateKHR SPV_KHR_subgroup_rotate
// storage 0: 0*20
// expect 0: 10 1 1 2 2  10 3 2 3 1  10 6 3 4 4  10 10 4 _ 3
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_rotate : require
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Data { int found[4][5]; };

void main() {
    uint id = gl_SubgroupInvocationID;
    T n = T(id + 1u);
    T2 pair = T2(T(0), n);
    found[id] = int[](
        int(subgroupAdd(n)),
        int(subgroupInclusiveAdd(pair).y),
        int(subgroupInclusiveMax(n)),
        int(subgroupRotate(pair, 1u).y),
        int(subgroupClusteredRotate(n, 1u, 2u)));
}
