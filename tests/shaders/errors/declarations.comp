// Qualifiers and layouts that Vulkan does not allow (4.3, 4.4).
#version 460
uniform float loose; // error: outside blocks
in vec4 attribute_in_compute; // error: no `in` variables
shared int initialized = 1; // error: initializer
layout(std430, binding = 1) buffer Askew { layout(offset = 2) int word; }; // error: multiple of 4
layout(binding = 3) uniform Opaque { sampler2D inside; }; // error: `sampler2D`
layout(binding = 4, std430) uniform Tight { int tight; }; // error: GL_EXT_scalar_block_layout
layout(binding = 5, rgba32f) uniform iimage2D mismatched; // error: format
layout(constant_id = 0) const vec2 VECTOR = vec2(1); // error: must be a scalar
layout(no_such_layout) buffer Unknown { int unknown; }; // error: no_such_layout
layout(local_size_x = 0) in; // error: at least 1
void nothing; // error: `void`

void main() {
    sampler2D local; // error: uniform
}
