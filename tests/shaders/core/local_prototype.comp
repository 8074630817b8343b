// A prototype in a body and a later definition are one function (6.1). Many overloads choose as few do.
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

int twice(float x) { return -1; }

int first() {
    int twice(int);
    return twice(3);
}

#define ONE(n) int size(int a[n]) { return n; }
#define SIX(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3) ONE(n + 4) ONE(n + 5)
SIX(1) SIX(7) SIX(13) SIX(19) SIX(25) SIX(31)
int size(float x) { return -2; }

void main() {
    int twice(int);
    put(ivec2(first(), twice(4))); // = 6 8
    put(ivec4(size(int[](0, 0)), size(1), size(int[](1, 1)), size(2))); // = 2 -2 2 -2
    int size(int);
    put(size(1)); // = -3
}

int twice(int x) { return 2 * x; }
int size(int x) { return -3; }
