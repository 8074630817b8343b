// Each argument is evaluated when its turn comes, so a later one cannot change it (6.1.1).
// glslang: it reads a variable only after it has evaluated the later arguments
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

int shared_state = 1;
ivec3 triple(int a, int b, int c) { return ivec3(a, b, c); }
int doubled() { return shared_state *= 2; }
int first_of(int list[2], int ignored) { return list[0]; }

void main() {
    int n = live(4);
    put(triple(n, n -= 3, n)); // = 4 1 1
    put(triple(shared_state, doubled(), shared_state)); // = 1 2 2
    put(ivec3(n, n++, n)); // = 1 1 2
    put(max(n, n = 0)); // = 2
    int list[2] = {6, 7};
    put(first_of(list, list[0] = 0)); // = 6
}
