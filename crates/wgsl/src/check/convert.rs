//! Conversions: the automatic ones of abstract numbers (§6.1.2), and those that a value constructor asks for.

use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{Operand, Scalar, Type, Value};

use super::Checker;
use super::expression::{Expr, Phase, Val};
use super::types::{ABSTRACT_FLOAT, ABSTRACT_INT, Ty, is_abstract, scalar_name};
use crate::Result;
use crate::syntax::TokenId;

#[inline]
pub fn is_feasible(from: Scalar, to: Scalar) -> bool {
    from == to || (from == ABSTRACT_INT && to != Scalar::Bool) || (from == ABSTRACT_FLOAT && to.is_float())
}

impl Checker {
    /// The one of two scalar types that the other converts to.
    #[inline]
    pub fn common(a: Scalar, b: Scalar) -> Option<Scalar> {
        if is_feasible(a, b) { Some(b) } else { is_feasible(b, a).then_some(a) }
    }

    pub fn converts(&mut self, from: Ty, to: Ty) -> bool {
        from == to
            || match (self.types.leaf(from), self.types.leaf(to)) {
                (Some(leaf), Some(wanted)) => is_feasible(leaf, wanted) && self.with_leaf(from, wanted) == to,
                _ => false,
            }
    }

    /// The value of an expression that must have a type, or convert to it.
    #[inline]
    pub fn expect(&mut self, expr: Expr, ty: Ty) -> Result<Val> {
        match self.value(expr) {
            Ok(val) => self.convert(val, ty),
            Err(_) => Err(self.mismatch(ty, expr)),
        }
    }

    #[inline]
    pub fn convert(&mut self, val: Val, to: Ty) -> Result<Val> {
        if val.ty == to {
            return Ok(val);
        }
        if !self.converts(val.ty, to) {
            return Err(self.mismatch(to, val));
        }
        Ok(Val { ty: to, value: self.materialize(val.value, to, val.token)?, ..val })
    }

    /// A scalar, a vector or a matrix with another component type, which must be feasible.
    #[inline]
    pub fn convert_components(&mut self, val: Val, to: Scalar) -> Result<Val> {
        self.convert(val, Ty::of(val.ty.ir.with_scalar(to)))
    }

    #[inline]
    pub fn concretize(&mut self, val: Val) -> Result<Val> {
        let to = match self.types.leaf(val.ty) {
            Some(ABSTRACT_INT) => Scalar::I32,
            Some(ABSTRACT_FLOAT) => Scalar::F32,
            _ => return Ok(val),
        };
        let ty = self.with_leaf(val.ty, to);
        self.convert(val, ty)
    }

    fn materialize(&mut self, constant: Value, to: Ty, token: TokenId) -> Result<Value> {
        if let (Some(bits), Some(from), Some(to)) = (self.ir.bits(constant), self.ir[constant].ty.scalar(), to.scalar())
        {
            return self.materialize_scalar(constant, bits, [from, to], token);
        }
        let count = self.ir.operands(constant).len();
        if to.scalar().is_some() {
            let mut parts = [Operand::from(constant); 4];
            for (index, part) in parts[..count].iter_mut().enumerate() {
                *part =
                    self.materialize(self.ir.operands(constant)[index].value(), Ty::of(to.ir.part()), token)?.into();
            }
            return Ok(self.ir.composite(to.ir, &parts[..count]));
        }
        let key = (constant, to, self.unevaluated > 0);
        if let Some(&known) = self.conversions.get(&key) {
            return Ok(known);
        }
        let mut parts = self.ir.operands(constant).to_vec();
        for (index, part) in (0..).zip(&mut parts) {
            *part = self.materialize(part.value(), self.part_type(to, index), token)?.into();
        }
        let converted = self.ir.composite(to.ir, &parts);
        self.conversions.insert(key, converted);
        Ok(converted)
    }

    fn materialize_scalar(
        &mut self,
        constant: Value,
        bits: u64,
        [from, to]: [Scalar; 2],
        token: TokenId,
    ) -> Result<Value> {
        let (converted, fits) = if to.is_integer() {
            (self.ir.constant(to, bits), to.to_i128(bits & to.mask()) == from.to_i128(bits))
        } else {
            let converted = match from {
                ABSTRACT_FLOAT => self.ir.number(to, from.decode(bits)),
                _ => self.ir.convert(constant, to),
            };
            (converted, self.ir.bits(converted).is_some_and(|bits| to.decode(bits).is_finite()))
        };
        if !fits {
            let number =
                if from.is_float() { format!("{:?}", from.decode(bits)) } else { from.to_i128(bits).to_string() };
            self.refuse(Phase::Const, token, format!("{number} cannot be represented as `{}`", scalar_name(to)))?;
        }
        Ok(converted)
    }

    /// A scalar, a vector or a matrix with any other component type.
    pub fn cast(&mut self, val: Val, to: Scalar, token: TokenId) -> Result<Val> {
        let (from, ty) = (val.ty.scalar().unwrap_or(to), Ty::of(val.ty.ir.with_scalar(to)));
        if is_feasible(from, to) {
            return self.convert(Val { token, ..val }, ty);
        }
        let value = if from.is_float() && to.is_integer() { self.saturate(val, from, to) } else { val.value };
        let value = self.ir.convert(value, to);
        self.computed(ty, value, val.phase, token)
    }

    /// Clamps to the values that both the floating-point type and the integer type have (§15.7.6).
    fn saturate(&mut self, val: Val, from: Scalar, to: Scalar) -> Value {
        let (least, end) = if to.is_signed() { (-2_147_483_648.0, 2_147_483_648.0) } else { (0.0, 4_294_967_296.0) };
        let greatest: f64 = match from {
            Scalar::F16 => 65504.0,
            _ if is_abstract(from) => end - 1.0,
            _ => (end as f32).next_down().into(),
        };
        let least = if from == Scalar::F16 { (-greatest).max(least) } else { least };
        let [low, high] = [least, greatest].map(|bound| self.ir.splat_number(val.ty.ir, bound));
        self.op(Std450::NClamp.op(), val.ty.ir, [val.value, low, high])
    }

    /// The bits of an `i32` or `u32` scalar or vector, as unsigned.
    pub fn unsigned(&mut self, value: Value) -> Value {
        let ty = self.ir[value].ty;
        match self.ir.bits(value) {
            _ if ty.scalar() == Some(Scalar::U32) => value,
            Some(bits) => self.ir.u32(bits as u32),
            None => self.ir.unary(Op::Bitcast, Type::vector(Scalar::U32, ty.rows()), value),
        }
    }
}
