// Precision qualifiers mark operations as relaxed in desktop GLSL for Vulkan too (4.7).
// args[mediump]: -DP=mediump
// args[lowp]: -DP=lowp
// args[highp]: -DP=highp
// has[mediump]: Decoration.RelaxedPrecision
// has[lowp]: Decoration.RelaxedPrecision
// lacks[highp]: Decoration.RelaxedPrecision
// storage 0: 1.5 2.0 0.0 1000001.0
// expect 0 8: 4.5 2000002.0
#version 460
layout(std430, binding = 0) buffer Data { float a, b, small, large; };
P float scaled(P float x, P float y) { return x * y + x; }

void main() {
    P float two = b;
    small = scaled(a, two);
    // One operand is `highp`, so the product is.
    large *= two;
}
