// The bit-field functions promote a narrow integer to `int`, even an unsigned one, unless their counts are narrow too.
// glslang: it gives the instruction a narrow operand, which Vulkan forbids
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put(bitfieldExtract(uint8_t(live(0x35)), 0, 4) << 8); // = 1280
    put(bitfieldExtract(uint16_t(live(0x70)), 4, 3)); // = -1
    put(bitfieldInsert(uint8_t(live(1)), uint8_t(3), 8, 2)); // = 769
    put(int(bitfieldExtract(uint16_t(live(0x70)), 4s, 3s))); // = 7
    put(int(bitfieldInsert(int8_t(live(1)), int8_t(3), int8_t(6), int8_t(2)))); // = -63
}
