//! Explains a uniformity failure, step by step from the call to what may differ between invocations.

use halfshade_ir::diagnostic::{Diagnostic, Severity};

use super::START;
use super::calls::Requirement;
use super::graph::Label;
use crate::builtins::Class;
use crate::syntax::{Kind, Level, Syntax, TokenId};

/// A longer chain loses steps from its middle.
const MAX_STEPS: usize = 8;

pub fn explain(
    syntax: &Syntax,
    Requirement { trigger, call, input, .. }: Requirement,
    path: &[(Label, TokenId)],
) -> Diagnostic {
    let name = syntax.text(trigger.token);
    let message = match trigger.is_argument {
        true => format!("the last argument of `{name}` must be uniform"),
        false => format!("`{name}` must be called in uniform control flow"),
    };
    let mut diagnostic = *syntax.error(trigger.token, message);
    if trigger.level != Level::Error {
        diagnostic.severity = Severity::Warning;
    }
    let rule = if trigger.class == Class::Derivative { "derivative_uniformity" } else { "subgroup_uniformity" };
    diagnostic.hint = Some(match trigger.class {
        Class::Barrier => "all invocations of the workgroup must reach it together".into(),
        _ => format!("make it so, or accept indeterminate results with `diagnostic(off, {rule});`"),
    });
    if call != trigger.token {
        let callee = syntax.text(call);
        let note = match input {
            START => format!("so `{callee}` must be called in uniform control flow too"),
            _ if input % 2 == 1 => format!("so argument {} of `{callee}` must be uniform", input.div_ceil(2)),
            _ => format!("so what argument {} of `{callee}` points to must be uniform", input / 2),
        };
        diagnostic.notes.push((syntax.span(call), note));
    }
    let is_shown = |(index, _): &(usize, _)| *index < MAX_STEPS / 2 || index + MAX_STEPS / 2 >= path.len();
    for (_, &(label, token)) in path.iter().enumerate().filter(is_shown) {
        let text = syntax.text(token);
        let note = match label {
            Label::Condition => format!("control flow depends on this `{text}`"),
            Label::Assignment if syntax.token(token).kind == Kind::Identifier => format!("that depends on `{text}`"),
            Label::Assignment | Label::None => "that depends on this assignment".into(),
            Label::Written => format!("that depends on what `{text}` writes through a pointer"),
            Label::Input => format!("the input `{text}` may differ between invocations"),
            Label::Memory => format!("`{text}` is writable, so its value may differ between invocations"),
            Label::Result => format!("the result of `{text}` may differ between invocations"),
            Label::WrittenNonUniform => {
                format!("what `{text}` writes through a pointer may differ between invocations")
            }
        };
        diagnostic.notes.push((syntax.span(token), note));
    }
    diagnostic
}
