// A chain too deep to nest runs the first branch whose condition holds, and evaluates no later condition (6.2).
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

int tests;

bool is(int x, int wanted) {
    tests++;
    return x <= wanted;
}

#define ONE(n) if (is(x, n)) taken += n + 1000; else
#define FIVE(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3) ONE(n + 4)
#define TWENTY(n) FIVE(n) FIVE(n + 5) FIVE(n + 10) FIVE(n + 15)
#define SIXTY TWENTY(0) TWENTY(20) TWENTY(40)

int pick(int x) {
    int taken = 0;
    tests = 0;
    SIXTY if (is(x, 60)) return -1;
    else if (is(x, 62)) {
        if (x == 0) taken = 1;
        else if (x == 1) taken = 2;
        else if (x == 61) taken = 3;
        else if (x > 2) taken = 4;
        else taken = 5;
    } else taken = 7;
    return taken;
}

void main() {
    int inputs[] = int[](0, 47, 48, 49, 59, 60, 61, 62, 63);
    for (int i = 0; i < 9; i++) {
        put(pick(live(inputs[i]))); // = 1000 1047 1048 1049 1059 -1 3 4 7
        put(tests); // = 1 48 49 50 60 61 62 62 62
    }
    int taken = 0, rounds = 0, x;
    for (x = live(58); x < 70; x++) {
        SIXTY if (x == 60) continue;
        else if (x == 62) break;
        rounds++;
    }
    put(ivec3(x, taken, rounds)); // = 62 2117 3
}
