// `offset` and `align` in a uniform block, and push constants (4.4.5).
// uniform 0: _ _ 1 _ _ _ _ _ 2 _ _ _ 3.0 _ _ _ 4.0 _ _ _
// push: _ 5 6.0 7.0 8 9
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(std140, binding = 0) uniform Settings {
    layout(offset = 8) int a;
    layout(align = 32) int b;
    float list[2];
} settings;
layout(push_constant) uniform Pushed { layout(offset = 4) int n; vec2 v; int tight[2]; };

void main() {
    put(ivec2(settings.a, settings.b)); // = 1 2
    put(settings.list[live(1)]); // = 4.0
    put(v); // = 6.0 7.0
    put(ivec2(n, tight[live(1)])); // = 5 9
}
