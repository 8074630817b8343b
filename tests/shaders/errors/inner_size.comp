// Only the outermost dimension of an array can go without a size (4.1.9).
#version 460
struct S { int x; };
S a[2][]; // error: needs a size
layout(location = 3) float g; // error: needs a storage qualifier

void main() {
    S b[2][]; // error: needs a size
}
