// A `buffer` is read and written through views of other types (17.14).
// storage 0: 1u 2u 3u 4u 1.0 2.0 1.0hf 2.0hf 0u
// uniform 1: 1u 2u 3u 4u 5.0 6.0 7.0 8.0
// expect 0: 9u 2u 3u 8u 1.0 2.0 1.0hf 5.0hf 7u
enable f16;
struct Tail { head: vec2u, rest: array<u32> }
@group(0) @binding(0) var<storage, read_write> bytes: buffer;
@group(0) @binding(1) var<uniform> constants: buffer<32>;
var<workgroup> scratch: buffer<64>;

fn size(p: ptr<storage, buffer, read_write>) -> u32 { return bufferLength(p); }
fn narrowed(p: ptr<workgroup, buffer<32>>) -> u32 { return arrayLength(bufferView<array<u32>>(p, 8)); }
fn set_last(p: ptr<storage, array<u32>, read_write>, x: u32) { p[1000] = x; }

@compute @workgroup_size(1)
fn main() {
    put(vec3(size(&bytes), bufferLength(&constants), narrowed(&scratch))); // = 32u 32u 6u
    put(*bufferView<vec2f>(&bytes, live_u(19))); // = 1.0 2.0
    put(bufferView<mat2x2f>(&constants, 16)[live_i(1)]); // = 7.0 8.0
    put(vec2f(*bufferView<vec2h>(&bytes, 24))); // = 1.0 2.0
    *bufferView<f16>(&bytes, live_u(26)) = 5;
    set_last(&bufferArrayView<Tail>(&bytes, 0, live_u(19)).rest, 8);
    set_last(bufferView<array<u32>>(&bytes, 4), 7);
    *bufferView<u32>(&bytes, live_u(36)) = 9;
    *bufferView<array<vec2u, 5>>(&scratch, 8) = array(vec2u(1), vec2(2), vec2(3), vec2(4), vec2(5, 6));
    let all = *bufferView<array<u32, 16>>(&scratch, 0);
    put(vec4(all[1], all[2], all[11], all[12])); // = 0u 1u 6u 0u
}
