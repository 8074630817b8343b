// Overrides are specialization constants, or constants where the options give them values (7.2.2).
// args[defaults]:
// args[specialized]:
// args[given]: --override 7=3 --override scale=0.5 --override wide=true
// args[modern]: --target-env vulkan1.3
// constant[specialized] 7: 3u
// constant[specialized] 0: 0.5
// constant[specialized] 1: true
// has[defaults]: Decoration.SpecId BuiltIn.WorkgroupSize
// lacks[given]: BuiltIn.WorkgroupSize
// storage 0: 0u 0u 0.0 0.0
// expect[defaults] 0: 2u 4u 6.0 7.0
// expect[modern] 0: 2u 4u 6.0 7.0
// expect[specialized] 0: 3u 9u 1.5 2.5
// expect[given] 0: 3u 9u 1.5 2.5
@id(7) override width = 2u;
override scale = 2.0;
override wide = false;
override cells = width * select(2u, 3u, wide && width > 0);
override tripled = scale * 3;
var<private> start = tripled + 1;
var<workgroup> memory: array<atomic<u32>, cells>;
struct Results { invocations: atomic<u32>, cells: u32, tripled: f32, start: f32 }
@group(0) @binding(0) var<storage, read_write> results: Results;

fn last(p: ptr<workgroup, array<atomic<u32>, cells>>) -> u32 { return atomicLoad(&p[cells - 1]); }

@compute @workgroup_size(width)
fn main() {
    atomicAdd(&results.invocations, 1);
    atomicStore(&memory[atomicLoad(&memory[0]) + 1000], cells);
    workgroupBarrier();
    results.cells = last(&memory);
    results.tripled = tripled;
    results.start = start;
}
