// An `offset` cannot lie within an earlier member (4.4.5).
// glslang: it accepts the overlap
#version 460
layout(std430, binding = 0) buffer Data { int first; layout(offset = 0) int second; }; // error: overlaps

void main() {}
