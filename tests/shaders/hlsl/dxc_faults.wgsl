// Forms that DXC 1.8 hangs on, or makes wrong SPIR-V of, unless the HLSL avoids them.
// storage 0: 7.0 0u
// expect 0: 7.0 1u
struct Data { x: f32, calls: u32 }
struct Pair { x: f32, flags: array<bool, 2> }
@group(0) @binding(0) var<storage, read_write> data: Data;
var<private> pair = Pair(2.0, array(true, false));
var<private> numbers = vec4(1.0, 2.0, 3.0, 4.0);

fn count() -> bool {
    data.calls++;
    return true;
}

@compute @workgroup_size(1)
fn main() {
    pair = pair;
    pair.flags = pair.flags;
    for (var i = 0; i < 2; pair = pair) {
        i++;
    }
    put(pair.x); // = 2.0
    var built = Pair(data.x, array(true, true));
    put(built.x); // = 7.0
    put(abs(numbers.zwy.yxy.x)); // = 4.0
    if count() && false {
        data.x = 0.0;
    }
}
