// Inputs by primitive and by vertex. Neither needs `flat` to hold an integer.
// args: --target-env vulkan1.3
// has: Decoration.PerPrimitiveEXT Decoration.PerVertexKHR Decoration.Flat BuiltIn.BaryCoordKHR
// has: SPV_KHR_fragment_shader_barycentric
// glslang: it demands `flat` on a per-primitive integer, against GL_EXT_mesh_shader.
#version 450
#extension GL_EXT_mesh_shader : require
#extension GL_EXT_fragment_shader_barycentric : require

layout(location = 0) perprimitiveEXT in uint material;
layout(location = 1) pervertexEXT in vec4 corners[];
layout(location = 0) out vec4 color;

void main() {
    color = corners[0] * gl_BaryCoordEXT.x + corners[2] * gl_BaryCoordNoPerspEXT.z + material;
}
