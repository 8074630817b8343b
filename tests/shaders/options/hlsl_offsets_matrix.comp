// Vulkan lets no member into the padding of a column-major matrix.
// args: --hlsl-offsets
// glslang: It writes an invalid module.
#version 460
struct Inner { mat3 matrix; float after; };
layout(binding = 0) uniform Nested { Inner inner[2]; }; // error: padding of the matrix
layout(binding = 1) uniform Mended { mat3 rotation; layout(offset = 48) float scale; };

void main() {}
