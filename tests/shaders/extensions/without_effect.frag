// A qualifier or an attribute that has no effect gets a warning.
// glslang: it takes the redeclaration of an array for an overlap with itself.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
layout(buffer_reference, binding = 3) buffer R { int a; }; // warning: `binding` has no effect
layout(binding = 0, buffer_reference_align = 4) buffer B { R r; }; // warning: without `buffer_reference`
layout(location = 0) in vec4 a[];
layout(location = 5) in vec4 a[2]; // warning: only gives an array its size
layout(location = 2) in vec4 b[];
layout(location = 2) in vec4 b[2];
layout(location = 0) out vec4 color;

void main() {
    [[unroll]] if (r.a > 0) color = a[1]; // warning: for loops
    [[flatten]] for (int i = 0; i < r.a; i++) color += b[1]; // warning: for `if` and `switch`
}
