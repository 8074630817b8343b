// The floating-point types without arithmetic: their conversions, bits and packing.
// args[valid]: --target-env vulkan1.3
// args[faulty]: --target-env vulkan1.3 -DFAULTY
// has[valid]: Capability.BFloat16DotProductKHR Decoration.SaturatedToLargestFloat8NormalConversionEXT OpBitcastExtractEXT
// glslang[valid]: its scalar dot and its conversion from 4 bits to an integer are invalid SPIR-V
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e2m1 : require
#extension GL_EXT_float_e3m2 : require
#extension GL_EXT_float_ue8m0 : require

layout(binding = 0) buffer Data { bf16vec2 pair; floate4m3_t small; floatue8m0_t scale; uint16_t bits; float total; };

float sized[bfloat16BitsToUintEXT(bfloat16_t(1.5)) == 0x3fc0 && floate4m3BitsToUintEXT(floate4m3_t(448)) == 0x7e ? 1 : -1];

void main() {
    pair = bf16vec2(dot(pair, pair), dot(pair.x, bfloat16_t(small)));
    saturatedConvertEXT(small, total);
    fe2m1vec4 nibbles = unpackFloat4xfe2m1EXT(bits);
    small = nibbles.x;
    total = float(scale) * int(bitcastExtractfe2m1EXT(uint8_t(bits), 4));
    bits = packFloat4xfe3m2EXT(fe3m2vec4(1, 2, 3, 4)).z;
#ifdef FAULTY
    pair + pair; // error[faulty]: cannot take
    bool(small); // error[faulty]: by way of
    floate2m1_t(total); // error[faulty]: only from a constant
    total = scale; // error[faulty]: cannot assign
    saturatedConvertEXT(small, pair); // error[faulty]: one shape
#endif
}
