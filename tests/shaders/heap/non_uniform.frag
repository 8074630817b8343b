// Each kind of descriptor has its capability for an index that differs between invocations.
// args: --target-env vulkan1.2
// has: Decoration.NonUniform Capability.RuntimeDescriptorArray Capability.SampledImageArrayNonUniformIndexing
// has: Capability.StorageImageArrayNonUniformIndexing Capability.StorageBufferArrayNonUniformIndexing
// has: Capability.UniformBufferArrayNonUniformIndexing Capability.UniformTexelBufferArrayNonUniformIndexing
#version 460
#extension GL_EXT_nonuniform_qualifier : require

layout(binding = 0) uniform texture2D textures[];
layout(binding = 1) uniform sampler samplers[];
layout(binding = 2, r32ui) uniform uimage2D counters[];
layout(binding = 3) buffer Data { uint count; vec4 colors[]; } data[];
layout(binding = 4) uniform Tint { vec4 tint; } tints[];
layout(binding = 5) uniform samplerBuffer tables[];

layout(location = 0) nonuniformEXT flat in int index;
layout(location = 0) out vec4 color;

void main() {
    color = texture(nonuniformEXT(sampler2D(textures[index], samplers[index + 1])), vec2(0));
    color += tints[index].tint + texelFetch(tables[index], 0);
    imageAtomicAdd(counters[index], ivec2(0), atomicAdd(data[index].count, 1u));
    data[index].colors[data[index].colors.length() - 1].xz = color.xy;
}
