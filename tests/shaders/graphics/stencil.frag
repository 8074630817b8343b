// Stencil export, with promises that let the tests also run early.
// has: ExecutionMode.StencilRefReplacingEXT ExecutionMode.StencilRefLessFrontAMD
// has: ExecutionMode.EarlyAndLateFragmentTestsAMD SPV_AMD_shader_early_and_late_fragment_tests
#version 450
#extension GL_ARB_shader_stencil_export : require
#extension GL_AMD_shader_early_and_late_fragment_tests : require

layout(early_and_late_fragment_tests_amd) in;
layout(stencil_ref_less_front_amd) out int gl_FragStencilRefARB;

void main() { gl_FragStencilRefARB = 1; }
