// Writes to what cannot be written, and reads of what cannot be read (5.8, 4.10).
#version 460
layout(binding = 0) uniform Settings { int setting; };
layout(binding = 1) buffer Data { readonly int source; writeonly int sink; };
const int FIXED = 1;
void set(out int x) { x = 1; }
void change(const int x) { x = 1; } // error: `const`

void main() {
    vec4 v;
    int i;
    FIXED = 2; // error: `const`
    setting++; // error: uniform
    source = 1; // error: `readonly`
    i = sink; // error: `writeonly`
    v.xx = vec2(1); // error: repeats
    (i + 1) = 2; // error: cannot be written
    i++ = 2; // error: cannot be written
    set(3); // error: cannot be written
    set(setting); // error: uniform
    gl_LocalInvocationIndex = 0u; // error: input
    atomicAdd(i, 1); // error: `shared`
}
