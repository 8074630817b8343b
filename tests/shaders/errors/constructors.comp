// Constructors and initializer lists with the wrong parts (5.4, 4.1.11).
#version 460
struct Point { float x, y; };

void main() {
    vec3(1, 2); // error: needs 3 components
    vec2(1, 2, 3); // error: one too many
    float(); // error: argument
    mat2(1, 2, 3); // error: needs 4 components
    mat3(mat2(1), 1.0); // error: no other argument
    Point(1.0); // error: needs 2 arguments
    Point(1.0, true); // error: `bool`
    vec2(Point(1, 2)); // error: `Point`
    int[3](1, 2); // error: needs 3 arguments
    int list[2] = {1, 2, 3}; // error: not 3
    vec2 pair = {1.0}; // error: not 1
}
