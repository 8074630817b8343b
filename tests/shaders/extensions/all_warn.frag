// Allowing every extension changes nothing in a shader that uses none (3.3).
// lacks: ExecutionMode.OpacityMicromapIdKHR
#version 460
#extension all : warn
layout(location = 0) out vec4 color;
void main() { color = vec4(1); }
