// Qualcomm's image processing. A texture of blocks to match can serve nothing else.
// args[valid]: --target-env vulkan1.3
// args[shared]: --target-env vulkan1.3 -DSHARED
// has[valid]: OpImageSampleWeightedQCOM OpImageBoxFilterQCOM OpImageBlockMatchWindowSSDQCOM OpImageGatherQCOM
// has[valid]: Decoration.WeightTextureQCOM Decoration.BlockMatchTextureQCOM Decoration.BlockMatchSamplerQCOM
// glslang: it accepts the second use, and writes an invalid module.
#version 450
#extension GL_QCOM_image_processing : require
#extension GL_QCOM_image_processing2 : require
#extension GL_QCOM_image_processing3 : require

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2DArray weights;
layout(binding = 2) uniform sampler2D blocks;
layout(binding = 3) uniform texture2D references[2];
layout(binding = 4) uniform sampler window;
layout(location = 0) in vec2 p;
layout(location = 0) out vec4 color;

void main() {
    uvec2 at = uvec2(p), size = uvec2(4);
    color = textureWeightedQCOM(picture, p, weights) + textureBoxFilterQCOM(picture, p, vec2(2));
    color += textureBlockMatchWindowSSDQCOM(blocks, at, sampler2D(references[1], window), at, size); // error[shared]: another way
    color += textureBlockMatchSADQCOM(blocks, at, blocks, at, size) + textureBlockMatchSSDQCOM(blocks, at, blocks, at, size);
    color += textureBlockMatchWindowSADQCOM(blocks, at, blocks, at, size);
    color += textureBlockMatchGatherSADQCOM(blocks, at, blocks, at, size);
    color += textureBlockMatchGatherSSDQCOM(blocks, at, blocks, at, size);
    color += textureGather4x1QCOM(picture, p) + textureGatherDOffsetQCOM(picture, p, ivec2(1), 2);
#ifdef SHARED
    color += texture(blocks, p);
#endif
}
