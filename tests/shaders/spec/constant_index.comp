// A constant index is in range if the size's expression allows it, whatever its operands are.
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(constant_id = 0) const uint HALF = 2u;

void main() {
    float window[3u * HALF + 2u];
    window[7] = live(1.5);
    put(window[7]); // = 1.5
}
