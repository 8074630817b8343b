// Arrays of descriptors are views of the two heaps, and have no bindings.
// args[old]: --target-env vulkan1.1
// args[new]: --target-env vulkan1.3
// has: BuiltIn.ResourceHeapEXT BuiltIn.SamplerHeapEXT OpConstantSizeOfEXT OpBufferPointerEXT OpUntypedImageTexelPointerEXT
// has: OpDecorateId Decoration.NonWritable OpArrayLength
// lacks: Decoration.Binding Capability.RuntimeDescriptorArray
// glslang: wants GL_EXT_nonuniform_qualifier for a variable index, which the specification does not
#version 460
#extension GL_EXT_descriptor_heap : require

struct Light { mat3 frame; bool on; };

layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap, descriptor_stride = 64) uniform texture2D spaced[4][2];
layout(descriptor_heap, r32ui) uniform uimage2D counters[];
layout(descriptor_heap) uniform Lights { Light light; } lights[];
layout(descriptor_heap, descriptor_stride = 128) readonly buffer Source { float values[]; } sources[];
layout(descriptor_heap) buffer Sink { uint count; Light lights[]; } sinks[];

layout(location = 0) flat in int index;
layout(location = 0) out vec4 color;

void main() {
    color = texture(sampler2D(textures[index], samplers[1]), vec2(0.5));
    color += texture(sampler2D(spaced[index][1], samplers[index]), vec2(0.5));
    color *= sources[index].values[sources[index].values.length() - 1];
    imageAtomicAdd(counters[index], ivec2(0), 1u);
    sinks[2].lights[atomicAdd(sinks[2].count, 1u)] = lights[index].light;
}
