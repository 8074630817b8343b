//! Unary and binary operators, with the results that WGSL defines for every operand (§8.6 to §8.9, §8.13, §8.14).

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{Operand, Scalar, Type, Value};

use super::Checker;
use super::expression::{Expr, ExprKind, Phase, Val};
use super::types::{ABSTRACT_INT, Ty};
use crate::Result;
use crate::syntax::{Kind, TokenId};

/// An operator's instruction for floating-point, signed, unsigned and Boolean operands. `Nop` stands for none.
fn instructions(operator: Kind) -> [Op; 4] {
    match operator {
        Kind::Plus => [Op::FAdd, Op::IAdd, Op::IAdd, Op::Nop],
        Kind::Minus => [Op::FSub, Op::ISub, Op::ISub, Op::Nop],
        Kind::Star => [Op::FMul, Op::IMul, Op::IMul, Op::Nop],
        Kind::Slash => [Op::FDiv, Op::SDiv, Op::UDiv, Op::Nop],
        Kind::Percent => [Op::FRem, Op::SRem, Op::UMod, Op::Nop],
        Kind::And => [Op::Nop, Op::BitwiseAnd, Op::BitwiseAnd, Op::LogicalAnd],
        Kind::Or => [Op::Nop, Op::BitwiseOr, Op::BitwiseOr, Op::LogicalOr],
        Kind::Xor => [Op::Nop, Op::BitwiseXor, Op::BitwiseXor, Op::Nop],
        Kind::Less => [Op::FOrdLessThan, Op::SLessThan, Op::ULessThan, Op::Nop],
        Kind::LessEqual => [Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual, Op::Nop],
        Kind::Greater => [Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan, Op::Nop],
        Kind::GreaterEqual => [Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual, Op::Nop],
        Kind::EqualEqual => [Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual],
        Kind::NotEqual => [Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual],
        _ => [Op::Nop; 4],
    }
}

/// The place of a scalar type in a row of instructions.
pub fn kind_index(scalar: Scalar) -> usize {
    match scalar {
        Scalar::Bool => 3,
        _ if scalar.is_float() => 0,
        _ => 2 - usize::from(scalar.is_signed()),
    }
}

impl Checker {
    pub(super) fn unary(&mut self, operator: Kind, token: TokenId) -> Result<Expr> {
        let expr = self.pop();
        let kind = match (operator, expr.kind) {
            (Kind::Star, ExprKind::Pointer(place)) => ExprKind::Reference(place),
            (Kind::Star, _) => return Err(self.expected("a pointer after `*`", expr)),
            (Kind::And, ExprKind::Reference(place)) => {
                self.ensure(!place.is_component, token, "a component of a vector has no address")?;
                ExprKind::Pointer(place)
            }
            (Kind::And, ExprKind::Handle(_)) => return Err(self.error(token, "a texture or a sampler has no address")),
            (Kind::And, _) => return Err(self.expected("a variable or a part of one after `&`", expr)),
            _ => {
                let val = self.value(expr)?;
                let op = match (operator, val.ty.lane()) {
                    (Kind::Minus, Some(scalar)) if scalar.is_float() => Op::FNegate,
                    (Kind::Minus, Some(scalar)) if scalar.is_signed() => Op::SNegate,
                    (Kind::Bang, Some(Scalar::Bool)) => Op::LogicalNot,
                    (Kind::Tilde, Some(scalar)) if scalar.is_integer() => Op::Not,
                    _ => {
                        let message =
                            format!("`{}` does not apply to {}", self.syntax.text(token), self.describe(expr));
                        return Err(self.error(token, message));
                    }
                };
                ExprKind::Value(self.ir.unary(op, val.ty.ir, val.value), val.phase)
            }
        };
        Ok(Expr { ty: expr.ty, kind, token })
    }

    pub(super) fn binary(&mut self, operator: Kind, token: TokenId) -> Result<Val> {
        let (right, left) = (self.pop_value()?, self.pop_value()?);
        match operator {
            Kind::AndAnd | Kind::OrOr => self.end_short_circuit(operator, left, right, token),
            _ => self.operate(operator, left, right, token),
        }
    }

    #[cold]
    fn inapplicable(&self, left: Val, right: Val, token: TokenId) -> Box<Diagnostic> {
        let (operator, types) = (self.syntax.text(token), [left, right].map(|val| self.type_name(val.ty)));
        let mut error = self.error(token, format!("`{operator}` does not apply to `{}` and `{}`", types[0], types[1]));
        if left.ty.scalar().zip(right.ty.scalar()).is_some_and(|(a, b)| Checker::common(a, b).is_none()) {
            error.hint = Some("concrete types never convert by themselves; convert one side, as in `f32(x)`".into());
        }
        error
    }

    /// Any binary operator that evaluates both sides.
    pub fn operate(&mut self, operator: Kind, left: Val, right: Val, token: TokenId) -> Result<Val> {
        if matches!(operator, Kind::ShiftLeft | Kind::ShiftRight) {
            return self.shift(operator, left, right, token);
        }
        let scalar = left.ty.scalar().zip(right.ty.scalar()).and_then(|(a, b)| Checker::common(a, b));
        let Some((scalar, op)) = scalar.map(|scalar| (scalar, instructions(operator)[kind_index(scalar)])) else {
            return Err(self.inapplicable(left, right, token));
        };
        let (mut a, mut b) = (self.convert_components(left, scalar)?, self.convert_components(right, scalar)?);
        let (phase, is_arithmetic) =
            (a.phase.max(b.phase), (Kind::Plus as u8..=Kind::Percent as u8).contains(&(operator as u8)));
        if a.ty.ir.is_matrix() || b.ty.ir.is_matrix() {
            let value = self.matrix_operation(op, a, b, scalar).ok_or_else(|| self.inapplicable(left, right, token))?;
            return self.computed(Ty::of(self.ir[value].ty), value, phase, token);
        }
        if op == Op::Nop || (a.ty != b.ty && !(is_arithmetic && (a.ty.ir.is_scalar() || b.ty.ir.is_scalar()))) {
            return Err(self.inapplicable(left, right, token));
        }
        if a.ty != b.ty {
            let (vector, single) = if a.ty.ir.is_scalar() { (b, &mut a) } else { (a, &mut b) };
            if op == Op::FMul {
                let value = self.ir.binary(Op::VectorTimesScalar, vector.ty.ir, vector.value, single.value);
                return self.computed(vector.ty, value, phase, token);
            }
            (single.ty, single.value) = (vector.ty, self.ir.splat(vector.ty.ir, single.value));
        }
        if matches!(op, Op::SDiv | Op::UDiv | Op::SRem | Op::UMod) {
            return self.divide(op, a, b, token);
        }
        if scalar == ABSTRACT_INT && is_arithmetic {
            let exact = |(&x, &y): (&i128, &i128)| {
                if op == Op::IMul {
                    x * y
                } else if op == Op::IAdd {
                    x + y
                } else {
                    x - y
                }
            };
            let lanes = self.integers(a.value).zip(self.integers(b.value));
            if lanes.is_some_and(|(x, y)| x.iter().zip(y.iter()).map(exact).any(|n| i64::try_from(n).is_err())) {
                self.refuse(phase, token, "the result cannot be represented as `abstract-int`")?;
            }
        }
        let ty = if operator as u8 >= Kind::Less as u8 { a.ty.ir.with_scalar(Scalar::Bool) } else { a.ty.ir };
        let value = self.ir.binary(op, ty, a.value, b.value);
        self.computed(Ty::of(ty), value, phase, token)
    }

    fn matrix_operation(&mut self, op: Op, a: Val, b: Val, scalar: Scalar) -> Option<Value> {
        let (left, right) = (a.ty.ir, b.ty.ir);
        let (op, ty, a, b) = match op {
            Op::FAdd | Op::FSub if left == right => {
                let mut columns = [Operand::from(a.value); 4];
                for index in 0..left.columns() {
                    let pair = [a, b].map(|matrix| self.ir.extract(matrix.value, index));
                    columns[index as usize] = self.op(op, left.part(), pair).into();
                }
                return Some(self.ir.op(Op::CompositeConstruct, left, &columns[..left.columns() as usize]));
            }
            Op::FMul if right.is_scalar() => (Op::MatrixTimesScalar, left, a, b),
            Op::FMul if left.is_scalar() => (Op::MatrixTimesScalar, right, b, a),
            Op::FMul if left == right.part() => (Op::VectorTimesMatrix, Type::vector(scalar, right.columns()), a, b),
            Op::FMul if left.columns() == right.rows() => {
                let op = if right.is_matrix() { Op::MatrixTimesMatrix } else { Op::MatrixTimesVector };
                (op, Type::matrix(scalar, right.columns(), left.rows()), a, b)
            }
            _ => return None,
        };
        Some(self.ir.binary(op, ty, a.value, b.value))
    }

    /// Integer division by zero, or with overflow, divides by one.
    fn divide(&mut self, op: Op, a: Val, b: Val, token: TokenId) -> Result<Val> {
        let (ty, phase, is_signed) = (a.ty.ir, a.phase.max(b.phase), matches!(op, Op::SDiv | Op::SRem));
        let scalar = ty.scalar().unwrap_or(Scalar::I32);
        let (least, divisors) = (1 << (scalar.bits() - 1), self.integers(b.value));
        let may_be = |number| divisors.is_none_or(|lanes| lanes.contains(&number));
        if divisors.is_some() && may_be(0) {
            self.refuse(b.phase, token, "this divides an integer by zero")?;
        }
        if let Some((x, y)) = self.integers(a.value).zip(divisors)
            && x.iter().zip(y.iter()).any(|(&x, &y)| x == scalar.to_i128(least) && y == -1)
        {
            self.refuse(phase, token, format!("the quotient cannot be represented as `{}`", self.type_name(a.ty)))?;
        }
        let (conditions, mut divisor) = (ty.with_scalar(Scalar::Bool), b.value);
        if may_be(0) || (is_signed && may_be(-1)) {
            let [zero, one] = [0.0, 1.0].map(|number| self.ir.splat_number(ty, number));
            let mut is_undefined = self.op(Op::IEqual, conditions, [b.value, zero]);
            if is_signed {
                let (least, minus_one) = (self.ir.constant(scalar, least), self.ir.splat_number(ty, -1.0));
                let least = self.ir.splat(ty, least);
                let tests = [[a.value, least], [b.value, minus_one]].map(|pair| self.op(Op::IEqual, conditions, pair));
                let overflows = self.op(Op::LogicalAnd, conditions, tests);
                is_undefined = self.op(Op::LogicalOr, conditions, [is_undefined, overflows]);
            }
            divisor = self.op(Op::Select, ty, [is_undefined, one, b.value]);
        }
        let value = if op == Op::SRem {
            // Vulkan leaves the remainder of a negative operand undefined.
            let quotient = self.op(Op::SDiv, ty, [a.value, divisor]);
            let product = self.op(Op::IMul, ty, [quotient, divisor]);
            self.op(Op::ISub, ty, [a.value, product])
        } else {
            self.op(op, ty, [a.value, divisor])
        };
        Ok(Val { ty: a.ty, value, phase, token })
    }

    fn shift(&mut self, operator: Kind, left: Val, right: Val, token: TokenId) -> Result<Val> {
        let amounts = Type::vector(Scalar::U32, left.ty.ir.rows());
        if !left.ty.lane().is_some_and(Scalar::is_integer) || !self.converts(right.ty, Ty::of(amounts)) {
            let mut error = self.inapplicable(left, right, token);
            error.hint = Some("an integer is shifted by a `u32`, and a vector by a vector of them".into());
            return Err(error);
        }
        let (by, phase) = (self.convert(right, Ty::of(amounts))?, left.phase.max(right.phase));
        let shifted = if phase == Phase::Const { left } else { self.concretize(left)? };
        let scalar = shifted.ty.scalar().unwrap_or(Scalar::I32);
        let (width, known) = (i128::from(scalar.bits()), self.integers(by.value));
        let is_too_far = known.map(|lanes| lanes.iter().any(|&amount| amount >= width));
        if is_too_far == Some(true) && scalar != ABSTRACT_INT {
            self.refuse(by.phase, token, "a 32-bit integer cannot be shifted by 32 bits or more")?;
        }
        let loses_bits = |(&number, &amount): (&i128, &i128)| {
            let exact = number << amount.min(64);
            scalar.to_i128(exact as u64 & scalar.mask()) != exact
        };
        if let Some((numbers, amounts)) =
            self.integers(shifted.value).zip(known).filter(|_| operator == Kind::ShiftLeft)
            && numbers.iter().zip(amounts.iter()).any(loses_bits)
        {
            self.refuse(phase, token, format!("the result cannot be represented as `{}`", self.type_name(shifted.ty)))?;
        }
        let mut amount = by.value;
        if is_too_far != Some(false) {
            let greatest = self.ir.splat_number(amounts, (width - 1) as f64);
            let limit = if scalar == ABSTRACT_INT { Std450::UMin.op() } else { Op::BitwiseAnd };
            amount = self.op(limit, amounts, [amount, greatest]);
        }
        let op = match operator {
            Kind::ShiftLeft => Op::ShiftLeftLogical,
            _ if scalar.is_signed() => Op::ShiftRightArithmetic,
            _ => Op::ShiftRightLogical,
        };
        Ok(Val { value: self.op(op, shifted.ty.ir, [shifted.value, amount]), phase, token, ..shifted })
    }

    /// Whether the left operand, known before run time, is the result.
    fn decides(&self, operator: Kind, left: Val) -> bool {
        left.phase != Phase::Runtime && self.ir.bits(left.value) == Some((operator == Kind::OrOr).into())
    }

    pub(super) fn begin_short_circuit(&mut self, operator: Kind) -> Result {
        let left = self.pop();
        let left = self.expect(left, Ty::BOOL)?;
        self.stack.push(left.into());
        self.unevaluated += u32::from(self.decides(operator, left));
        self.flow.short_circuits.push(self.ir.code.len());
        Ok(())
    }

    fn end_short_circuit(&mut self, operator: Kind, left: Val, right: Val, token: TokenId) -> Result<Val> {
        let (right, start) = (self.convert(right, Ty::BOOL)?, self.flow.short_circuits.pop().unwrap_or(0));
        let is_or = operator == Kind::OrOr;
        let value = if self.decides(operator, left) {
            self.unevaluated -= 1;
            self.ir.code.truncate(start);
            left.value
        } else if self.is_speculable(start) {
            self.op(if is_or { Op::LogicalOr } else { Op::LogicalAnd }, Type::BOOL, [left.value, right.value])
        } else {
            let end = self.ir.code.len();
            let condition = if is_or { self.ir.unary(Op::LogicalNot, Type::BOOL, left.value) } else { left.value };
            self.begin_if(condition);
            let added = self.ir.code.len() - end;
            self.ir.code[start..].rotate_right(added);
            self.ir.effect(Op::EndIf, &[]);
            self.ir.emit(Op::Phi, Type::BOOL, &[right.value.into(), left.value.into()])
        };
        Ok(Val { ty: Ty::BOOL, value, phase: left.phase.max(right.phase), token })
    }

    /// Whether the code from `start` on is so short and so harmless that it may as well always run.
    fn is_speculable(&self, start: usize) -> bool {
        const SHORT: usize = 6;
        let is_harmless = |&value: &Value| match self.ir[value].op {
            Op::Load => {
                self.ir[self.ir.operands(value)[0].value()].class() == Some(halfshade_ir::spv::StorageClass::Function)
            }
            op => op == Op::CompositeExtract || (Op::LogicalEqual..=Op::FUnordGreaterThanEqual).contains(&op),
        };
        self.ir.code.len() - start <= SHORT && self.ir.code[start..].iter().all(is_harmless)
    }
}
