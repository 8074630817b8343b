// A small specialization constant needs its type's capability, even if nothing computes with it.
// has: Capability.Int8
// storage 0: 0b*4
// expect 0: -100b 0b
#version 460
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
layout(constant_id = 0) const int8_t BIAS = int8_t(-100);
layout(std430, binding = 0) buffer Data { int8_t bytes[4]; };

void main() { bytes[0] = BIAS; }
