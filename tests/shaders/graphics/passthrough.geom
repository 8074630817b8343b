// A passthrough geometry shader declares no output primitive, and its inputs need not be arrays.
// has: Decoration.PassthroughNV ExecutionMode.OutputLineStrip ExecutionMode.OutputVertices
#version 450
#extension GL_NV_geometry_shader_passthrough : require

layout(lines) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; };
layout(passthrough, location = 0) in vec2 uv;

void main() { gl_Layer = 1; }
