// A row-major matrix lies by rows but is indexed by columns, also inside structs and arrays (4.4.5).
// storage 0: 1.0 2.0 3.0 4.0 5.0 6.0  0.0*4  1.0 2.0 3.0 4.0  0.0*4
// expect 0: 1.0 7.0 3.0 8.0 5.0 9.0  1.0 3.0 2.0 4.0  1.0 2.0 3.0 4.0  1.0 3.0 2.0 4.0
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

struct Holder { mat2 m; };
layout(std430, row_major, binding = 0) buffer Data {
    mat2x3 tall;
    Holder by_rows;
    layout(column_major) Holder by_columns;
    mat2 list[1];
};

void main() {
    put(tall); // = 1.0 3.0 5.0 2.0 4.0 6.0
    put(tall[live(1)].z); // = 6.0
    tall[1] = vec3(7, 8, 9);
    by_rows = by_columns;
    list[0] = by_columns.m;
}
