// With the storage extension alone, 16-bit values are loaded, converted and stored, and nothing more is asked.
// args[vulkan1.0]: --target-env vulkan1.0
// args[vulkan1.2]: --target-env vulkan1.2
// lacks: Capability.Float16 Capability.Int16
// has: Capability.StoragePushConstant16
// has[vulkan1.0]: SPV_KHR_16bit_storage
// storage 0: 1.5hf -2.0hf 0.25hf 8.0hf  -5s 65000us  0.0hf*2  0.0hf*4  0s 0us
// uniform 1: 3.0hf 4.0hf
// push: -7s 0s
// expect 0 12: 3.0hf 4.0hf  3.0hf -4.0hf 0.5hf 1.0hf  -12s 7us
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

layout(std430, binding = 0) buffer Data {
    f16vec4 halves;
    int16_t s;
    uint16_t u;
    f16vec2 copied;
    f16vec4 doubled;
    int16_t sum;
    uint16_t seven;
};
layout(std140, binding = 1) uniform Settings { f16vec2 pair; };
layout(push_constant) uniform Pushed { int16_t bias; };

void main() {
    put(vec4(halves)); // = 1.5 -2.0 0.25 8.0
    put(float(halves.y)); // = -2.0
    put(int(s)); // = -5
    put(uint(u)); // = 65000u
    copied = pair;
    doubled = f16vec4(vec4(halves) * 2.0);
    doubled.w = float16_t(1.0);
    sum = int16_t(int(s) + int(bias));
    seven = uint16_t(7u);
}
