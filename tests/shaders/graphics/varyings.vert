// Passes attributes on in every kind of output.
#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in vec2 coordinates;
layout(push_constant) uniform Pushed { float scale; };
layout(location = 0) out vec2 uv;
layout(location = 1) flat out ivec2 ids;
layout(location = 2) out Block { noperspective float screen; float perspective; mat2 turn; } block;
layout(location = 6, component = 1) out float second;
out gl_PerVertex { vec4 gl_Position; };
invariant gl_Position;

void main() {
    gl_Position = position;
    uv = coordinates * scale;
    ids = ivec2(gl_VertexIndex + 7, gl_InstanceIndex);
    block.screen = block.perspective = coordinates.x;
    block.turn = mat2(1, 2, 3, 4);
    second = 9.0;
}
