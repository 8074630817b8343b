// The atomics of GL_NV_shader_atomic_fp16_vector, on buffers and images.
// has: Capability.AtomicFloat16VectorNV SPV_NV_shader_atomic_fp16_vector
// has: OpAtomicFAddEXT OpAtomicFMinEXT OpAtomicFMaxEXT OpAtomicExchange OpImageTexelPointer
#version 460
#extension GL_NV_shader_atomic_fp16_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(std430, binding = 0) buffer Data { f16vec4 four; f16vec2 two; };
layout(binding = 1, rg16f) uniform image2D pairs;
layout(binding = 2, rgba16f) uniform image3D quads;

void main() {
    f16vec2 a = atomicMin(two, atomicAdd(two, f16vec2(1)));
    f16vec4 b = atomicExchange(four, atomicMax(four, a.xyxy));
    a = imageAtomicMax(pairs, ivec2(1), imageAtomicAdd(pairs, ivec2(0), a));
    four = imageAtomicExchange(quads, ivec3(1), imageAtomicMin(quads, ivec3(0), b + a.xyxy));
}
