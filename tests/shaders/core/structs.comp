// Structs are values, and initializer lists convert their parts (4.1.8, 4.1.11).
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

struct Inner { vec2 at; bool on; };
struct Outer { int id; Inner parts[2]; mat2 turn; };
const Outer FIRST = Outer(1, Inner[](Inner(vec2(1, 2), true), Inner(vec2(3, 4), false)), mat2(2));

Outer moved(Outer it) {
    it.parts[1].at.y += 10.0;
    return it;
}

void main() {
    Outer same = {1, {{{1, 2}, true}, {{3, 4}, false}}, {{2, 0}, {0, 2}}};
    put(same == FIRST); // = true
    put(moved(same) == same); // = false
    put(moved(FIRST).parts[live(1)].at); // = 3.0 14.0
    put((live(0) == 0 ? moved(same) : same).parts[1].at.y); // = 14.0
    float sized[int(FIRST.parts[1].at.x)];
    put(sized.length()); // = 3
    struct Inner { float x; } local = Inner(live(3));
    put(local.x); // = 3.0
}
