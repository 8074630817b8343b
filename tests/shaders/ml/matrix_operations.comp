// Reductions, per-element operations and changes of use ask for the extension that the shader names.
// args[nv]: --target-env vulkan1.3 -DNV
// args[ext]: --target-env vulkan1.3
// has: OpCooperativeMatrixReduceEXT OpCooperativeMatrixPerElementOpEXT
// has[nv]: SPV_NV_cooperative_matrix2 OpCooperativeMatrixTransposeNV
// lacks[nv]: SPV_EXT_cooperative_matrix_maintenance1
// has[ext]: SPV_EXT_cooperative_matrix_maintenance1 Decoration.CooperativeMatrixTransposeEXT
// lacks[ext]: SPV_NV_cooperative_matrix2
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#ifdef NV
#extension GL_NV_cooperative_matrix2 : require
#define NAMED(name) name##NV
#else
#extension GL_EXT_cooperative_matrix_maintenance1 : require
#define NAMED(name) name##EXT
#endif

float greater(const in float a, const in float b) { return max(a, b); }
float masked(const in uint row, const in uint column, const in float x, const in float y, const in uint end) {
    return column < end ? x - y : 0.0;
}

void main() {
    coopmat<float, gl_ScopeSubgroup, 16, 8, gl_MatrixUseAccumulator> scores, greatest;
    NAMED(coopMatReduce)(greatest, scores, NAMED(gl_CooperativeMatrixReduceRow), greater);
    NAMED(coopMatPerElement)(scores, scores, masked, greatest, 5u);
    coopmat<float16_t, gl_ScopeSubgroup, 16, 8, gl_MatrixUseA>(scores);
    coopmat<uint, gl_ScopeSubgroup, 16, 8, gl_MatrixUseB>(coopmat<int, gl_ScopeSubgroup, 16, 8, gl_MatrixUseAccumulator>(1));
    coopmat<float16_t, gl_ScopeSubgroup, 8, 16, gl_MatrixUseB> transposed;
    NAMED(coopMatTranspose)(transposed, scores);
#ifndef NV
    scores[0] = coopMatGetCoordinateEXT(scores, 0).y;
    greatest = coopmat<float, gl_ScopeSubgroup, 16, 8, gl_MatrixUseAccumulator>(coopmat<float16_t, gl_ScopeSubgroup, 16, 8, gl_MatrixUseA>(1));
#endif
}
