// Sizes, indices and swizzles that are out of range or not constant (4.1.9, 5.5).
#version 460
int variable = 2;
int empty[0]; // error: at least 1
int negative[-1]; // error: at least 1
int real[2.0]; // error: constant integer
int varying_size[variable]; // error: constant integer
const int computed = variable; // error: constant initializer
const int unset; // error: needs an initializer

void main() {
    int list[3];
    vec2 v;
    list[3]; // error: index 3
    list[-1]; // error: index -1
    list[1.0]; // error: integer
    variable[0]; // error: cannot be indexed
    v[2]; // error: index 2
    v.z; // error: `z`
    v.xg; // error: different sets
    v.xyxyx; // error: more than four
    mat2(1)[2]; // error: index 2
}
