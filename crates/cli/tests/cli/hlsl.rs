//! `compile --to hlsl`.

use crate::Folder;

const SHADER: &str = "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(set = 1, binding = 2) buffer Data { float16_t x; };\nvoid main() {\n    x *= x;\n}\n";

#[test]
fn writes_beside_the_name_with_the_registers_asked_for() {
    let folder = Folder::with(&[("a.comp", SHADER)]);
    folder.succeed("compile a.comp --to hlsl --shader-model 6.4 --register 1:2=u7,3");
    let text = folder.text("a.comp.hlsl");
    assert!(text.starts_with("// dxc -T cs_6_4 -E main -enable-16bit-types\n"), "{text}");
    assert!(text.contains("RWByteAddressBuffer x : register(u7, space3);"), "{text}");
}

#[test]
fn refuses_what_it_cannot_honour() {
    let folder = Folder::with(&[("a.comp", SHADER)]);
    folder.refuse("compile a.comp --to hlsl --shader-model 6.0", "a.comp:5");
    folder.misuse("compile a.comp --shader-model 6.2", "need --to hlsl");
    folder.misuse("compile a.comp --to hlsl -g", "-g is for SPIR-V");
    for option in ["--shader-model 5.1", "--register 1=2"] {
        assert_eq!(folder.run(&format!("compile a.comp --to hlsl {option}")).status, 2, "{option}");
    }
}
