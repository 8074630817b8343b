// A struct whose member has no known type can still be used in every way, with no further error.
#version 460
struct Inner { Unknown a; float b; Unknown c[2]; }; // error: Unknown
struct Outer { Inner inner[2]; };
layout(binding = 0) buffer Data { Outer stored; };
Outer pass(Outer given, out Inner first) { first = given.inner[0]; return given; }

void main() {
    Outer copy = pass(stored, stored.inner[1]);
    if (copy == stored || copy.inner != stored.inner) stored = copy.inner[0].b > 0.0 ? copy : Outer(copy.inner);
}
