//! Makes a program smaller for as long as it stays well defined and shows its fault.

use crate::interpret;
use crate::program::{Expr, Kind, Program, Role, Statement, Type};

/// One kind of change, at the place with this number. `None` says that there are not so many places.
type Edit = fn(&mut Program, usize) -> Option<()>;

/// Calls `change` with the block and the index of the statement that has this number.
fn at_statement(program: &mut Program, number: usize, change: fn(&mut Vec<Statement>, usize)) -> Option<()> {
    let mut rest = Some(number);
    program.visit_blocks(&mut |block| {
        let (Some(number), count) = (rest, block.len()) else { return };
        rest = number.checked_sub(count);
        if rest.is_none() {
            change(block, count - 1 - number);
        }
    });
    rest.is_none().then_some(())
}

fn at_expression(program: &mut Program, number: usize, change: impl Fn(&Expr) -> Option<Expr>) -> Option<()> {
    let mut rest = Some(number);
    program.visit_expressions(&mut |expr| {
        if let Some(changed) = rest.and_then(|_| change(expr)) {
            rest = rest.and_then(|number| number.checked_sub(1));
            if rest.is_none() {
                *expr = changed;
            }
        }
    });
    rest.is_none().then_some(())
}

fn is_literal(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Literal(_) | Kind::Construct) && expr.operands.iter().all(is_literal)
}

/// A part of the same type that can stand for the whole. What is written to must stay a place of its own.
fn operand(expr: &Expr, index: usize) -> Option<Expr> {
    let is_own = expr.root().is_none() && !matches!(expr.kind, Kind::Step(..));
    expr.operands.get(index).filter(|operand| is_own && operand.ty == expr.ty).cloned()
}

const EDITS: [Edit; 8] = [
    |program, number| at_statement(program, number, |block, at| _ = block.remove(at)),
    |program, number| {
        at_statement(program, number, |block, at| {
            if let Statement::If(_, then, otherwise) = block[at].clone() {
                block.splice(at..=at, then.into_iter().chain(otherwise));
            }
        })
    },
    |program, number| {
        let is_worth = |expr: &Expr| expr.ty != Type::Void && !is_literal(expr);
        at_expression(program, number, |expr| is_worth(expr).then(|| Expr::all(&expr.ty, 1)))
    },
    |program, number| at_expression(program, number, |expr| operand(expr, 0)),
    |program, number| at_expression(program, number, |expr| operand(expr, 1)),
    |program, number| at_expression(program, number, |expr| operand(expr, 2)),
    |program, number| {
        let (binding, at) = (number / 8, number % 8);
        let members = &mut program.buffers.get_mut(binding)?.members;
        if at < members.len() && members.len() > 1 {
            members.remove(at);
        }
        Some(())
    },
    // A function that nothing calls keeps its number, and loses all else.
    |program, number| {
        let mut is_called = number + 1 >= program.functions.len();
        program.visit_expressions(&mut |expr| is_called |= expr.kind == Kind::Call(number));
        let function = program.functions.get_mut(number)?;
        if !is_called {
            (function.result, function.parameters, function.body) = (Type::Void, Vec::new(), Vec::new());
        }
        Some(())
    },
];

/// Whether a program holds what its edits cannot tell: targets are places, and an array without a length is one too.
fn is_sound(program: &mut Program) -> bool {
    let (mut is_sound, whole) = (true, program.clone());
    program.visit_expressions(&mut |expr| {
        let is_place = |at: usize| expr.operands[at].root().is_some();
        is_sound &= match expr.kind {
            Kind::Assign(_) | Kind::Step(..) | Kind::Length => is_place(0),
            Kind::Call(function) => (whole.functions[function].parameters.iter().enumerate())
                .all(|(at, &parameter)| whole.variables[parameter].role == Role::In || is_place(at)),
            _ => true,
        };
    });
    is_sound && interpret::run(program).is_ok()
}

pub fn shrink(mut program: Program, mut shows_fault: impl FnMut(&Program) -> bool) -> Program {
    let mut text = crate::print::source(&program);
    loop {
        let before = text.clone();
        for edit in EDITS {
            let mut number = 0;
            loop {
                let mut edited = program.clone();
                if edit(&mut edited, number).is_none() {
                    break;
                }
                let new = is_sound(&mut edited).then(|| crate::print::source(&edited));
                match new.filter(|new| *new != text && shows_fault(&edited)) {
                    Some(new) => (program, text) = (edited, new),
                    None => number += 1,
                }
            }
        }
        if text == before {
            return program;
        }
    }
}
