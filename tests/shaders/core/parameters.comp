// Arguments are copied in at the call and out at the return, and a place is evaluated once (6.1.1).
// storage 0: 1 2 3 4
// expect 0: 1 12 2 4
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(std430, binding = 0) buffer Data { int cells[4]; };
int global = 1;

void keep(int x) { x = 0; }
void bump(inout int x) { x += 10; }
int copied(inout int x) { x = 5; return global; }
void rotate(inout ivec3 v) { v = v.yzx; }
void both(out int a, inout int b) { a = 7; b += 1; }
void fill(out int list[2], const in int value) { list = int[](value, -value); }

void main() {
    int a = live(3);
    keep(a);
    bump(a);
    put(a); // = 13
    put(copied(global)); // = 1
    put(global); // = 5
    int i = live(1);
    bump(cells[i++]);
    cells[2] = i;
    ivec4 v = live(ivec4(1, 2, 3, 4));
    rotate(v.wxz);
    put(v); // = 3 2 4 1
    bump(v[live(1)]);
    put(v.y); // = 12
    int list[2];
    fill(list, 4);
    i = 0;
    both(list[i], i);
    put(ivec3(list[0], list[1], i)); // = 7 -4 1
}
