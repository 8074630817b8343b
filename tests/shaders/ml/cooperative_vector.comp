// GL_NV_cooperative_vector: a layer of a network and its training step.
// args[valid]: --target-env vulkan1.3
// args[faulty]: --target-env vulkan1.3 -DFAULTY
// has[valid]: OpCooperativeVectorMatrixMulAddNV OpCooperativeVectorMatrixMulNV Capability.CooperativeVectorTrainingNV Std450.Tanh
// glslang[faulty]: it lets some of these through
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_NV_cooperative_vector : require

layout(binding = 0) buffer Data { float16_t data[]; };
const int HALF = gl_ComponentTypeFloat16NV, OPTIMAL = gl_CooperativeVectorMatrixLayoutTrainingOptimalNV;

void main() {
    coopvecNV<float16_t, 6> inputs;
    coopvecNV<float16_t, 16> hidden;
    coopVecLoadNV(inputs, data, 0);
    coopVecMatMulAddNV(hidden, inputs, HALF, data, 64, HALF, data, 16, HALF, 16, 6, OPTIMAL, false, 0);
    hidden = max(tanh(hidden * 2.0hf), coopvecNV<float16_t, 16>(0));
    coopVecMatMulNV(inputs, hidden, HALF, data, 64, HALF, 6, 16, OPTIMAL, true, 0);
    coopVecOuterProductAccumulateNV(hidden, inputs, data, 1024, 0, OPTIMAL, HALF);
    coopVecReduceSumAccumulateNV(hidden, data, 2048);
    coopVecStoreNV(coopvecNV<float, 6>(vec4(inputs[5]), 1, 2), data, 0);
#ifdef FAULTY
    coopVecMatMulNV(inputs, hidden, HALF, data, 64, HALF, 7, 16, OPTIMAL, true, 0); // error[faulty]: M components
    coopVecMatMulNV(inputs, hidden, HALF, data, 64, HALF, 6, 8, OPTIMAL, true, 0); // error[faulty]: K values
    coopvecNV<int8_t, 6> bytes;
    coopVecMatMulNV(bytes, hidden, HALF, data, 64, HALF, 6, 16, OPTIMAL, true, 0); // error[faulty]: a result of `int`
    sin(hidden); // error[faulty]: no overload
    hidden + 1.0hf; // error[faulty]: cannot take
    coopvecNV<float, 16> wide = hidden; // error[faulty]: cannot initialize
#endif
}
