// A matrix of workgroup scope in a stage that has no workgroups.
// args: --target-env vulkan1.3
// glslang: it writes a module that Vulkan forbids
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_cooperative_matrix : require
void main() {
    coopmat<float, gl_ScopeWorkgroup, 8, 8, gl_MatrixUseA> a; // error: no workgroups
}
