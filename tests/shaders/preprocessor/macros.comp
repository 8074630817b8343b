// Expansion, pasting, rescanning and conditions (3.3).
// args: -DKIND=wide -DSCALE(x)=(x*3)
// glslang: it does not rescan the result of `##` in a condition
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

#define JOIN(a, b) a##b
#define EXPAND_JOIN(a, b) JOIN(a, b)
#define LANES_wide 8
#define TWICE(f, x) f(f(x))
#define NOTHING
#define SUM(a, b) ((a) + \
    (b))

void main() {
#if EXPAND_JOIN(LANES_, KIND) > 4 && defined(SCALE) && !defined OTHER
    put(JOIN(LANES_, wide)); // = 8
#elif 1 / 0
#error never
#endif
#if 0
    'not tokens @
#else
    put(TWICE(SCALE, 2) NOTHING); // = 18
#endif
    put(SUM(max(1, 2), JOIN(1, 0))); // = 12
    int self = 1;
#define self (self + 1)
    put(self); // = 2
#undef self
    put(ivec3(self, __VERSION__, VULKAN)); // = 1 460 100
}
