//! What the debug information says about a shader.

mod common;

use common::{all, text};
use halfshade::{Compiler, DebugInfo, IncludeRequest, Includer, Input, Optimization, Options, Source, Target};
use halfshade_ir::spv::Op;

const HEADER: &str = "\nint twice(const int a, int b, out int c) {\n    return a + b;\n}\n";
const SHADER: &str = r#"#version 450
#include "twice.h"
#define BUMP(x) \
    x++
layout(binding = 0) buffer Data { int total; } data;
const int LIMIT = 3;
void main() {
    const int step = 2;
    for (int i = 0; i < LIMIT; i++) {
        int c;
        BUMP(data.total);
#line 40 "other.comp"
        data.total = twice(i, step, c);
    }
}
"#;

struct Header;

impl Includer for Header {
    fn include(&mut self, _: IncludeRequest) -> Result<Source<'_>, String> {
        Ok(Source { name: "twice.h", text: HEADER })
    }
}

fn compile(shader: &str, level: DebugInfo, options: &mut Options) -> Vec<u32> {
    options.include_by_default(true).debug_info(level);
    Compiler::new().compile(Input::new("a.comp", shader).includer(&mut Header), options).unwrap().words().to_vec()
}

fn definition(module: &[u32], op: Op, place: usize, id: u32) -> &[u32] {
    &all(module, op).into_iter().find(|operands| operands[place] == id).unwrap()[place + 1..]
}

fn string(module: &[u32], id: u32) -> String {
    text(definition(module, Op::String, 0, id))
}

fn number(module: &[u32], id: u32) -> u32 {
    definition(module, Op::Constant, 1, id)[0]
}

/// The operands of each instruction with this number in NonSemantic.Shader.DebugInfo.100.
fn described(module: &[u32], instruction: u32) -> Vec<&[u32]> {
    all(module, Op::ExtInst).into_iter().filter(|words| words[3] == instruction).map(|words| &words[4..]).collect()
}

/// The name and the line of each variable, function or struct. All have these in the same places.
fn declarations(module: &[u32], instruction: u32) -> Vec<String> {
    let describe = |words: &&[u32]| format!("{}:{}", string(module, words[0]), number(module, words[3]));
    described(module, instruction).iter().map(describe).collect()
}

fn lines(mut places: Vec<(String, u32)>) -> String {
    places.dedup();
    places.iter().map(|(file, line)| format!("{file}:{line} ")).collect()
}

#[test]
fn lines_follow_macros_includes_and_renumbering() {
    let module = &compile(SHADER, DebugInfo::Lines, &mut Options::new());
    let places = all(module, Op::Line).iter().map(|words| (string(module, words[0]), words[1])).collect();
    assert_eq!(lines(places), "a.comp:7 a.comp:9 a.comp:11 other.comp:40 a.comp:9 other.comp:42 twice.h:2 twice.h:3 ");
    let sources: Vec<_> = all(module, Op::Source).iter().map(|words| text(&words[3..])).collect();
    assert_eq!(sources, [SHADER, HEADER]);
}

#[test]
fn non_semantic_lines_stop_at_declarations_too() {
    let module = &compile(SHADER, DebugInfo::NonSemantic, &mut Options::new());
    let file = |source| string(module, definition(module, Op::ExtInst, 1, source)[2]);
    let places = described(module, 103).iter().map(|words| (file(words[0]), number(module, words[1]))).collect();
    let main = "a.comp:7 a.comp:8 a.comp:9 a.comp:10 a.comp:11 other.comp:40 a.comp:9 other.comp:42";
    assert_eq!(lines(places), format!("{main} twice.h:2 twice.h:3 "));
    assert!(described(module, 35).iter().all(|source| source.len() == 1), "the text was not asked for");
}

#[test]
fn every_name_is_described_in_its_scope() {
    let module = &compile(SHADER, DebugInfo::NonSemanticWithSource, &mut Options::new());
    assert_eq!(declarations(module, 20), ["main:7", "twice:2"]);
    assert_eq!(declarations(module, 18), ["LIMIT:6", "data:5"]);
    assert_eq!(declarations(module, 10), ["Data:5"]);
    assert_eq!(declarations(module, 26), ["step:8", "i:9", "c:10", "a:2", "b:2", "c:2"]);
    let locals = described(module, 26);
    let kinds: Vec<_> = locals.iter().map(|local| definition(module, Op::ExtInst, 1, local[5])[1]).collect();
    assert_eq!(kinds, [20, 21, 21, 20, 20, 20], "functions and lexical blocks");
    let parameters: Vec<_> = locals.iter().filter_map(|local| local.get(7)).map(|&id| number(module, id)).collect();
    assert_eq!(parameters, [1, 2, 3]);
    assert_eq!((described(module, 28).len(), described(module, 29).len()), (4, 2), "variables and constants");
}

#[test]
fn optimization_keeps_all_but_locals() {
    let optimized = |level| compile(SHADER, level, Options::new().optimization(Optimization::Performance));
    let module = &optimized(DebugInfo::NonSemantic);
    assert_eq!(declarations(module, 20), ["main:7", "twice:2"]);
    assert_eq!(declarations(module, 18), ["LIMIT:6", "data:5"]);
    assert!(declarations(module, 26).is_empty());
    let module = &optimized(DebugInfo::Lines);
    let lines = lines(all(module, Op::Line).iter().map(|words| (string(module, words[0]), words[1])).collect());
    assert!(lines.contains("twice.h:3 other.comp:40 "), "the caller's line follows the inlined body: {lines}");
}

#[test]
fn long_text_is_continued_without_loss() {
    let shader = format!("#version 450\n//{}\n{}void main() {{}}", "é€".repeat(60_000), "// line\n".repeat(9000));
    let module = &compile(&shader, DebugInfo::Lines, &mut Options::new());
    let rest: String = all(module, Op::SourceContinued).into_iter().map(text).collect();
    assert!(text(&all(module, Op::Source)[0][3..]) + &rest == shader);
    let module = &compile(&shader, DebugInfo::NonSemanticWithSource, &mut Options::new());
    let rest: String = described(module, 102).iter().map(|words| string(module, words[0])).collect();
    assert!(string(module, described(module, 35)[0][1]) + &rest == shader);
}

#[test]
fn a_nul_or_a_lone_carriage_return_keeps_the_lines_in_place() {
    let module = &compile("#version 450\r/* \0 */\r\nvoid main() {}", DebugInfo::Lines, &mut Options::new());
    assert_eq!(text(&all(module, Op::Source)[0][3..]), "#version 450\n/*   */\r\nvoid main() {}");
    assert_eq!(all(module, Op::Line)[0][1], 3);
}

#[test]
fn settings_are_recorded_where_the_version_allows() {
    let mut options = Options::new();
    options.define("A", "1 + 2").define("F(x, y)", "x").define("B", "").undefine("B");
    assert!(all(&compile(SHADER, DebugInfo::Lines, &mut options), Op::ModuleProcessed).is_empty());
    let module = compile(SHADER, DebugInfo::Lines, options.target(Target::vulkan(1)));
    let settings: Vec<_> = all(&module, Op::ModuleProcessed).into_iter().map(text).collect();
    assert_eq!(settings[..4], ["define-macro A=1 + 2", "define-macro F(x, y)=x", "define-macro B", "undef-macro B"]);
    assert!(settings.contains(&"target-env vulkan1.1".into()), "{settings:?}");
}

#[test]
fn a_long_chain_of_references_is_described() {
    let mut shader = "#version 450\n#extension GL_EXT_buffer_reference : require\n#define R0 int\n".to_owned();
    shader.extend((0..2000).map(|n| format!("layout(buffer_reference) buffer R{} {{ R{n} next; }};\n", n + 1)));
    let module = &compile(&(shader + "void main() { R2000 head; }"), DebugInfo::NonSemantic, &mut Options::new());
    assert_eq!(described(module, 10).len(), 2000);
}

#[test]
fn stripping_and_reuse_leave_no_debug_information() {
    let shader = "#version 450\nlayout(binding = 0) buffer B { int x; };\nvoid main() { int y = x; x = y; }";
    let stripped = |level| compile(shader, level, Options::new().strip_names(true));
    assert_eq!(stripped(DebugInfo::NonSemanticWithSource), stripped(DebugInfo::None));
    let mut compiler = Compiler::new();
    compiler.compile(Input::new("a.comp", shader), Options::new().debug_info(DebugInfo::NonSemantic)).unwrap();
    let plain = compiler.compile(Input::new("a.comp", shader), &Options::new()).unwrap();
    assert_eq!(plain.words(), halfshade::compile("a.comp", shader).unwrap());
}
