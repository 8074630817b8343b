//! The public interface: definitions, reuse of a compiler, and diagnostics.

use halfshade::{Compiler, ErrorKind, Input, Options, Stage, stage_of_file};

fn preprocess(text: &str, options: &Options) -> String {
    let mut compiler = Compiler::new();
    let text = format!("#version 450\nSTART {text}");
    let output = compiler.preprocess(Input::new("a.comp", &text), options).unwrap();
    output.text().split_once("START").unwrap().1.split_whitespace().collect()
}

#[test]
fn a_value_stays_within_its_definition() {
    let mut options = Options::new();
    options.define("A", "1\n+\r\n2").define("B", "3 \\\n+ 4").define("UNUSED", "5 // \\").define_argument("C");
    assert_eq!(preprocess("A,B,C;", &options), "1+2,3+4,;");
}

#[test]
fn the_last_of_many_definitions_counts() {
    let mut options = Options::new();
    for round in ["1", "2"] {
        (0..3000).for_each(|index| _ = options.define(&format!("M{index}"), round));
    }
    options.define("M7 ", "x").define(" M7(a)", "a a");
    assert_eq!(preprocess("M0 M2999 M7(3)", &options), "2233");
}

#[test]
fn a_compiler_keeps_nothing_of_earlier_shaders() {
    let text = "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }";
    let other = "#version 450\n#define color 1\n#extension GL_TEST_absent : warn\nvoid main() {}";
    let mut compiler = Compiler::new();
    assert_eq!(compiler.compile(Input::new("a.comp", other), &Options::new()).unwrap().warnings().len(), 1);
    assert!(compiler.compile(Input::new("a.comp", "#version 450\nvoid main() { if ("), &Options::new()).is_err());
    let output = compiler.compile(Input::new("a.frag", text), &Options::new()).unwrap();
    assert_eq!((output.words(), output.warnings()), (&halfshade::compile("a.frag", text).unwrap()[..], &[][..]));
}

#[test]
fn no_file_is_read_without_an_includer() {
    let text = concat!("#version 450\n#include \"", env!("CARGO_MANIFEST_DIR"), "/Cargo.toml\"\n");
    let error = Compiler::new().preprocess(Input::new("a.comp", text), &Options::shaderc()).err().unwrap();
    assert!(error.diagnostics()[0].message.contains("no way to read"), "{error}");
}

#[test]
fn every_place_can_be_rendered() {
    let long = format!("{}absent;", "int a;".repeat(300));
    for (text, line) in
        [("/* é */\t§ é", 2), ("void main() {", 2), ("void main() {\n\n", 4), (&long, 2), ("#line 0\n?", 0)]
    {
        let error = halfshade::compile("a.comp", &format!("#version 450\n{text}")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Source);
        assert_eq!(error.diagnostics()[0].location.as_ref().unwrap().line, line, "{error}");
        assert!(error.to_string().contains(&format!("a.comp:{line}:")), "{error}");
    }
}

#[test]
fn a_name_tells_a_stage_only_by_its_end() {
    let stages = ["a.comp", "a.rgen.glsl", "comp", "a.comp/b", "a.glsl"].map(stage_of_file);
    assert_eq!(stages, [Some(Stage::Compute), Some(Stage::RayGeneration), None, None, None]);
}

#[test]
fn a_faulty_stage_pragma_names_its_line() {
    for second in ["pixel", "vertex"] {
        let text =
            format!("#version 450\n#pragma shader_stage(compute)\n#pragma shader_stage({second})\nvoid main() {{}}");
        let error = halfshade::compile("a.glsl", &text).unwrap_err();
        assert_eq!(error.diagnostics()[0].location.as_ref().map(|at| at.line), Some(3), "{error}");
    }
}

#[test]
fn a_texture_that_is_only_compared_is_a_depth_texture() {
    let text = "#version 450
        layout(binding = 0) uniform texture2D shadows[2];
        layout(binding = 1) uniform texture2D both;
        layout(binding = 2) uniform sampler s;
        layout(location = 0) out float shade;
        void main() {
            shade = texture(sampler2DShadow(shadows[1], s), vec3(0)) + texture(sampler2DShadow(both, s), vec3(0));
            shade += texture(sampler2D(both, s), vec2(0)).x;
        }";
    let mut compiler = halfshade::Compiler::new();
    let output = compiler.reflect(halfshade::Input::new("a.frag", text), &halfshade::Options::new()).unwrap();
    let types: Vec<&str> = output.reflection().bindings.iter().map(|it| &*it.variable.type_name).collect();
    assert_eq!(types, ["texture_depth_2d<f32>", "texture_2d<f32>", "sampler"]);
}
