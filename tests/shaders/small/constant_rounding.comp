// A constant has only the bits of its type, after every step, and small constructors are constant (4.3.3).
// glslang: it keeps constants in double precision
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

const float16_t ODD = 4099.0hf;
const float16_t STEPS = 2048.0hf + 1.0hf + 1.0hf;
const f16vec2 MADE = f16vec2(float16_t(3u), int8_t(-4));
const int8_t WRAPPED = int8_t(uint16_t(0x1ff));

void main() {
    put(vec2(ODD, STEPS)); // = 4100.0 2048.0
    put(float(0.1hf)); // = 0.0999755859375
    put(float(float16_t(1e5))); // = inf
    put(uint(float16BitsToUint16(0.00000006hf))); // = 1u
    // Just above a tie, by less than single precision can tell.
    put(float(1.00048828125001hf)); // = 1.0009765625
    put(16777216.0 + 1.0 + 1.0); // = 16777216.0
    put(16777217 == 16777216.0); // = true
    int sized[int(MADE.x - MADE.y) - WRAPPED];
    put(sized.length()); // = 8
}
