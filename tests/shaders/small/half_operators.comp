// The literals, operators and conversions of `float16_t`, folded and at run time.
// has[run-time]: Capability.Float16
// args[folded]: -DV=
// args[run-time]: -DV=live
#version 460
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    f16vec2 v = V(f16vec2(1.5hf, -2.0HF));
    v += v;
    v -= f16vec2(1);
    v *= v;
    v /= f16vec2(8, 2);
    put(vec2(v++)); // = 0.5 12.5
    put(vec2(-v--)); // = -1.5 -13.5
    f16mat2 m = V(f16mat2(1, 2, 3, 4));
    put(mat2(++m)); // = 2.0 3.0 4.0 5.0
    put(mat2(-(--m))); // = -1.0 -2.0 -3.0 -4.0
    put(vec4(V(3.0hf) + 2.0hf, V(3.0hf) - 2.0hf, V(3.0hf) * 2.0hf, V(3.0hf) / 2.0hf)); // = 5.0 1.0 6.0 1.5
    put(bvec3(V(1.0hf) != 2.0hf, V(1.0hf) == 2.0hf, V(1.0hf) > 2.0hf)); // = true false false
    put(bvec3(V(1.0hf) < 2.0hf, V(2.0hf) >= 2.0hf, V(3.0hf) <= 2.0hf)); // = true true false
    put(vec2(V(f16vec2(1, 2)) * 3.0hf)); // = 3.0 6.0
    put(mat2(V(f16mat2(1, 2, 3, 4)) * 0.5hf)); // = 0.5 1.0 1.5 2.0
    put(vec2(V(f16mat2(1, 2, 3, 4)) * f16vec2(1, 10))); // = 31.0 42.0
    put(vec2(f16vec2(1, 10) * V(f16mat2(1, 2, 3, 4)))); // = 21.0 43.0
    put(mat2(V(f16mat2(1, 2, 3, 4)) * f16mat2(1, 2, 3, 4))); // = 7.0 10.0 15.0 22.0
    put(V(1.5hf) + 0.25); // = 1.75

    put(vec3(f16vec3(bvec3(V(ivec3(1, 0, 1)))))); // = 1.0 0.0 1.0
    put(bvec3(V(f16vec3(0, 0.5, -1)))); // = false true true
    put(vec3(f16vec3(V(vec3(0.5, -3, 65504))))); // = 0.5 -3.0 65504.0
    put(vec3(dvec3(f16vec3(V(dvec3(0.25, -8, 1024)))))); // = 0.25 -8.0 1024.0
    put(ivec3(f16vec3(V(ivec3(-7, 0, 2048))) + 0.0hf)); // = -7 0 2048
    put(uvec3(f16vec3(V(uvec3(7, 1, 40000))))); // = 7u 1u 40000u
    put(ivec3(i64vec3(f16vec3(V(i64vec3(-9, 3, 512)))))); // = -9 3 512
    put(uvec3(u64vec3(f16vec3(V(u64vec3(9, 3, 512)))))); // = 9u 3u 512u
    put(ivec2(V(f16vec2(2.75, -2.75)))); // = 2 -2
    put(packFloat2x16(V(f16vec2(1, -2)))); // = 0xc0003c00
    put(vec2(unpackFloat2x16(V(0x42003800u)))); // = 0.5 3.0
}
