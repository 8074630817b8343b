//! `halfshade reflect`. The offsets and strides are worked out from the specifications.

use serde_json::{Value, json};

use crate::{FAULTY, Folder};

fn reflect(name: &str, text: &str, arguments: &str) -> Value {
    serde_json::from_str(&Folder::with(&[(name, text)]).succeed(&format!("reflect {name} {arguments}")).out).unwrap()
}

/// The values under some keys, for each element of a list.
fn columns(list: &Value, keys: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| keys.split(' ').map(|key| row[key].clone()).collect::<Value>()).collect()
}

#[test]
fn buffers_constants_and_features() {
    let text = "#version 450
        #extension GL_EXT_shader_16bit_storage : require
        layout(local_size_x_id = 7, local_size_y = 2) in;
        layout(constant_id = 2) const int count = -3;
        layout(constant_id = 1) const bool fast = true;
        layout(constant_id = 4) const float scale = 0.5;
        struct Light { vec3 colour; float power; };
        layout(set = 1, binding = 0) uniform Scene { float a[2]; layout(row_major) mat2x3 m; Light lights[3]; } scene;
        layout(binding = 5) readonly buffer Halves { uint n; f16vec4 halves[]; };
        layout(binding = 2, rgba8) writeonly uniform image2D targets[4];
        layout(push_constant) uniform Push { layout(offset = 16) vec2 shift; } push;
        void main() { imageStore(targets[1], ivec2(gl_GlobalInvocationID), vec4(halves[n])); }";
    let it = reflect("a.comp", text, "");
    let entry = json!([["main", "compute", [1, 2, 1], [7, null, null]]]);
    assert_eq!(columns(&it["entry_points"], "name stage workgroup_size workgroup_size_ids"), entry);
    let bindings = json!([
        [0, 2, "targets", "storage_image", 4, true, false, true, null],
        [0, 5, "Halves", "storage_buffer", 1, true, true, false, 8],
        [1, 0, "scene", "uniform_buffer", 1, false, true, false, 128],
    ]);
    assert_eq!(
        columns(&it["bindings"], "set binding name descriptor_type count used readable writable size"),
        bindings
    );
    let scene = &it["bindings"][2]["members"];
    let members = json!([["f32", 0, 32, null, null], ["mat2x3<f32>", 32, 48, 16, true], ["Light", 80, 48, null, null]]);
    assert_eq!(columns(scene, "type offset size matrix_stride row_major"), members);
    assert_eq!(columns(&scene[0]["array"], "length stride"), json!([[2, 16]]));
    assert_eq!(columns(&scene[2]["members"], "name offset"), json!([["colour", 0], ["power", 12]]));
    assert_eq!(columns(&it["bindings"][1]["members"][1]["array"], "length stride"), json!([[null, 8]]));
    assert_eq!(columns(&it["push_constants"][0]["members"], "name offset size"), json!([["shift", 16, 8]]));
    let constants =
        json!([[1, "fast", "bool", true], [2, "count", "i32", -3], [4, "scale", "f32", 0.5], [7, "", "u32", 1]]);
    assert_eq!(columns(&it["specialization_constants"], "id name type default"), constants);
    assert_eq!(it["requirements"]["features"], json!(["storageBuffer16BitAccess"]));
    assert_eq!(it["requirements"]["extensions"], json!(["VK_KHR_16bit_storage"]));
}

#[test]
fn inputs_outputs_and_descriptor_types() {
    let text = "#version 450
        layout(location = 1, component = 2) in vec2 uv;
        layout(location = 0, index = 1) out vec4 colour;
        layout(binding = 0) uniform sampler2DShadow a;
        layout(binding = 1) uniform utexture2DArray b;
        layout(binding = 2) uniform sampler c;
        layout(binding = 3) uniform samplerBuffer d;
        layout(binding = 4, r32f) uniform imageBuffer e;
        layout(binding = 5, input_attachment_index = 3) uniform subpassInput f;
        void main() { colour = gl_FragCoord; imageStore(e, 0, colour); }";
    let it = reflect("a.frag", text, "");
    let inputs = json!([["uv", "vec2<f32>", 1, 2, null], ["gl_FragCoord", "vec4<f32>", null, null, "FragCoord"]]);
    assert_eq!(columns(&it["entry_points"][0]["inputs"], "name type location component built_in"), inputs);
    assert_eq!(columns(&it["entry_points"][0]["outputs"], "name location index"), json!([["colour", 0, 1]]));
    let kinds = json!([
        ["combined_image_sampler", "sampled_texture_depth_2d<f32>"],
        ["sampled_image", "texture_2d_array<u32>"],
        ["sampler", "sampler"],
        ["uniform_texel_buffer", "sampled_texture_buffer<f32>"],
        ["storage_texel_buffer", "image_buffer<f32>"],
        ["input_attachment", "image_subpassdata<f32>"],
    ]);
    assert_eq!(columns(&it["bindings"], "descriptor_type type"), kinds);
    assert_eq!(it["requirements"]["features"], json!(["fragmentStoresAndAtomics"]));
}

#[test]
fn references_and_what_a_version_has_taken_in() {
    let text = "#version 460
        #extension GL_EXT_buffer_reference : require
        #extension GL_EXT_scalar_block_layout : require
        #extension GL_KHR_shader_subgroup_arithmetic : require
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, scalar) buffer Node { Node next; vec3 points[2]; };
        layout(push_constant) uniform Push { Node first; };
        void main() { first.next.points[1].x = subgroupAdd(1.0); }";
    let it = reflect("a.comp", text, "--target-env vulkan1.1");
    assert_eq!(columns(&it["referenced_blocks"], "name size"), json!([["Node", 32]]));
    assert_eq!(it["push_constants"][0]["members"][0]["type"], "reference<Node>");
    assert_eq!(it["requirements"]["features"], json!(["bufferDeviceAddress", "scalarBlockLayout"]));
    assert_eq!(it["requirements"]["extensions"], json!(["VK_EXT_scalar_block_layout", "VK_KHR_buffer_device_address"]));
    assert_eq!(it["requirements"]["properties"][0], "subgroupSupportedOperations.VK_SUBGROUP_FEATURE_ARITHMETIC_BIT");
    assert_eq!(reflect("a.comp", text, "--target-env vulkan1.2")["requirements"]["extensions"], json!([]));
}

#[test]
fn wgsl_reads_the_same() {
    let text = "enable f16;
        struct Scene { a: f32, @align(16) b: vec2<f16>, m: mat2x2f }
        @group(1) @binding(2) var<uniform> scene: Scene;
        @group(0) @binding(0) var<storage, read_write> points: array<vec3f>;
        @group(0) @binding(1) var shadow: texture_depth_2d;
        @id(9) override width = 8u;
        @compute @workgroup_size(width, 2) fn work(@builtin(local_invocation_index) i: u32) { points[i].x = f32(scene.b.x * 2h); }
        @fragment fn paint(@location(3) uv: vec2f) -> @location(0) vec4f { return uv.xyxy; }";
    let it = reflect("a.wgsl", text, "");
    let entries = json!([["work", "compute", [8, 2, 1], [9, null, null]], ["paint", "fragment", null, null]]);
    assert_eq!(columns(&it["entry_points"], "name stage workgroup_size workgroup_size_ids"), entries);
    assert_eq!(columns(&it["entry_points"][0]["inputs"], "built_in"), json!([["LocalInvocationIndex"]]));
    assert_eq!(columns(&it["entry_points"][1]["inputs"], "type location"), json!([["vec2<f32>", 3]]));
    let bindings = json!([
        [0, 0, "points", "storage_buffer", true, true],
        [0, 1, "shadow", "sampled_image", false, false],
        [1, 2, "scene", "uniform_buffer", true, false],
    ]);
    assert_eq!(columns(&it["bindings"], "set binding name descriptor_type used writable"), bindings);
    assert_eq!(columns(&it["bindings"][0]["members"][0]["array"], "length stride"), json!([[null, 16]]));
    let members = json!([["a", 0, null], ["b", 16, null], ["m", 24, 8]]);
    assert_eq!(columns(&it["bindings"][2]["members"], "name offset matrix_stride"), members);
    assert_eq!(columns(&it["specialization_constants"], "id name default"), json!([[9, "width", 8]]));
    let features = json!(["shaderFloat16", "uniformAndStorageBuffer16BitAccess"]);
    assert_eq!(it["requirements"]["features"], features);
}

#[test]
fn faults_and_limits() {
    let levels: String = (1..24).map(|n| format!("struct S{n} {{ S{0} a; S{0} b; }};\n", n - 1)).collect();
    let huge = format!(
        "#version 450\nstruct S0 {{ int a; }};\n{levels}layout(binding = 0) buffer B {{ S23 s; }};\nvoid main() {{}}"
    );
    let folder = Folder::with(&[("bad.comp", FAULTY), ("huge.comp", &huge)]);
    folder.refuse("reflect bad.comp", "bad.comp:3");
    folder.refuse("reflect huge.comp", "than the limit of");
}
