// GL_NV_gpu_shader5 has votes, and gathers at offsets that are not constant.
// has: OpImageGather OpSubgroupAnyKHR
#version 450
#extension GL_NV_gpu_shader5 : require

layout(binding = 0) uniform sampler2D picture;
layout(location = 0) flat in ivec2 offset;
layout(location = 0) out vec4 color;

void main() {
    ivec2 offsets[4] = ivec2[](offset, -offset, offset.yx, -offset.yx);
    if (anyThreadNV(offset.x > 0)) color = textureGatherOffsets(picture, vec2(0.5), offsets);
}
