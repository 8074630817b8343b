// Jumps and labels where they cannot stand (6.2 to 6.4).
#version 460
int n;

void main() {
    break; // error: `break`
    continue; // error: `continue`
    discard; // error: `discard`
    case 1: n = 1; // error: `case`
    switch (1.0) { default: break; } // error: scalar integer
    switch (n) { case 1: case 1: break; } // error: already
    switch (n) { default: default: break; } // error: already
    switch (n) { case n: break; } // error: constant
    switch (n) { n = 1; case 0: break; } // error: before its first
    switch (n) { case 0: continue; } // error: `continue`
}
