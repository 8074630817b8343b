//! Several files of one stage, and modules that are left to a SPIR-V linker.

mod common;

use common::{all, text};
use halfshade::{Compiler, DebugInfo, Error, Input, Optimization, Options, Source, Stage};
use halfshade_ir::spv::{Decoration, Op};

const REFERENCES: &str = "#extension GL_EXT_buffer_reference : require\n";

/// Files without a `#version` line get one.
fn link(stage: Stage, files: &[&str], options: &Options) -> Result<Vec<u32>, Error> {
    let version = |text: &str| if text.starts_with("#version") { "" } else { "#version 450\n" };
    let texts: Vec<_> = files.iter().map(|text| format!("{}{text}", version(text))).collect();
    let sources: Vec<_> = ["a", "b", "c"].iter().zip(&texts).map(|(name, text)| Source { name, text }).collect();
    Ok(Compiler::new().compile(Input::linked(&sources).stage(stage), options)?.words().to_vec())
}

/// The files must give the very module that `whole` gives by itself.
#[track_caller]
fn same(stage: Stage, files: &[&str], whole: &str) {
    let module = |files| link(stage, files, &Options::new()).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(module(files), module(&[whole]));
    link(stage, files, Options::new().debug_info(DebugInfo::NonSemanticWithSource)).unwrap();
}

/// The second file must be blamed, for one fault.
#[track_caller]
fn refused(first: &str, second: &str, message: &str) {
    let first = format!("{REFERENCES}{first}\nvoid main() {{}}");
    let error = link(Stage::Compute, &[&first, &format!("{REFERENCES}{second}")], &Options::new()).unwrap_err();
    let [diagnostic] = error.diagnostics() else { panic!("{error}") };
    assert!(diagnostic.message.contains(message), "{error}");
    assert_eq!(diagnostic.location.as_ref().unwrap().file, "b", "{error}");
}

#[test]
fn a_function_is_declared_in_one_file_and_defined_in_another() {
    let (shape, main) = ("struct S { int a; };", "void main() { f(S(1)); f(2.5); }");
    let bodies = "int f(S s) { return s.a + 7; } int f(float x) { return 9; }";
    let declarations = format!("{shape} int f(S s); int f(float x);");
    let whole = format!("{declarations} {main} {bodies}");
    same(Stage::Compute, &[&format!("{declarations} {main}"), &format!("{shape} {bodies}")], &whole);
}

#[test]
fn globals_are_shared_and_completed() {
    let first =
        "layout(constant_id = 3) const int N = 2; shared int s[N]; int g; int a[]; int b[]; uniform sampler2D t;
        void f(); void main() { a[1] = g; b[0] = s[0]; f(); }";
    let second = "layout(constant_id = 3) const int N = 2; shared int s[N]; int g = 4; int a[]; int b[9];
        layout(binding = 5) uniform sampler2D t; void f() { a[6] = s[1] + textureQueryLevels(t); }";
    let whole = "layout(constant_id = 3) const int N = 2; shared int s[N]; int g = 4; int a[7]; int b[9];
        layout(binding = 5) uniform sampler2D t; void f(); void main() { a[1] = g; b[0] = s[0]; f(); }
        void f() { a[6] = s[1] + textureQueryLevels(t); }";
    same(Stage::Compute, &[first, second], whole);
}

#[test]
fn blocks_are_matched_by_name() {
    let data = "layout(binding = 0) buffer Data { int sizes[]; float rest[]; };";
    let first = format!(
        "{data} layout(binding = 1) uniform U {{ float k; }} u[2]; void f(); void main() {{ sizes[0] = 1; f(); }}"
    );
    let second = format!("{data} uniform U {{ float k; }} v[2]; void f() {{ rest[sizes[3]] = v[1].k; }}");
    same(Stage::Compute, &[&first, &second], &format!("{first} void f() {{ rest[sizes[3]] = u[1].k; }}"));
}

#[test]
fn buffer_references_are_one_type() {
    let forward = format!("{REFERENCES}layout(buffer_reference) buffer N;");
    let node = "layout(buffer_reference) buffer N { N next; int value; };";
    let (main, body) = ("void f(N n); void main() { N n; f(n); }", "void f(N n) { n.next.value = 1; }");
    let whole = format!("{forward} {node} {main} {body}");
    let second = format!("{forward} {node} {body}");
    same(Stage::Compute, &[&format!("{forward} {node} {main}"), &second], &whole);
    same(Stage::Compute, &[&format!("{forward} {main}"), &second], &whole);
}

#[test]
fn modes_and_built_ins_are_merged() {
    let input = "layout(location = 0) in Inputs { vec4 color; } inputs[];";
    let main = "void f(); void main() { gl_ClipDistance[0] = gl_in[0].gl_Position.x; f(); }";
    let body = "void f() { gl_ClipDistance[2] = inputs[1].color.x + gl_in[1].gl_Position.y; EmitVertex(); }";
    let (before, after) = ("layout(points, max_vertices = 2) out;", "layout(lines) in; layout(points) out;");
    let files = [format!("{before} {input} {main}"), format!("{after} {input} {body}")];
    same(Stage::Geometry, &[&files[0], &files[1]], &format!("{before} {input} {main} {after} {body}"));
}

#[test]
fn each_file_has_its_own_names_macros_version_and_extensions() {
    refused("int g;", "int f() { return g; }", "not declared");
    refused("#define M 1", "int g = M;", "not declared");
    refused("#extension GL_ARB_gpu_shader_int64 : require", "int64_t g;", "#extension");
    refused("void f() {}", "void g() { f(); }", "not declared");
    let files = ["#version 330\nint precise; void main() {}", "#version 460\nprecise int x;"];
    assert_eq!(all(&link(Stage::Vertex, &files, &Options::new()).unwrap(), Op::Source), [[2, 460]]);
    let error = link(Stage::Vertex, &["void main() {}", "#version 310 es"], &Options::new()).unwrap_err();
    assert!(error.to_string().contains("cannot be linked"), "{error}");
}

#[test]
fn files_that_disagree_are_refused() {
    let block =
        |head: &str, members: &str, instance: &str| format!("layout({head}) buffer B {{ {members} }} {instance};");
    let plain = block("binding = 0", "int a; int b[];", "");
    refused(&plain, &block("binding = 1", "int a; int b[];", ""), "layout");
    refused(&plain, &block("binding = 0, std140", "int a; int b[];", ""), "layout");
    refused(&plain, &block("binding = 0", "int a; int c[];", ""), "names of its members");
    refused(&plain, &block("binding = 0", "int a; int b[2];", ""), "type of a member");
    refused(&plain, &block("binding = 0", "readonly int a; int b[];", ""), "qualifiers of a member");
    refused(&plain, &block("binding = 0", "int a; int b[];", "x"), "instance name");
    refused(&block("buffer_reference", "int a;", ""), &block("buffer_reference", "uint a;", ""), "type of a member");
    refused("int g;", "float g;", "a:3 in its type");
    refused("int g;", "int g; int g;", "already declared");
    refused("int g;", "shared int g;", "qualifiers");
    refused("int g = 1;", "int g = 2;", "initializer");
    refused("const int K = 1;", "const int K = 2;", "value");
    refused("int g[]; void f() { g[5] = 1; }", "int g[5];", "index 5");
    refused("struct S { int a; }; S s;", "struct S { int b; }; S s;", "type");
    refused("layout(constant_id = 0) const int A = 1;", "layout(constant_id = 1) const int A = 1;", "layout");
    refused("layout(constant_id = 0) const int A = 1;", "layout(constant_id = 0) const int B = 1;", "in use");
    refused("layout(local_size_x = 2) in;", "layout(local_size_x = 4) in;", "contradicts");
    refused("int f();", "float f();", "result type");
    refused("", "void main() {}", "already has a body");
}

#[test]
fn calls_are_checked_across_files() {
    let message = |files| link(Stage::Compute, files, &Options::new()).unwrap_err().to_string();
    assert!(message(&["void f(); void main() { f(); }", "void f(int a) {}"]).contains("no body"));
    let cycle = ["void f(); void g() { f(); } void main() { g(); }", "void g(); void f() { g(); }"];
    assert!(message(&cycle).contains("recursively"));
}

#[test]
fn without_linking_functions_are_exported_and_imported() {
    let library = "int outside(int a); int unused(); void empty() {} int inside() { return outside(1); }";
    let module = link(Stage::Compute, &[library], Options::new().no_link(true).debug_info(DebugInfo::Lines)).unwrap();
    let mut links = all(&module, Op::Decorate);
    links.retain(|words| words[1] == Decoration::LinkageAttributes.0.into());
    let names: Vec<_> = links.iter().map(|words| format!("{} {}", text(&words[2..]), words[words.len() - 1])).collect();
    assert_eq!(names, ["outside 1", "empty 0", "inside 0"]);
    assert_eq!(all(&module, Op::Function)[0][1], links[0][0], "declarations come before definitions");
    assert!(all(&module, Op::EntryPoint).is_empty());
    let error =
        link(Stage::Compute, &[library], Options::new().no_link(true).optimization(Optimization::Size)).unwrap_err();
    assert!(error.to_string().contains("cannot be optimized"), "{error}");
    let error = link(Stage::Compute, &["uint g = gl_LocalInvocationIndex;"], Options::new().no_link(true)).unwrap_err();
    assert!(error.to_string().contains("needs an entry point"), "{error}");
}

#[test]
fn output_defaults_end_with_their_file() {
    let first = "#pragma STDGL invariant(all)\nlayout(points) in; layout(points, max_vertices = 1) out;
        layout(stream = 1) out; void f(); void main() { f(); }";
    let second = "layout(location = 0) out vec4 c; void f() { c = vec4(1); }";
    let module = link(Stage::Geometry, &[first, second], &Options::new()).unwrap();
    let has =
        |decoration: Decoration| all(&module, Op::Decorate).iter().any(|words| words[1] == u32::from(decoration.0));
    assert!(has(Decoration::Location) && !has(Decoration::Stream) && !has(Decoration::Invariant));
}
