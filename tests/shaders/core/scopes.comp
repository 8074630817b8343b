// What a name means where it is redeclared, and when globals get their values (4.2, 4.3).
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

int x = 1;
int first = live(10);
int second = first + 5;
struct S { int n; };

int shadowed(int x) {
    { int x = x + 1; return x; }
}

void main() {
    put(ivec2(first, second)); // = 10 15
    int x = x + 1, y = x;
    put(y); // = 2
    for (int x = 7; x < 8; x++) put(x); // = 7
    put(x); // = 2
    put(shadowed(4)); // = 5
    S S = S(3);
    put(S.n); // = 3
    int abs = 4;
    const int computed = abs * live(2);
    put(computed); // = 8
}
