// The workgroup size cannot be used before it is declared, or declared in two ways (7.1.6, 4.4.1).
#version 460
shared float early[gl_WorkGroupSize.x]; // error: before the workgroup size is declared
layout(local_size_x = 16) in;
layout(local_size_x = 32) in; // error: contradicts

void main() {}
