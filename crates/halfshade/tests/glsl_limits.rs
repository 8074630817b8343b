//! The table of docs/limits.md: each limit takes input at it, and refuses input past it. All runs on a 1 MiB stack.

use halfshade::{Compiler, Error, IncludeRequest, Includer, Input, Optimization, Options, Source, Stage};

/// `empty.h` is empty, and `N.h` includes `N - 1` further files, one in the other.
#[derive(Default)]
struct Headers {
    name: String,
    text: String,
}

impl Includer for Headers {
    fn include(&mut self, request: IncludeRequest) -> Result<Source<'_>, String> {
        let depth = request.path.trim_end_matches(".h").parse().unwrap_or(1_usize);
        self.name = request.path.to_owned();
        self.text = if depth > 1 { format!("#include \"{}.h\"\n", depth - 1) } else { String::new() };
        Ok(Source { name: &self.name, text: &self.text })
    }
}

/// How far a shader is taken. The large ones stop after the step that has their limit.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Depth {
    Preprocessed,
    Checked,
    Compiled,
    /// Compiled with and without the optimizer.
    Optimized,
}
use Depth::*;

const VERSION: &str = "#version 460\n";
const DATA: &str = "layout(binding = 0) buffer B { int i; bool b; float f; };";
const MAIN: &str = "void main() {}";

fn on_small_stack(test: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(1 << 20).spawn_scoped(scope, test).unwrap().join()
    })
    .unwrap();
}

fn run(stage: Stage, text: &str, depth: Depth) -> Result<(), Error> {
    let (text, mut headers, mut compiler) = (format!("{VERSION}{text}"), Headers::default(), Compiler::new());
    let input = Input::new("test", &text).stage(stage);
    match depth {
        Preprocessed => compiler.preprocess(input.includer(&mut headers), &Options::new()).map(drop)?,
        Checked => compiler.check(input.includer(&mut headers), &Options::new()).map(drop)?,
        Compiled | Optimized => compiler.compile(input.includer(&mut headers), &Options::new()).map(drop)?,
    }
    if depth == Optimized {
        let input = Input::new("test", &text).stage(stage).includer(&mut headers);
        compiler.compile(input, Options::new().optimization(Optimization::Performance))?;
    }
    Ok(())
}

#[track_caller]
fn assert_refused(outcome: Result<(), Error>, limit: usize) {
    let error = outcome.expect_err("input past the limit is accepted");
    let names_it = |message: &str| {
        message.contains("limit") && message.split(|c: char| !c.is_ascii_digit()).any(|word| word == limit.to_string())
    };
    let first = &error.diagnostics()[0].message;
    assert!(error.diagnostics().iter().any(|one| names_it(&one.message)), "{first}");
}

/// A row is a test: `shader(most)` is accepted, and `shader(most + 1)` is refused with the limit in the message.
macro_rules! limits {
    ($($name:ident: $limit:expr, $most:expr, $stage:ident, $depth:ident, $shader:expr;)*) => {$(
        #[test]
        fn $name() {
            on_small_stack(|| {
                let shader: fn(usize) -> String = $shader;
                if let Err(error) = run(Stage::$stage, &shader($most), $depth) {
                    panic!("{}", error.diagnostics()[0].message);
                }
                assert_refused(run(Stage::$stage, &shader($most + 1), $depth), $limit);
            });
        }
    )*};
}

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

fn nest(depth: usize, open: &str, core: &str, close: &str) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

fn in_main(body: String) -> String {
    format!("{DATA} void main() {{ {body} }}")
}

fn with(extension: &str, text: String) -> String {
    format!("#extension GL_{extension} : require\n{text}")
}

fn overloads(count: usize) -> String {
    each(count, |n| format!("void g(int a[{}]);", n + 1))
}

/// Calls whose arguments differ in type, of a name with 33 overloads.
fn different_calls(count: usize) -> String {
    let arguments = |n: usize| list(9, |place| ["0", "0u", "0."][n / 3_usize.pow(place as u32) % 3].into());
    let calls = each(count, |n| format!("g({});", arguments(n)));
    format!("{} void g({}) {{}} {}", overloads(32), list(9, |_| "float".into()), in_main(calls))
}

limits! {
    source_bytes: 8 << 20, (8 << 20) - VERSION.len(), Compute, Preprocessed, |n| format!("//{}", "x".repeat(n - 2));
    include_depth: 200, 200, Compute, Optimized,
        |n| with("GOOGLE_include_directive", format!("#include \"{n}.h\"\n{MAIN}"));
    includes: 10_000, 10_000, Compute, Optimized,
        |n| with("GOOGLE_include_directive", "#include \"empty.h\"\n".repeat(n) + MAIN);
    name_length: 1024, 1024, Compute, Optimized, |n| format!("int {}; {MAIN}", "a".repeat(n));
    macro_parameters: 256, 256, Compute, Optimized, |n| format!("#define F({})\n{MAIN}", list(n, |n| format!("a{n}")));
    macro_nesting: 200, 200, Compute, Optimized,
        |n| format!("#define F(x) x\n#if {}\n#endif\n{MAIN}", nest(n, "F(", "1", ")"));
    expanded_tokens: 4_000_000, 399, Compute, Checked,
        |n| format!("#define A {}\n#define B {}\nB {MAIN}", ";".repeat(999), "A ".repeat(10 * n));
    condition_nesting: 256, 256, Compute, Optimized, |n| format!("#if {}\n#endif\n{MAIN}", nest(n, "(", "1", ")"));
    preprocessor_diagnostics: 1000, 1000, Compute, Optimized, |n| "#extension GL_none : enable\n".repeat(n) + MAIN;

    nested_blocks: 200, 200, Compute, Optimized, |n| in_main(nest(n, "{", "", "}"));
    nested_ifs: 200, 199, Compute, Optimized, |n| in_main(nest(n, "if (b) {", "i = 1;", "}"));
    nested_chains: 200, 199, Compute, Optimized,
        |n| in_main(nest(n, "if (b) {} else if (i > 0) {} else if (i > 1) {} else if (i > 2) {", "i = 1;", "}"));
    nested_loops: 200, 199, Compute, Optimized, |n| in_main(nest(n, "for (; b;) {", "i = 1;", "}"));
    nested_switches: 200, 198, Compute, Optimized, |n| in_main(nest(n, "switch (i) { case 0:", "i = 1;", "}"));
    nested_parentheses: 200, 199, Compute, Optimized, |n| in_main(format!("i = {};", nest(n, "(", "i", ")")));
    nested_operators: 200, 198, Compute, Optimized, |n| in_main(format!("i = {};", nest(n, "i + (", "i", ")")));
    nested_prefixes: 200, 198, Compute, Optimized, |n| in_main(format!("i = {};", nest(n, "~", "i", "")));
    nested_calls: 200, 198, Compute, Optimized, |n| in_main(format!("f = {};", nest(n, "sin(", "f", ")")));
    nested_own_calls: 200, 198, Compute, Optimized,
        |n| format!("int g(int x) {{ return x + 1; }} {}", in_main(format!("i = {};", nest(n, "g(", "i", ")"))));
    nested_indices: 200, 198, Compute, Optimized,
        |n| in_main(format!("int a[2] = int[](0, 1); i = {};", nest(n, "a[", "i", "]")));
    nested_assignments: 200, 199, Compute, Optimized, |n| in_main(nest(n, "i = ", "1;", ""));
    conditional_arms: 200, 198, Compute, Optimized, |n| in_main(format!("i = {};", nest(n, "b ? 1 : ", "0", "")));
    nested_initializers: 200, 199, Compute, Optimized,
        |n| format!("int a{} = {}; {MAIN}", "[1]".repeat(n), nest(n, "{", "1", "}"));
    nested_arrays: 200, 200, Compute, Optimized,
        |n| format!("int a{0}, c{0}; void main() {{ a = c; }}", "[1]".repeat(n));
    nested_structs: 200, 200, Compute, Optimized, |n| {
        let structs = each(n - 1, |n| format!("struct S{} {{ S{n} a; }};", n + 1));
        format!("struct S0 {{ int a; }}; {structs} S{} s, t; {}", n - 1, in_main("b = s == t;".into()))
    };
    nested_spirv_types: 200, 99, Compute, Checked, |n| {
        let structs = each(n, |n| format!("struct S{} {{ spirv_type(id = 4472, S{n}) a; }};", n + 1));
        with("EXT_spirv_intrinsics", format!("struct S0 {{ int a; }}; {structs} {MAIN}"))
    };

    operations: 2_000_000, 7, Compute, Checked, |n| format!("int a[65536]; {}", in_main("a == a;".repeat(n)));
    expression_size: 1_000_000, 250_000, Compute, Checked, |n| in_main(list(2 * n, |_| "1".into()) + ";");
    text_bytes: 32 << 20, 559, Compute, Checked,
        |n| format!("#define A \"{}\"\n{}", "x".repeat(60_000), in_main("A;".repeat(n)));
    parameters: 255, 255, Compute, Optimized,
        |n| format!("void g({}) {{}} void main() {{ g({}); }}", list(n, |_| "int".into()), list(n, |_| "0".into()));
    overloads_of_a_name: 4096, 4096, Compute, Checked, |n| overloads(n) + "void g(int a[1]) {}" + MAIN;
    calls_among_many_overloads: 8192, 8192, Compute, Checked, different_calls;
    members: 16_383, 16_383, Compute, Optimized,
        |n| format!("layout(binding = 0) buffer B {{ int {}; }}; {MAIN}", list(n, |n| format!("a{n}")));
    labels: 16_383, 16_383, Compute, Compiled,
        |n| in_main(format!("switch (i) {{ {} i = 1; }}", each(n, |n| format!("case {n}:"))));
    constructor_arguments: 65_531, 65_531, Compute, Compiled,
        |n| in_main(format!("const int a[] = int[]({}); i = a[i];", list(n, |_| "1".into())));
    vector_components: 65_531, 65_531, Compute, Checked,
        |n| with("EXT_long_vector", in_main(format!("vector<float, {}> v; vector<float, {n}>(v, f);", n - 1)));
    compared_bytes: 1 << 18, 4096, Compute, Compiled, |n| format!("mat4 a[{n}]; {}", in_main("b = a == a;".into()));
    array_length: i32::MAX as usize, i32::MAX as usize, Compute, Optimized, |n| format!("int a[{n}u]; {MAIN}");
    block_bytes: u32::MAX as usize, (1 << 30) - 1, Compute, Optimized,
        |n| format!("layout(binding = 0) buffer B {{ int a[{n}]; }}; void main() {{ a[0] = 1; }}");
    implicit_block_bytes: u32::MAX as usize, (1 << 30) - 3, Compute, Optimized,
        |n| format!("layout(binding = 0) buffer B {{ int a[]; int z; }}; void main() {{ a[{n}] = 1; }}");
    layout_qualifiers: 256, 256, Compute, Optimized,
        |n| format!("layout({}) buffer B {{ int a; }}; {MAIN}", list(n, |_| "binding = 0".into()));
    location: 4094, 4094, Vertex, Optimized, |n| format!("layout(location = {n}) out float a; {MAIN}");
    placed_declarations: 8192, 8192, Vertex, Checked,
        |n| each(n, |n| format!("layout(location = {}, component = {}) out float a{n};", n / 4, n % 4)) + MAIN;
    set: 62, 62, Compute, Optimized, |n| format!("layout(set = {n}, binding = 0) uniform sampler s; {MAIN}");
    binding: 65_534, 65_534, Compute, Optimized, |n| format!("layout(binding = {n}) uniform sampler s; {MAIN}");
    spirv_numbers: 57_343, 57_343, Compute, Checked,
        |n| with("EXT_spirv_intrinsics", format!("spirv_instruction(set = \"A\", id = {n}) void g(); {MAIN}"));
    spirv_types: 1024, 1024, Compute, Checked,
        |n| with("EXT_spirv_intrinsics", each(n, |n| format!("spirv_type(id = 21, {n}, 0);")) + MAIN);

    globals: 65_535, 65_535, Compute, Compiled,
        |n| format!("int {}; void main() {{ {} }}", list(n, |n| format!("a{n}")), each(n, |n| format!("a{n}=1;")));
    locals: 524_287, 524_287, Compute, Compiled, |n| in_main("{int a;a=1;}".repeat(n));
    ids: 4_194_302, 18, Compute, Compiled, |n| {
        let structs = each(n, |n| format!("struct S{} {{ S{n} a, b; }};", n + 1));
        let block = format!("layout(binding = 0) buffer B {{ S{n} x; }};");
        format!("struct S0 {{ bool a; }}; {structs} {block} void main() {{ S{n} s = x; x = s; }}")
    };
    string_bytes: 65_535, 65_535, Compute, Optimized,
        |n| with("EXT_debug_printf", in_main(format!("debugPrintfEXT(\"{}\");", "x".repeat(n))));
    extended_arguments: 255, 255, Compute, Optimized,
        |n| with("EXT_debug_printf", in_main(format!("debugPrintfEXT(\"\"{});", ", 1".repeat(n - 1))));
    execution_modes: 255, 254, Compute, Optimized,
        |n| with("EXT_spirv_intrinsics", each(n, |n| format!("spirv_execution_mode(4459, {n});")) + MAIN);
}

fn link(texts: &[String]) -> Result<(), Error> {
    let sources: Vec<_> = texts.iter().map(|text| Source { name: "test", text }).collect();
    Compiler::new().check(Input::linked(&sources).stage(Stage::Compute), &Options::new()).map(drop)
}

#[test]
fn linked_files() {
    let files = |count: usize| [vec![format!("{VERSION}{MAIN}")], vec![VERSION.to_owned(); count - 1]].concat();
    link(&files(1000)).unwrap();
    assert_refused(link(&files(1001)), 1000);
}

#[test]
fn linked_tokens() {
    // Each file's end counts as a token, and the entry point has six.
    let file = |tokens: usize| {
        let (thousands, rest) = ("A ".repeat((tokens - 1) / 1000), ";".repeat((tokens - 1) % 1000));
        format!("{VERSION}#define A {}\n{thousands}{rest}", ";".repeat(1000))
    };
    let files = |tokens: usize| [file(3_000_000), file(3_000_000), file(3_000_000), file(tokens - 9_000_006) + MAIN];
    link(&files(12_388_608)).unwrap();
    assert_refused(link(&files(12_388_609)), 12_388_608);
}

#[test]
fn errors_and_warnings() {
    let messages = |statement: &str, count| {
        let text = format!("{VERSION}{}", in_main(statement.repeat(count)));
        let mut compiler = Compiler::new();
        let all = |diagnostics: &[halfshade::Diagnostic]| diagnostics.iter().map(|one| one.message.clone()).collect();
        let messages: Vec<String> = match compiler.check(Input::new("test.comp", &text), &Options::new()) {
            Ok(output) => all(output.warnings()),
            Err(error) => all(error.diagnostics()),
        };
        (messages.len(), messages.last().unwrap().contains("limit of 2000"))
    };
    assert_eq!([1999, 3000].map(|count| messages("x;", count)), [(1999, false), (2001, true)]);
    assert_eq!([2000, 3000].map(|count| messages("[[a]] if (b);", count)), [(2000, false), (2001, true)]);
}

#[test]
fn a_faulty_call_after_the_last_error_is_not_emitted() {
    let body = format!("if ({}) texture(s);", list(2100, |_| "x".into()));
    let text = format!("layout(binding = 0) uniform sampler2D s; {}", in_main(body));
    assert_refused(run(Stage::Fragment, &text, Compiled), 2000);
}

#[test]
fn constants_that_are_taken_apart_count_as_operations() {
    let text = format!("const int a[65536] = {{}}; {}", in_main("a == a;".repeat(31)));
    assert_refused(run(Stage::Compute, &with("EXT_null_initializer", text), Checked), 2_000_000);
}

#[test]
fn only_comparisons_have_a_limit_on_their_operands() {
    let body = "vector<float, 70000> v; v + v;".into();
    run(Stage::Compute, &with("EXT_long_vector", in_main(body)), Checked).unwrap();
}

#[test]
fn a_cast_reads_its_type_once() {
    let text = with("NV_explicit_typecast", in_main(format!("i = {};", nest(40, "(int[", "1", "](1)[0])"))));
    on_small_stack(|| run(Stage::Compute, &text, Compiled).unwrap());
}

/// The shader becomes SPIR-V and HLSL, with and without the optimizer.
fn assert_translates(body: String) {
    let text = format!("{VERSION}{}", in_main(body));
    on_small_stack(|| {
        for optimization in [Optimization::None, Optimization::Performance] {
            let (mut compiler, mut options) = (Compiler::new(), Options::new());
            options.optimization(optimization);
            let first = |error: Error| error.diagnostics()[0].message.clone();
            compiler.compile(Input::new("test.comp", &text), &options).map_err(first).unwrap();
            compiler.compile_hlsl(Input::new("test.comp", &text), &options).map_err(first).unwrap();
        }
    });
}

#[test]
fn a_chain_of_ten_thousand_branches() {
    assert_translates(each(10_000, |n| format!("if (i == {n}) f = {n}.; else ")) + "f = -1.;");
}

#[test]
fn a_sum_of_ten_thousand_terms() {
    assert_translates(format!("f = f{};", " + f".repeat(9_999)));
}

#[test]
fn a_conjunction_of_ten_thousand_terms() {
    assert_translates(format!("b = b{};", each(9_999, |n| format!(" && i != {n}"))));
}
