// `&&`, `||` and `^^` on specialization constants give specialization constants (4.11).
// glslang: it uses such a constant without defining it
// constant 0: false
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(constant_id = 0) const bool FAST = true;
layout(constant_id = 1) const int N = 3;
const bool CHOSEN = !FAST && (N > 5 || N == 3) ^^ FAST;

void main() {
    int sized[CHOSEN ? 4 : 2];
    put(CHOSEN); // = true
    put(sized.length()); // = 4
}
