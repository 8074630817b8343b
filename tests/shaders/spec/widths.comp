// Conversions between the widths of specialization constants, before and after SPIR-V 1.4 allowed `UConvert`.
// args[vulkan1.1]: --target-env vulkan1.1
// args[vulkan1.2]: --target-env vulkan1.2
// glslang[vulkan1.1]: it writes `UConvert`, which is invalid there
// constant 0: 200ub
// constant 1: 0x12345678
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(constant_id = 0) const uint8_t BYTE = uint8_t(1);
layout(constant_id = 1) const uint WORD = 0u;
layout(constant_id = 2) const int16_t SHORT = -3s;
layout(constant_id = 3) const int64_t LONG = -0x100000002l;
const uint WIDENED = uint(BYTE);
const uint16_t NARROWED = uint16_t(WORD);
const int EXTENDED = int(SHORT);

void main() {
    put(uvec2(WIDENED, NARROWED)); // = 200u 0x5678
    put(ivec3(EXTENDED, int(BYTE), int(LONG))); // = -3 200 -2
    put(uint(SHORT)); // = 0xfffffffd
}
