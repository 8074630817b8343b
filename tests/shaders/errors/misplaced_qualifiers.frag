// Qualifiers that cannot stand in these places.
#version 460
#extension GL_EXT_shader_tile_image : require
layout(depth_greater) out flat float gl_FragDepth; // error: not interpolated
layout(location = 0) tileImageEXT writeonly attachmentEXT previous; // error: for images and buffers
layout(location = 1) in Inputs { layout(component = 1) vec4 color; }; // error: need a `location`
layout(early_fragment_tests) void helper() {} // error: qualifiers alone

void main() {}
