// Texture lookups with an explicit level, fetches, gathers and queries (8.9).
// texture 0 2 2: 1.0 10.0 0.0 1.0  2.0 20.0 0.0 1.0  3.0 30.0 0.0 1.0  4.0 40.0 0.0 1.0  9.0*4
// texture 1 1 1 3: array 5.0*4 6.0*4 7.0*4
// texture 2 1 1 6: cube 0.0*12 3.0*4 0.0*8
// texture 3 2 2: depth 0.25 0.75 0.25 0.25
// texture 4 2 1: linear 0.0*4 8.0*4
// texture 5 2 1: separate 6.0*4 7.0*4
// sampler 6:
// texture 7 1 1 2: volume 3.0*4 4.0*4
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(binding = 0) uniform sampler2D levels;
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform samplerCube faces;
layout(binding = 3) uniform sampler2DShadow depths;
layout(binding = 4) uniform sampler2D ramp;
layout(binding = 5) uniform texture2D bare;
layout(binding = 6) uniform sampler nearest;
layout(binding = 7) uniform sampler3D volume;

float red(sampler2D from, vec2 at) { return textureLod(from, at, 0.0).r; }
float red(texture2D from, sampler with, vec2 at) { return textureLod(sampler2D(from, with), at, 0.0).r; }

void main() {
    const vec2 CORNER = vec2(0.25);
    put(texture(levels, vec2(0.75, 0.25))); // = 2.0 20.0 0.0 1.0
    put(textureLod(levels, CORNER, 1.0).r); // = 9.0
    put(textureLodOffset(levels, CORNER, 0.0, ivec2(0, 1)).r); // = 3.0
    put(textureProjLod(levels, vec3(3, 1, 4), 0.0).r); // = 2.0
    put(textureProjLod(levels, vec4(1, 3, 100, 4), 0.0).r); // = 3.0
    put(textureGrad(levels, CORNER, vec2(1, 0), vec2(0, 1)).r); // = 9.0
    put(textureGradOffset(levels, CORNER, vec2(0.1, 0), vec2(0, 0.1), ivec2(1)).r); // = 4.0
    put(vec2(texelFetch(levels, ivec2(0, 1), 0).g, texelFetch(levels, ivec2(0), 1).g)); // = 30.0 9.0
    put(texelFetchOffset(levels, ivec2(0), 0, ivec2(1, 1)).r); // = 4.0
    put(textureGather(levels, vec2(0.5))); // = 3.0 4.0 2.0 1.0
    put(textureGather(levels, vec2(0.5), 1)); // = 30.0 40.0 20.0 10.0
    put(textureGatherOffset(levels, vec2(0.5), live(ivec2(1, 0)))); // = 4.0 3.0 1.0 2.0
    put(ivec4(textureSize(levels, 0), textureSize(levels, 1))); // = 2 2 1 1
    put(textureQueryLevels(levels)); // = 2
    put(textureSize(layers, 0)); // = 1 1 3
    put(textureLod(layers, vec3(0.5, 0.5, 2), 0.0).r); // = 7.0
    put(textureLod(faces, vec3(0, -1, 0), 0.0).r); // = 3.0
    put(vec2(textureLod(depths, vec3(CORNER, 0.5), 0.0), textureLod(depths, vec3(0.75, 0.25, 0.5), 0.0))); // = 0.0 1.0
    put(textureGather(depths, vec2(0.5), 0.5)); // = 0.0 0.0 1.0 0.0
    put(red(ramp, vec2(0.5))); // = 4.0
    put(red(bare, nearest, vec2(0.75))); // = 7.0
    put(texelFetch(sampler2D(bare, nearest), ivec2(0), 0).r); // = 6.0
    put(textureLod(volume, vec3(0.75), 0.0).r); // = 4.0
}
