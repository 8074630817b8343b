// INTEL's integer functions, the vendors' built-ins about the processor, split barriers and wait queues.
// args: --target-env vulkan1.1
// has: OpAbsISubINTEL OpAbsUSubINTEL OpUCountTrailingZerosINTEL OpIAverageRoundedINTEL OpUMul32x16INTEL
// has: BuiltIn.SMIDNV BuiltIn.CoreIDARM BuiltIn.DeviceIndex OpControlBarrierArriveEXT OpControlBarrierWaitEXT
// has: SPV_QCOM_multiple_wait_queues
// glslang: it leaves out the extension of the wait queues.
#version 450
#extension GL_INTEL_shader_integer_functions2 : require
#extension GL_NV_shader_sm_builtins : require
#extension GL_ARM_shader_core_builtins : require
#extension GL_EXT_device_group : require
#extension GL_EXT_split_barrier : require
#extension GL_QCOM_multiple_wait_queues : require

layout(binding = 0) buffer Data { uvec2 u; ivec2 i; };

void main() {
    controlBarrierArrive();
    u = absoluteDifference(i, i.yx) + absoluteDifference(u, u.yx) + countLeadingZeros(u) + countTrailingZeros(u);
    i = addSaturate(i, i) + subtractSaturate(i, i) + average(i, i) + averageRounded(i, i) + gl_DeviceIndex;
    controlBarrierWait();
    [[multiple_wait_queuesQCOM(2)]] for (uint k = 0; k < gl_SMCountNV; k++) u.x += multiply32x16(gl_SMIDNV, gl_CoreIDARM);
}
