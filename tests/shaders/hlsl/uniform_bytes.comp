// Every member of a uniform buffer is read at its own offset, by constant and by variable indices and as a whole.
// uniform 0: 1.0 2 3.0hf 4.0hf 1u  5.0hf 6.0hf 7.0hf 8.0hf 9.0 10.0
// uniform 1: 11.0hf 12.0hf 13.0hf _s _*2  14.0hf 15.0hf 16.0hf _s _*2  17.0 18.0 19.0 _  20.0 21.0 22.0 _  23 24.0hf _s _*2  25 26.0hf _s _*2
// push: 27.0hf 28.0hf 29.0 30.0 31.0
// storage 2: _*40
// expect 2: 1.0 2 3.0hf 4.0hf 1u  5.0hf 6.0hf 7.0hf 8.0hf 9.0 10.0
// expect 2 32: 11.0hf 12.0hf 13.0hf 0.0hf 14.0hf 15.0hf 16.0hf 0.0hf  17.0 20.0 18.0 21.0 19.0 22.0  23 24.0hf 0.0hf 25 26.0hf 0.0hf
// glslang: its copy of a struct with a Boolean from one layout to another is invalid
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#include <put.glsl>

struct Scalars { float a; int b; float16_t c; float16_t d; bool e; f16vec3 f; float16_t g; vec2 h; };
struct Inner { int a; float16_t b; };

layout(std140, binding = 0) uniform First { Scalars scalars; };
layout(std140, binding = 1) uniform Second { f16mat2x3 halves; layout(row_major) mat3x2 rows; Inner inner[2]; } second;
layout(push_constant) uniform Pushed { f16vec2 pair; float three[3]; } pushed;
layout(std430, binding = 2) buffer Copy { Scalars scalars; f16mat2x3 halves; mat3x2 columns; Inner inner[2]; } copy;

void main() {
    copy.scalars = scalars;
    copy.halves = second.halves;
    copy.columns = second.rows;
    copy.inner = second.inner;
    put(vec3(scalars.f)); // = 5.0 6.0 7.0
    put(float(scalars.f[live(1)])); // = 6.0
    put(vec3(second.halves[live(1)])); // = 14.0 15.0 16.0
    put(float(second.halves[live(1)][live(2)])); // = 16.0
    put(second.rows[live(2)]); // = 19.0 22.0
    put(second.rows[1][live(1)]); // = 21.0
    put(float(second.inner[live(1)].b)); // = 26.0
    put(vec3(pushed.pair, pushed.three[live(2)])); // = 27.0 28.0 31.0
}
