// One run reports a syntax error in each statement.
#version 460

void main() {
    int a = (1 + ; // error: expected an expression
    int b = 2;
    b = b b; // error: expected `;`
    float 3x; // error: `3x`
    b = 09; // error: octal
    b = 4294967296; // error: 32 bits
}
