// Blocks of data and descriptors, at offsets that are literal, specialized or read at run time.
// args[old]: --target-env vulkan1.1
// args[new]: --target-env vulkan1.3
// has: OpMemberDecorateIdEXT OpBufferPointerEXT OpConstantSizeOfEXT Decoration.RowMajor
// glslang: does not take all of the specification's forms of a member
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_structured_descriptor_heap : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require

layout(constant_id = 0) const uint samplersAt = 256;
layout(push_constant) uniform Push { uint materialsAt; int index; } push;

layout(buffer_type, scalar) buffer Output { vec4 color; float weights[]; };
layout(buffer_type) uniform Settings { float gain; };
struct Plain { vec3 tint; bool on; float steps[2]; };
struct Material { Plain plain; texture2D albedo; Settings settings; };

layout(heap_offset = push.materialsAt) resourceheap Materials {
    uint count;
    layout(row_major) mat2x3 frame;
    layout(descriptor_size = 96) buffer Output outputs[2];
    layout(rgba8) writeonly image2D target;
    layout(buffer_reference) buffer { float bias; } extra;
    layout(std140) uniform { float scale; } inlined;
    Material materials[];
} heap;
layout(heap_offset = samplersAt) samplerheap Samplers { sampler samplers[]; };
layout(heap_offset = 64) resourceheap Header { layout(offset = 16) Plain header; };

void main() {
    Plain plain = heap.materials[push.index].plain;
    Plain first = header;
    vec4 color = textureLod(sampler2D(heap.materials[push.index].albedo, samplers[heap.count]), vec2(0), 0);
    color *= heap.materials[1].settings.gain * heap.inlined.scale + heap.extra.bias;
    if (plain.on) color.rgb += heap.frame[1] * plain.tint * first.steps[1];
    heap.outputs[1].color = color;
    heap.outputs[0].weights[push.index] = color.a;
    imageStore(heap.target, ivec2(0), color);
}
