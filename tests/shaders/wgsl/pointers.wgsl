// A pointer parameter may lead into any address space, and to any part of a variable (11.4).
// storage 0: 1 2 3 4 5 6 7 8
// uniform 1: 10 20 30 40 50 60 70 80
// expect 0: 1 2 3 104 5 6 7 108
// lacks: Capability.VariablePointers Capability.VariablePointersStorageBuffer
struct Inner { a: i32, b: array<i32, 3> }
struct Data { head: Inner, tail: array<Inner> }
@group(0) @binding(0) var<storage, read_write> data: Data;
@group(0) @binding(1) var<uniform> table: array<vec4i, 2>;
var<private> own: array<Inner, 2>;
var<workgroup> common_cells: array<Inner, 2>;

fn bump(p: ptr<function, i32>) { *p += 1; }
fn bump_all(p: ptr<function, Inner>) { bump(&p.a); for (var i = 0; i < 3; i++) { bump(&p.b[i]); } }
fn set_private(p: ptr<private, i32>, x: i32) { *p = x; }
fn set_shared(p: ptr<workgroup, Inner>, x: i32) { (*p).b[1] = x; }
fn add(p: ptr<storage, i32, read_write>) { *p += 100; }
fn add_last(p: ptr<storage, Inner, read_write>) { add(&p.b[2]); }
fn count(p: ptr<storage, array<Inner>, read_write>) -> u32 { return arrayLength(p); }
fn pick(p: ptr<uniform, vec4i>) -> vec2i { return p.wy; }

@compute @workgroup_size(1)
fn main() {
    var one = 1;
    var many: array<Inner, 2>;
    var i = live_i(1);
    let captured = &many[i];
    i = 0;
    bump(&one);
    bump_all(captured);
    bump(&many[1].b[2]);
    put(vec4(one, many[0].a, many[1].b[0], many[1].b[2])); // = 2 0 1 2
    set_private(&own[live_i(1)].a, 5);
    set_private(&own[0].b[live_i(2)], 6);
    put(vec3(own[0].a, own[1].a, own[0].b[2])); // = 0 5 6
    set_shared(&common_cells[live_i(1)], 7);
    put(vec2(common_cells[0].b[1], common_cells[1].b[1])); // = 0 7
    add_last(&data.head);
    add_last(&data.tail[i]);
    put(count(&data.tail)); // = 1u
    put(pick(&table[live_i(1)])); // = 80 60
}
