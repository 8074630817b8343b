// What glslang allows on a type that can only be stored: compound assignment, `?:` and filling a vector.
// lacks: Capability.Float16 Capability.Int16 Capability.Int8
// glslang: it asks for the capabilities of small arithmetic
// storage 0: 1.0hf 2.0hf 2048.0hf 3.0hf -32768s -7s 200ub 100ub _s
// expect 0: 3.0hf 6.0hf 2052.0hf 3.0hf 32761s -2s 44ub 50ub _s
// storage 1: _ _ _ _ 1
// expect 1: 3.0hf 3.0hf 0.5hf 0.5hf -2b -2b -2b -2b 3.0hf 100us 2
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(std430, binding = 0) buffer Data { f16vec2 pair; float16_t h[2]; int16_t s[2]; uint8_t b[2]; };
layout(std430, binding = 1) buffer More { f16vec2 filled[2]; i8vec4 bytes; float16_t chosen; uint16_t count; int calls; };

void main() {
    pair *= h[1];
    h[0] += h[1];
    s[0] += s[1];
    s[1] >>= 2;
    b[0] += b[1];
    b[1] /= uint8_t(2);

    filled[0] = f16vec2(h[1]);
    filled[1] = f16vec2(0.5);
    bytes = i8vec4(-2);
    chosen = calls == 0 ? h[0] : h[1];
    count = calls == 1 ? uint16_t(100 * calls++) : uint16_t(calls--);
}
