// Invocation ids, shared memory and barriers (7.1.6, 8.16).
// has: OpControlBarrier OpMemoryBarrier ExecutionMode.LocalSize StorageClass.Workgroup
// groups: 2 1 1
// storage 0: 0u*18
// expect 0: 11u 10u 1u 0u 11u 10u 1u 0u
// expect 0 32: 0u 1u 10u 11u 2u 3u 12u 13u 6u 6u
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(local_size_x = 2, local_size_y = 2) in;
layout(std430, binding = 0) buffer Data { uint reversed[2][4]; uint global[2][4]; uint sums[2]; };
shared uint tile[gl_WorkGroupSize.x * gl_WorkGroupSize.y];
shared uint sum;

void main() {
    uint index = gl_LocalInvocationIndex, group = gl_WorkGroupID.x;
    tile[index] = gl_LocalInvocationID.y * 10u + gl_LocalInvocationID.x;
    if (index == 0u) sum = 0u;
    memoryBarrierShared();
    barrier();
    reversed[group][index] = tile[3u - index];
    global[group][index] = gl_GlobalInvocationID.y * 10u + gl_GlobalInvocationID.x;
    atomicAdd(sum, index);
    groupMemoryBarrier();
    memoryBarrierBuffer();
    memoryBarrier();
    barrier();
    if (index == 0u) sums[group] = sum;
    if (gl_GlobalInvocationID == uvec3(0)) put(gl_NumWorkGroups * gl_WorkGroupSize); // = 4u 2u 1u
}
