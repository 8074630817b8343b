// Names that are missing, declared twice or reserved.
#version 460
struct Point { float x; };
int twice;
float twice; // error: already declared
struct Doubled { int a; int a; }; // error: already a member
int gl_mine; // error: reserved
void defined() {}
void defined() {} // error: already has a body

void main() {
    int a = missing; // error: `missing`
    missing_function(1); // error: `missing_function`
    Point p;
    float y = p.y; // error: no member `y`
    { int inner; }
    inner = 1; // error: `inner`
    int local;
    int local; // error: already declared
    for (int i = 0; i < 2; i++) { int i; } // error: already declared
}
