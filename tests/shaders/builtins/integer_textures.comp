// Textures of integers can be sampled too (8.9).
// texture 1 1 1 3: array 5 6 7
// texture 2 1 1 6: cube 0u 1u 2u 3u 4u 5u
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(binding = 1) uniform isampler2DArray layers;
layout(binding = 2) uniform usamplerCube faces;

void main() {
    put(textureLod(layers, vec3(0.5, 0.5, 2), 0.0).r); // = 7
    put(textureLod(faces, vec3(0, -1, 0), 0.0).r); // = 3u
}
