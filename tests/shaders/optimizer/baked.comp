// Baked specialization constants size arrays and fold branches; the others stay.
// args: --override TAPS=5 --override 1=false --override GAIN=1.5
// has: Decoration.SpecId
// lacks: Std450.Sin OpSpecConstantFalse OpSpecConstantTrue
// constant 3: 100
// glslang: It has no optimizer of its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(constant_id = 0) const int TAPS = 2;
layout(constant_id = 1) const bool WAVY = true;
layout(constant_id = 2) const float GAIN = 1.0;
layout(constant_id = 3) const int BIAS = 0;
shared float window[TAPS * 2 + 1];

void main() {
    put(window.length()); // = 11
    put(WAVY ? sin(live(1.0)) : GAIN * 2.0); // = 3.0
    put(TAPS + BIAS); // = 105
}
