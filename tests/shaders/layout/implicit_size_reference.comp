// A member of a buffer reference gets its size from its indices, like that of a block.
// lacks: OpTypeRuntimeArray
// glslang: it leaves the array without a size.
#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer R { int a[]; int z; };
layout(binding = 0) buffer B { R r; };

void main() { r.a[3] = r.z; }
