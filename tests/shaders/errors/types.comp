// Operands and initializers of the wrong type (5.9).
#version 460
struct Point { float x; };

void main() {
    int i = 1;
    vec3 v = vec3(1);
    int narrowed = 1.5; // error: `float`
    int from_unsigned = 1u; // error: `uint`
    bool from_number = 1; // error: `bool`
    v + vec2(1); // error: `vec2`
    v % v; // error: `%`
    1.0 << i; // error: `<<`
    i && true; // error: `&&`
    !i; // error: `!`
    ~1.0; // error: `~`
    v < v; // error: `<`
    true + true; // error: `bool`
    mat2(1) * v; // error: `mat2`
    Point(1.0) + Point(2.0); // error: `Point`
    i += 1.0; // error: `+=`
    i > 0 ? v : i; // error: `vec3`
    if (i) {} // error: condition
    while (bvec2(true)) {} // error: `bvec2`
}
