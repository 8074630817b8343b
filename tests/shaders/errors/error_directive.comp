// `#error` fails the shader with its text, unless its group is skipped (3.3).
#version 460
#if 0
#error skipped
#endif
#error too old
// error 6: too old

void main() {}
