// Loads, stores, queries and atomics on storage images (8.12).
// image 0 2 1: 1.0 2.0 3.0 4.0 0.0*4
// image 1 2 2: 1u 2u 3u 4u
// image 2 1 1 2: array 5 6
// image 3 1 2 2: volume 1 2 3 4
// expect 0 16: 8.0 6.0 4.0 2.0
// expect 1: 1u 12u 30u 0u
// expect 2: 5 -9
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(binding = 0, rgba32f) uniform image2D colors;
layout(binding = 1, r32ui) uniform coherent uimage2D counts;
layout(binding = 2, r32i) uniform iimage2DArray layers;
layout(binding = 3, r32i) uniform readonly iimage3D volume;

void main() {
    imageStore(colors, ivec2(1, 0), imageLoad(colors, ivec2(0)).wzyx * 2.0);
    put(imageSize(colors)); // = 2 1
    put(imageSize(layers)); // = 1 1 2
    put(imageLoad(volume, ivec3(0, 0, 1))); // = 3 0 0 1
    put(imageAtomicAdd(counts, ivec2(1, 0), 10u)); // = 2u
    put(imageAtomicCompSwap(counts, ivec2(0, 1), 3u, 30u)); // = 3u
    put(imageAtomicExchange(counts, ivec2(1, 1), 0u)); // = 4u
    put(imageAtomicMin(layers, ivec3(0, 0, 1), -9)); // = 6
    memoryBarrierImage();
}
