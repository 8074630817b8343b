// A tile image has a location of its own, whose output has its type.
#version 460
#extension GL_EXT_shader_tile_image : require

layout(location = 0) tileImageEXT attachmentEXT colors[2];
layout(location = 1) tileImageEXT attachmentEXT again; // error: overlaps
tileImageEXT attachmentEXT nowhere; // error: location
layout(location = 0) out ivec4 color; // error: same component type
layout(binding = 0, input_attachment_index = 0) uniform subpassInput below; // error: subpass

void main() {}
