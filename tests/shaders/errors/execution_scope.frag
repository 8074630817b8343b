// A stage without workgroups can wait only for its subgroup.
// glslang: it makes an invalid module.
#version 460
#extension GL_KHR_memory_scope_semantics : require

void main() {
    controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, 0, 0);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeSubgroup, 0, 0); // error: must be `gl_ScopeSubgroup`
}
