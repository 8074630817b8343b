// The small fragment extensions, under NVIDIA's names where there are two.
// args: --target-env vulkan1.1
// has: SPV_NV_fragment_shader_barycentric SPV_NV_shading_rate BuiltIn.FullyCoveredEXT BuiltIn.ShadingRateKHR
// has: Decoration.OverrideCoverageNV ExecutionMode.PostDepthCoverage ExecutionMode.EarlyFragmentTests
// has: ExecutionMode.PixelInterlockOrderedEXT OpIsHelperInvocationEXT ExecutionMode.RequireFullQuadsKHR
// has: OpGroupNonUniformQuadAnyKHR
// lacks: SPV_KHR_fragment_shader_barycentric
#version 450
#extension GL_NV_fragment_shader_barycentric : require
#extension GL_NV_shading_rate_image : require
#extension GL_EXT_fragment_shading_rate : require
#extension GL_NV_conservative_raster_underestimation : require
#extension GL_NV_sample_mask_override_coverage : require
#extension GL_ARB_post_depth_coverage : require
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_shader_quad_control : require
#extension GL_KHR_shader_subgroup_vote : require

layout(post_depth_coverage) in;
layout(full_quads) in;
layout(location = 0) pervertexNV in float weights[3];
layout(override_coverage) out int gl_SampleMask[];
layout(override_coverage) out int gl_SampleMask[];

void main() {
    beginInvocationInterlockARB();
    gl_SampleMask[0] = gl_FragmentSizeNV.x * gl_InvocationsPerPixelNV + gl_ShadingRateEXT + int(weights[1]);
    endInvocationInterlockARB();
    if (subgroupQuadAny(gl_FragFullyCoveredNV && !helperInvocationEXT())) gl_SampleMask[0] = 0;
}
