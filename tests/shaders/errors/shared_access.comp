// Shared memory can always be read and written.
#version 460
shared writeonly int a; // error: for images and buffers
shared readonly int b; // error: for images and buffers

void main() {}
