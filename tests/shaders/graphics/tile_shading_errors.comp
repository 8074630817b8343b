// The rules of GL_QCOM_tile_shading.
// glslang: it writes an invalid call.
#version 460
#extension GL_QCOM_tile_shading : require

layout(shading_rate_xQCOM = 3) in; // error: power of two
layout(binding = 0, tile_attachmentQCOM) uniform sampler3D volume; // error: 2D
layout(binding = 1, tile_attachmentQCOM) uniform sampler2D color;

void read(sampler2D from) {}

void main() { read(color); } // error: cannot be passed
