// A constructor of specialization constants is a constant expression, for any type (4.3.3).
// glslang: it refuses matrices, arrays and structs of them
// constant 0: 4.0
// constant 1: 7
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(constant_id = 0) const float X = 1.0;
layout(constant_id = 1) const int N = 1;
struct Entry { int key; vec2 value; };
const vec2 PAIR = vec2(X, 0.5);
const vec4 FOUR = vec4(PAIR.yx, PAIR);
const mat2 DIAGONAL = mat2(X);
const int TABLE[] = {N, -N, 3};
const Entry ENTRY = Entry(N + 1, PAIR);

void main() {
    put(FOUR); // = 0.5 4.0 4.0 0.5
    put(DIAGONAL); // = 4.0 0.0 0.0 4.0
    put(ivec2(TABLE[live(1)], TABLE[2])); // = -7 3
    put(ENTRY.key); // = 8
    put(ivec2(N, 1) == ivec2(7, 1)); // = true
}
