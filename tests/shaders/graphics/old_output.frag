// gl_FragData is the outputs from location 0 on.
// has: Decoration.Location
// lacks: Decoration.BuiltIn
// glslang: it gives the output no location.
#version 330

void main() { gl_FragData[1] = vec4(1); }
