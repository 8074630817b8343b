//! Statements. Each loop has a counter of its own, so that it ends.

use halfshade_ir::Scalar;

use super::{Generator, TRACE};
use crate::operations::wrap;
use crate::program::{Expr, Kind, Number, Role, Statement, Type};

#[derive(Clone, Copy, Default)]
pub struct Within {
    depth: u32,
    a_loop: bool,
    a_switch: bool,
}

impl Generator {
    pub(super) fn statement(&mut self, block: &mut Vec<Statement>, within: Within) {
        self.statements = self.statements.saturating_sub(1);
        let statement = match self.rng.u32(..if within.depth < 4 { 16 } else { 10 }) {
            0..=2 => self.declaration(),
            3 => {
                let ty = Type::Vector(self.scalar(|_| true), self.rng.usize(1..=4));
                let value = self.expression(&ty, 3);
                return self.observe(value, block);
            }
            4..=9 => Statement::Expression(self.effect(3)),
            10..=12 => self.selection(within),
            13 | 14 => self.repetition(block, within),
            _ => self.switch(within),
        };
        block.push(statement);
    }

    fn declaration(&mut self) -> Statement {
        let (ty, role) = (self.ty(), self.pick(&[Role::Local, Role::Local, Role::Local, Role::Let, Role::Constant]));
        let value = match role {
            Role::Constant => Some(self.constant_expression(&ty)),
            Role::Local if !self.is_glsl() && self.one_in(4) => None,
            _ => Some(self.expression(&ty, 2)),
        };
        let variable = self.variable(ty, role);
        self.visible.push(variable);
        Statement::Declare(variable, value)
    }

    /// Folds a scalar or a vector into the trace.
    fn observe(&mut self, mut value: Expr, block: &mut Vec<Statement>) {
        let (scalar, count) = (value.ty.scalar().unwrap_or(Scalar::U32), value.ty.len());
        if scalar.is_float() {
            value = value.convert(&Type::Vector(Scalar::F32, count));
            value = value.binary("*", Expr::all(&Type::Vector(Scalar::F32, 1), 64));
            value = value.convert(&Type::Vector(Scalar::I32, count));
        } else if scalar.bits() == 64 && self.rng.bool() {
            value = value.binary(">>", Expr::all(&Type::U32, 29));
        }
        let ty = Type::Vector(Scalar::U32, count);
        let words = self.variable(ty.clone(), Role::Let);
        block.push(Statement::Declare(words, Some(value.convert(&ty))));
        let fold = |trace: Expr, at: usize| {
            let word = Expr::new(&Type::U32, Kind::Swizzle(vec![at]), [self.name(words)]);
            trace.binary("*", Expr::all(&Type::U32, 31)).binary("+", if count == 1 { self.name(words) } else { word })
        };
        block.push(Statement::Expression(self.name(TRACE).assign("", (0..count).fold(self.name(TRACE), fold))));
    }

    /// Observes a part of each variable from this one of the visible on, unless it is in a buffer anyway.
    pub(super) fn observe_from(&mut self, first: usize, block: &mut Vec<Statement>) {
        for index in first..self.visible.len() {
            let variable = self.visible[index];
            if !matches!(self.program.variables[variable].role, Role::Member(_) | Role::Counter | Role::Constant) {
                let mut value = self.name(variable);
                while !matches!(value.ty, Type::Vector(..)) {
                    let index = self.rng.usize(..value.ty.parts().len());
                    value = self.part(value, index, 0);
                }
                self.observe(value, block);
            }
        }
    }

    fn block(&mut self, within: Within, may_jump: bool) -> Vec<Statement> {
        let (outer, mut block) = (self.visible.len(), Vec::new());
        for _ in 0..self.rng.u32(1..=3).min(self.statements.max(1)) {
            self.statement(&mut block, Within { depth: within.depth + 1, ..within });
        }
        self.observe_from(outer, &mut block);
        block.extend(match self.rng.u32(..8) {
            _ if !may_jump => None,
            0 | 1 if within.a_loop || within.a_switch => Some(Statement::Break),
            2 | 3 if within.a_loop => Some(Statement::Continue),
            // `main` seldom returns early, since the rest of it would not be tested.
            4 | 5 if self.result != Type::Void => {
                Some(Statement::Return(Some(self.expression(&self.result.clone(), 1))))
            }
            6 if self.result == Type::Void && self.one_in(3) => Some(Statement::Return(None)),
            _ => None,
        });
        self.visible.truncate(outer);
        block
    }

    fn selection(&mut self, within: Within) -> Statement {
        let (condition, then) = (self.expression(&Type::BOOL, 2), self.block(within, true));
        let otherwise = match self.rng.u32(..5) {
            0 | 1 => self.block(within, true),
            2 if self.statements > 0 => vec![self.selection(within)],
            _ => Vec::new(),
        };
        Statement::If(condition, then, otherwise)
    }

    fn repetition(&mut self, block: &mut Vec<Statement>, within: Within) -> Statement {
        let ty = Type::Vector(self.scalar(Scalar::is_integer), 1);
        let counter = self.variable(ty.clone(), Role::Counter);
        block.push(Statement::Declare(counter, Some(Expr::all(&ty, 0))));
        self.visible.push(counter);
        let bound = match self.rng.bool() {
            true => Expr::all(&ty, self.rng.i128(0..5)),
            false => self.expression(&ty, 1).binary("&", Expr::all(&ty, 3)).binary("+", Expr::all(&ty, 1)),
        };
        let mut condition = Expr::new(&Type::BOOL, Kind::Binary("<"), [self.name(counter), bound]);
        if self.one_in(4) {
            condition = condition.binary("&&", self.expression(&Type::BOOL, 2));
        }
        let may_jump = self.one_in(4);
        let mut body = self.block(Within { a_loop: true, ..within }, may_jump);
        let mut step = Some(Expr::new(&ty, Kind::Step("+", self.rng.bool()), [self.name(counter)]));
        if self.one_in(3) {
            body.splice(..0, step.take().map(Statement::Expression));
        }
        // The counter may be declared in the head of the loop.
        self.visible.pop();
        Statement::Loop { tests_first: !self.one_in(3), condition, step, body }
    }

    fn switch(&mut self, within: Within) -> Statement {
        let scalar = self.pick(&[Scalar::I32, Scalar::U32]);
        let ty = Type::Vector(scalar, 1);
        let selector = self.expression(&ty, 2).binary("&", Expr::all(&ty, 3)).binary("-", Expr::all(&ty, 1));
        let mut labels: Vec<Option<Number>> = (-1..3).map(|label| Some(wrap(scalar, label))).collect();
        labels.retain(|_| !self.one_in(3));
        labels.extend((!self.is_glsl() || labels.is_empty() || self.rng.bool()).then_some(None));
        self.rng.shuffle(&mut labels);
        let mut cases = Vec::new();
        while !labels.is_empty() {
            let own = labels.split_off(labels.len().saturating_sub(self.rng.usize(1..=2)));
            let mut body = self.block(Within { a_switch: true, ..within }, true);
            body.extend((self.rng.bool() || (labels.is_empty() && self.is_glsl())).then_some(Statement::Break));
            cases.push((own, body));
        }
        Statement::Switch(selector, cases)
    }
}
