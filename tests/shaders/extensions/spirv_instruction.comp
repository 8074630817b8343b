// Functions that GL_EXT_spirv_intrinsics declares as core and extended instructions.
// has: OpSRem Std450.NMax
#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

spirv_instruction(id = 138) int remainder(int a, int b);
spirv_instruction(set = "GLSL.std.450", id = 80) float greater(float a, float b);

void main() {
    put(remainder(live(17), 5)); // = 2
    put(greater(live(2.0), 3.0)); // = 3.0
}
