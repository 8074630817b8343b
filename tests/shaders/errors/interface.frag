// Inputs and outputs that a fragment shader cannot have (4.3.4, 4.3.6, 4.4).
#version 460
layout(location = 0) in int interpolated; // error: `flat`
layout(location = 1) in bool flag; // error: `bool`
layout(location = 2) in vec4 color;
layout(location = 2) in vec4 overlapping; // error: overlaps
layout(location = 0) out mat2 matrix; // error: matrix
shared int tile; // error: `shared`

void main() {
    color = vec4(1); // error: cannot be written
    gl_FragCoord.x = 0.0; // error: cannot be written
    gl_Position = color; // error: `gl_Position`
    barrier(); // error: `barrier`
}
