// Assignments, increments and the values that they yield (5.8, 5.9).
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    int a = live(5), b;
    put(b = a += 2); // = 7
    put(ivec4(a++, a, --b, b)); // = 7 8 6 6
    a *= 3; a -= 4; a /= 3; a %= 4; a <<= 4; a |= 3; a ^= 6; a &= 0x2d; a >>= 1;
    put(a); // = 18
    put((a = 1, a + 1)); // = 2
    vec2 v = live(vec2(1, 10));
    v *= mat2(1, 2, 3, 4);
    put(v); // = 21.0 43.0
    v += 1;
    put(v--); // = 22.0 44.0
    mat2 m = live(mat2(1, 2, 3, 4));
    m *= m;
    put(++m); // = 8.0 11.0 16.0 23.0
    m /= 2.0;
    put(m[1]); // = 8.0 11.5
    int list[3] = int[](1, 2, 3), i = live(0);
    list[i++] += 10;
    list[i++]++;
    put(ivec4(list[0], list[1], list[2], i)); // = 11 3 3 2
}
