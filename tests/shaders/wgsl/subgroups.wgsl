// Subgroup and quad operations over the four invocations of one quad (17.12, 17.13).
// storage 0: 0*16
// expect 0: 10 0 3 2 10 1 3 1 10 3 3 4 10 6 3 3
enable subgroups;
@group(0) @binding(0) var<storage, read_write> results: array<vec4i, 4>;

@compute @workgroup_size(4)
fn main(@builtin(subgroup_invocation_id) lane: u32) {
    let x = i32(lane) + 1;
    var third = 0;
    // A reduction of a uniform value is uniform within the subgroup.
    if subgroupAdd(1) == 4 { third = subgroupBroadcast(x, 2); }
    results[lane] = vec4(subgroupAdd(x), subgroupExclusiveAdd(x), third, quadSwapX(x));
}
