// A redeclaration can capture a built-in (4.4.2.1).
// has: ExecutionMode.Xfb Decoration.XfbBuffer Decoration.XfbStride Decoration.Offset
// glslang: it refuses this redeclaration.
#version 460
layout(xfb_buffer = 1, xfb_offset = 0) out vec4 gl_Position;

void main() { gl_Position = vec4(1); }
