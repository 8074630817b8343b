// What a heap cannot hold, and what cannot be done with its contents.
// args: --target-env vulkan1.2
// glslang: stops at the first of these, and accepts some that it writes invalid code for
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_structured_descriptor_heap : require

layout(descriptor_heap) uniform texture2D single; // error: is for arrays
layout(descriptor_heap) uniform sampler2D combined[]; // error: cannot be in a descriptor heap
layout(descriptor_heap, binding = 0) uniform sampler bound[]; // error: no `binding`
layout(descriptor_heap, descriptor_stride = 24) uniform sampler odd[]; // error: power of two
layout(descriptor_stride = 32) uniform Lone { int a; } lone[2]; // error: needs `descriptor_heap`
layout(descriptor_heap) buffer Bare { int b; }; // error: is for arrays
layout(buffer_type) buffer Named { int c; } named; // error: no instance name
layout(buffer_type) buffer Data { int d; };
layout(binding = 1) uniform Data outside; // error: only be in a descriptor heap
layout(binding = 2, heap_offset = 4) buffer Plain { uint writable; }; // error: cannot stand on
resourceheap int loose; // error: is for blocks
resourceheap Many { int e; } many[2]; // error: cannot be an array
layout(heap_offset = writable) resourceheap Moving { int f; }; // error: cannot write
layout(std140) resourceheap Ruled { int g; }; // error: cannot stand on a heap block
samplerheap Samplers {
    texture2D stranger; // error: cannot hold a `texture2D`
    layout(descriptor_size = 16) int sized; // error: cannot stand on this member
};
resourceheap Resources { int count; texture2D textures[]; } heap;

void take(texture2D image) {}

void main() {
    heap.count = 1; // error: cannot be written
    int count = heap.textures.length(); // error: only in a `buffer` block
    take(heap.textures[0]); // error: cannot be passed
}
