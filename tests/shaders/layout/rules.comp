// Where each member lies under the three layout rules (4.4.5). Every word of the buffer holds its own index.
// args[std140]: -DRULE=std140
// args[std430]: -DRULE=std430
// args[scalar]: -DRULE=scalar
// storage 0: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43
// storage 1: 0*9
// expect[std140] 1: 4 7 8 16 22 24 28 36 41
// expect[std430] 1: 4 7 8 11 14 16 20 24 29
// expect[scalar] 1: 1 4 5 8 10 12 15 19 23
#version 460
#extension GL_EXT_scalar_block_layout : require
struct Pair { int x; ivec2 y; };
layout(RULE, binding = 0) readonly buffer Data {
    int a;
    ivec3 b;
    int c;
    ivec2 d;
    int e[2];
    Pair f[2];
    mat2 g;
    ivec3 h[2];
};
layout(std430, binding = 1) writeonly buffer Found { int found[9]; };

void main() {
    found = int[](b.x, c, d.x, e[1], f[0].y.x, f[1].x, floatBitsToInt(g[0][0]), h[0].x, h[1].y);
}
