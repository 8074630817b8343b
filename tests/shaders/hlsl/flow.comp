// The loops and switches whose shape HLSL's scopes or syntax do not take as it is.
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

struct Pair { int line; float lerp[2]; };
int steps = 0;

bool step_on(out int value) { value = ++steps; return steps < 4; }
Pair choose(bool first) { return first ? Pair(1, float[](2.0, 3.0)) : Pair(4, float[](5.0, 6.0)); }

void main() {
    int seen[1] = int[](0), sum = 0;
    do {
        if (steps == 1) continue;
        sum += 10;
    } while (step_on(seen[0]));
    put(ivec2(sum, seen[0])); // = 30 4

    sum = 0;
    for (int i = 0; i < 5; i += choose(i < 2).line) {
        switch (i) {
            case 0:
                int kept = 7;
                sum += kept;
            case 1:
                kept = 100;
                sum += kept;
                continue;
            default:
                sum += 1000;
                break;
        }
        sum += 1;
    }
    put(sum); // = 1208
    put(choose(live(0) == 1).lerp[live(1)]); // = 6.0
    put(mod(live(-5.5), 2.0)); // = 0.5
}
