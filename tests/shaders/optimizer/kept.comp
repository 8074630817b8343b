// What the host or other invocations can tell apart stays, though nothing uses its result.
// args: -O --target-env vulkan1.1
// has: OpControlBarrier OpAtomicIAdd OpGroupNonUniformIAdd OpLoopMerge Decoration.SpecId Decoration.NoContraction StorageClass.Uniform
// glslang: It has no optimizer of its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(constant_id = 3) const int UNUSED = 1;
layout(binding = 0) uniform Unread { int unread; };
shared int counter;

void main() {
    barrier();
    atomicAdd(counter, 1);
    subgroupAdd(1);
    for (int i = 0; i < live(2); i++) {}
    precise float exact = live(3.0) * 2.0 + 1.0;
    put(exact); // = 7.0
}
