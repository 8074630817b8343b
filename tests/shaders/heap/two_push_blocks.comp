// Without banks, an entry point has one block of push constants.
// glslang: reports it when linking, without a line
#version 460

layout(push_constant) uniform First { int a; };
layout(push_constant) uniform Second { int b; }; // error: only one `push_constant` block

void main() {
    int sum = a + b;
}
