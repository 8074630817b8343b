//! Gives a WGSL test `put` and `live`, which GLSL's tests get from macros.

use crate::Result;
use crate::case::{Expectation, Place};
use crate::number::Kind;

/// WGSL's scalar types, in the order of their kinds in the record, each with the word that stands for an `x` of it.
const SCALARS: [(Kind, &str, &str); 4] = [
    (Kind::Bool, "bool", "u32(x)"),
    (Kind::Signed, "i32", "u32(x)"),
    (Kind::Unsigned, "u32", "x"),
    (Kind::Float, "f32", "bitcast<u32>(x)"),
];

const RECORD: &str = "
struct Record { count: atomic<u32>, zero: u32, words: array<u32> }
@group(0) @binding(15) var<storage, read_write> record: Record;
fn live_i(x: i32) -> i32 { return select(0, x, record.zero == 0); }
fn live_u(x: u32) -> u32 { return select(0, x, record.zero == 0); }
fn live_f(x: f32) -> f32 { return select(0, x, record.zero == 0); }
";

/// Replaces each `put` by the function for the type that its line expects, and declares those at the end of the text.
pub fn with_puts(text: &str, expectations: &[Expectation]) -> Result<String> {
    let (mut lines, mut is_used): (Vec<String>, _) = (text.lines().map(String::from).collect(), false);
    for Expectation { line, values, .. } in expectations.iter().filter(|one| matches!(one.place, Place::Record)) {
        let scalar = SCALARS.iter().find(|scalar| values.first().is_some_and(|first| first.kind == scalar.0));
        let (name, code) =
            (scalar.ok_or(format!("line {line}: a value is missing"))?.1, &mut lines[*line as usize - 1]);
        *code = code.replace("put(", &format!("put_{name}_{}({line}, ", values.len()));
        is_used = true;
    }
    if !is_used {
        return Ok(text.into());
    }
    lines.push(RECORD.into());
    for (kind, (_, name, word)) in SCALARS.iter().enumerate() {
        lines.push(format!(
            "fn put_{name}_1(line: u32, x: {name}) {{ let at = 3 * atomicAdd(&record.count, 1); \
             record.words[at] = line; record.words[at + 1] = {kind}; record.words[at + 2] = {word}; }}"
        ));
        lines.extend((2..=4).map(|size| {
            format!(
                "fn put_{name}_{size}(line: u32, x: vec{size}<{name}>) {{ \
                 for (var i = 0; i < {size}; i++) {{ put_{name}_1(line, x[i]); }} }}"
            )
        }));
    }
    Ok(lines.join("\n"))
}
