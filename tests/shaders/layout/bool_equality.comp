// Booleans in blocks are equal when both are true, whatever their words.
// glslang: it compares the words
// storage 0: 1u 2u
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

struct Switch { bool on; };
layout(std430, binding = 0) buffer Data { Switch first, second; };

void main() {
    put(first == second); // = true
}
