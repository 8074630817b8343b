// No built-in has a location: not a block, a member or a variable.
// glslang: it lets the block through, and makes an invalid module.
#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 5) in gl_PerVertex { vec4 gl_Position; } gl_in[]; // error: has no `location`
out gl_PerVertex {
    layout(location = 1) vec4 gl_Position; // error: has no `location`
};
layout(location = 2) out int gl_Layer; // error: has no `location`
void main() {}
