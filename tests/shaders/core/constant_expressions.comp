// Constant expressions may size arrays, label cases and initialize globals (4.3.3).
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

const vec3 AXIS = normalize(vec3(0, 3, 4)) * 5.0;
const mat2 TURN = mat2(1, 3, 2, 4) * 2.0;
const int N = max(abs(-3), int(sqrt(16.0))) + (1 < 2 ? 1 : 0);
const bool ALL = all(lessThan(ivec2(1, 2), ivec2(3))) && !any(bvec2(false));
layout(local_size_x = N - 4) in;

void main() {
    int a[N], b[int(AXIS.z + 0.5)], c[int(TURN[0].y)], d[ALL ? 2 : 1];
    put(ivec4(a.length(), b.length(), c.length(), d.length())); // = 5 4 6 2
    int e[int(dot(vec2(1, 2), vec2(3, 4)))], f[ivec3(7, 8, 9).zy[1]], g[a.length() * 2], h[gl_WorkGroupSize.x + 2];
    put(ivec4(e.length(), f.length(), g.length(), h.length())); // = 11 8 10 3
    switch (live(8)) {
    case int(exp2(3.0)): put(true); // = true
    }
}
