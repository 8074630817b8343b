// Covers the target with one triangle, whose `uv` runs from 0 to 1 across it.
#version 460
layout(location = 0) out vec2 uv;
const vec2 CORNERS[3] = {{0, 0}, {2, 0}, {0, 2}};

void main() {
    uv = CORNERS[gl_VertexIndex];
    gl_Position = vec4(uv * 2.0 - 1.0, 0, 1);
}
