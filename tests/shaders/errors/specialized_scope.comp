// SPIR-V takes scopes and semantics as plain constants only.
// glslang: it makes an invalid module.
#version 460
#extension GL_KHR_memory_scope_semantics : require
layout(constant_id = 0) const int SCOPE = gl_ScopeWorkgroup;
shared int count;

void main() {
    atomicAdd(count, 1, SCOPE, 0, 0); // error: specialization constant
}
