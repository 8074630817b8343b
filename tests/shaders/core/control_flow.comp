// Selection, iteration and jumps (6.2 to 6.4).
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

int find(int product) {
    for (int a = 2;; a++)
        for (int b = 2; b <= a; b++)
            if (a * b == product) return 10 * a + b;
}

int sign_of(int x) {
    if (x < 0) return -1;
    else if (x > 0) return 1;
    else return 0;
    return 5;
}

void main() {
    for (int i = 0, j = 9; i < j; i++, j--) {
        if (i == 1) continue;
        if (i == 4) break;
        put(i); // = 0 2 3
    }
    int n = live(0);
    do {
        if (++n == 2) continue;
        put(n); // = 1 3
    } while (n < 3);
    do n++; while (false);
    while (bool more = n-- > 2) put(n); // = 3 2
    for (int i = 0; i < 9 && (i < 2 || i == 3); i += i == 1 ? 2 : 1) put(i); // = 0 1 3
    for (; n < 3;) n++;
    if (n == 3) if (n == 4) n = 0; else n = 8;
    put(n); // = 8
    while (true) { break; n = 0; }
    put(n); // = 8
    put(find(live(21))); // = 73
    put(ivec3(sign_of(live(-4)), sign_of(live(0)), sign_of(live(4)))); // = -1 0 1
}
