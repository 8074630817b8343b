// A descriptor heap is a variable without a type, which no debugger is told of.
// args: -gV --target-env vulkan1.3
// has: Capability.DescriptorHeapEXT
// glslang: It writes an invalid module.
#version 460
#extension GL_EXT_descriptor_heap : require
layout(descriptor_heap) buffer Data { uint value; } data[];

void main() { data[1].value = 2u; }
