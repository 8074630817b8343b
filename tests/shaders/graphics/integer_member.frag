// glslang lets an integer member of an input block go without `flat`, which Vulkan needs.
// has: Decoration.Flat
// glslang: it leaves the decoration out
#version 450
layout(location = 0) in Inputs { vec4 color; int index; }; // warning: made `flat`
layout(binding = 0, rgba8) uniform readonly image2D pictures[];
layout(binding = 0, rgba8) uniform readonly image2D pictures[2];
layout(location = 0) out vec4 result;

void main() { result = color * imageLoad(pictures[1], ivec2(index)); }
