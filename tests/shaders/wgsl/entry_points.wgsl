// One module holds every entry point, each with its own interface (13).
// args[core]:
// args[modern]: --target-env vulkan1.3
// args[old]: --target-env vulkan1.0
// args[lines]: -g
// args[debugger]: -gVS
// has: ExecutionMode.DepthReplacing ExecutionMode.DepthGreater Decoration.Index BuiltIn.ClipDistance BuiltIn.SampleMask
// has[lines]: OpLine
enable clip_distances, dual_source_blending, primitive_index;
requires fragment_depth, immediate_address_space;

struct Clipped { @builtin(position) position: vec4f, @builtin(clip_distances) distances: array<f32, 2> }
struct Blended {
    @location(0) @blend_src(0) color: vec4f,
    @location(0) @blend_src(1) weight: vec4f,
    @builtin(frag_depth, greater) depth: f32,
    @builtin(sample_mask) mask: u32,
}
var<immediate> offset: vec4f;
var<immediate> tint: f32;
@group(0) @binding(0) var<uniform> scale: f32;
@group(0) @binding(0) var<storage, read_write> total: f32;
var<workgroup> cell: f32;
var<private> calls: f32;

fn count(by: f32, into: ptr<private, f32>) -> f32 { *into += by; return *into; }

@vertex fn first(@location(0) at: vec4f) -> Clipped { return Clipped(at * scale + offset, array(count(1, &calls), 1)); }
@vertex fn second(@location(0) at: vec2u) -> @builtin(position) vec4f { return vec4(vec2f(at), 0, 1); }

@fragment
fn shade(@builtin(primitive_index) index: u32, @builtin(sample_mask) mask: u32, @builtin(sample_index) sample: u32) -> Blended {
    var depth = 1.0;
    for (var i = 0u; i < sample; i++) { let half = depth / 2; depth = half; }
    return Blended(vec4(tint), vec4(f32(index)), depth, mask);
}

@compute @workgroup_size(2) fn sum() { cell = count(2, &calls); total = cell; }
