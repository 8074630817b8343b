// Arrays and workgroups sized by expressions on specialization constants (4.11, 4.4.1).
// args[vulkan1.0]: --target-env vulkan1.0
// args[vulkan1.3]: --target-env vulkan1.3
// constant 0: 5
// constant 1: 3u
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(constant_id = 0) const int N = 2;
layout(local_size_x_id = 1, local_size_y = 2) in;
const int WIDE = N * N + 1;
shared uint lanes[gl_WorkGroupSize.x * gl_WorkGroupSize.y];

int total(int list[WIDE]) {
    int sum = 0;
    for (int i = 0; i < list.length(); i++) sum += list[i];
    return sum;
}

void main() {
    lanes[gl_LocalInvocationIndex] = gl_LocalInvocationIndex;
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    int list[WIDE], grid[N][N + 1];
    for (int i = 0; i < WIDE; i++) list[i] = i;
    put(total(list)); // = 325
    put(ivec3(grid.length(), grid[0].length(), lanes.length())); // = 5 6 6
    put(lanes[lanes.length() - 1]); // = 5u
    put(gl_WorkGroupSize); // = 3u 2u 1u
}
