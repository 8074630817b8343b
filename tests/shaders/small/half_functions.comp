// Every built-in function of `float16_t` outside the fragment stage, folded and at run time.
// tolerance: 8e-3
// args[folded]: -DV=
// args[run-time]: -DV=live
#version 460
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put(vec2(radians(V(90.0hf)), degrees(V(1.0hf)))); // = 1.5708 57.296
    put(vec3(sin(V(0.5hf)), cos(V(0.5hf)), tan(V(0.5hf)))); // = 0.4794 0.8776 0.5463
    put(vec3(asin(V(0.5hf)), acos(V(0.5hf)), atan(V(0.5hf)))); // = 0.5236 1.0472 0.4636
    put(vec2(atan(V(f16vec2(1, -1)), f16vec2(-1, 2)))); // = 2.3562 -0.4636
    put(vec3(sinh(V(0.5hf)), cosh(V(0.5hf)), tanh(V(0.5hf)))); // = 0.5211 1.1276 0.4621
    put(vec3(asinh(V(1.0hf)), acosh(V(2.0hf)), atanh(V(0.5hf)))); // = 0.8814 1.3170 0.5493
    put(vec2(pow(V(f16vec2(2, 9)), f16vec2(3, 0.5)))); // = 8.0 3.0
    put(vec4(exp(V(1.0hf)), log(V(10.0hf)), exp2(V(5.0hf)), log2(V(0.25hf)))); // = 2.7183 2.3026 32.0 -2.0
    put(vec2(sqrt(V(6.25hf)), inversesqrt(V(16.0hf)))); // = 2.5 0.25

    const f16vec3 X = f16vec3(-1.25, 0.75, 2.5), Y = f16vec3(2, 0.5, 4);
    put(vec3(abs(V(X)))); // = 1.25 0.75 2.5
    put(vec3(sign(V(X)))); // = -1.0 1.0 1.0
    put(vec3(floor(V(X)))); // = -2.0 0.0 2.0
    put(vec3(trunc(V(X)))); // = -1.0 0.0 2.0
    put(vec2(round(V(X)))); // = -1.0 1.0
    put(vec3(roundEven(V(X)))); // = -1.0 1.0 2.0
    put(vec3(ceil(V(X)))); // = -1.0 1.0 3.0
    put(vec3(fract(V(X)))); // = 0.75 0.75 0.5
    put(vec3(mod(V(X), Y))); // = 0.75 0.25 2.5
    put(vec3(mod(V(X), 2.0hf))); // = 0.75 0.75 0.5
    f16vec3 whole;
    put(vec3(modf(V(X), whole))); // = -0.25 0.75 0.5
    put(vec3(whole)); // = -1.0 0.0 2.0
    put(mat2x3(min(V(X), Y), min(V(X), 1.0hf))); // = -1.25 0.5 2.5 -1.25 0.75 1.0
    put(mat2x3(max(V(X), Y), max(V(X), 1.0hf))); // = 2.0 0.75 4.0 1.0 1.0 2.5
    put(mat2x3(clamp(V(X), 0.0hf, 1.0hf), clamp(V(X), f16vec3(0), Y))); // = 0.0 0.75 1.0 0.0 0.5 2.5
    put(mat2x3(mix(V(X), Y, 0.5hf), mix(V(X), Y, f16vec3(0, 1, 2)))); // = 0.375 0.625 3.25 -1.25 0.5 5.5
    put(vec3(mix(V(X), Y, bvec3(true, false, true)))); // = 2.0 0.75 4.0
    put(mat2x3(step(Y, V(X)), step(0.75hf, V(X)))); // = 0.0 1.0 0.0 0.0 1.0 1.0
    put(vec3(smoothstep(f16vec3(0), Y, V(X)))); // = 0.0 1.0 0.6836
    put(vec3(smoothstep(0.0hf, 3.0hf, V(X)))); // = 0.0 0.15625 0.9259
    put(isnan(unpackFloat2x16(V(0x7c007e00u)).x)); // = true
    put(isinf(unpackFloat2x16(V(0x7c007e00u)))); // = false true
    put(vec3(fma(V(X), Y, Y))); // = -0.5 0.875 14.0
    ivec3 exponents;
    put(vec3(frexp(V(X), exponents))); // = -0.625 0.75 0.625
    put(exponents); // = 1 0 2
    put(vec3(ldexp(V(X), ivec3(2, -1, 0)))); // = -5.0 0.375 2.5

    const f16vec3 DOWN = f16vec3(0.8, -0.6, 0), UP = f16vec3(0, 1, 0);
    put(vec2(length(V(f16vec3(2, 3, 6))), distance(V(f16vec3(3, 5, 0)), UP))); // = 7.0 5.0
    put(float(dot(V(X), Y))); // = 7.875
    put(vec3(cross(V(X), Y))); // = 1.75 10.0 -2.125
    put(vec3(normalize(V(f16vec3(0, 3, -4))))); // = 0.0 0.6 -0.8
    put(vec3(faceforward(V(X), UP, UP))); // = 1.25 -0.75 -2.5
    put(vec3(reflect(V(DOWN), UP))); // = 0.8 0.6 0.0
    put(vec3(refract(V(DOWN), UP, 0.75hf))); // = 0.6 -0.8 0.0

    put(mat2x3(matrixCompMult(V(f16mat2x3(X, Y)), f16mat2x3(Y, Y)))); // = -2.5 0.375 10.0 4.0 0.25 16.0
    put(mat2x3(outerProduct(V(Y), f16vec2(1, 3)))); // = 2.0 0.5 4.0 6.0 1.5 12.0
    put(mat3x2(transpose(V(f16mat2x3(X, Y))))); // = -1.25 2.0 0.75 0.5 2.5 4.0
    put(float(determinant(V(f16mat3(X, Y, UP))))); // = 10.0
    put(vec4(inverse(V(f16mat4(2, 0, 0, 0, 0, 4, 0, 0, 0, 0, 1, 0, 6, 4, 2, 1)))[3])); // = -3.0 -1.0 -2.0 1.0

    const f16vec3 EDGE = f16vec3(0.75);
    put(lessThan(V(X), EDGE)); // = true false false
    put(lessThanEqual(V(X), EDGE)); // = true true false
    put(greaterThan(V(X), EDGE)); // = false false true
    put(greaterThanEqual(V(X), EDGE)); // = false true true
    put(equal(V(X), EDGE)); // = false true false
    put(notEqual(V(X), EDGE)); // = true false true
}
