// Constants flow through variables, calls and aggregates, and take their branches with them.
// args: -O
// lacks: OpFMul OpFDiv Std450.Sin OpFunctionCall StorageClass.Function
// glslang: It has no optimizer of its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

struct Pair { float kept; float unused; };

float twice(float x) { return x * 2.0; }

void halve(inout Pair pair) { pair.kept /= 2.0; }

void main() {
    Pair pairs[2];
    pairs[1] = Pair(twice(3.0), sin(live(1.0)));
    halve(pairs[1]);
    float x = pairs[1].kept;
    if (x != 3.0) x = sin(live(2.0));
    int choice = 2;
    switch (choice) {
        case 1: x = sin(live(3.0));
        case 2: x += 1.0;
        case 3: x += 2.0; break;
        default: x = sin(live(4.0));
    }
    put(twice(x)); // = 12.0
}
