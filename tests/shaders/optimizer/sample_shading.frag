// A fragment shader that reads gl_SampleID runs once for each sample, even if it drops the value.
// args: -O
// has: Capability.SampleRateShading OpLoad
// glslang: It has no optimizer of its own.
#version 450
layout(location = 0) out vec4 color;

void main() {
    int unused = gl_SampleID;
    color = vec4(1.0);
}
