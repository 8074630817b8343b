// Lookups that take their level from derivatives, and the derivatives themselves (8.9, 8.14).
// vertex: cover.vert
// texture 0 2 2: 1.0*4 2.0*4 3.0*4 4.0*4 9.0*4
// texture 1 1 1: depth 0.5
// tolerance: 1e-2
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(binding = 0) uniform sampler2D levels;
layout(binding = 1) uniform sampler2DShadow depths;
layout(location = 0) in vec2 uv;

void main() {
    vec3 near = vec3(texture(levels, uv).r, textureOffset(levels, uv, ivec2(0, 1)).r, textureProj(levels, vec3(uv, 2)).r);
    vec2 far = vec2(texture(levels, uv * 4.0).r, texture(levels, uv, 2.0).r);
    vec2 shadows = vec2(texture(depths, vec3(uv, 0.25)), textureProj(depths, vec4(uv, 1.5, 2)));
    float level = textureQueryLod(levels, uv * 4.0).y;
    vec4 slopes = vec4(dFdx(uv.x), dFdy(uv.x), dFdyFine(uv.y), fwidth(uv.x - uv.y));
    vec2 shifted = interpolateAtOffset(uv, vec2(0.25, 0));
    vec3 centred = vec3(interpolateAtCentroid(uv.x), interpolateAtSample(uv, 0));
    if (gl_FragCoord.xy != vec2(2.5, 0.5)) return;
    put(near); // = 2.0 4.0 1.0
    put(far); // = 9.0 9.0
    put(shadows); // = 1.0 0.0
    put(level); // = 1.0
    put(slopes); // = 0.25 0.0 0.25 0.5
    put(shifted); // = 0.6875 0.125
    put(centred); // = 0.625 0.625 0.125
}
