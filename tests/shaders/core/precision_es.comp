#version 310 es
// In ESSL a default precision applies until its scope ends (4.7.4).
// has: Decoration.RelaxedPrecision
// storage 0: 3.0 100000
// expect 0: 9.0 100001
layout(std430, binding = 0) buffer Data { float real; int whole; };

void main() {
    {
        precision mediump float;
        precision mediump int;
        float x = real;
        real = x * x;
    }
    int wide = whole;
    whole = wide + 1;
}
