// Where 16-bit members lie in std140 and in row-major std430, and 16-bit specialization constants.
// uniform 0: 1.0hf _s 2.0hf _s 3.0hf _s*3  _s*8 4.0hf _s*7  _s*8 _s*2 5.0hf _s*5  _s*8 _s*4 6.0hf _s*3
// storage 1: 0.0hf*32
// constant 1: 6.0
// expect 1: 1.0hf _s _s 2.0hf _s _s 3.0hf _s 4.0hf _s  1.0hf 4.0hf 2.0hf 5.0hf 3.0hf 6.0hf  _s*8 _s*2 7.0hf
#version 460
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

struct Mixed { float16_t one; f16vec2 two; f16vec3 three; };
layout(std140, binding = 0) uniform Padded {
    float16_t a;
    f16vec2 b;
    f16vec3 c;
    float16_t d[2];
    f16mat2x3 e;
    Mixed f[2];
} padded;
layout(std430, row_major, binding = 1) buffer Tight {
    float16_t a;
    f16vec2 b;
    f16vec3 c;
    float16_t d[2];
    f16mat2x3 e;
    Mixed f[2];
} tight;
layout(constant_id = 0) const float16_t HALF = 0.375hf;
layout(constant_id = 1) const float SINGLE = 1.0;
layout(constant_id = 2) const double DOUBLE = 2.5lf;
const float WIDENED = float(HALF);
const float16_t FROM_SINGLE = float16_t(SINGLE), FROM_DOUBLE = float16_t(DOUBLE);

void main() {
    put(vec3(padded.a, padded.b.x, padded.c.x)); // = 1.0 2.0 3.0
    put(vec3(padded.d[1], padded.e[1].z, padded.f[1].three.x)); // = 4.0 5.0 6.0
    put(vec3(WIDENED, FROM_SINGLE, FROM_DOUBLE)); // = 0.375 6.0 2.5
    tight.a = 1.0hf;
    tight.b.y = 2.0hf;
    tight.c.z = 3.0hf;
    tight.d[1] = 4.0hf;
    tight.e = f16mat2x3(1, 2, 3, 4, 5, 6);
    tight.f[1].two.x = 7.0hf;
}
