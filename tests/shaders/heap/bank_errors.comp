// Only a block of push constants has a bank.
#version 460
#extension GL_NV_push_constant_bank : require

layout(binding = 0, bank = 1) uniform Ordinary { int a; }; // error: is for `push_constant` blocks

void main() {}
