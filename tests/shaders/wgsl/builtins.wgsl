// The built-in functions that are more than one instruction give the same at run time as in const-expressions (17).
// tolerance: 1e-6
@compute @workgroup_size(1)
fn main() {
    put(countLeadingZeros(vec3(live_i(0), 1, -1))); // = 32 31 0
    put(countLeadingZeros(vec3(0, 1, -1))); // = 32 31 0
    put(countTrailingZeros(vec2(live_u(0), 8))); // = 32u 3u
    put(firstLeadingBit(vec3(live_i(0), -2, 5))); // = -1 0 2
    put(vec2(extractBits(live_i(0xf0), 4, 4), extractBits(live_i(-1), live_u(30), 9))); // = -1 -1
    put(vec2(extractBits(live_u(0xffffffff), live_u(40), 2), extractBits(0xf0u, 4, 4))); // = 0u 15u
    put(insertBits(live_u(0), 0xff, 28, live_u(8))); // = 0xf0000000
    put(vec2(clamp(5, live_i(9), 1), clamp(live_i(5), 0, 3))); // = 1 3
    put(vec2(smoothstep(live_f(1), 0, 0.25), smoothstep(1, 0, 0.25))); // = 0.84375 0.84375
    put(round(vec3(live_f(0.5), 1.5, 2.5))); // = 0.0 2.0 2.0
    put(round(vec3(0.5, 1.5, 2.5))); // = 0.0 2.0 2.0
    put(saturate(vec2(live_f(-1), 2))); // = 0.0 1.0
    put(mix(vec2(0, 10), vec2(4, 20), live_f(0.25))); // = 1.0 12.5
    put(dot(vec3(live_i(1), 2, 3), vec3(4, -5, 6))); // = 12
    put(vec2(dot4I8Packed(live_u(0xff02), 0x0304), dot4I8Packed(0xff02, 0x0304))); // = 5 5
    put(dot4U8Packed(live_u(0xff02), 0x0304)); // = 773u
    put(unpack4xI8(live_u(0x80ff7f01))); // = 1 127 -1 -128
    put(unpack4xU8(0x80ff7f01)); // = 1u 127u 255u 128u
    put(vec2(pack4xI8(vec4(live_i(1), -1, 300, 0)), pack4xI8Clamp(vec4(live_i(1), -200, 300, 0)))); // = 0x2cff01 0x7f8001
    put(pack4xU8Clamp(vec4(live_u(1), 2, 300, 0))); // = 0xff0201
    put(ldexp(live_f(3), 2)); // = 12.0
    put(frexp(vec2(live_f(12), 0.25)).exp); // = 4 -1
    put(modf(live_f(-2.25)).fract); // = -0.25
    put(select(vec2(1u), vec2(2u), vec2(live_i(0) == 0, false))); // = 2u 1u
    put(vec2(any(live_i(0) == 1), all(vec2(live_i(1)) == vec2(1)))); // = false true
    put(abs(live_u(0xffffffff))); // = 0xffffffff
    let nan = bitcast<f32>(live_u(0x7fc00000));
    put(vec4(min(1, nan), min(nan, 1), max(2, nan), max(nan, 2))); // = 1.0 1.0 2.0 2.0
}
