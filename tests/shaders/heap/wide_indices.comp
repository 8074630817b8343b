// 64-bit indices and lengths, and the mode that asks for 64-bit addressing.
// args: --target-env vulkan1.2
// has: ExecutionMode.Shader64BitIndexingEXT OpArrayLength OpUConvert Capability.Int64
#version 460
#extension GL_EXT_shader_64bit_indexing : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#pragma shader_64bit_indexing
#pragma promote_uint32_indices

layout(binding = 0) buffer Data { uint index; int64_t fixed_length; float values[]; };

void main() {
    float three[3];
    fixed_length = three.length64();
    values[values.length64() - 1] = values[index] + values[5000000000ul];
}
