// Computes max(x * scale + bias, 0) in place, four values an invocation, in one of three precisions.
#version 450

#if defined(FP16_ARITHMETIC)
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define Stored f16vec4
#define Computed f16vec4
#elif defined(FP16_STORAGE)
#extension GL_EXT_shader_16bit_storage : require
#define Stored f16vec4
#define Computed vec4
#else
#define Stored vec4
#define Computed vec4
#endif

layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Tensor { Stored values[]; };
layout(push_constant) uniform Parameters { float scale; float bias; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= values.length()) return;
    Computed x = Computed(values[i]);
    values[i] = Stored(max(x * Computed(scale) + Computed(bias), Computed(0)));
}

// The project's tests run each variant on the data below (see docs/testing.md).
// push: 2.0 1.0
// args[fp32]:
// lacks[fp32]: Capability.Float16 Capability.StorageBuffer16BitAccess
// storage[fp32] 0: -3.0 0.0 0.25 4.0
// expect[fp32] 0: 0.0 1.0 1.5 9.0
// args[fp16s]: -DFP16_STORAGE
// lacks[fp16s]: Capability.Float16
// storage[fp16s] 0: -3.0hf 0.0hf 0.25hf 4.0hf
// expect[fp16s] 0: 0.0hf 1.0hf 1.5hf 9.0hf
// args[fp16sa]: -DFP16_ARITHMETIC
// has[fp16sa]: Capability.Float16
// storage[fp16sa] 0: -3.0hf 0.0hf 0.25hf 4.0hf
// expect[fp16sa] 0: 0.0hf 1.0hf 1.5hf 9.0hf
