// Integer, NV and ARM forms of cooperative matrices, and the length as an array's size.
// args: --target-env vulkan1.3
// has: OpCooperativeMatrixMulAddKHR OpCooperativeMatrixMulAddNV OpCooperativeMatrixStoreNV OpSpecConstantOp
// has: SPV_ARM_cooperative_matrix_layouts
// glslang: only the length of an NV matrix is a constant to it
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_integer_cooperative_matrix : require
#extension GL_EXT_shader_64bit_indexing : require

layout(binding = 0) coherent buffer Data { uint words[]; };
shared uvec4 tile[64];

void main() {
    coopmat<int8_t, gl_ScopeSubgroup, 16, 32, gl_MatrixUseA> a;
    coopmat<uint8_t, gl_ScopeSubgroup, 32, 8, gl_MatrixUseB> b;
    coopmat<int, gl_ScopeSubgroup, 16, 8, gl_MatrixUseAccumulator> c;
    coopMatLoad(a, tile, 0, 2, gl_CooperativeMatrixLayoutRowBlockedInterleavedARM);
    coopMatLoad(b, words, 0ul, 2u, gl_CooperativeMatrixLayoutRowMajor);
    c = coopMatMulAdd(a, b, c, gl_MatrixOperandsSaturatingAccumulation);
    int components[c.length()];
    components[0] = c[0];

    icoopmatNV<8, gl_ScopeSubgroup, 8, 8> bytes;
    coopMatLoadNV(bytes, words, components[0], 2, true);
    coopMatStoreNV(coopMatMulAddNV(bytes, bytes, icoopmatNV<32, gl_ScopeSubgroup, 8, 8>(0)), words, 0, 8, false);
}
