// A scalar condition picks all components at specialization time too.
// args: --target-env vulkan1.3
// glslang: its module is right, and Mesa picks only the first component.
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>
layout(constant_id = 0) const bool first = true;

void main() {
    put(first ? ivec3(1, 2, 3) : ivec3(4, 5, 6)); // = 1 2 3
}
