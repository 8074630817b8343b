// The types of a `spirv_instruction` must suit an operation that the compiler knows.
// glslang: it writes an invalid module
#version 460
#extension GL_EXT_spirv_intrinsics : require
layout(binding = 0) buffer Data { int i; float f; };
spirv_instruction(id = 138) int remainder(float a, int b);
spirv_instruction(id = 129) float sum(float a);
spirv_instruction(id = 61) float load(float a);
spirv_instruction(id = 129) float sum(float a, float b);

void main() {
    i = remainder(f, 5); // error: do not suit
    f = sum(f); // error: do not suit
    f = load(f); // error: a value stands for a pointer
    f = sum(f, f);
}
