// Conversions and constructors (4.1.10, 5.4), folded and at run time.
// args[folded]: -DV=
// args[run-time]: -DV=live
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put(ivec2(V(vec2(2.9, -2.9)))); // = 2 -2
    put(uint(V(-1))); // = 0xffffffff
    put(float(V(0x80000000u))); // = 2147483648.0
    put(bvec3(V(0.0), V(-3), V(0.5))); // = false true true
    put(vec2(V(1) > 0, V(1) < 0)); // = 1.0 0.0
    put(float(V(vec3(4, 5, 6)))); // = 4.0
    put(vec3(V(2))); // = 2.0 2.0 2.0
    put(ivec4(V(1.5), V(uvec2(2, 3)), V(vec3(4, 5, 6)))); // = 1 2 3 4
    put(vec4(V(mat2(1, 2, 3, 4)))); // = 1.0 2.0 3.0 4.0
    put(ivec3(V(mat2(1, 2, 3, 4)))); // = 1 2 3
    put(mat3x2(V(2))); // = 2.0 0.0 0.0 2.0 0.0 0.0
    put(mat2(V(vec3(1, 2, 3)), V(4))); // = 1.0 2.0 3.0 4.0
    put(mat3(V(mat2(1, 2, 3, 4)))); // = 1.0 2.0 0.0 3.0 4.0 0.0 0.0 0.0 1.0
    put(mat2x3(V(mat3x2(1, 2, 3, 4, 5, 6)))); // = 1.0 2.0 0.0 3.0 4.0 0.0
    put(mat2(V(dmat2(1, 2, 3, 4)))); // = 1.0 2.0 3.0 4.0
    put(V(-1) + 0u); // = 0xffffffff
    put(V(-1) < 1u); // = false
    put(V(ivec2(1, 2)) * 0.5); // = 0.5 1.0
    put(V(1) > 0 ? 1 : 2.5); // = 1.0
    put(V(7) / 2 * 1.0); // = 3.0
    put(V(16777217) == 16777216.0lf); // = false
}
