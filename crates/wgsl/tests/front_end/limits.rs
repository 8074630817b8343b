//! Long shaders are ordinary, and deep ones are refused, on a stack of 1 MiB.

use halfshade_wgsl::{Frontend, Options};

const LONG: usize = 10_000;

/// The first message, if there is one.
fn outcome(text: String) -> Option<String> {
    let compile = move || super::diagnostics(&mut Frontend::default(), &text, &Options::default());
    let found = std::thread::Builder::new().stack_size(1 << 20).spawn(compile).unwrap().join().unwrap();
    found.first().map(|first| first.message.clone())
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

#[test]
fn input_past_a_limit_is_refused() {
    let doubling = |n| {
        format!(
            "fn f{n}(p: ptr<function, S{n}>) {{ f{0}(&p.a); f{0}(&p.b); }} struct S{n} {{ a: S{0}, b: S{0} }}",
            n - 1
        )
    };
    let nested = |count| "struct S0 { a: i32 } fn f0(p: ptr<function, S0>) {}".to_owned() + &each(count, doubling);
    for (text, limit) in [
        (in_function(format!("v = {}x;", "(".repeat(LONG))), "255 levels of nested expressions"),
        (in_function(format!("v = {}x;", "- ".repeat(LONG))), "255 levels of nested expressions"),
        (format!("alias a = {}i32{};", "array<".repeat(LONG), ", 1>".repeat(LONG)), "255 levels of nested expressions"),
        (in_function("{".repeat(LONG)), "255 levels of nested statements"),
        (
            "alias a0 = i32;".to_owned() + &each(200, |n| format!("alias a{n} = array<a{}, 1>;", n - 1)),
            "127 nested arrays",
        ),
        (format!("fn f({}) {{}}", each(257, |n| format!("p{n}: i32,"))), "255 parameters"),
        (format!("struct S {{ {} }}", each(16_385, |n| format!("m{n}: i32,"))), "16383 members"),
        (format!("const a = array({});", "1,".repeat(32_768)), "32767 arguments"),
        ("alias a = array<vec4f, 1000000000>;".into(), "4294967295 bytes"),
        (nested(28), "4194304 operations"),
    ] {
        let message = outcome(text).unwrap_or_default();
        assert!(message.contains(&format!("limit of {limit}")), "{limit}: {message}");
    }
}
