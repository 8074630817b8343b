// With the storage extension alone, 8-bit values are loaded, converted and stored, and nothing more is asked.
// args: --target-env vulkan1.2
// lacks: Capability.Int8
// storage 0: -1b 2b -128b 127b  255ub 1ub 1ub 1ub
// expect 0: 0b 3b -127b -128b  255ub 255ub 44ub 9ub
#version 460
#extension GL_EXT_shader_8bit_storage : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(std430, binding = 0) buffer Data { i8vec4 signed_bytes; uint8_t bytes[]; };

void main() {
    put(ivec4(signed_bytes)); // = -1 2 -128 127
    put(uint(bytes[0])); // = 255u
    put(bytes.length()); // = 4
    signed_bytes = i8vec4(ivec4(signed_bytes) + 1);
    bytes[1] = bytes[0];
    bytes[2] = uint8_t(live(300u));
    bytes[3] = uint8_t(9u);
}
