// A product of cooperative matrices, one of whose sizes is a specialization constant.
// args: --target-env vulkan1.3
// has: Capability.CooperativeMatrixKHR OpCooperativeMatrixMulAddKHR OpCooperativeMatrixLengthKHR OpFConvert
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint K = 16u;
layout(std430, binding = 0) buffer Data { float16_t cells[]; };
#define SUM(T) coopmat<T, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>

void main() {
    coopmat<float16_t, gl_ScopeSubgroup, 16, K, gl_MatrixUseA> a;
    coopmat<float16_t, gl_ScopeSubgroup, K, 16, gl_MatrixUseB> b;
    coopMatLoad(a, cells, 0u, K, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b, cells, 256u, K, gl_CooperativeMatrixLayoutColumnMajor);
    SUM(float) sum = coopMatMulAdd(a, b, SUM(float)(1.0));
    for (int i = 0; i < sum.length(); i++) sum[i] = max(sum[i], 0.0);
    coopMatStore(SUM(float16_t)(sum * 0.5 + sum), cells, 512u, 16u, gl_CooperativeMatrixLayoutRowMajor);
}
