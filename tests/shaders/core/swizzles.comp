// Swizzles and indices, as values and as places (5.5, 5.6).
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    vec4 v = live(vec4(1, 2, 3, 4));
    put(v.wzyx); // = 4.0 3.0 2.0 1.0
    put(v.bbr.yz); // = 3.0 1.0
    put(v.p.xxx); // = 3.0 3.0 3.0
    put(v.wzy[live(2)]); // = 2.0
    put((v + 1.0)[live(1)]); // = 3.0
    v.zx = v.xz;
    put(v); // = 3.0 2.0 1.0 4.0
    v.wzy.zx = vec2(8, 9);
    put(v); // = 3.0 8.0 1.0 9.0
    v.wx[live(0)] = 5.0;
    v[live(2)] += 6.0;
    put(v); // = 3.0 8.0 7.0 5.0
    v.yw -= v.xz++;
    put(v); // = 4.0 5.0 8.0 -2.0
    mat3 m = mat3(0);
    m[live(1)].zx = vec2(1, 2);
    put((--m[1].xz).yx); // = 0.0 1.0
    put(ivec3(v.length(), m.length(), v.xy.length())); // = 4 3 2
    float s = live(2.0);
    s.x = 6.0;
    put(s); // = 6.0
}
