// The storage extensions give no arithmetic.
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(std430, binding = 0) buffer Data { float16_t h; int16_t s; uint8_t b; float f; };

void main() {
    h = h + h; // error: types_float16
    s++; // error: types_int16
    b = b & b; // error: types_int8
    f = float(-h); // error: types_float16
    bool less = s < s; // error: types_int16
}
