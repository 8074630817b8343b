// AMD's instruction sets, reductions, explicit interpolation and fragment masks.
// has: SPV_AMD_shader_ballot SPV_AMD_gcn_shader SPV_AMD_shader_trinary_minmax SPV_AMD_shader_explicit_vertex_parameter
// has: OpGroupFMin OpGroupSMaxNonUniformAMD OpGroupIAdd OpFragmentMaskFetchAMD OpFragmentFetchAMD
// has: Decoration.ExplicitInterpAMD BuiltIn.BaryCoordPullModelAMD BuiltIn.SubgroupSize
// glslang: it leaves out the extensions of the instruction sets, and `Flat` on gl_SIMDGroupSizeAMD.
#version 450
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_AMD_shader_explicit_vertex_parameter : require
#extension GL_AMD_shader_fragment_mask : require
#extension GL_ARB_gpu_shader_int64 : require

layout(location = 0) __explicitInterpAMD in vec4 corner;
layout(location = 1) flat in ivec2 texel;
layout(binding = 0) uniform usampler2DMSArray layers;
layout(binding = 1, input_attachment_index = 0) uniform subpassInputMS below;
layout(location = 0) out vec4 color;

void main() {
    vec4 v = interpolateAtVertexAMD(corner, 2) + interpolateAtVertexAMD(corner.yx, 0).xyxy;
    v = minInvocationsAMD(v) + maxInvocationsExclusiveScanNonUniformAMD(texel).x + addInvocationsInclusiveScanAMD(1u);
    v = swizzleInvocationsAMD(v, uvec4(1, 0, 3, 2)) + swizzleInvocationsMaskedAMD(v, uvec3(31, 0, 1));
    v = writeInvocationAMD(v, vec4(1), mbcntAMD(timeAMD()) % gl_SIMDGroupSizeAMD);
    v.xyz += vec3(cubeFaceCoordAMD(gl_BaryCoordPullModelAMD), cubeFaceIndexAMD(v.xyz));
    v += mid3(v, v.wzyx, vec4(0)) + min3(texel.x, texel.y, 1) + max3(1u, 2u, uint(texel.x));
    v += fragmentFetchAMD(layers, ivec3(texel, 0), fragmentMaskFetchAMD(layers, ivec3(texel, 0)) & 15u);
    color = v + fragmentFetchAMD(below, fragmentMaskFetchAMD(below) & 15u);
}
