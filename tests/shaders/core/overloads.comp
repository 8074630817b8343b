// A call takes the exact match, or else the overload with the best conversions (6.1).
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

int which(int x) { return 1; }
int which(uint x) { return 2; }
int which(float x) { return 3; }
int which(double x) { return 4; }
int which(vec2 x) { return 5; }
int which(float x[2]) { return 6; }
int which(float x[3]) { return 7; }
int which() { return 8; }

int real(float x) { return 1; }
int real(double x) { return 2; }
int pair(int a, float b) { return 1; }
int pair(float a, float b) { return 2; }
void whole(out int x) { x = 3; }
float later(float);
float sin(bool x) { return 9.0; }

void main() {
    put(ivec4(which(1), which(1u), which(1.0), which(1.0lf))); // = 1 2 3 4
    put(ivec4(which(ivec2(1)), which(float[](1, 2)), which(float[](1, 2, 3)), which())); // = 5 6 7 8
    put(ivec2(real(1), real(1u))); // = 1 1
    put(ivec2(pair(1, 1), pair(1u, 1))); // = 1 2
    float converted;
    whole(converted);
    put(converted); // = 3.0
    put(later(2)); // = 4.0
    put(vec2(sin(true), sin(0.0))); // = 9.0 0.0
    put(max(1, 2u)); // = 2u
    put(max(1, 2.5)); // = 2.5
}

float later(float x) { return x * x; }
