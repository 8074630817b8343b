// An array takes the room of the size that its indices or a redeclaration give it.
// glslang: it checks the layout before the arrays have a size.
#version 460
layout(binding = 0) buffer B { // error: overlaps another member
    layout(offset = 0) vec4 v[];
    layout(offset = 16) int z;
};
layout(location = 0) in vec4 a[]; // error: overlaps the locations
layout(location = 3) in vec4 b;
layout(location = 4) in vec4 c[]; // error: overlaps the locations
layout(location = 5) in vec4 d;
layout(location = 4) in vec4 c[2];
layout(location = 6) in vec4 fits[];
layout(location = 8) in vec4 e;
layout(location = 0) out vec4 color;

void main() { color = v[1] + a[3] + fits[1]; }
