// Squares the numbers of a buffer in place, four an invocation. The precision variant defines the types and the macros.
#version 450

#if NCNN_fp16_storage
#extension GL_EXT_shader_16bit_storage : require
#endif
#if NCNN_fp16_arithmetic
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#endif

layout(local_size_x = 4) in;
layout(binding = 0) buffer Tensor { sfpvec4 values[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    afpvec4 x = buffer_ld4(values, i);
    x *= x;
    buffer_st4(values, i, x);
}
