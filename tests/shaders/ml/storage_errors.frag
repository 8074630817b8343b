// Where long vectors, types of less than 8 bits and tensor layouts cannot be stored.
// args: --target-env vulkan1.3
// glslang: it makes invalid modules of most of these
#version 460
#extension GL_EXT_long_vector : require
#extension GL_EXT_float_e2m1 : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_NV_cooperative_matrix2 : require

layout(constant_id = 0) const int N = 5;
struct Nested { vector<float, N> values[2]; };

layout(location = 0) in vector<float, 5> wide; // error: limit of four
layout(binding = 0) uniform tensorLayoutNV<2> shape; // error: no storage qualifier
layout(binding = 1) buffer Data {
    vector<float16_t, 8> halves;
    floate2m1_t nibble; // error: less than 8 bits
    Nested nested; // error: cannot be specialized
};

void main() {
    halves = vector<float16_t, 8>(vector<float, 8>(halves) * 2.0);
}
