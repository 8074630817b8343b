// Signed arithmetic wraps around (4.1.3), which HLSL does only in unsigned types.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include <put.glsl>

void main() {
    int most = live(0x7fffffff), least = most + 1;
    put(most + 1 > most); // = false
    put(most * 2 / 2); // = -1
    put(-least); // = -2147483648
    put(abs(least)); // = -2147483648
    put((most + -3) % 5); // = 4
    put(float(least - -1 + most - 2)); // = -2.0
    ivec2 pair = ivec2(most, -2);
    pair += 1;
    pair *= ivec2(3, live(5));
    put(pair); // = -2147483648 -5
    put((7 - pair) >> 1); // = -1073741821 6
    int count = 0;
    for (int i = most - 1; i > 0; i++) count--;
    put(count); // = -2
    int16_t narrow = int16_t(live(32767));
    narrow++;
    put(int(narrow * int16_t(3))); // = -32768
    i64vec2 wide = i64vec2(most, -1) << 32;
    wide += wide;
    put(ivec2((wide - i64vec2(pair)) >> 32)); // = -2 -2
}
