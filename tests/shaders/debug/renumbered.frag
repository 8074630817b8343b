// A line number past the end of the text must not refer to that text, and an unused constant needs no capability.
// args: -gVS
// lacks: Capability.Float64
// glslang: It writes the constant.
#version 460
layout(binding = 0) uniform sampler2DShadow shadows[2];
layout(location = 0) out vec4 color;
const double UNUSED = 1.0lf;

float look(sampler2DShadow map) { return texture(map, gl_FragCoord.xyz); }

void main() {
#line 5000
    color = vec4(look(shadows[1]));
#line 1
                                                                                                                color.a = 1.0;
}
