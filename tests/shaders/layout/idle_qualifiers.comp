// Qualifiers that glslang lets stand where they mean nothing.
// lacks: Decoration.RestrictPointer Capability.PhysicalStorageBufferAddresses Decoration.Volatile Decoration.NonWritable Decoration.Centroid
// glslang: it decorates the push constants as `readonly`, which is not valid
// uniform 1: 2.0
// push: 3.0
// constant 4: 5
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>
layout(set = 1) uniform; // warning: `set` has no effect
layout(std430) struct Pair { float a, b; }; // warning: `std430` has no effect
uniform struct Other { float a; }; // warning: no effect without a variable
layout(binding = 1) uniform highp Constants { // warning: only on its members
    readonly float factor; // warning: memory qualifiers
};
layout(push_constant) readonly uniform Push { float offset; }; // warning: memory qualifiers
smooth float global = 1.0; // warning: interpolation
centroid float unused; // warning: auxiliary
flat float twice(float x) { return x * factor; } // warning: interpolation
layout(location = 0) float same(restrict float x) { return x; } // warning: `location` has no effect

void main() {
    layout(constant_id = 4) const int count = 1;
    volatile restrict float sum = global; // warning: memory qualifiers
    put(twice(same(sum)) + offset + count); // = 10.0
}
