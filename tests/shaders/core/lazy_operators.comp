// `&&`, `||` and `?:` skip the operands that do not count, and `^^` does not (5.9).
// storage 0: 0u
// expect 0: 1u
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(std430, binding = 0) buffer Data { uint hits; };
int order = 0;
bool visit(int digit, bool result) { order = order * 10 + digit; return result; }
void mark(int digit) { order = digit; }

void main() {
    put(visit(1, false) && visit(2, true) || visit(3, true) || visit(4, true)); // = true
    put(visit(5, true) ^^ visit(6, true)); // = false
    put(order); // = 1356
    bool yes = live(1) == 1;
    int n = 0;
    put(yes || ++n > 0); // = true
    put(false && ++n > 0); // = false
    put(yes ? n-- : n++); // = 0
    put(true ? n : (n = 9)); // = -1
    put(yes ? atomicAdd(hits, 1u) : atomicAdd(hits, 16u)); // = 0u
    yes ? mark(7) : mark(8);
    put(order); // = 7
}
