// Abstract numbers keep 64 bits until they must become concrete, and declarations may come in any order (5, 6.2.1).
@compute @workgroup_size(LATER)
fn main() {
    put(BIG >> 38); // = 4
    put(f32(1.0 + 1e-12 - 1.0 > 0)); // = 1.0
    put(f32(1.0f + 1e-12 - 1.0 > 0)); // = 0.0
    put(vec2(7 / 2, -7 % 4)); // = 3 -3
    put(7 / 2.0); // = 3.5
    put(TABLE[live_i(1)].yx); // = 4.0 3.5
    put(vec3(0x1.8p1, 0x.8p0f, 0x10)); // = 3.0 0.5 16.0
    put(vec2(frexp(12.0).fract, modf(-2.25).whole)); // = 0.75 -2.0
    put(frexp(12.0).exp + 1u); // = 5u
    put(Pair(1, 2).second + Pair().second); // = 2u
    put(array<vec2u, 3>()[2]); // = 0u 0u
    put(1 << live_u(31)); // = -2147483648
    put(select(1, 2, live_i(1) == 1)); // = 2
    put(false && 1 / 0 == 0); // = false
    put(bitcast<u32>(0xffffffff)); // = 0xffffffff
    let vec3 = 3; /* A predeclared name /* may be hidden. */ */
    put(array<i32, select(1, 2, 1 < 2)>(vec3, 4)[0]); // = 3
    let größe = 1;
    put(vec2((größe < 2), 3 > größe)[1]); // = true
}

const BIG = 1 << 40;
const TABLE = array(vec2(1, 2), vec2(3.5, 4));
const LATER = Count(1);
alias Count = u32;
struct Pair { first: i32, second: Count }
const_assert -9223372036854775807 - 1 < 0;
