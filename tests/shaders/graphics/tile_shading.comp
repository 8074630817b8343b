// A tile shading rate takes the place of the workgroup size.
// has: ExecutionMode.TileShadingRateQCOM StorageClass.TileAttachmentQCOM BuiltIn.TileApronSizeQCOM
// lacks: ExecutionMode.LocalSize
#version 460
#extension GL_QCOM_tile_shading : require

layout(shading_rate_xQCOM = 2, shading_rate_zQCOM = 3) in;
layout(set = 0, binding = 0, tile_attachmentQCOM, rgba32f) uniform image2D color;

void main() { imageStore(color, ivec2(gl_TileOffsetQCOM + gl_TileApronSizeQCOM), vec4(gl_TileDimensionQCOM, 1)); }
