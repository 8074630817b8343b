//! Indexing, members and swizzles (§8.5). An index that may be out of bounds is clamped.

use halfshade_ir::spv::{Op, Std450, StorageClass};
use halfshade_ir::{Operand, Scalar, Type, Value};

use super::Checker;
use super::expression::{Expr, ExprKind, Phase, Val};
use super::place::Place;
use super::types::{Count, Form, Ty};
use crate::Result;
use crate::syntax::TokenId;

impl Checker {
    pub(super) fn index(&mut self, token: TokenId) -> Result<Expr> {
        let (index, base) = (self.pop(), self.pop());
        let count = match (base.kind, self.types.form(base.ty)) {
            (ExprKind::Type, _) => None,
            (_, Form::Array(_, count)) => Some(count),
            (_, Form::Numeric) if base.ty.ir.is_matrix() => Some(Count::Constant(base.ty.ir.columns())),
            (_, Form::Numeric) if base.ty.ir.is_vector() => Some(Count::Constant(base.ty.ir.rows())),
            _ => None,
        };
        let count = count.ok_or_else(|| self.error(token, format!("{} cannot be indexed", self.describe(base))))?;
        let index = self.integer(index)?;
        if let ExprKind::Reference(place) | ExprKind::Pointer(place) = base.kind {
            let index = self.clamp_index(index, count, Some((place, base.ty)))?;
            let kind = ExprKind::Reference(self.part(place, base.ty, index));
            return Ok(Expr { ty: self.part_type(base.ty, 0), kind, token });
        }
        let base = self.value(base)?;
        let base = if index.phase == Phase::Const { base } else { self.concretize(base)? };
        let (ty, position) = (self.part_type(base.ty, 0), self.clamp_index(index, count, None)?);
        let value = match self.ir.bits(position) {
            Some(position) if position <= Operand::MAX_LITERAL.into() => self.extract(base.value, position as u32),
            _ if self.ir[base.value].op == Op::ConstantNull => self.zero(ty.ir),
            _ if base.ty.ir.is_vector() => self.op(Op::VectorExtractDynamic, ty.ir, [base.value, position]),
            _ => {
                let variable = self.spill(base);
                let class = self.ir[variable].class().unwrap_or(StorageClass::Function);
                let pointer = self.ir.pointer(Op::AccessChain, class, ty.ir, &[variable.into(), position.into()]);
                self.ir.emit(Op::Load, ty.ir, &[pointer.into()])
            }
        };
        Ok(Val { ty, value, phase: base.phase.max(index.phase), token }.into())
    }

    /// A variable that holds a value. A constant has one for the whole module, which is never written.
    fn spill(&mut self, val: Val) -> Value {
        if !self.ir[val.value].is_static() {
            let variable = self.ir.local_variable(val.ty.ir);
            self.store_value(variable, val.value);
            return variable;
        }
        *self.tables.entry(val.value).or_insert_with(|| {
            let variable = self.ir.global_variable(StorageClass::Private, val.ty.ir, Some(val.value));
            let is_named = matches!(self.syntax.token(val.token + 1).kind, crate::syntax::Kind::BracketLeft);
            self.ir.set_name(variable, if is_named { self.syntax.text(val.token) } else { "table" });
            variable
        })
    }

    /// The index as a `u32` below the count.
    fn clamp_index(&mut self, index: Val, count: Count, array: Option<(Place, Ty)>) -> Result<Value> {
        let known = self.ir.integer(index.value);
        let (length, phase) = match count {
            Count::Constant(length) => (Some(length.into()), index.phase),
            Count::Override { value, .. } => (self.ir.integer(value), index.phase.max(Phase::Override)),
            Count::Runtime => (None, index.phase),
        };
        match (known, length) {
            (Some(number), _) if number < 0 => {
                self.refuse(index.phase, index.token, format!("the index {number} is negative"))?
            }
            (Some(number), Some(length)) if number >= length => {
                self.refuse(
                    phase,
                    index.token,
                    format!("the index {number} is out of bounds: the last is {}", length - 1),
                )?;
            }
            (Some(number), _) if number == 0 || length.is_some() => return Ok(self.ir.u32(number as u32)),
            _ => {}
        }
        let length = match (count, array) {
            (Count::Constant(length), _) => {
                let last = self.ir.u32(length - 1);
                return Ok(self.clamp_to(index.value, last));
            }
            (Count::Override { value, .. }, _) => value,
            (Count::Runtime, Some((place, ty))) => self.array_length(place, ty),
            (Count::Runtime, None) => self.ir.u32(1),
        };
        Ok(self.clamp_below(index.value, length))
    }

    /// An integer scalar or vector as an unsigned one that is below `count`.
    pub fn clamp_below(&mut self, index: Value, count: Value) -> Value {
        let ty = self.ir[count].ty;
        let one = self.ir.splat_number(ty, 1.0);
        let last = self.op(Op::ISub, ty, [count, one]);
        self.clamp_to(index, last)
    }

    fn clamp_to(&mut self, index: Value, last: Value) -> Value {
        let index = self.unsigned(index);
        self.op(Std450::UMin.op(), self.ir[last].ty, [index, last])
    }

    pub(super) fn member(&mut self, token: TokenId) -> Result<Expr> {
        let base = self.pop();
        let index = match (base.kind, self.types.form(base.ty)) {
            (ExprKind::Type, _) => return Err(self.expected("a value", base)),
            (_, Form::Numeric) if base.ty.ir.is_vector() => return self.swizzle(base, token),
            (_, Form::Struct(fields)) => {
                self.types.members.get(&(fields.start, self.syntax.token(token).symbol())).copied()
            }
            (_, Form::Result(..)) => self.ir.types.as_struct(base.ty.ir).and_then(|id| {
                let is_named = |member: &halfshade_ir::Member| self.ir.text(member.name) == self.syntax.text(token);
                self.ir.types.members(id).iter().position(is_named).map(|index| index as u32)
            }),
            _ => None,
        };
        match index {
            Some(index) => self.known_part(base, index, token),
            None => {
                Err(self.error(token, format!("{} has no member `{}`", self.describe(base), self.syntax.text(token))))
            }
        }
    }

    fn known_part(&mut self, base: Expr, index: u32, token: TokenId) -> Result<Expr> {
        let ty = self.part_type(base.ty, index);
        if let ExprKind::Reference(place) | ExprKind::Pointer(place) = base.kind {
            let index = self.ir.u32(index);
            return Ok(Expr { ty, kind: ExprKind::Reference(self.part(place, base.ty, index)), token });
        }
        let base = self.value(base)?;
        Ok(Val { ty, value: self.extract(base.value, index), token, ..base }.into())
    }

    fn swizzle(&mut self, base: Expr, token: TokenId) -> Result<Expr> {
        let (text, size) = (self.syntax.text(token), base.ty.ir.rows() as usize);
        let letters = if matches!(text.as_bytes()[0], b'w'..=b'z') { b"xyzw" } else { b"rgba" };
        let (mut operands, count) = ([Operand::literal(0); 6], text.len());
        let is_valid = count <= 4
            && text.bytes().zip(&mut operands[2..]).all(|(letter, operand)| {
                let index = letters[..size].iter().position(|&known| known == letter);
                index.map(|index| *operand = Operand::literal(index as u32)).is_some()
            });
        if !is_valid {
            let message = format!("`{text}` is not a swizzle of `{}`", self.type_name(base.ty));
            let hint = format!(
                "a swizzle is one to four letters, all from `{}` or all from `{}`",
                &"xyzw"[..size],
                &"rgba"[..size]
            );
            return Err(self.syntax.error_with_hint(token, message, &hint));
        }
        if count == 1 {
            return self.known_part(base, operands[2].word(), token);
        }
        let vector = match base.kind {
            ExprKind::Reference(place) | ExprKind::Pointer(place) => self.load(place, base.ty, token)?,
            _ => self.value(base)?,
        };
        let ty = Type::vector(base.ty.scalar().unwrap_or(Scalar::F32), count as u32);
        operands[..2].fill(vector.value.into());
        let value = self.ir.op(Op::VectorShuffle, ty, &operands[..2 + count]);
        Ok(Val { ty: Ty::of(ty), value, phase: vector.phase, token }.into())
    }
}
