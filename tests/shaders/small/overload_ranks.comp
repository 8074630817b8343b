// With the sized types, all conversions share a rank below promotions, so one promotion decides.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

int pick(float a, int b) { return 1; }
int pick(int64_t a, float b) { return 2; }

void main() {
    put(pick(live(1u), int16_t(2))); // = 1
}
