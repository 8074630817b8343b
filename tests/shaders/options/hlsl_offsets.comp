// HLSL's packing: a vector lies anywhere within 16 bytes, and an array or a matrix ends with its last component.
// args: --hlsl-offsets --target-env vulkan1.2
// uniform 0: 1.0 2.0 3.0 4.0  5.0 6.0 7.0 _  8.0 9.0 _ _  10.0 _ _ _  11.0 12.0 _ _  13.0 14.0 _ _  15.0 16.0 17.0 _
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(binding = 0) uniform Packed {
    float a;
    vec3 b;
    float c;
    vec2 d;
    vec2 straddling;
    float array[2];
    float after_array;
    layout(row_major) mat2 matrix;
    float after_matrix;
};

void main() {
    put(b); // = 2.0 3.0 4.0
    put(d); // = 6.0 7.0
    put(straddling); // = 8.0 9.0
    put(after_array); // = 12.0
    put(after_matrix); // = 17.0
}
