// GL_KHR_cooperative_matrix: loads in both layouts, a product, arithmetic, conversion and components.
// args: --target-env vulkan1.3
// has: OpCooperativeMatrixMulAddKHR OpMatrixTimesScalar Capability.VulkanMemoryModel
// lacks: Capability.CooperativeMatrixLayoutsARM Capability.CooperativeMatrixConversionsNV
// storage 0: 0.0hf*8 1.0hf*8 2.0hf*8 3.0hf*8 0.0hf*32
// storage 1: 0.0*128
// expect 1: 2.0*8 18.0*8 34.0*8 50.0*8 2.0*32
// expect 1 256: 1.0 2.0 3.0 4.0 1.0*4 1.0 2.0 3.0 4.0 1.0*4
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require

layout(local_size_x = 8) in;
layout(constant_id = 0) const int N = 8;
layout(binding = 0) readonly buffer Input { float16_t halves[]; };
layout(binding = 1) writeonly buffer Output { vec4 results[]; };

#define MATRIX(type, use) coopmat<type, gl_ScopeSubgroup, N, N, gl_MatrixUse##use>

void main() {
    MATRIX(float16_t, A) a;
    coopMatLoad(a, halves, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    MATRIX(float, Accumulator) sum = coopMatMulAdd(a, MATRIX(float16_t, B)(1), MATRIX(float, Accumulator)(1));
    coopMatStore(sum * 2.0, results, 0, 2, gl_CooperativeMatrixLayoutRowMajor);

    MATRIX(float16_t, Accumulator) transposed;
    coopMatLoad(transposed, halves, 0, 8, gl_CooperativeMatrixLayoutColumnMajor);
    sum = MATRIX(float, Accumulator)(transposed);
    for (int i = 0; i < sum.length(); i++) sum[i] += 1.0;
    coopMatStore(sum, results, 16, 2, gl_CooperativeMatrixLayoutRowMajor);
}
