//! A program as source text: the statements and names that the two languages write alike.

mod glsl;
mod wgsl;

use crate::program::{Expr, Kind, Program, Role, Statement};

/// How a language spells the rest.
trait Syntax {
    fn program(&self) -> &Program;
    fn expression(&self, expr: &Expr) -> String;
    /// An expression where its context asks for its type.
    fn coerced(&self, expr: &Expr) -> String;
    /// An expression that is a statement, without its `;`.
    fn effect(&self, expr: &Expr) -> String;
    fn declaration(&self, variable: usize, value: Option<&Expr>) -> String;
    fn labels(&self, labels: &[Option<Expr>]) -> String;
    fn loop_that_tests_last(&self, body: &[Statement], step: Option<&Expr>, condition: &Expr) -> String;

    fn name(&self, variable: usize) -> String {
        match self.program().variables[variable].role {
            Role::Member(binding) => format!("b{binding}.v{variable}"),
            _ => format!("v{variable}"),
        }
    }

    fn list(&self, operands: &[Expr]) -> String {
        operands.iter().map(|operand| self.expression(operand)).collect::<Vec<_>>().join(", ")
    }

    /// A member access, an index or a swizzle, behind its operand's text.
    fn access(&self, expr: &Expr, whole: String) -> String {
        match &expr.kind {
            Kind::Member(index) => format!("{whole}.m{index}"),
            Kind::Swizzle(picked) => whole + "." + &String::from_iter(picked.iter().map(|&at| &"xyzw"[at..=at])),
            _ => format!("{whole}[{}]", self.expression(&expr.operands[1])),
        }
    }

    fn statements(&self, mut rest: &[Statement]) -> String {
        let mut text = String::new();
        while let [statement, after @ ..] = rest {
            rest = after;
            text += &match (statement, after) {
                (
                    Statement::Declare(counter, value),
                    [Statement::Loop { tests_first: true, condition, step: Some(step), body }, after @ ..],
                ) if self.program().variables[*counter].role == Role::Counter => {
                    rest = after;
                    let (start, condition) = (self.declaration(*counter, value.as_ref()), self.expression(condition));
                    format!("for ({start} {condition}; {}) {}", self.effect(step), self.block(body))
                }
                _ => self.statement(statement),
            };
            text.push('\n');
        }
        text
    }

    fn block(&self, block: &[Statement]) -> String {
        braced(&self.statements(block))
    }

    fn statement(&self, statement: &Statement) -> String {
        match statement {
            Statement::Declare(variable, value) => self.declaration(*variable, value.as_ref()),
            Statement::Expression(expr) => self.effect(expr) + ";",
            Statement::If(condition, then, otherwise) => {
                let rest = match &otherwise[..] {
                    [] => String::new(),
                    [chained @ Statement::If(..)] => format!(" else {}", self.statement(chained)),
                    _ => format!(" else {}", self.block(otherwise)),
                };
                format!("if ({}) {}{rest}", self.expression(condition), self.block(then))
            }
            Statement::Loop { tests_first: false, condition, step, body } => {
                self.loop_that_tests_last(body, step.as_ref(), condition)
            }
            Statement::Loop { condition, step: Some(step), body, .. } => {
                format!("for (; {}; {}) {}", self.expression(condition), self.effect(step), self.block(body))
            }
            Statement::Loop { condition, body, .. } => {
                format!("while ({}) {}", self.expression(condition), self.block(body))
            }
            Statement::Switch(selector, cases) => {
                let mut text = String::new();
                for (labels, body) in cases {
                    let labels: Vec<_> = labels.iter().map(|it| it.map(|it| Expr::all(&selector.ty, it))).collect();
                    text += &format!("{} {}\n", self.labels(&labels), self.block(body));
                }
                format!("switch ({}) {}", self.expression(selector), braced(&text))
            }
            Statement::Break => "break;".into(),
            Statement::Continue => "continue;".into(),
            Statement::Return(None) => "return;".into(),
            Statement::Return(Some(value)) => format!("return {};", self.coerced(value)),
        }
    }

    fn function_name(&self, index: usize) -> String {
        if index + 1 == self.program().functions.len() { "main".into() } else { format!("f{index}") }
    }
}

fn braced(lines: &str) -> String {
    format!("{{\n{}}}", String::from_iter(lines.lines().map(|line| format!("    {line}\n"))))
}

pub fn source(program: &Program) -> String {
    if program.is_wgsl() { wgsl::Wgsl(program).source() } else { glsl::Glsl(program).source() }
}
