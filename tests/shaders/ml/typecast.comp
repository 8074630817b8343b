// GL_NV_explicit_typecast: a cast is a constructor that binds like a unary operator.
#version 460
#extension GL_NV_explicit_typecast : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put((float)(int)live(2.75) / 4); // = 0.5
    put((ivec2)live(vec3(1.5, -2.5, 3))); // = 1 -2
    put((int)live(vec2(7.5, 8.5)).y); // = 8
    put((vec2)(1.0, live(2.0))); // = 2.0 2.0
    put((float(3) + 1)); // = 4.0
}
