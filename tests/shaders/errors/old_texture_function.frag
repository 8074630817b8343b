// Vulkan's GLSL has taken the names of the old texture functions for types.
#version 450
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 color;

void main() {
    color = texture2D(picture, vec2(0.5)); // error: call `texture` instead
}
