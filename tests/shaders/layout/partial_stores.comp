// A store to a swizzle touches only its components, and never reads (4.10, 5.5).
// lacks: OpLoad
// storage 0: 9*8
// expect 0: 9 2 9 1  5 3 4 9
#version 460
layout(std430, binding = 0) writeonly buffer Data { ivec4 a; ivec4 b; };

void main() {
    a.wy = ivec2(1, 2);
    b.yzx = ivec3(3, 4, 5);
}
