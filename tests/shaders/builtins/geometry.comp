// The geometric and matrix functions (8.5, 8.6), folded and at run time.
// lacks[folded]: Std450.Length Std450.Cross Std450.Refract OpDot OpOuterProduct
// tolerance: 1e-5
// args[folded]: -DV=
// args[run-time]: -DV=live
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put(vec2(length(V(vec3(2, 3, 6))), length(V(-2.0)))); // = 7.0 2.0
    put(distance(V(vec2(4, 6)), vec2(1, 2))); // = 5.0
    put(vec2(dot(V(vec3(1, 2, 3)), vec3(4, 5, 6)), dot(V(2.0), 3.0))); // = 32.0 6.0
    put(cross(V(vec3(1, 2, 3)), vec3(4, 5, 6))); // = -3.0 6.0 -3.0
    put(normalize(V(vec2(3, -4)))); // = 0.6 -0.8
    put(faceforward(V(vec2(1, 2)), vec2(1, 0), vec2(1, 0))); // = -1.0 -2.0
    put(reflect(V(vec2(1, -1)), vec2(0, 1))); // = 1.0 1.0
    put(refract(V(vec2(0.8, -0.6)), vec2(0, 1), 0.75)); // = 0.6 -0.8
    put(refract(V(vec2(0.8, -0.6)), vec2(0, 1), 2.0)); // = 0.0 0.0
    put(matrixCompMult(V(mat2(1, 2, 3, 4)), mat2(5, 6, 7, 8))); // = 5.0 12.0 21.0 32.0
    put(outerProduct(V(vec2(1, 2)), vec3(1, 3, 5))); // = 1.0 2.0 3.0 6.0 5.0 10.0
    put(transpose(V(mat3x2(1, 2, 3, 4, 5, 6)))); // = 1.0 3.0 5.0 2.0 4.0 6.0
    put(determinant(V(mat4(2, 0, 0, 1, 0, 3, 0, 0, 0, 0, 4, 0, 1, 0, 0, 1)))); // = 12.0
    put(inverse(V(mat3(1, 2, 3, 0, 1, 4, 5, 6, 0)))); // = -24.0 18.0 5.0 20.0 -15.0 -4.0 -5.0 4.0 1.0
}
