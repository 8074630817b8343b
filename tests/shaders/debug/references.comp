// Only a buffer reference that leads back to itself takes a forward reference, which a device must support.
// args[chain]: -gVS --target-env vulkan1.2
// args[cycle]: -gVS --target-env vulkan1.2 -DCYCLE
// lacks[chain]: SPV_KHR_relaxed_extended_instruction
// has[cycle]: SPV_KHR_relaxed_extended_instruction
// glslang: It takes a forward reference for the chain too.
#version 460
#extension GL_EXT_buffer_reference : require

layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Leaf { uint value; };
struct Link { Node next[2]; };
layout(buffer_reference) buffer Node {
    Leaf leaf;
#ifdef CYCLE
    Link link;
#endif
};
layout(push_constant) uniform Roots { Link roots; };

void main() { roots.next[0].leaf.value = 1u; }
