// What glslang accepts beyond the specification: a block named like an earlier instance, and `writeonly` arguments.
// storage 0: -2.0 0.0
// uniform 1: 3.0
// expect 0: -2.0 5.0
#version 450
layout(binding = 0) writeonly buffer Data { float a, b; } data;
layout(binding = 1) uniform data { float c; } other;

void main() {
    data.b = abs(data.a) + other.c; // warning: reads `writeonly`
}
