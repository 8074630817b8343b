//! WGSL through the native commands.

use super::{COMPUTE, FRAGMENT, Folder, VERTEX};

const ENTRY_POINT: u32 = 15;
const EXECUTION_MODE: u32 = 16;
const STAGES: &str = "override width = 2;
@vertex fn corner() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn shade() {}
@compute @workgroup_size(width) fn count() {}
";

#[test]
fn all_entry_points_are_written_unless_one_is_named() {
    let folder = Folder::with(&[("all.wgsl", STAGES), ("all.txt", STAGES)]);
    let models = |line: &str| {
        folder.succeed(&format!("compile {line} -o out.spv"));
        folder.module("out.spv").all(ENTRY_POINT).map(|operands| operands[0]).collect::<Vec<_>>()
    };
    assert_eq!(models("all.wgsl"), [VERTEX, FRAGMENT, COMPUTE]);
    assert_eq!(folder.module("out.spv").minor_version(), 3);
    assert_eq!(models("all.txt --language wgsl --entry shade --target-env vulkan1.2"), [FRAGMENT]);
    assert_eq!(folder.module("out.spv").minor_version(), 5);
    folder.refuse("compile all.wgsl --entry main", "it has `corner`, `shade`, `count`");
}

#[test]
fn an_override_takes_its_value_from_the_command_line() {
    let folder = Folder::with(&[("all.wgsl", STAGES)]);
    folder.succeed("compile all.wgsl --entry count --override width=0x10 -o out.spv");
    assert_eq!(folder.module("out.spv").all(EXECUTION_MODE).next().unwrap()[2..], [16, 1, 1]);
    folder.refuse("compile all.wgsl --override width=0", "all.wgsl:4");
    folder.refuse("compile all.wgsl --override height=1", "no override `height`");
}

#[test]
fn a_file_without_an_entry_point_can_only_be_checked() {
    let folder = Folder::with(&[("library.wgsl", "fn twice(x: i32) -> i32 { return 2 * x; }")]);
    assert_eq!(folder.succeed("check library.wgsl").err, "");
    folder.refuse("compile library.wgsl", "no entry point");
}

#[test]
fn what_cannot_be_honored_is_said() {
    let twice = format!("{STAGES}@compute @workgroup_size(1) fn other() {{}}");
    let sized = "enable subgroup_size_control; @compute @workgroup_size(32) @subgroup_size(32) fn main() {}";
    let folder = Folder::with(&[("all.wgsl", STAGES), ("twice.wgsl", &twice), ("sized.wgsl", sized)]);
    folder.refuse("compile all.wgsl -DX=1", "is for GLSL");
    folder.refuse("compile all.wgsl --target-env opengl", "is for GLSL");
    folder.refuse("compile all.wgsl --stage vert", "`shade` is not a vertex shader");
    folder.refuse("compile twice.wgsl", "applies to all compute shaders");
    folder.succeed("compile twice.wgsl --target-env vulkan1.3");
    assert!(folder.succeed("compile sized.wgsl").err.contains("`requiredSubgroupSize` of 32"));
}

#[test]
fn an_error_shows_the_lines_that_explain_it() {
    let text = "var<private> flag: bool;\nfn f() {\n    if flag {\n        workgroupBarrier();\n    }\n}\n";
    let error = Folder::with(&[("bad.wgsl", text)]).run("check bad.wgsl").err;
    assert!(
        error.contains("bad.wgsl:4:9") && error.contains("if flag {") && error.contains("`flag` is writable"),
        "{error}"
    );
}

#[test]
fn each_entry_point_reflects_its_own_interface() {
    let text = "struct Tight { scale: f32, matrix: mat2x2f }
        @group(1) @binding(2) var<uniform> tight: Tight;
        @fragment fn one(@location(3) first: f32) { _ = tight; }
        @fragment fn two(@location(4) second: f32) {}";
    let out = Folder::with(&[("two.wgsl", text)]).succeed("reflect two.wgsl").out;
    let document: serde_json::Value = serde_json::from_str(&out).unwrap();
    let inputs = document["entry_points"][1]["inputs"].as_array().unwrap();
    assert_eq!((inputs.len(), inputs[0]["name"].as_str()), (1, Some("second")));
    assert_eq!(document["bindings"][0]["members"][1]["offset"], 8);
}
