// Arrays are values: sized by initializers or by use, copied, compared, passed and returned (4.1.9).
// storage 0: 0 10 20 30 40
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(std430, binding = 0) buffer Data { int head; int tail[]; };
const int PRIMES[] = {2, 3, 5, 7};
int implicit[];

int[2] swapped(int pair[2]) {
    pair[0] += 100;
    return int[](pair[1], pair[0]);
}

void main() {
    put(PRIMES[live(3)]); // = 7
    float sized[PRIMES[1] + PRIMES.length()];
    put(sized.length()); // = 7
    int a[2] = {1, 2}, b[] = swapped(a);
    put(ivec4(a[0], a[1], b[0], b[1])); // = 1 2 2 101
    put(swapped(b)[live(1)]); // = 102
    put(bvec2(a == b, a != b)); // = false true
    b = a;
    a[0] = 9;
    put(b == int[2](1, 2)); // = true
    int[3] grid[2] = {{1, 2, 3}, {4, 5, 6}};
    put(ivec2(grid.length(), grid[0].length())); // = 2 3
    grid[0] = grid[live(1)];
    put(grid[0][live(2)]); // = 6
    put(int[][](int[](1, 2), int[](3, 4))[live(1)][0]); // = 3
    implicit[4] = 8;
    put(implicit[4]); // = 8
    put(ivec2(tail.length(), tail[tail.length() - 1])); // = 4 40
}
