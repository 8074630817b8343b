// A read is repeated after any write that may reach it: two bindings may be one buffer, and two indices one element.
// args: -O
// storage 0: 1 2 3 4
// expect 0: 50 6 3 4
// glslang: It has no optimizer of its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(binding = 0) buffer First { int first[]; };
layout(binding = 0) buffer Second { int second[]; };
shared int counter;

void bump(inout int values[4], int at) { values[at]++; }

void main() {
    put(first[0]); // = 1
    second[0] = 50;
    put(first[0]); // = 50
    first[1] = 5;
    atomicAdd(second[1], 1);
    put(first[1]); // = 6

    int local[4] = int[4](0, 0, 0, 0);
    local[live(2)] = 7;
    local[2] = 8;
    put(local[live(2)]); // = 8
    bump(local, live(2));
    put(local[2]); // = 9

    counter = 1;
    for (int i = 0; i < live(3); i++) {
        put(counter); // = 1 2 4
        counter *= 2;
    }
}
