// Vulkan needs a binding for each resource, and a location for each input and output.
#version 460
uniform sampler2D unbound; // error: binding
in vec2 uv; // error: location
out vec4 color; // error: location

void main() { color = texture(unbound, uv); }
