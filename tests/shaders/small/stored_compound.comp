// Compound assignment to a type that can only be stored, which glslang allows. It needs no small arithmetic.
// lacks: Capability.Float16 Capability.Int16 Capability.Int8
// glslang: it asks for the capabilities of small arithmetic
// storage 0: 1.0hf 2.0hf 2048.0hf 3.0hf -32768s -7s 200ub 100ub _s
// expect 0: 3.0hf 6.0hf 2052.0hf 3.0hf 32761s -2s 44ub 50ub _s
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(std430, binding = 0) buffer Data { f16vec2 pair; float16_t h[2]; int16_t s[2]; uint8_t b[2]; };

void main() {
    pair *= h[1];
    h[0] += h[1];
    s[0] += s[1];
    s[1] >>= int16_t(2);
    b[0] += b[1];
    b[1] /= uint8_t(2);
}
