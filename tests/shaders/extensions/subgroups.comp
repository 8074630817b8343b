// The subgroup operations, in a workgroup of four that fits one subgroup.
// args: --target-env vulkan1.1
#version 460
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(local_size_x = 4) in;

// Every invocation computes, and the third reports.
#define THIRD(T, x) { T value = x; if (id == 2u) put(value); subgroupBarrier(); }

void main() {
    uint id = gl_SubgroupInvocationID;
    int n = int[](3, -1, 4, 2)[id];
    THIRD(uvec2, uvec2(gl_NumSubgroups, gl_SubgroupID)) // = 1u 0u
    THIRD(uvec3, uvec3(gl_SubgroupEqMask.x, gl_SubgroupLtMask.x, gl_SubgroupLeMask.x)) // = 4u 3u 7u
    THIRD(bvec4, bvec4(subgroupElect(), subgroupAll(n > 0), subgroupAny(n < 0), subgroupAllEqual(n))) // = false false true false
    THIRD(ivec2, ivec2(subgroupBroadcast(n, 1u), subgroupBroadcastFirst(n))) // = -1 3
    uvec4 votes = subgroupBallot(n > 0);
    THIRD(uvec3, uvec3(votes.x, subgroupBallotFindLSB(votes), subgroupBallotFindMSB(votes))) // = 13u 0u 3u
    THIRD(uvec2, uvec2(subgroupBallotBitCount(votes), subgroupBallotInclusiveBitCount(votes))) // = 3u 2u
    THIRD(uint, subgroupBallotExclusiveBitCount(votes)) // = 1u
    THIRD(bvec2, bvec2(subgroupInverseBallot(votes), subgroupBallotBitExtract(votes, 1u))) // = true false
    THIRD(ivec4, ivec4(subgroupAdd(n), subgroupMul(n), subgroupMin(n), subgroupMax(n))) // = 8 -24 -1 4
    THIRD(uvec2, uvec2(subgroupMin(uint(n)), subgroupMax(uint(n)))) // = 2u 0xffffffff
    THIRD(ivec3, ivec3(subgroupAnd(n | 8), subgroupOr(n & 6), subgroupXor(n))) // = 8 6 -6
    THIRD(bvec3, bvec3(subgroupAnd(n > 0), subgroupOr(n > 0), subgroupXor(n > 0))) // = false true true
    THIRD(vec2, subgroupInclusiveAdd(vec2(n, 0.5))) // = 6.0 1.5
    THIRD(vec2, vec2(subgroupExclusiveMul(float(n)), subgroupExclusiveMin(float(n)))) // = -3.0 -1.0
    THIRD(ivec2, ivec2(subgroupClusteredAdd(n, 2u), subgroupClusteredMin(n, 2u))) // = 6 2
    THIRD(ivec2, ivec2(subgroupShuffle(n, 3u - id), subgroupShuffleXor(n, 2u))) // = -1 3
    THIRD(ivec2, ivec2(subgroupShuffleUp(n, 2u), subgroupShuffleDown(n, 1u))) // = 3 2
    THIRD(ivec2, ivec2(subgroupQuadBroadcast(n, 3u), subgroupQuadSwapHorizontal(n))) // = 2 2
    THIRD(ivec2, ivec2(subgroupQuadSwapVertical(n), subgroupQuadSwapDiagonal(n))) // = 3 -1
}
