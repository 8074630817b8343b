//! Holds the front end to the tables of shaders in this folder, and to its limits.
//!
//! A line of a table is a whole shader, then ` => `, then `ok`, or `warning: ` and a part of the message, or a part of
//! the first error's message. A `»` marks where that message must point. A line that starts with `+ ` is added to the
//! shaders after it, up to the next heading (`#`).

mod limits;

use halfshade_ir::diagnostic::{Diagnostic, Severity};
use halfshade_wgsl::{Frontend, Options};

/// The diagnostics of a shader. A module that comes of it must be valid IR.
fn diagnostics(frontend: &mut Frontend, text: &str, options: &Options) -> Vec<Diagnostic> {
    if let Some(module) = frontend.compile("test.wgsl", text, options) {
        halfshade_ir::verify(module).unwrap_or_else(|fault| panic!("{fault}\n{text:.2000}"));
    }
    frontend.diagnostics().to_vec()
}

/// Each shader of a table, with its mark, and what is expected of it.
fn rows(table: &str) -> Vec<(String, &str)> {
    let (mut rows, mut preamble) = (Vec::new(), String::new());
    for line in table.lines().filter(|line| !line.is_empty()) {
        match (line.strip_prefix("+ "), line.rsplit_once(" => ")) {
            _ if line.starts_with('#') => preamble.clear(),
            (Some(more), _) => preamble.extend([more, "\n"]),
            (None, Some((shader, expected))) => rows.push((preamble.clone() + shader, expected)),
            (None, None) => panic!("this line expects nothing: {line}"),
        }
    }
    rows
}

fn check_table(table: &str) {
    let (mut frontend, mut faults) = (Frontend::default(), Vec::new());
    for (shader, expected) in rows(table) {
        let found = diagnostics(&mut frontend, &shader.replace('»', ""), &Options::default());
        let (severity, part) =
            expected.strip_prefix("warning: ").map_or((Severity::Error, expected), |part| (Severity::Warning, part));
        let is_placed = |first: &Diagnostic| {
            first.span.is_some_and(|span| shader.find('»').is_none_or(|at| at == span.start as usize))
        };
        let holds = match found.first() {
            None => expected == "ok",
            Some(first) => {
                expected != "ok" && first.severity == severity && first.message.contains(part) && is_placed(first)
            }
        };
        if !holds {
            faults.push(format!(
                "{}\n    expected {expected}\n    found {:?}",
                shader.lines().last().unwrap_or(""),
                found.first()
            ));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

macro_rules! tables {
    ($($name:ident)*) => {
        const TABLES: &[&str] = &[$(include_str!(concat!(stringify!($name), ".txt"))),*];
        $(#[test]
        fn $name() {
            check_table(include_str!(concat!(stringify!($name), ".txt")));
        })*
    };
}

tables!(syntax declarations expressions statements interface builtins uniformity);

/// Leaving out any one token, or swapping it with the next, gives an error or valid IR.
#[test]
fn damaged_shaders_never_panic() {
    let (mut frontend, mut count) = (Frontend::default(), 0);
    for (shader, _) in TABLES.iter().flat_map(|table| rows(table)) {
        let shader = shader.replace('»', "");
        let (preamble, own) = shader.split_at(shader.rfind('\n').map_or(0, |at| at + 1));
        let pieces: Vec<&str> =
            own.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        for index in 1..pieces.len() {
            let (mut shorter, mut swapped) = (pieces.clone(), pieces.clone());
            shorter.remove(index);
            swapped.swap(index - 1, index);
            for damaged in [shorter, swapped] {
                diagnostics(&mut frontend, &(preamble.to_owned() + &damaged.concat()), &Options::default());
                count += 1;
            }
        }
    }
    assert!(count > 10_000);
}

#[test]
fn a_uniformity_error_explains_its_chain() {
    let text = "var<private> flag: bool;
        fn wait() { workgroupBarrier(); }
        fn main() { var copy = false; copy = flag; let same = copy; if same { wait(); } }";
    let found = diagnostics(&mut Frontend::default(), text, &Options::default());
    assert_eq!(&text[found[0].span.unwrap().range()], "workgroupBarrier");
    let places: Vec<_> = found[0].notes.iter().map(|note| &text[note.0.range()]).collect();
    assert_eq!(places, ["wait", "if", "same", "=", "flag"]);
}

#[test]
fn each_faulty_declaration_gets_one_error() {
    let text = "const a = 1 / 0; const b = a; fn f() { _ = b; _ = c; } fn g() { _ = d; _ = e; }";
    let found = diagnostics(&mut Frontend::default(), text, &Options::default());
    assert_eq!(found.iter().map(|error| &text[error.span.unwrap().range()]).collect::<Vec<_>>(), ["/", "d"]);
}

#[test]
fn every_line_ending_ends_a_comment() {
    for ending in ["\n", "\r\n", "\r", "\x0b", "\x0c", "\u{85}", "\u{2028}", "\u{2029}"] {
        let text = format!("\u{feff}// größe{ending}const_assert{ending}false; // no final newline");
        let found = diagnostics(&mut Frontend::default(), &text, &Options::default());
        assert_eq!(found[0].message, "the assertion is false", "{ending:?}");
    }
}

#[test]
fn options_pick_an_entry_point_and_give_overrides_values() {
    let text = "override n = 1; @id(4) override f: f32; var<private> p = 4 / n;
        @compute @workgroup_size(1) fn divides() { _ = p; } @compute @workgroup_size(1) fn other() {}";
    let outcome = |entry, name: &str, value: &str| {
        let options = Options { entry, overrides: &[(name.into(), value.into())], ..Options::default() };
        diagnostics(&mut Frontend::default(), text, &options).first().map(|error| error.message.clone())
    };
    assert_eq!(outcome(None, "4", "0.5"), None);
    assert_eq!(outcome(Some("other"), "n", "0"), None);
    assert_eq!(outcome(None, "n", "0").unwrap(), "this divides an integer by zero");
    assert_eq!(outcome(None, "n", "0.5").unwrap(), "`0.5`, given for `n`, is not a value of `i32`");
    assert_eq!(outcome(None, "f", "1e39").unwrap(), "`1e39`, given for `f`, is not a value of `f32`");
    assert_eq!(outcome(None, "m", "1").unwrap(), "the shader has no override `m`");
    assert_eq!(outcome(Some("main"), "n", "1").unwrap(), "the shader has no entry point `main`");
}
