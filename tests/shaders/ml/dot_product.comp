// GL_EXT_integer_dot_product, with each mix of signs.
// args: --target-env vulkan1.3
// has: OpSDot OpUDot OpSUDot OpSDotAccSat OpUDotAccSat OpSUDotAccSat
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    int word = live(0x0102ff03);
    put(dotPacked4x8EXT(word, word)); // = 15
    put(dotPacked4x8EXT(uint(word), uint(word))); // = 65039u
    put(dotPacked4x8EXT(word, 0xff00u)); // = -255
    put(dotPacked4x8EXT(0xfe00u, word)); // = -254
    put(dotPacked4x8AccSatEXT(word, word, 0x7ffffff8)); // = 2147483647
    put(dotPacked4x8AccSatEXT(uint(word), 1u, 4u)); // = 7u
    put(dotEXT(i8vec4(live(-100)), i8vec4(100))); // = -40000
    put(dotEXT(u16vec2(live(40000u), 1), i16vec2(-2, 3))); // = -79997
    put(dotAccSatEXT(uvec3(live(2u)), ivec3(-1, -2, -3), 2)); // = -10
}
