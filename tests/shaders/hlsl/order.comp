// A value that is written inline must not move past anything that changes it.
// storage 0: 10 20 30 40
// expect 0: 20 10 31 41
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(std430, binding = 0) buffer Data { int data[4]; };
int calls = 0;

int next() { return ++calls; }
int bump(inout int x) { return x++; }
void both(out int a, out int b) { a = 1; b = 2; }
void add(inout int a, int b) { a += b; }
bool note(bool x) { calls += 10; return x; }

void main() {
    int a = live(1);
    put(a + a++ * a); // = 3
    put(calls + next() * 10 + calls * 100); // = 110
    put(next() - next()); // = -1
    put(a + bump(a) + a); // = 7
    const int old = data[0];
    data[0] = data[1];
    data[1] = old;
    int i = live(2);
    data[i++] += 1;
    data[i] = data[i] + 1;
    both(a, a);
    put(a); // = 2
    add(a, a);
    put(a); // = 4
    put(mix(next(), next(), live(1) == 1)); // = 5
    put(live(0) == 1 && note(true)); // = false
    put(live(1) == 1 ? next() : next() + 5); // = 6
    const int before = a;
    int sum = 0;
    for (int k = 0; k < 3; k++) {
        sum += before;
        a++;
    }
    put(sum); // = 12
    put(live(-7) - (live(2) - live(3)) * -live(-2)); // = -5
    put(live(1) << live(2) + 1 & live(12) | 1); // = 9
    put(vec2(ivec2(live(vec2(1.5, -2.5))))); // = 1.0 -2.0
    put(uvec2(ivec2(live(vec2(1.5, -2.5))))); // = 1u 0xfffffffe
}
