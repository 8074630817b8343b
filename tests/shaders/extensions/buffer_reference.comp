// A ring linked by buffer references, whose loads carry the alignment of what they read.
// args[vulkan1.1]: --target-env vulkan1.1
// args[vulkan1.3]: --target-env vulkan1.3
// has: Capability.PhysicalStorageBufferAddresses OpTypeForwardPointer
// push: @0
// storage 0: @1 @2 10 _
// storage 1: @0 @2 20 _
// storage 2: 1 2 3 4
// expect 1 16: 21
// expect 2: 1 2 30 4
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Cell { int value; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Node { Node next; Cell cells; int weight; };
layout(push_constant) uniform Pushed { Node head; };

int weigh(Node node) { return node.weight; }

void main() {
    int total = weigh(head);
    for (Node node = head.next; uint64_t(node) != uint64_t(head); node = node.next) total += weigh(node);
    put(total); // = 30
    put(atomicAdd(head.next.weight, 1)); // = 20
    Cell cells = head.next.cells;
    put(ivec2(cells[1].value, (cells + 3).value)); // = 2 4
    Cell(uint64_t(cells) + 8ul).value = total;
    put(Cell(uvec2(cells)).value); // = 1
}
