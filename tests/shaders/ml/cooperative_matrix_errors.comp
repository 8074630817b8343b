// What GL_KHR_cooperative_matrix forbids.
// args: --target-env vulkan1.3
// glslang: it stops at the first of these, and lets some through
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require

layout(binding = 0) readonly buffer Data { float data[]; };
coopmat bare; // error: <type, scope, rows, columns, use>
coopmat<vec2, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> vectors; // error: holds scalars
coopmat<float, gl_ScopeSubgroup, 0, 8, gl_MatrixUseA> empty; // error: at least 1
coopmat<float, gl_ScopeDevice, 8, 8, gl_MatrixUseA> vast; // error: `gl_ScopeSubgroup` or `gl_ScopeWorkgroup`
shared coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> common_one; // error: storage qualifier

void main() {
    coopmat<float, gl_ScopeSubgroup, 8, 16, gl_MatrixUseA> a;
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB> b;
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> c;
    float own[64];
    coopMatMulAdd(a, b, c); // error: M×K, K×N and M×N
    coopMatMulAdd(b, b, c); // error: uses A, B and accumulator
    coopMatLoad(c, own, 0, 8, 0); // error: in a buffer or in shared memory
    coopMatStore(c, data, 0, 8, 0); // error: readonly
    coopMatLoad(c, data, 0, 8, int(own[0])); // error: constant expression
    coopMatLoad(c, data, 0ul, 8, 0); // error: GL_EXT_shader_64bit_indexing
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB>(c); // error: GL_NV_cooperative_matrix2
    coopMatLoad(c, data, 0, 8, gl_CooperativeMatrixLayoutRowBlockedInterleavedARM); // error: 1, 2 or 4
    c + 1.0; // error: cannot take
    c * 2; // error: cannot take
}
