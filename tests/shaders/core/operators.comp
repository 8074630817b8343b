// The arithmetic, relational and bitwise operators (5.9), folded and at run time.
// lacks[folded]: OpFAdd OpFMul OpFDiv OpSDiv OpMatrixTimesMatrix OpShiftLeftLogical
// args[folded]: -DV=
// args[run-time]: -DV=live
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put(V(7) + 2 * 3 - 1); // = 12
    put(V(ivec2(7, -7)) / 2); // = 3 -3
    put(V(17) % 5); // = 2
    put(V(0xffffffffu) / 16u); // = 0x0fffffff
    put(V(0xffffffffu) % 10u); // = 5u
    put(V(2147483647) + 1); // = -2147483648
    put(-V(3u)); // = 0xfffffffd
    put(10 - V(ivec3(1, 2, 3))); // = 9 8 7
    put(V(7.0) / 2.0 + +V(0.25)); // = 3.75
    put(V(vec2(1, 2)) * vec2(3, 4) - 0.5); // = 2.5 7.5
    put(8.0 / V(vec2(2, 16))); // = 4.0 0.5
    put(V(-16) >> 2); // = -4
    put(V(0x80000000u) >> 31); // = 1u
    put(V(ivec2(1, 3)) << uvec2(4, 1)); // = 16 6
    put(V(uvec2(1, 3)) << 2); // = 4u 12u
    put(V(12) & 10 | 1 ^ 3); // = 10
    put(~V(uvec2(0, 0xff)) & 0xfffu); // = 0xfff 0xf00
    put(1 << V(2) + 1 < 9 == true); // = true
    put(bvec4(V(-1) < 1, V(0xffffffffu) < 1u, V(2.0) >= 2.0, V(2) <= 1)); // = true false true false
    put(V(vec2(1, 2)) == vec2(1, 2)); // = true
    put(V(ivec3(1, 2, 3)) != ivec3(1, 2, 4)); // = true
    put(V(mat2(1)) == mat2(1, 0, 0, 2)); // = false
    put(!(V(1) > 0) || V(1) > 0 && true ^^ V(1) > 0); // = false
    put(V(1) > 2 ? 1 : V(1) > 0 ? 2 : 3); // = 2
    put(V(mat2(1, 2, 3, 4)) * mat2(5, 6, 7, 8)); // = 23.0 34.0 31.0 46.0
    put(V(mat3x2(1, 2, 3, 4, 5, 6)) * vec3(1, 10, 100)); // = 531.0 642.0
    put(vec2(1, 10) * V(mat3x2(1, 2, 3, 4, 5, 6))); // = 21.0 43.0 65.0
    put(V(mat3x2(1, 2, 3, 4, 5, 6)) * mat2x3(1, 0, 0, 0, 1, 1)); // = 1.0 2.0 8.0 10.0
    put(1.0 + V(mat2(1, 2, 3, 4)) * 2.0 - mat2(1)); // = 2.0 5.0 7.0 8.0
    put(-V(mat2(2, 4, 6, 8)) / mat2(1, 2, 2, 8)); // = -2.0 -2.0 -3.0 -1.0
    put(8.0 / V(mat2(1, 2, 4, 8))); // = 8.0 4.0 2.0 1.0
}
