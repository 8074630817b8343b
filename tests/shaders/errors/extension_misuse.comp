// Uses of extensions that no valid module stands for.
// glslang: it stops at the first, and accepts several of the others.
#version 460
#extension GL_EXT_abort : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_KHR_memory_scope_semantics : require
layout(buffer_reference) buffer R;
layout(binding = 0) buffer B { R r; bool b; };

void stored(spirv_storage_class(4) int x) {} // error: `spirv_instruction`
void literal(spirv_literal int x) {} // error: `spirv_instruction`
void nothing() {}

void main() {
    nonuniformEXT(nothing()); // error: needs a value
    nonuniformEXT("a"); // error: needs a value
    nonuniformEXT(nothing); // error: needs a value
    controlBarrier(77, gl_ScopeWorkgroup, 0, 0); // error: not a `gl_Scope`
    controlBarrier(gl_ScopeDevice, gl_ScopeWorkgroup, 0, 0); // error: execution scope
    [[iteration_multiple(0)]] while (b) {} // error: at least 1
    for (; b; abortEXT("a")) {} // error: cannot end the invocation
    do {} while ((abortEXT("a"), b)); // error: cannot end the invocation
    r = r + 1; // error: members before this use
}

layout(buffer_reference) buffer R { vec4 a[4]; };
