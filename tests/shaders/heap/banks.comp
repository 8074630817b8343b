// Push constants in banks may stand beside the one ordinary block.
// has: Decoration.BankNV Decoration.MemberOffsetNV SPV_NV_push_constant_bank
#version 460
#extension GL_NV_push_constant_bank : require

layout(push_constant) uniform First { int a; };
layout(push_constant, bank = 2, member_offset = 16) uniform Second { int b; };
layout(binding = 0) buffer Result { int sum; };

void main() {
    sum = a + b;
}
