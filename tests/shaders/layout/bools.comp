// A Boolean in a block is a word that is true unless it is zero, in whatever it is copied with.
// uniform 0: 7u 0u 0u 2u  0u _ _ _  9u _ _ _  0u 3u _ _
// storage 1: 5u*8
// expect 1: 0u 1u 0u 1u 1u 5u 1u 0u
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

struct Switches { bool list[2]; bvec2 pair; };
layout(std140, binding = 0) uniform Padded { bvec4 flags; Switches padded; };
layout(std430, binding = 1) buffer Tight { Switches tight; bool single; bvec2 last; };
void set(out bool flag) { flag = true; }

void main() {
    put(flags); // = true false false true
    put(flags.x == flags[live(3)]); // = true
    Switches copy = padded;
    tight = copy;
    set(single);
    last.yx = flags.yw;
}
