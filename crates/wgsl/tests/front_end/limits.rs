//! Long shaders are ordinary, and deep ones are refused, on a stack of 1 MiB.

use halfshade_wgsl::{Frontend, Options};

const LONG: usize = 10_000;

fn messages(text: String) -> Vec<String> {
    let compile = move || super::diagnostics(&mut Frontend::default(), &text, &Options::default());
    let found = std::thread::Builder::new().stack_size(1 << 20).spawn(compile).unwrap().join().unwrap();
    found.into_iter().map(|one| one.message).collect()
}

fn outcome(text: String) -> Option<String> {
    messages(text).into_iter().next()
}

fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (1..count).map(piece).collect()
}

fn in_function(body: String) -> String {
    format!("fn f(x: i32, b: bool) {{ var v = x; {body} workgroupBarrier(); }}")
}

#[test]
fn long_chains_are_ordinary() {
    for text in [
        in_function(format!("v = x{};", " + x".repeat(LONG))),
        in_function(format!("_ = b{};", " && x / v > 0".repeat(LONG))),
        in_function(format!("_ = vec2(x){};", ".yx".repeat(LONG))),
        in_function(format!("if b {{}}{}", each(LONG, |n| format!(" else if x == {n} {{ v = {n}; }}")))),
        in_function(format!("switch x {{ default {{}} {} }}", each(LONG, |n| format!("case {n} {{ v = {n}; }}")))),
        in_function(each(LONG, |n| format!("var v{n} = v; if b {{ v = v{n}; }}"))),
        each(LONG, |n| format!("const c{} = c{n} + 1;", n - 1)) + &format!("const c{} = 0;", LONG - 1),
        each(LONG, |n| format!("fn f{}(p: ptr<private, i32>) {{ f{n}(p); }}", n - 1))
            + &format!(
                "fn f{}(p: ptr<private, i32>) {{ *p = 1; }} var<private> g: i32; fn main() {{ f0(&g); }}",
                LONG - 1
            ),
    ] {
        assert_eq!(outcome(text.clone()), None, "{text:.200}");
    }
}

#[test]
fn the_deepest_nesting_fits_the_stack() {
    let expression = format!("{}x{}", "x + x * abs(".repeat(254), ")".repeat(254));
    let blocks = format!("{}v = {expression};{}", "for (; b;) {".repeat(254), "}".repeat(254));
    assert_eq!(outcome(in_function(blocks)), None);
}

/// So many copies of a form, with the number of each, from 1, for `#` and the one before it for `$`.
fn many(count: usize, form: &str) -> String {
    each(count + 1, |n| form.replace('#', &n.to_string()).replace('$', &(n - 1).to_string()))
}

#[track_caller]
fn assert_refused(text: String, limit: &str) {
    let found = messages(text);
    assert!(matches!(&found[..], [only] if only.contains(&format!("limit of {limit}"))), "{limit}: {found:.300?}");
}

/// The words of a limit, the greatest count that stays within it, and the shader for a count.
type Limit = (&'static str, usize, fn(usize) -> String);

fn check_limits(limits: &[Limit]) {
    for &(limit, most, shader) in limits {
        assert_eq!(outcome(shader(most)), None, "{limit}");
        assert_refused(shader(most + 1), limit);
    }
}

#[test]
fn each_limit_of_the_syntax_is_where_it_is_stated() {
    check_limits(&[
        ("8388608 bytes", 8 << 20, |n| format!("/*{}*/", " ".repeat(n - 4))),
        ("1024 bytes in a name", 1024, |n| format!("const {} = 1;", "n".repeat(n))),
        ("1024 bytes in a name or a number", 1024, |n| format!("const n = 1.{};", "0".repeat(n - 2))),
        ("255 levels of nested expressions", 255, |n| {
            format!("const a = {}1{};", "(".repeat(n - 1), ")".repeat(n - 1))
        }),
        ("255 levels of nested statements", 255, |n| format!("fn f() {}{}", "{".repeat(n), "}".repeat(n))),
        ("127 nested arrays", 127, |n| format!("alias a0 = i32; {}", many(n, "alias a# = array<a$, 1>;"))),
        ("255 parameters", 255, |n| format!("fn f({}) {{}}", many(n, "p#: i32,"))),
        ("16383 members", 16_383, |n| format!("struct S {{ {} }}", many(n, "m#: i32,"))),
        ("16383 cases", 16_383, |n| format!("fn f(x: i32) {{ switch x {{ case default, {} {{}} }} }}", many(n, "#,"))),
        ("32767 arguments", 32_767, |n| format!("const a = array({});", "1,".repeat(n))),
        ("4294967295 bytes", (1 << 30) - 1, |n| format!("alias a = array<f32, {n}>;")),
    ]);
}

#[test]
fn nesting_far_past_a_limit_is_refused() {
    assert_refused(in_function(format!("v = {}x;", "(".repeat(LONG))), "255 levels of nested expressions");
    assert_refused(in_function(format!("v = {}x;", "- ".repeat(LONG))), "255 levels of nested expressions");
    assert_refused(format!("alias a = {}i32{};", "array<".repeat(LONG), ", 1>".repeat(LONG)), "255 levels of nested");
    assert_refused(in_function("{".repeat(LONG)), "255 levels of nested statements");
}

const SIZE: &str = "8388608 values and operands";
const STEPS: &str = "16777216 steps";

/// `A`, an array of 120 dimensions.
fn deep_array() -> String {
    format!("alias A = {}i32{};", "array<".repeat(120), ", 1>".repeat(120))
}

#[test]
fn the_size_of_the_code_is_limited() {
    // A load takes 124 values and operands.
    check_limits(&[(SIZE, 67, |n| {
        format!(
            "{} fn f() {{ var a: A; let p = &a{}; {} }}",
            deep_array(),
            "[0]".repeat(120),
            "_ = *p;".repeat(1000 * n)
        )
    })]);
    let doubling = "fn f#(p: ptr<function, S#>) { f$(&p.a); f$(&p.b); } struct S# { a: S$, b: S$ }";
    assert_refused(format!("struct S0 {{ a: i32 }} fn f0(p: ptr<function, S0>) {{}} {}", many(27, doubling)), SIZE);
    let (members, variables) = (many(2000, "m#: A,"), many(2000, "var<workgroup> g#: S;"));
    let main = format!("@compute @workgroup_size(1) fn main() {{ {} }}", many(2000, "_ = &g#;"));
    assert_refused(format!("alias A = array<i32, 1>; struct S {{ {members} }} {variables} {main}"), SIZE);
}

#[test]
fn the_work_for_entry_points_is_limited() {
    // A function takes 3 steps for each entry point.
    check_limits(&[(STEPS, 139, |n| {
        format!("fn f0() {{}} {} {}", many(4000, "fn f#() { f$(); }"), many(10 * n, "@fragment fn e#() { f4000(); }"))
    })]);
}

#[test]
fn the_work_for_aliasing_and_uniformity_is_limited() {
    let (globals, chain) = (many(2000, "var<private> g#: i32;"), many(2000, "fn f#() { f$(); }"));
    let calls = format!("fn h(p: ptr<private, i32>) {{ f2000(); }} fn main() {{ {} }}", many(2000, "h(&g#);"));
    assert_refused(format!("{globals} fn f0() {{}} {chain} {calls}"), STEPS);
    let (variables, assignments) = (many(LONG, "var v# = 0;"), many(LONG, "v# = 1;"));
    let breaks = format!("loop {{ {assignments} {} }}", "if b { break; }".repeat(1000));
    let nest = format!("{}{assignments}{}", "while b {".repeat(250), "}".repeat(250));
    for code in [breaks, nest] {
        assert_refused(in_function(variables.clone() + &code), STEPS);
    }
}

#[test]
fn messages_stop_at_their_limits() {
    for (form, most, closing) in [
        ("const c#: u32 = -1;", 100, "limit of 100 errors"),
        ("diagnostic(off, rule#);", 1000, "warnings past the limit of 1000"),
    ] {
        let (within, past) = (messages(many(most, form)), messages(many(most + 2, form)));
        assert_eq!((within.len(), past.len()), (most, most + 1));
        assert!(within[..] == past[..most] && past[most].contains(closing), "{}", past[most]);
    }
}

#[test]
fn a_shared_constant_is_converted_once_where_it_is_not_evaluated() {
    let constants = format!("const a0 = array(1, 1); {}", many(26, "const a# = array(a$, a$);"));
    assert_eq!(outcome(format!("{constants} fn f(i: i32) {{ _ = false && a26[i]{} == 1; }}", "[0]".repeat(26))), None);
    let faulty = "const a = array(1 << 40); fn f(i: i32) { _ = false && a[i] == 1; _ = a[i]; }";
    assert!(outcome(faulty.into()).is_some_and(|message| message.contains("cannot be represented")));
}
