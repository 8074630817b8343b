// A function that returns early, or from a loop, behaves the same inlined or not.
// args: -O
// glslang: It has no optimizer of its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

int calls = 0;

int early(int x, out int side) {
    calls++;
    side = 1;
    if (x < 0) return -1;
    side = 2;
    if (x > 9) { return 9; }
    return x;
}

int first_divisor(int x) {
    for (int d = 2; d < x; d++)
        if (x % d == 0) return d;
    return x;
}

int small(int x) {
    if (x > 0) return x;
    return 7;
}

void main() {
    for (int i = live(-4); i < 20; i += small(i) + 4) {
        int side;
        put(early(i, side)); // = -1 7 9
        put(side); // = 1 2 2
    }
    put(first_divisor(live(35)) + small(live(0)) + calls); // = 15
}
