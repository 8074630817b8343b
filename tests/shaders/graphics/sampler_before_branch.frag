// A combined sampler is made in the block that uses it, though a later argument branches.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D t;
layout(binding = 1) uniform sampler s;
layout(location = 0) in vec2 k;
layout(location = 0) out vec4 color;

vec2 bent(vec2 p) {
    if (p.x > 0.5) return p / p.y;
    return p;
}

void main() {
    color = texture(sampler2D(t, s), k.x > 0.0 ? k / k.y : k);
    color += texture(sampler2D(t, s), bent(k));
    color += textureLod(nonuniformEXT(sampler2D(t, s)), k, k.x > 0.0 ? k.x / k.y : 0.0);
    color += texelFetch(sampler2D(t, s), ivec2(k.x > 0.0 ? k / k.y : k), 0);
}
