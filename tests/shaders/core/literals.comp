// The forms of literals (4.1.3, 4.1.4).
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put(ivec4(017, 0x1F, 0XfF, 0)); // = 15 31 255 0
    put(0xffffffff); // = -1
    put(-2147483648); // = -2147483648
    put(uvec2(4294967295u, 010U)); // = 0xffffffff 8u
    put(vec4(1., .5, 1e2, 2.5E-1f)); // = 1.0 0.5 100.0 0.25
    put(floatBitsToUint(0.1)); // = 0x3dcccccd
    put(unpackDouble2x32(0.1lf)); // = 0x9999999a 0x3fb99999
    put(floatBitsToUint(-0.0)); // = 0x80000000
}
