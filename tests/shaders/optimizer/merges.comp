// Promoted variables keep their values along every kind of edge.
// args: -O
// has: OpPhi
// lacks: StorageClass.Function
// glslang: It has no optimizer of its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    int a = live(1), b = 10, c = 0;
    for (int i = 0; i < live(6); i++) {
        if (i == 1) continue;
        int swap = a;
        a = b;
        b = swap;
        if (i == 4) { c = 100; break; }
        c += a;
    }
    put(a); put(b); put(c); // = 1 10 100

    int n = 0, last;
    do {
        last = n * n;
        if (n == live(2)) { n += 2; continue; }
        n++;
    } while (n < 5);
    put(n); put(last); // = 5 16

    for (int i = 0; i < 5; i++) {
        int sum = 1;
        switch (live(i)) {
            case 0: sum += 1;
            case 1: sum *= 10; break;
            case 2: if (live(1) == 1) continue;
            default: sum = -sum;
            case 4: sum += 7;
        }
        put(sum); // = 20 10 6 8
    }

    int outer = 0;
    for (int i = 0; i < live(3); i++)
        for (int j = 0;; j++) {
            if (j > i) break;
            outer = outer * 2 + j;
        }
    put(outer); // = 12
}
