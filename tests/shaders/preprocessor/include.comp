// An included file has line numbers of its own, and a guard keeps it from being read twice.
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

#include "guarded.glsl"
#include <preprocessor/guarded.glsl>

void main() {
    put(ivec2(inner_line(), __LINE__)); // = 3 10
}
