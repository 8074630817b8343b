// Workgroup memory starts as zeros in every workgroup, and atomics and barriers order it (7.3, 17.8, 17.11).
// groups: 2 2 1
// storage 0: 0u*4 0u*4 0u 0 0u
// expect 0: 0u*4 6u*4 276u -5 1u
struct Mixed { flag: bool, count: atomic<u32>, grid: array<array<vec2u, 5>, 3> }
struct Results { dirt: array<atomic<u32>, 4>, counts: array<u32, 4>, sum: atomic<u32>, least: atomic<i32>, winners: atomic<u32> }
@group(0) @binding(0) var<storage, read_write> results: Results;
var<workgroup> mixed: Mixed;
var<workgroup> lone: u32;
var<workgroup> long: array<u32, 100>;

@compute @workgroup_size(3, 2)
fn main(
    @builtin(local_invocation_index) local: u32,
    @builtin(workgroup_index) group: u32,
    @builtin(global_invocation_index) global: u32,
) {
    var dirt = lone | u32(mixed.flag);
    for (var i = 0; i < 100; i++) { dirt |= long[i] | mixed.grid[i % 3][i % 5].y; }
    atomicOr(&results.dirt[group], dirt);
    workgroupBarrier();
    if local == 0 {
        lone = 1;
        mixed.flag = true;
        for (var i = 0; i < 100; i++) { long[i] = 1; mixed.grid[i % 3][i % 5].y = 1; }
    }
    atomicAdd(&mixed.count, 1);
    results.counts[group] = workgroupUniformLoad(&mixed.count);
    atomicAdd(&results.sum, global);
    atomicMin(&results.least, -i32(local));
    atomicCompareExchangeWeak(&results.winners, 0, 1);
}
