// Qualifiers in the wrong place, and a critical section that is not always passed once.
// glslang: it ignores some misplaced qualifiers.
#version 450
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_NV_sample_mask_override_coverage : require
#extension GL_EXT_fragment_shader_barycentric : require

layout(pixel_interlock_ordered) in;
layout(sample_interlock_ordered) in; // error: contradicts
layout(location = 0, override_coverage) out int mask; // error: built-in
layout(override_coverage) out float gl_FragDepth; // error: cannot stand on
layout(location = 0) pervertexEXT in float one; // error: must be an array
layout(location = 1) pervertexEXT centroid in float three[]; // error: centroid
in bool gl_FrontFacing; // error: cannot be redeclared

void main() {
    endInvocationInterlockARB(); // error: must come after
    if (mask > 0) beginInvocationInterlockARB(); // error: outside control flow
    mask = gl_SampleMaskIn[1]; // error: limit of 1
    gl_FragColor = vec4(1); // error: not in this version
}
