// Faulty directives and macro calls (3.3).
#version 460
#extension GL_EXT_no_such_thing : require // error: GL_EXT_no_such_thing
#define TWO(a, b) a
#define TWO(a, b) b // error: redefined
#define GL_MINE 1 // error: reserved
#unknown // error: not a directive
#endif // error: #endif

void main() {
    TWO(1); // error: `TWO`
}
