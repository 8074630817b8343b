// Calls, returns and declarations that do not agree (6.1).
#version 460
void one(int x) {}
void either(int a, float b) {}
void either(float a, int b) {}
int result();
float result(); // error: result type
void direction(in int x);
void direction(out int x); // error: qualifiers
int bare() { return; } // error: must return a value
void valued() { return 1; } // error: cannot return a value
int wrong() { return vec2(1); } // error: `vec2`

void main() {
    one(); // error: `one()`
    one(1, 2); // error: `one(int, int)`
    one(1.5); // error: `one(float)`
    either(1, 1); // error: several overloads
    int nothing = one(1); // error: `void`
    sin(true); // error: `sin(bool)`
    dFdx(1.0); // error: `dFdx`
}
