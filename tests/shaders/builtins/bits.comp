// The packing and integer functions (8.4, 8.8), folded and at run time.
// tolerance: 1e-6
// args[folded]: -DV=
// args[run-time]: -DV=live
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put(packUnorm4x8(V(vec4(0, 0.2, 1, 7)))); // = 0xffff3300
    put(packSnorm4x8(V(vec4(-2, 0, 0.25, 1)))); // = 0x7f200081
    put(packUnorm2x16(V(vec2(1, 0.2)))); // = 0x3333ffff
    put(packSnorm2x16(V(vec2(-1, 1)))); // = 0x7fff8001
    put(packHalf2x16(V(vec2(1, -2)))); // = 0xc0003c00
    put(unpackUnorm4x8(V(0xff663300u))); // = 0.0 0.2 0.4 1.0
    put(unpackSnorm4x8(V(0x7f008180u))); // = -1.0 -1.0 0.0 1.0
    put(unpackUnorm2x16(V(0x3333ffffu))); // = 1.0 0.2
    put(unpackSnorm2x16(V(0x7fff8000u))); // = -1.0 1.0
    put(unpackHalf2x16(V(0xc0003800u))); // = 0.5 -2.0
    put(float(packDouble2x32(V(uvec2(0, 0x40040000))))); // = 2.5
    put(bitfieldExtract(V(ivec2(0x70, 0x30)), 4, 3)); // = -1 3
    put(bitfieldExtract(V(0x70u), 4, 3)); // = 7u
    put(bitfieldInsert(V(0xffu), 9u, 2, 3)); // = 0xe7
    put(bitfieldReverse(V(3u))); // = 0xc0000000
    put(bitCount(V(uvec2(0xf0f, -1)))); // = 8 32
    put(findLSB(V(uvec2(0, 12)))); // = -1 2
    put(findMSB(V(ivec4(0, -1, -5, 8)))); // = -1 -1 2 3
    put(findMSB(V(0xffffffffu))); // = 31
    uvec2 high, low;
    put(uaddCarry(V(uvec2(0xffffffffu, 1)), uvec2(3), high)); // = 2u 4u
    put(high); // = 1u 0u
    put(usubBorrow(V(1u), 3u, high.y)); // = 0xfffffffe
    put(high.y); // = 1u
    umulExtended(V(uvec2(0x80000001u, 2)), uvec2(6), high, low);
    put(uvec4(high, low)); // = 3u 0u 6u 12u
    ivec2 product;
    imulExtended(V(-2), 3, product.x, product.y);
    put(product); // = -1 -6
}
