// A vertex shader that covers the target, for `fragment.wgsl`.
// has: Decoration.Flat Decoration.Invariant BuiltIn.VertexIndex
struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
    @location(1) @interpolate(flat) first: u32,
}

@vertex
fn main(@builtin(vertex_index) index: u32, @location(0) extra: vec4f) -> Varyings {
    let uv = array(vec2(0, 0), vec2(2.0, 0), vec2(0, 2))[index];
    return Varyings(vec4(uv * 2 - 1, 0, 1), uv, index + u32(extra.x));
}
