// GL_ARB_shader_ballot and the votes, in a workgroup of one invocation.
// has: OpSubgroupBallotKHR OpSubgroupReadInvocationKHR OpSubgroupAllEqualKHR BuiltIn.SubgroupLeMask
// lacks: Capability.GroupNonUniformBallot
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
#extension GL_ARB_gpu_shader_int64 : require
#include <put.glsl>

void main() {
    put(unpackUint2x32(ballotARB(live(1) == 1))); // = 1u 0u
    put(unpackUint2x32(ballotARB(live(1) == 2))); // = 0u 0u
    put(uvec3(gl_SubGroupEqMaskARB, gl_SubGroupLeMaskARB, gl_SubGroupLtMaskARB)); // = 1u 1u 0u
    put(uint(gl_SubGroupGeMaskARB & 3ul)); // = 3u
    put(uint(gl_SubGroupGtMaskARB & 3ul)); // = 2u
    put(readInvocationARB(live(vec2(1.5, 2.5)), gl_SubGroupInvocationARB)); // = 1.5 2.5
    put(readFirstInvocationARB(live(-3))); // = -3
    put(bvec3(anyInvocation(live(1) == 1), allInvocationsARB(live(1) == 2), allInvocationsEqual(live(1) == 2))); // = true false true
}
