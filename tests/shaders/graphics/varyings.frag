// Inputs are interpolated as their qualifiers say (4.5). The second vertex is twice as far away.
// vertex: varyings.vert
// attribute 0: -1.0 -1.0 0.5 1.0  6.0 -2.0 1.0 2.0  -1.0 3.0 0.5 1.0
// attribute 1: 0.0*4  8.0 0.0*3  0.0 8.0 0.0*2
// push: 2.0
// tolerance: 1e-4
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(location = 0) in vec2 uv;
layout(location = 1) flat in ivec2 ids;
layout(location = 2) in Block { noperspective float screen; float perspective; mat2 turn; };
layout(location = 6, component = 1) centroid in float second;

void main() {
    if (ivec2(gl_FragCoord.xy) != ivec2(3, 0)) return;
    put(gl_FragCoord); // = 3.5 0.5 0.5 0.78125
    put(vec2(screen, perspective)); // = 3.5 2.24
    put(uv); // = 4.48 1.28
    put(ids); // = 7 0
    put(turn); // = 1.0 2.0 3.0 4.0
    put(second); // = 9.0
    put(bvec2(gl_FrontFacing, gl_HelperInvocation)); // = false false
}
