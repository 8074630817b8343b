// Reading the attachments at the fragment.
// has: OpColorAttachmentReadEXT OpDepthAttachmentReadEXT OpStencilAttachmentReadEXT StorageClass.TileImageEXT
// has: ExecutionMode.NonCoherentDepthAttachmentReadEXT
// glslang: it passes a pointer into the array, which is invalid.
#version 460
#extension GL_EXT_shader_tile_image : require

layout(non_coherent_depth_attachment_readEXT) in;
layout(location = 0) tileImageEXT attachmentEXT colors[2];
layout(location = 2) tileImageEXT uattachmentEXT ids;
layout(location = 0) out vec4 color;

vec4 read(attachmentEXT from) { return colorAttachmentReadEXT(from); }

void main() {
    color = read(colors[1]) + colorAttachmentReadEXT(ids, 1) + depthAttachmentReadEXT() + stencilAttachmentReadEXT(0);
}
