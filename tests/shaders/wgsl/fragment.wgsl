// Inputs, derivatives and implicit levels; after `discard` an invocation still helps with derivatives (9.4.11, 13.3.1).
// vertex: triangle.wgsl
// attribute 0: 5.0 _ _ _ 6.0 _ _ _ 7.0 _ _ _
// texture 0 2 1: separate 1.0 _ _ _ 2.0 _ _ _
// sampler 1:
// pixel 0 0: 0.0 0.0 0.0 0.0 1.5 0.25 1.0 5.0 2.5 0.25 2.0 5.0
// tolerance: 1e-5
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var nearest: sampler;
struct Inputs { @location(0) @interpolate(linear) uv: vec2f, @location(1) @interpolate(flat, either) first: u32 }

@fragment
fn main(inputs: Inputs, @builtin(position) position: vec4f) -> @location(0) vec4f {
    if position.x < 1 { discard; }
    return vec4(position.x, dpdx(inputs.uv.x), textureSample(picture, nearest, inputs.uv).r, f32(inputs.first));
}
