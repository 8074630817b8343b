// Allowing every extension changes nothing in a shader that uses none (3.3).
// lacks: ExecutionMode.OpacityMicromapIdKHR BuiltIn.ViewportMaskNV BuiltIn.PositionPerViewNV
#version 460
#extension all : warn
void main() { gl_Position = vec4(1); }
