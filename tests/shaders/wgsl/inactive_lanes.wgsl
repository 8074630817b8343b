// A broadcast or a relative shuffle from an invocation that is not active yields zero.
// storage 0: 9*8
// expect 0: 0 0 8 8 0 7 0 7
enable subgroups;
@group(0) @binding(0) var<storage, read_write> results: array<vec4i, 2>;

@compute @workgroup_size(2)
fn main(@builtin(subgroup_invocation_id) lane: u32) {
    let x = i32(lane) + 7;
    results[lane] = vec4(subgroupBroadcast(5, 3), subgroupShuffleUp(x, 1), subgroupShuffleDown(x, 1), subgroupShuffleXor(x, 1));
}
