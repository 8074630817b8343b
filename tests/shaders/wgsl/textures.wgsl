// Sampling, gathering, comparing, loading and querying (17.7).
// texture 0 2 2: separate 1.0 _ _ _ 2.0 _ _ _ 3.0 _ _ _ 4.0 _ _ _ 9.0 _ _ _
// texture 1 1 1 3: separate array 10 20 30
// texture 2 2 1: separate depth 0.25 0.75
// sampler 3:
// image 4 2 1: 5 6
// texture 5 2 1: separate 1.0 _ _ _ 2.0 _ _ _
// expect 4: 5 11
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var layers: texture_2d_array<i32>;
@group(0) @binding(2) var depths: texture_depth_2d;
@group(0) @binding(3) var nearest: sampler;
@group(0) @binding(4) var canvas: texture_storage_2d<r32sint, read_write>;
@group(0) @binding(5) var video: texture_external;

fn red(t: texture_2d<f32>, s: sampler, at: vec2f, level: f32) -> f32 { return textureSampleLevel(t, s, at, level).r; }

@compute @workgroup_size(1)
fn main() {
    let same = picture;
    put(vec2(red(same, nearest, vec2(0.75, 0.25), 0), red(picture, nearest, vec2(0.5), 1))); // = 2.0 9.0
    put(textureSampleLevel(picture, nearest, vec2(0.25), 0, vec2(0, 1)).r); // = 3.0
    put(textureSampleGrad(picture, nearest, vec2(0.25), vec2(1, 0), vec2(0, 1)).r); // = 9.0
    put(textureGather(0, picture, nearest, vec2(0.5))); // = 3.0 4.0 2.0 1.0
    put(vec2(textureLoad(layers, vec2u(), 1u, 0).r, textureGather(0, layers, nearest, vec2(0.5), 2).x)); // = 20 30
    put(vec2(textureLoad(depths, vec2(1, 0), 0), textureSampleLevel(depths, nearest, vec2(0.25), 0))); // = 0.75 0.25
    put(vec4(textureDimensions(picture), textureNumLevels(picture), textureNumLayers(layers))); // = 2u 2u 2u 3u
    put(vec2(textureSampleBaseClampToEdge(video, nearest, vec2(7, 0)).r, textureLoad(video, vec2(0)).r)); // = 2.0 1.0
    textureStore(canvas, vec2(1, 0), textureLoad(canvas, vec2(0, 0)) + textureLoad(canvas, vec2(1, 0)));
}
