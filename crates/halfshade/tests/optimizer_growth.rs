//! The optimizer's limit on growth: under it code is optimized, and past it the rest is left as it is.

use halfshade::{Compiler, Input, Optimization, Options};

fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// How many calls and local variables the optimized module has, and its words.
fn left(text: &str) -> (usize, usize, usize) {
    let (text, mut compiler) =
        (format!("#version 460\nlayout(binding = 0) buffer B {{ int v[]; }};\n{text}"), Compiler::new());
    let output =
        compiler.compile(Input::new("test.comp", &text), Options::new().optimization(Optimization::Performance));
    let (words, mut calls, mut locals) =
        (output.unwrap_or_else(|error| panic!("{}", error.diagnostics()[0].message)).words(), 0, 0);
    let mut rest = &words[5..];
    while let [first, ..] = *rest {
        calls += usize::from(first as u16 == 57);
        locals += usize::from(first as u16 == 59 && rest[3] == 7);
        rest = &rest[first as usize >> 16..];
    }
    (calls, locals, words.len())
}

#[test]
fn copies_stop_at_the_limit() {
    // The function has five instructions.
    let calls = |count| left(&format!("void f() {{ v[0] = v[1] + 1; }} void main() {{ {} }}", "f();".repeat(count))).0;
    assert_eq!((calls(200_000), calls(200_001)), (0, 1));
}

#[test]
fn locals_times_jumps_stay_in_memory_past_the_limit() {
    let shader = |count| {
        let (declared, used) = (each(count, |n| format!("int a{n} = 0;")), each(count, |n| format!("v[{n}] = a{n};")));
        let body = each(count, |n| format!("a{n} = v[{n}]; if (v[0] > {n}) break;"));
        left(&format!("void main() {{ {declared} for (;;) {{ {body} }} {used} }}"))
    };
    assert_eq!(shader(990).1, 0);
    let (_, locals, words) = shader(6000);
    assert!(locals > 5000 && words < 4_000_000);
}

#[test]
fn no_phi_outgrows_an_instruction() {
    let body = each(40_000, |n| format!("a = v[{n}]; if (a > 5) break;"));
    assert_eq!(left(&format!("void main() {{ int a = 0; for (;;) {{ {body} }} v[0] = a; }}")).1, 1);
}

#[test]
fn splitting_stops_at_the_limit() {
    let shader =
        |count| each(count, |n| format!("int a{n}[64][64][64]; a{n}[1][2][3] = v[0]; v[{n}] = a{n}[1][2][3];"));
    assert!(left(&format!("void main() {{ {} }}", shader(1000))).2 < 1_000_000);
}
