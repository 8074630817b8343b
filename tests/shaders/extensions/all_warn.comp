// Allowing every extension changes nothing in a shader that uses none (3.3).
// lacks: ExecutionMode.OpacityMicromapIdKHR
#version 460
#extension all : warn
void main() {}
