// `invariant(all)` covers the members of output blocks (4.8.1).
// has: Decoration.Invariant
// glslang: it refuses the block.
#version 460
#pragma STDGL invariant(all)
layout(location = 0) out V { vec4 c; };

void main() { c = vec4(1); }
