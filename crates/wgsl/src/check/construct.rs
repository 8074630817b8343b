//! Value constructors and zero values (§17.1).

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::Op;
use halfshade_ir::{Operand, Type};

use super::Checker;
use super::expression::{Phase, Val};
use super::types::{ABSTRACT_FLOAT, ABSTRACT_INT, Count, Form, Ty};
use crate::Result;
use crate::syntax::TokenId;

impl Checker {
    /// The type that `vecN(...)` or `matCxR(...)` makes of the arguments from `base` on.
    pub(super) fn infer_shape(&mut self, columns: u32, rows: u32, base: usize, token: TokenId) -> Result<Ty> {
        self.ensure(columns == 1 || base < self.stack.len(), token, "a zero matrix needs its component type")?;
        let mut scalar = if columns == 1 { ABSTRACT_INT } else { ABSTRACT_FLOAT };
        for (index, &argument) in self.stack[base..].iter().enumerate() {
            let own = self.value(argument)?.ty.scalar();
            let common =
                own.and_then(|own| if index == 0 && columns == 1 { Some(own) } else { Checker::common(scalar, own) });
            scalar = common.ok_or_else(|| self.no_constructor(self.syntax.text(token), base, token))?;
        }
        Ok(Ty::of(Type::matrix(scalar, columns, rows)))
    }

    /// The type that `array(...)` makes of the arguments from `base` on.
    pub(super) fn infer_array(&mut self, base: usize, token: TokenId) -> Result<Ty> {
        self.ensure(base < self.stack.len(), token, "a zero array needs its element type and its length")?;
        let mut element = self.value(self.stack[base])?.ty;
        for index in base + 1..self.stack.len() {
            let other = self.value(self.stack[index])?.ty;
            if self.converts(element, other) {
                element = other;
            }
        }
        self.array_type(element, Count::Constant((self.stack.len() - base) as u32), token)
    }

    #[cold]
    fn no_constructor(&self, name: &str, base: usize, token: TokenId) -> Box<Diagnostic> {
        self.error(token, format!("`{name}` cannot be made of {}", self.describe_arguments(base)))
    }

    pub fn describe_arguments(&self, base: usize) -> String {
        const SHOWN: usize = 16;
        let mut names: Vec<String> = self.stack[base..].iter().take(SHOWN).map(|&expr| self.describe(expr)).collect();
        names.extend((self.stack.len() - base > SHOWN).then(|| "more".into()));
        if names.is_empty() { "no arguments".into() } else { names.join(", ") }
    }

    /// A value of a type, made of the arguments from `base` on.
    pub(super) fn construct(&mut self, ty: Ty, base: usize, token: TokenId) -> Result<Val> {
        if !self.types.is_constructible(ty) {
            return Err(self.error(token, format!("`{}` is not constructible", self.type_name(ty))));
        }
        let count = self.stack.len() - base;
        if count == 0 {
            return Ok(Val { ty, value: self.zero(ty.ir), phase: Phase::Const, token });
        }
        let (first, shape) = (self.value(self.stack[base])?, ty.ir);
        if let Some(scalar) = ty.scalar().filter(|_| count == 1 && first.ty.scalar().is_some()) {
            if first.ty.ir.with_scalar(scalar) == shape {
                return self.cast(first, scalar, token);
            } else if first.ty.ir.is_scalar() && shape.is_vector() {
                let component = self.convert_components(first, scalar)?;
                return Ok(Val { ty, value: self.ir.splat(shape, component.value), token, ..component });
            }
        }
        let by_components = shape.is_matrix() && first.ty.ir.is_scalar();
        let size =
            |expr: &super::expression::Expr| expr.ty.lane().map_or(usize::MAX >> 16, |_| expr.ty.ir.rows() as usize);
        let fits = match self.types.form(ty) {
            Form::Array(_, Count::Constant(length)) => count == length as usize,
            Form::Struct(fields) => count == fields.len as usize,
            _ if shape.is_vector() => {
                self.stack[base..].iter().take(5).map(size).sum::<usize>() == shape.rows() as usize
            }
            _ if by_components => count == (shape.columns() * shape.rows()) as usize,
            _ => shape.is_matrix() && count == shape.columns() as usize,
        };
        if !fits {
            return Err(self.no_constructor(&self.type_name(ty), base, token));
        }
        let (start, mut phase) = (self.operands.len(), Phase::Const);
        for index in 0..count {
            let argument = self.stack[base + index];
            let wanted = match ty.scalar() {
                Some(scalar) if shape.is_vector() => Ty::of(Type::vector(scalar, argument.ty.ir.rows())),
                Some(scalar) if by_components => Ty::of(Type::of(scalar)),
                _ => self.part_type(ty, index as u32),
            };
            let part = self.expect(argument, wanted)?;
            phase = phase.max(part.phase);
            self.operands.push(Operand::from(part.value));
            if by_components && (index + 1).is_multiple_of(shape.rows() as usize) {
                let column = self.assemble(shape.part(), self.operands.len() - shape.rows() as usize);
                self.operands.push(column.into());
            }
        }
        Ok(Val { ty, value: self.assemble(shape, start), phase, token })
    }

    /// The composite of the operands from `start` on, which it takes.
    pub fn assemble(&mut self, ty: Type, start: usize) -> halfshade_ir::Value {
        let value = self.ir.op(Op::CompositeConstruct, ty, &self.operands[start..]);
        self.operands.truncate(start);
        value
    }
}
