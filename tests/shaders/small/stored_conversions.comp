// A type that can only be stored converts to and from any other without the capabilities of its arithmetic.
// lacks: Capability.Float16 Capability.Int16 Capability.Int8
// glslang: it converts such a type only to its own kind
// storage 0: 200.75 -7 -2.5hf -3s 250ub -4b 40000us
// storage 1: _ _ _ _ _ _ _ _
// expect 1: 250.0 -3.0 -2 -7.0hf 1.0hf 250.0hf 200s 250s 65533us 200ub 1ub 252ub -2b -6b _b _b _b
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(std430, binding = 0) buffer In { float f; int i; float16_t h; int16_t s; uint8_t ub; int8_t b; uint16_t us; };
layout(std430, binding = 1) buffer Out {
    float floats[2];
    int whole;
    float16_t halves[3];
    int16_t shorts[2];
    uint16_t unsigned_short;
    uint8_t unsigned_bytes[3];
    int8_t bytes[2];
};

void main() {
    floats[0] = float(ub);
    floats[1] = float(s);
    whole = int(h);
    halves[0] = float16_t(i);
    halves[1] = float16_t(1);
    halves[2] = float16_t(ub);
    shorts[0] = int16_t(f);
    shorts[1] = int16_t(ub);
    unsigned_short = uint16_t(s);
    unsigned_bytes[0] = uint8_t(f);
    unsigned_bytes[1] = uint8_t(1.0);
    unsigned_bytes[2] = uint8_t(b);
    bytes[0] = int8_t(h);
    bytes[1] = int8_t(ub);
}
