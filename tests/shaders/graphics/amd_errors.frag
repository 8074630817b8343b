// An input is read by vertex if, and only if, it is declared so.
#version 450
#extension GL_AMD_shader_explicit_vertex_parameter : require

layout(location = 0) __explicitInterpAMD in float corner;
layout(location = 1) in float smoothly;
layout(location = 0) out float color;

void main() {
    color = corner; // error: interpolateAtVertexAMD
    color = interpolateAtVertexAMD(smoothly, 0); // error: __explicitInterpAMD
    color = interpolateAtVertexAMD(corner, 3); // error: 0, 1 or 2
    color = min3(color, 1.0, 2.0); // error: GL_AMD_shader_trinary_minmax
}
