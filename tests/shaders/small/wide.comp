// 64-bit integers and doubles, folded and at run time.
// has[run-time]: Capability.Int64 Capability.Float64
// args[folded]: -DV=
// args[run-time]: -DV=live
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    put(unpack32(V(0xfffffffful) + 2ul)); // = 1u 1u
    put(unpack32(V(-3l) * 0x100000000l)); // = 0 -3
    put(unpack32(V(1ul) << 40)); // = 0u 256u
    put(int(V(-0x500000000l) >> 32)); // = -5
    put(int(V(10000000000l) / 100000l + V(10000000007l) % 10l)); // = 100007
    put(unpack32(int64_t(V(-1)))); // = -1 -1
    put(unpack32(int64_t(V(0xffffffffu)))); // = -1 0
    put(bvec2(V(-1l) < 0l, V(0x8000000000000000ul) < 1ul)); // = true false
    put(unpackUint2x32(max(packUint2x32(V(uvec2(9, 1))), 77ul))); // = 9u 1u
    put(float(V(0x8000000000000000ul))); // = 9223372036854775808.0
    put(unpack32(uint64_t(V(1e10lf)))); // = 0x540be400 2u
    put(float((V(1.0lf) + 1e-10lf - 1.0lf) * 1e10lf) > 0.999); // = true
    put(unpack32(doubleBitsToUint64(sqrt(V(2.25lf))))); // = 0u 0x3ff80000
    put(vec2(V(dmat2(1, 2, 3, 4)) * dvec2(1, 10))); // = 31.0 42.0
    put(vec3(floor(V(-0.5lf)), mod(V(7.5lf), 2.0lf), dot(V(dvec2(1, 2)), dvec2(3, 4)))); // = -1.0 1.5 11.0
}
