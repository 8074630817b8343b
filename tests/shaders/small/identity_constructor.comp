// A constructor of a value's own type converts nothing, also for types that are only stored (5.4.1).
// args: --target-env vulkan1.2
// lacks: Capability.Float16 Capability.Int16 Capability.Int8
// storage 0: 1.5hf 2.5hf 0.0hf*2 -3s 0s 200ub 0ub 0us
// expect 0: 1.5hf 2.5hf 1.5hf 2.5hf -3s -3s 200ub 200ub
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(std430, binding = 0) buffer Data { f16vec2 h[2]; int16_t s[2]; uint8_t b[2]; };

void main() {
    h[1] = f16vec2(h[0]);
    s[1] = int16_t(s[0]);
    b[1] = uint8_t(b[0]);
}
