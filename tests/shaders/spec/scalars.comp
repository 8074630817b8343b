// Specialization constants of each type keep their defaults or take the host's values (4.11).
// args[vulkan1.0]: --target-env vulkan1.0
// args[vulkan1.3]: --target-env vulkan1.3
// has: OpSpecConstantOp Decoration.SpecId
// constant 0: -6
// constant 2: 2.5
// constant 3: false
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(constant_id = 0) const int A = 1;
layout(constant_id = 1) const uint B = 12u;
layout(constant_id = 2) const float C = 0.5;
layout(constant_id = 3) const bool D = true;
const int E = -A * 2 + 1;
const uint F = (B >> 1 | 1u) % 4u + uint(E);
const bool G = !D == (E > 12);
const int H = D ? 1 : E / 2;
const ivec3 I = ivec3(A, 2, E);
const ivec2 J = I.zx * 2;
const int K = int(G) + J.y;

void main() {
    put(ivec3(A, E, H)); // = -6 13 6
    put(uvec2(B, F)); // = 12u 16u
    put(D); // = false
    put(G); // = true
    put(C * 2.0 + float(A)); // = -1.0
    put(ivec3(J, K)); // = 26 -12 -11
    put(I[live(2)]); // = 13
}
