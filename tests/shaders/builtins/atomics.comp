// Each atomic function returns the old value, and minds the sign of its type (8.11).
// storage 0: 5 5u 0u 9u
// expect 0: 40 0xfffffffe 0u 10u
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(std430, binding = 0) buffer Data { int s; uint u; uvec2 pair; };
shared int local;

void main() {
    put(ivec4(atomicAdd(s, 2), atomicMin(s, -3), atomicMax(s, 12), atomicAnd(s, 6))); // = 5 7 -3 12
    put(ivec3(atomicOr(s, 3), atomicXor(s, 5), atomicExchange(s, 20))); // = 4 7 2
    put(ivec2(atomicCompSwap(s, 0, 30), atomicCompSwap(s, 20, 40))); // = 20 20
    put(uvec2(atomicMin(u, 0xfffffffeu), atomicMax(u, 0xfffffffeu))); // = 5u 5u
    put(atomicAdd(pair.y, 1)); // = 9u
    local = 1;
    atomicAdd(local, 2);
    put(local); // = 3
}
