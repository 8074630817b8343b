//! The numeric and logical functions that are more than one instruction, or that have rules for known arguments.

use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{Scalar, Type, Value};

use super::Call;
use crate::Result;
use crate::check::Checker;
use crate::check::expression::{Expr, Val};
use crate::check::operator::kind_index;
use crate::check::types::{ABSTRACT_INT, Form, ResultOf, Ty};
use crate::syntax::{Kind, TokenId};

/// Of a NaN and a number, WGSL takes the number.
pub const MIN: [Std450; 3] = [Std450::NMin, Std450::SMin, Std450::UMin];
pub const MAX: [Std450; 3] = [Std450::NMax, Std450::SMax, Std450::UMax];
const CLAMP: [Std450; 3] = [Std450::NClamp, Std450::SClamp, Std450::UClamp];

pub fn bitcast(checker: &mut Checker, to: Ty, base: usize, token: TokenId) -> Result<Expr> {
    checker.check_count(1, base, token)?;
    let mut val = checker.value(checker.stack[base])?;
    let is_unsigned = val.ty.lane() == Some(ABSTRACT_INT) && to.lane() == Some(Scalar::U32);
    val = if is_unsigned { checker.convert_components(val, Scalar::U32)? } else { checker.concretize(val)? };
    let bits = |ty: Ty| ty.lane().filter(|&scalar| scalar != Scalar::Bool).map(|scalar| scalar.bits() * ty.ir.rows());
    if bits(to).is_none() || bits(to) != bits(val.ty) {
        let message = format!("the bits of `{}` do not make a `{}`", checker.type_name(val.ty), checker.type_name(to));
        return Err(checker.syntax.error_with_hint(
            token,
            message,
            "both must be numeric scalars or vectors of one size",
        ));
    }
    let value = if to == val.ty { val.value } else { checker.ir.unary(Op::Bitcast, to.ir, val.value) };
    checker.computed(to, value, val.phase, token).map(Expr::from)
}

pub fn reduce(checker: &mut Checker, call: &Call, op: Op) -> Value {
    let [value] = call.values();
    if call.generic.is_scalar() { value } else { checker.op(op, Type::BOOL, [value]) }
}

pub fn select(checker: &mut Checker, call: &Call) -> Result<Value> {
    let [if_false, if_true, condition] = call.values();
    Ok(checker.op(Op::Select, call.generic, [condition, if_true, if_false]))
}

pub fn abs(checker: &mut Checker, call: &Call) -> Result<Value> {
    Ok(match kind_index(call.scalar) {
        0 => checker.op(Std450::FAbs.op(), call.generic, call.values::<1>()),
        1 => checker.op(Std450::SAbs.op(), call.generic, call.values::<1>()),
        _ => call.arguments[0].value,
    })
}

impl Checker {
    /// Whether the test holds for any pair of components, if both values are constants.
    fn any_pair(&mut self, test: [Op; 3], a: Val, b: Val) -> Option<bool> {
        let scalar = a.ty.scalar().filter(|_| self.ir[a.value].is_constant() && self.ir[b.value].is_constant())?;
        let results = self.op(test[kind_index(scalar)], a.ty.ir.with_scalar(Scalar::Bool), [a.value, b.value]);
        self.integers(results).map(|lanes| lanes.contains(&1))
    }

    pub(super) fn saturated(&mut self, value: Value) -> Value {
        let ty = self.ir[value].ty;
        let [zero, one] = [0.0, 1.0].map(|bound| self.ir.splat_number(ty, bound));
        self.op(Std450::NClamp.op(), ty, [value, zero, one])
    }
}

const GREATER: [Op; 3] = [Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan];

/// SPIR-V's own instruction is undefined where the bounds are out of order.
pub fn clamp(checker: &mut Checker, call: &Call) -> Result<Value> {
    let ([value, low, high, _], kind) = (call.arguments, kind_index(call.scalar));
    match checker.any_pair(GREATER, low, high) {
        Some(false) => return Ok(checker.op(CLAMP[kind].op(), call.generic, call.values::<3>())),
        Some(true) => {
            checker.refuse(low.phase.max(high.phase), low.token, "the lower bound of `clamp` is above the upper")?
        }
        None => {}
    }
    let raised = checker.op(MAX[kind].op(), call.generic, [value.value, low.value]);
    Ok(checker.op(MIN[kind].op(), call.generic, [raised, high.value]))
}

/// SPIR-V's own instruction is undefined for falling edges.
pub fn smoothstep(checker: &mut Checker, call: &Call) -> Result<Value> {
    let ([start, end, x, _], ty) = (call.arguments, call.generic);
    if checker.any_pair([Op::FOrdEqual; 3], start, end) == Some(true) {
        checker.refuse(start.phase.max(end.phase), start.token, "the edges of `smoothstep` are equal")?;
    } else if checker.any_pair(GREATER, start, end) == Some(false) {
        return Ok(checker.op(Std450::SmoothStep.op(), ty, call.values::<3>()));
    }
    let distances = [x, end].map(|val| checker.op(Op::FSub, ty, [val.value, start.value]));
    let ratio = checker.op(Op::FDiv, ty, distances);
    let [zero, one] = [0.0, 1.0].map(|edge| checker.ir.splat_number(ty, edge));
    Ok(checker.op(Std450::SmoothStep.op(), ty, [zero, one, ratio]))
}

pub fn dot(checker: &mut Checker, call: &Call) -> Result<Value> {
    if call.scalar.is_float() {
        return Ok(checker.op(Op::Dot, call.result, call.values::<2>()));
    }
    checker.integer_dot(call.arguments[0], call.arguments[1], call.token)
}

impl Checker {
    pub(super) fn integer_dot(&mut self, a: Val, b: Val, token: TokenId) -> Result<Value> {
        let products = self.operate(Kind::Star, a, b, token)?;
        let term = |this: &mut Self, index| Val {
            ty: Ty::of(a.ty.ir.part()),
            value: this.extract(products.value, index),
            ..products
        };
        let mut sum = term(self, 0);
        for index in 1..a.ty.ir.rows() {
            let next = term(self, index);
            sum = self.operate(Kind::Plus, sum, next, token)?;
        }
        Ok(sum.value)
    }
}

fn split(checker: &mut Checker, call: &Call, function: ResultOf, instruction: Std450) -> Result<Val> {
    let ty = checker.intern(Form::Result(function, call.generic));
    Ok(Val { ty, value: checker.op(instruction.op(), ty.ir, call.values::<1>()), ..call.arguments[0] })
}

pub fn frexp(checker: &mut Checker, call: &Call) -> Result<Val> {
    split(checker, call, ResultOf::Frexp, Std450::FrexpStruct)
}

pub fn modf(checker: &mut Checker, call: &Call) -> Result<Val> {
    split(checker, call, ResultOf::Modf, Std450::ModfStruct)
}

pub fn ldexp(checker: &mut Checker, call: &Call) -> Result<Value> {
    let exponent = call.arguments[1];
    let greatest = match call.scalar {
        Scalar::F16 => 16,
        Scalar::F32 => 128,
        _ => 1024,
    };
    if checker.integers(exponent.value).is_some_and(|lanes| lanes.iter().any(|&lane| lane > greatest)) {
        checker.refuse(
            exponent.phase,
            exponent.token,
            format!("the exponent of `ldexp` must be at most {greatest} here"),
        )?;
    }
    Ok(checker.op(Std450::Ldexp.op(), call.generic, call.values::<2>()))
}

pub fn pow(checker: &mut Checker, call: &Call) -> Result<Value> {
    let [base, exponent] = call.values();
    if let Some((bases, exponents)) = checker.floats(base).zip(checker.floats(exponent))
        && bases.iter().zip(exponents.iter()).any(|(&x, &y)| x < 0.0 || (x == 0.0 && y <= 0.0))
    {
        checker.refuse(call.phase, call.token, "`pow` needs a positive base, or zero and a positive exponent")?;
    }
    Ok(checker.op(Std450::Pow.op(), call.generic, [base, exponent]))
}

pub fn transpose(checker: &mut Checker, call: &Call) -> Result<Val> {
    let ty = Type::matrix(call.scalar, call.generic.rows(), call.generic.columns());
    Ok(Val { ty: Ty::of(ty), value: checker.op(Op::Transpose, ty, call.values::<1>()), ..call.arguments[0] })
}

pub fn pack_halves(checker: &mut Checker, call: &Call) -> Result<Value> {
    let [pair] = call.values();
    if checker
        .floats(pair)
        .is_some_and(|lanes| lanes.iter().any(|&lane| Scalar::F16.decode(Scalar::F16.encode(lane)).is_infinite()))
    {
        checker.refuse(call.phase, call.token, "a component cannot be represented as `f16`")?;
    }
    Ok(checker.op(Std450::PackHalf2x16.op(), Type::U32, [pair]))
}
