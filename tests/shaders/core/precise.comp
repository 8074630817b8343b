// What feeds a `precise` variable is not contracted or reassociated (4.9).
// args[precise]: -DQUALIFIER=precise
// args[plain]: -DQUALIFIER=
// has[precise]: Decoration.NoContraction
// lacks[plain]: Decoration.NoContraction
// storage 0: 16777216.0 1.0 9.0 9.0
// expect 0 12: 16777216.0
// expect[precise] 0 8: 0.0
#version 460
layout(std430, binding = 0) buffer Data { float big, one, lost, product; };

void main() {
    float sum = big + one;
    QUALIFIER float difference = sum - big;
    lost = difference;
    product = big * one;
}
