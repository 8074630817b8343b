// The common and relational functions (8.3, 8.7), folded and at run time.
// lacks[folded]: Std450.FAbs Std450.Floor Std450.FClamp Std450.FMix Std450.SmoothStep OpFMod OpAny
// args[folded]: -DV=
// args[run-time]: -DV=live
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put(vec2(abs(V(-1.5)), sign(V(-0.25)))); // = 1.5 -1.0
    put(ivec4(abs(V(-3)), sign(V(ivec3(-7, 0, 7))))); // = 3 -1 0 1
    put(vec4(floor(V(-1.25)), ceil(V(-1.25)), trunc(V(-1.75)), fract(V(-1.25)))); // = -2.0 -1.0 -1.0 0.75
    put(vec3(round(V(1.75)), roundEven(V(vec2(2.5, 3.5))))); // = 2.0 2.0 4.0
    put(mod(V(vec2(5.5, -1)), 4.0)); // = 1.5 3.0
    put(mod(V(vec2(5.5, 1)), vec2(2, -4))); // = 1.5 -3.0
    put(vec4(min(V(vec2(1, 5)), 3.0), max(V(vec2(1, 5)), vec2(2, 4)))); // = 1.0 3.0 2.0 5.0
    put(ivec2(min(V(-1), 1), max(V(-1), 1))); // = -1 1
    put(uvec2(min(V(0xffffffffu), 1u), max(V(0xffffffffu), 1u))); // = 1u 0xffffffff
    put(clamp(V(vec3(-1, 0.5, 2)), 0.0, 1.0)); // = 0.0 0.5 1.0
    put(clamp(V(ivec3(-9, 0, 9)), -2, 2)); // = -2 0 2
    put(clamp(V(uvec2(0, 0x80000000u)), uvec2(1), uvec2(7))); // = 1u 7u
    put(mix(V(vec2(0, 4)), vec2(8), 0.25)); // = 2.0 5.0
    put(mix(V(vec2(1, 2)), vec2(3, 4), bvec2(true, false))); // = 3.0 2.0
    put(mix(V(ivec2(1, 2)), ivec2(3, 4), bvec2(false, true))); // = 1 4
    put(step(1.0, V(vec3(0, 1, 2)))); // = 0.0 1.0 1.0
    put(smoothstep(1.0, 5.0, V(vec3(0, 2, 9)))); // = 0.0 0.15625 1.0
    put(fma(V(2.0), 3.0, 4.0)); // = 10.0
    put(ldexp(V(vec2(3, 3)), ivec2(2, -1))); // = 12.0 1.5
    put(isnan(uintBitsToFloat(V(uvec2(0x7fc00000u, 0x7f800000u))))); // = true false
    put(isinf(intBitsToFloat(V(ivec2(0x7fc00000, 0xff800000))))); // = false true
    put(floatBitsToInt(V(-2.0))); // = -1073741824
    vec2 whole;
    put(modf(V(vec2(2.25, -3.5)), whole.yx)); // = 0.25 -0.5
    put(whole); // = -3.0 2.0
    int exponent;
    put(frexp(V(12.0), exponent)); // = 0.75
    put(exponent); // = 4

    put(lessThan(V(ivec3(-1, 2, 3)), ivec3(2))); // = true false false
    put(lessThanEqual(V(uvec3(-1, 2, 1)), uvec3(2))); // = false true true
    put(greaterThan(V(vec3(1, 2, 3)), vec3(2))); // = false false true
    put(greaterThanEqual(V(vec3(1, 2, 3)), vec3(2))); // = false true true
    put(equal(bvec2(V(ivec2(0, 1))), bvec2(true))); // = false true
    put(not(notEqual(V(vec2(1, 2)), vec2(2)))); // = false true
    put(bvec2(any(bvec3(V(ivec3(0, 0, 1)))), all(bvec3(V(ivec3(1, 0, 1)))))); // = true false
}
