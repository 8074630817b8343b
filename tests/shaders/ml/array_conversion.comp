// GL_QCOM_cooperative_matrix_conversion.
// args[valid]: --target-env vulkan1.3
// args[faulty]: --target-env vulkan1.3 -DFAULTY
// has[valid]: OpBitCastArrayQCOM OpExtractSubArrayQCOM OpCompositeConstructCoopMatQCOM OpCompositeExtractCoopMatQCOM
// glslang[faulty]: it lets some of these through
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_QCOM_cooperative_matrix_conversion : require

void main() {
    uint words[16], row[8];
    float16_t halves[16];
    coopmat<float16_t, gl_ScopeSubgroup, 64, 16, gl_MatrixUseA> a;
    extractSubArrayQCOM(words, 8, row);
    vectorToCoopmatQCOM(row, a);
    coopmatToVectorQCOM(a, halves);
    bitcastQCOM(halves, row);
#ifdef FAULTY
    extractSubArrayQCOM(words, 9, row); // error[faulty]: past the end
    bitcastQCOM(halves, words); // error[faulty]: same size
    vectorToCoopmatQCOM(words, a); // error[faulty]: as large as a row
#endif
}
