// The angle and exponential functions (8.1, 8.2), folded and at run time.
// lacks[folded]: OpExtInst
// tolerance: 1e-3
// args[folded]: -DV=
// args[run-time]: -DV=live
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put(vec2(radians(V(90.0)), degrees(V(1.0)))); // = 1.570796 57.29578
    put(vec3(sin(V(0.5)), cos(V(0.5)), tan(V(0.5)))); // = 0.479426 0.877583 0.546302
    put(vec3(asin(V(0.5)), acos(V(0.5)), atan(V(0.5)))); // = 0.523599 1.047198 0.463648
    put(atan(V(vec2(1, -1)), vec2(-1, 2))); // = 2.356194 -0.463648
    put(vec3(sinh(V(0.5)), cosh(V(0.5)), tanh(V(0.5)))); // = 0.521095 1.127626 0.462117
    put(vec3(asinh(V(0.5)), acosh(V(2.0)), atanh(V(0.5)))); // = 0.481212 1.316958 0.549306
    put(pow(V(vec2(2, 9)), vec2(3, 0.5))); // = 8.0 3.0
    put(vec4(exp(V(1.0)), log(V(10.0)), exp2(V(5.0)), log2(V(0.25)))); // = 2.718282 2.302585 32.0 -2.0
    put(vec2(sqrt(V(6.25)), inversesqrt(V(16.0)))); // = 2.5 0.25
}
