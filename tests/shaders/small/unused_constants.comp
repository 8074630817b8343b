// Constants and uncalled functions that compute with small types ask nothing of the device.
// args: --target-env vulkan1.2
// glslang: it keeps the constants of dead code
// lacks: Capability.Float16 Capability.Int16
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

const float16_t SCALE = 0.5hf;
int unused(int x) { return int(int16_t(x) * 3s) + int(float16_t(x) * SCALE); }

void main() {
    put(live(1)); // = 1
}
