// A message starts with a string literal.
// glslang: it takes any arguments.
#version 450
#extension GL_EXT_debug_printf : require
#extension GL_EXT_abort : require

void nothing() {}

void main() {
    debugPrintfEXT(1); // error: string literal
    debugPrintfEXT("%d", nothing()); // error: void
    abortEXT(1.0); // error: string literal
    abortEXT("%d", bool[2](true, false)); // error: part of a message
    clockARB(); // error: GL_ARB_shader_clock
}
