#version 310 es
// SPIR-V has no external images. Blend equations need no code.
// glslang: it refuses only the sampling.
#extension GL_OES_EGL_image_external_essl3 : require
#extension GL_KHR_blend_equation_advanced : require

layout(blend_support_multiply, blend_support_screen) out;
layout(binding = 0) uniform samplerExternalOES video; // error: SPIR-V has no

void main() {}
