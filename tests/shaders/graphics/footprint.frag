// Every form of GL_NV_shader_texture_footprint.
// has: OpImageSampleFootprintNV Capability.MinLod
#version 450
#extension GL_NV_shader_texture_footprint : require

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler3D volume;
layout(location = 0) in vec3 p;
layout(location = 0) out uvec4 color;

void main() {
    gl_TextureFootprint2DNV flat2;
    gl_TextureFootprint3DNV deep;
    bool single = textureFootprintNV(picture, p.xy, 1, true, flat2);
    single = textureFootprintClampNV(volume, p, 1.0, 2, false, deep, 0.5);
    single = textureFootprintLodNV(volume, p, 2, 2, false, deep);
    single = textureFootprintGradNV(picture, p.xy, p.yz, p.zx, 1, true, flat2);
    single = textureFootprintGradClampNV(picture, p.xy, p.yz, p.zx, 1.0, 1, true, flat2);
    color = uvec4(deep.anchor + deep.offset, single) + uvec4(flat2.mask, flat2.lod, flat2.granularity);
}
