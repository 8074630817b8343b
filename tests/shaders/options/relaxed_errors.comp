// Relaxed checking lets nothing pass that no extension allows.
// args: --relaxed-errors
#version 460
void main() {
    vec4 position = gl_FragCoord; // error: not available in compute
    int narrowed = 1.5; // error: float
}
