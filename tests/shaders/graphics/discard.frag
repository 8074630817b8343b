// A discarded fragment writes nothing, also from inside a loop in a function (6.4).
// args[vulkan1.0]: --target-env vulkan1.0
// args[vulkan1.3]: --target-env vulkan1.3
// has[vulkan1.0]: OpKill
// lacks[vulkan1.3]: OpKill
// vertex: cover.vert
// pixel 0 0: 0.125 0.125 2.0 1.0  0.0*4  0.625 0.125 2.0 1.0
// pixel 3 3: 0.875 0.875 2.0 1.0
#version 460
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

float keep(int column) {
    for (int i = 0; i <= column; i++)
        if (i * column == 1) discard;
    return 2.0;
}

void main() {
    color = vec4(uv, 0, 1);
    color.b = keep(int(gl_FragCoord.x));
}
