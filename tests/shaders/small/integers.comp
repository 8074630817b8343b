// 8-bit and 16-bit integers wrap at their own width, folded and at run time.
// has[run-time]: Capability.Int8 Capability.Int16
// glslang[folded]: it folds `abs` and `sign` of 16-bit integers as if they had no sign
// args[folded]: -DV=
// args[run-time]: -DV=live
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put(int(V(int8_t(100)) + int8_t(100))); // = -56
    put(uint(V(uint8_t(16)) * uint8_t(17))); // = 16u
    put(ivec2(V(i8vec2(-100, 100)) / int8_t(7))); // = -14 14
    put(int(V(int8_t(-128)) >> 3)); // = -16
    put(uint(~V(uint8_t(1)))); // = 254u
    put(int(V(300s) * 300s)); // = 24464
    put(uvec2(V(u16vec2(1, 40000)) - 2us)); // = 65535u 39998u
    put(uint(V(0x8001us) << 1)); // = 2u
    put(bvec2(V(-1s) < 1s, V(65535us) < 1us)); // = true false
    put(V(30000s) + 30000); // = 60000
    put(uint(V(int8_t(-2)))); // = 0xfffffffe
    put(int(V(uint8_t(254)))); // = 254
    put(int(int8_t(V(0x1234us)))); // = 52
    put(float(V(-3s))); // = -3.0
    put(int(int16_t(V(-7.9)))); // = -7
    put(bvec2(V(i8vec2(0, 4)))); // = false true
    put(ivec3(abs(V(-4s)), sign(V(-4s)), clamp(V(9s), -2s, 2s))); // = 4 -1 2
    put(uvec2(min(V(u8vec2(200, 1)), uint8_t(100)))); // = 100u 1u
    put(pack32(V(u8vec4(1, 2, 3, 4)))); // = 0x04030201
    put(ivec2(unpack16(V(0xfffe0005)))); // = 5 -2
    put(packUint2x16(V(u16vec2(1, 2)))); // = 0x00020001
    int8_t counter = V(int8_t(127));
    counter++;
    put(int(counter)); // = -128
}
