#version 310 es
// What relaxed checking lets pass.
// args: --relaxed-errors
// has: BuiltIn.SampleId Decoration.RelaxedPrecision
layout(location = 0) out vec4 color; // warning: no default precision
#if 1
float start = gl_FragCoord.x; // warning: not constant
#endif 1 // warning: end of the directive

void main() {
    color = vec4(start) * float(gl_SampleID); // warning: GL_OES_sample_variables
}
