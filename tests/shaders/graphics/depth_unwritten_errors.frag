// Reading the depth output without writing it.
// glslang: it writes a module that Vulkan forbids
#version 450
layout(location = 0) out float color;
void main() {
    color = gl_FragDepth; // error: never written
}
