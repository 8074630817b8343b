// Integer division, shifts and conversions have a defined result for every operand (8.7, 8.9, 15.7.6).
@compute @workgroup_size(1)
fn main() {
    let zero = live_i(0);
    let least = live_i(-2147483648);
    put(vec4(7, -7, 7, -7) / vec4(live_i(2), 2, -2, -2)); // = 3 -3 -3 3
    put(vec4(7, -7, 7, -7) % vec4(live_i(2), 2, -2, -2)); // = 1 -1 1 -1
    put(vec2(live_i(7) / zero, live_i(7) % zero)); // = 7 0
    put(vec2(least / live_i(-1), least % live_i(-1))); // = -2147483648 0
    put(vec2(least / -1, least % -1)); // = -2147483648 0
    put(vec2(9u, 8u) / vec2(live_u(0), 2)); // = 9u 4u
    put(9u % vec2(live_u(0), 2)); // = 0u 1u
    var x = 12;
    x /= zero;
    put(x); // = 12
    put(vec2(1u << live_u(33), 8u >> live_u(34))); // = 2u 2u
    put(vec2(-8, 1) >> vec2(live_u(33), 32 * live_u(1))); // = -4 1
    put(-least); // = -2147483648
    put(2147483647i + 1i); // = -2147483648

    put(vec4i(vec4(live_f(1e20), -1e20, 3.9, -3.9))); // = 2147483520 -2147483648 3 -3
    put(vec3u(vec3(live_f(1e20), -1, 3.9))); // = 4294967040u 0u 3u
    put(vec2(i32(1e20f), i32(1e20))); // = 2147483520 2147483647
    put(vec2(u32(live_i(-1)), u32(4000000000))); // = 0xffffffff 4000000000u
    put(vec3<bool>(vec3(live_f(0), -0.0, 0.5))); // = false false true
    put(vec2(live_f(5.5), -5.5) % 2); // = 1.5 -1.5

    let m = mat2x3(live_f(1), 2, 3, 4, 5, 6);
    put(m * vec2(1, 10)); // = 41.0 52.0 63.0
    put(vec3(1, 10, 100) * m); // = 321.0 654.0
    put((m + m - 3 * m)[1]); // = -4.0 -5.0 -6.0
    put((transpose(m) * m)[1]); // = 32.0 77.0
    put(x--1); // = 13
}
