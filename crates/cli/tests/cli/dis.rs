//! Disassembly: `dis`, and the options of glslang and glslc that print it.

use crate::Folder;

const SHADER: &str = r#"#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_debug_printf : require
layout(constant_id = 3) const int k = -7;
layout(binding = 0) uniform sampler2DArray image;
layout(binding = 1) buffer Data { vec4 v; double d; float16_t h; int64_t l; float tiny; } data;
void main() {
    switch (k + 1) { case 5: data.v = sin(textureLod(image, vec3(0.1), 1e20)); break; }
    data.d = 0.1lf; data.h = -1.5hf; data.l = -5000000000l; data.tiny = 1e-40;
    debugPrintfEXT("a \"b\"");
}
"#;

fn compiled() -> Folder {
    let folder = Folder::with(&[("a.comp", SHADER)]);
    folder.succeed("compile a.comp -o a.spv");
    folder
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let spaced = text.split_whitespace().collect::<Vec<_>>().join(" ");
    parts.iter().for_each(|part| assert!(spaced.contains(part), "{part} is not in\n{text}"));
}

#[test]
fn each_style_has_its_spelling() {
    let folder = compiled();
    let assembly = [
        "; SPIR-V ; Version: 1.0",
        "OpEntryPoint GLCompute %main \"main\"",
        "%k = OpSpecConstant %int -7",
        "OpSpecConstantOp %int IAdd %k %int_1",
        "= OpTypeImage %float 2D 0 1 0 1 Unknown",
        "OpConstant %float 0.100000001",
        "Lod %float_1_00000002e_20",
        "OpConstant %double 0.10000000000000001",
        "%half_n0x1_8p_0 = OpConstant %half -0x1.8p+0",
        "OpConstant %long -5000000000",
        "OpConstant %float 0x1.16c2p-133",
        r#"OpString "a \"b\"""#,
    ];
    assert_has(&folder.succeed("dis a.spv").out, &assembly);
    assert!(!folder.succeed("dis a.spv --raw-id").out.contains("%main"));
    let listing = [
        "// Module Version 10000",
        "(k) SpecId 3",
        "2D array sampled format:Unknown",
        "13(Sin)",
        "case 5:",
        "(fvec4) ExtInst",
    ];
    assert_has(&folder.succeed("dis a.spv --style glslang").out, &listing);
    folder.write("big.spv", folder.module("a.spv").0.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>());
    assert_eq!(folder.succeed("dis big.spv").out, folder.succeed("dis a.spv").out);
}

#[test]
fn glslang_and_glslc_print_it() {
    let folder = compiled();
    assert_eq!(folder.succeed("glslang -H a.comp").out, folder.succeed("dis comp.spv --style glslang").out);
    assert_eq!(folder.succeed("glslang -V --spirv-dis a.comp").out, folder.succeed("dis comp.spv").out);
    folder.succeed("glslc -S a.comp");
    folder.succeed("glslc -c a.comp");
    assert_eq!(folder.text("a.comp.spvasm"), folder.succeed("dis a.comp.spv").out);
    folder.refuse("glslc -S -mfmt=c a.comp", "-mfmt");
}

#[test]
fn damage_is_told_with_its_offset() {
    let folder = compiled();
    let bytes = folder.read("a.spv");
    let with = |at: usize, word: u32| [&bytes[..at], &word.to_le_bytes(), &bytes[at + 4..]].concat();
    let cases = [
        (SHADER.into(), "offset 0 (word 0): this is not a SPIR-V module"),
        (bytes[..12].into(), "offset 12 (word 3): the module ends inside its header"),
        (bytes[..24].into(), "offset 20 (word 5): the module ends inside OpCapability"),
        (bytes[..30].into(), "offset 28 (word 7): the module ends in the middle of a word"),
        (with(20, 17), "offset 20 (word 5): OpCapability has a length of 0"),
        (with(20, 0x2_fff0), "offset 20 (word 5): unknown opcode 65520"),
        (with(24, 99_999), "offset 24 (word 6): OpCapability has the unknown Capability 99999"),
        (with(12, 2), "and the ids are 1 to 1"),
    ];
    for (damaged, words) in cases {
        folder.write("bad.spv", damaged);
        folder.refuse("dis bad.spv -o text", words);
    }
}

#[test]
fn no_changed_word_panics() {
    use halfshade::dis::{Style, disassemble};
    let (words, mut refused) = (compiled().module("a.spv").0, 0);
    for at in 0..words.len() {
        for word in [0, 1, 52, 64, u32::MAX, words[at] ^ 1, words[at] ^ 1 << 16] {
            let changed = [&words[..at], &[word], &words[at + 1..]].concat();
            let outcomes = [Style::SpirvDis, Style::Glslang].map(|style| disassemble(&changed, style).err());
            assert!(outcomes[0] == outcomes[1] && outcomes[0].iter().all(|damage| damage.offset <= words.len() * 4));
            refused += usize::from(outcomes[0].is_some());
        }
    }
    assert!(refused > words.len());
}

#[test]
#[ignore = "needs spirv-as"]
fn small_floats_go_through_the_assembler() {
    const HEADER: [u32; 5] = [0x0723_0203, 0x1_0000, 0, 1 << 20, 0];
    // IEEE's half, bfloat16, E4M3, E5M2, E2M3, E3M2, E2M1, UE8M0 and MXINT8: a width and an encoding.
    let types: [&[u32]; 9] =
        [&[16], &[16, 0], &[8, 4214], &[8, 4215], &[6, 4223], &[6, 4224], &[4, 4225], &[8, 4226], &[8, 4227]];
    let folder = Folder::with(&[]);
    for ty in types {
        let mut words = [&HEADER[..], &[(2 + ty.len() as u32) << 16 | 22, 1], ty].concat();
        words.extend((0..1 << ty[0]).flat_map(|bits| [4 << 16 | 43, 1, bits + 2, bits]));
        folder.write("a.spv", words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
        folder.succeed("dis a.spv --raw-id -o text");
        folder.tool("spirv-as --preserve-numeric-ids text -o again.spv");
        let changed: Vec<_> =
            words.iter().zip(folder.module("again.spv").0).skip(5).filter(|it| *it.0 != it.1).collect();
        assert_eq!(changed, [], "{ty:?}");
    }
}

#[test]
#[ignore = "needs glslang, spirv-dis and spirv-as"]
fn the_originals_agree() {
    let folder = compiled();
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let listing = folder.tool("glslang -H --quiet a.comp -o peer.spv");
    assert_eq!(squeezed(&folder.succeed("dis peer.spv --style glslang").out), squeezed(&listing));
    for module in ["a.spv", "peer.spv"] {
        assert_eq!(folder.succeed(&format!("dis {module}")).out, folder.tool(&format!("spirv-dis {module}")));
        folder.succeed(&format!("dis {module} --raw-id -o text"));
        folder.tool("spirv-as --preserve-numeric-ids text -o again.spv");
        assert_eq!(folder.module("again.spv").0[5..], folder.module(module).0[5..]);
    }
}
