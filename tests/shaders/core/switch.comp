// Cases fall through, `default` may stand anywhere, and `continue` goes past the switch (6.2).
// has: OpSwitch
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

int trace(int selector) {
    int digits = 0;
    switch (selector) {
    case -1: digits = digits * 10 + 1;
    case 0:
    case 1 + 1: digits = digits * 10 + 2; break;
    case 3: digits = digits * 10 + 3;
    default: digits = digits * 10 + 4;
    case 5: {
        digits = digits * 10 + 5;
        if (selector == 3) break;
    }
    case 6: return digits * 10 + 6;
    }
    return digits;
}

void main() {
    for (int i = live(-1); i < 7; i++) put(trace(i)); // = 12 2 456 2 345 456 56 6
    for (uint i = live(0u); i < 4u; i++) {
        switch (i) {
        case 0u: continue;
        case 1u:
            int declared = 1;
            switch (declared) { case 1: break; default: continue; }
            for (;;) break;
        case 2u:
            declared = 20;
            put(declared); // = 20 20
        }
        put(i); // = 1u 2u 3u
    }
    int calls = 0;
    switch (calls++) {}
    switch (calls++) { default: calls += 10; }
    put(calls); // = 12
}
