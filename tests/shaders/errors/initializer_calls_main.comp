// Global initializers run as part of `main`, so they cannot call it.
// glslang: it names no line.
#version 460
void main();

int g() {
    main(); // error: recursively
    return 1;
}

int z = g();
void main() {}
