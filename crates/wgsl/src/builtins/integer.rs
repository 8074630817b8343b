//! The functions on the bits of integers, and on four bytes packed in one.

use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{Scalar, Type, Value};

use super::Call;
use crate::Result;
use crate::check::Checker;
use crate::check::expression::Val;
use crate::check::types::Ty;

const VEC4U: Type = Type::vector(Scalar::U32, 4);

/// The index of a bit is -1 for zero, which gives 32.
pub fn count_leading_zeros(checker: &mut Checker, call: &Call) -> Result<Value> {
    let (highest, last) = (
        checker.op(Std450::FindUMsb.op(), call.generic, call.values::<1>()),
        checker.ir.splat_number(call.generic, 31.0),
    );
    Ok(checker.op(Op::ISub, call.generic, [last, highest]))
}

pub fn count_trailing_zeros(checker: &mut Checker, call: &Call) -> Result<Value> {
    let (lowest, all) = (
        checker.op(Std450::FindILsb.op(), call.generic, call.values::<1>()),
        checker.ir.splat_number(call.generic, 32.0),
    );
    Ok(checker.op(Std450::UMin.op(), call.generic, [lowest, all]))
}

/// The offset and the count of a field, cut to lie within 32 bits.
fn field(checker: &mut Checker, offset: Val, count: Val) -> Result<[Value; 2]> {
    if checker
        .ir
        .bits(offset.value)
        .zip(checker.ir.bits(count.value))
        .is_some_and(|(offset, count)| offset + count > 32)
    {
        checker.refuse(
            offset.phase.max(count.phase),
            offset.token,
            "the offset and the count add up to more than 32 bits",
        )?;
    }
    let width = checker.ir.u32(32);
    let offset = checker.op(Std450::UMin.op(), Type::U32, [offset.value, width]);
    let rest = checker.op(Op::ISub, Type::U32, [width, offset]);
    Ok([offset, checker.op(Std450::UMin.op(), Type::U32, [count.value, rest])])
}

pub fn extract_bits(checker: &mut Checker, call: &Call) -> Result<Value> {
    let [offset, count] = field(checker, call.arguments[1], call.arguments[2])?;
    let op = if call.scalar.is_signed() { Op::BitFieldSExtract } else { Op::BitFieldUExtract };
    Ok(checker.op(op, call.generic, [call.arguments[0].value, offset, count]))
}

pub fn insert_bits(checker: &mut Checker, call: &Call) -> Result<Value> {
    let ([offset, count], [old, new]) = (field(checker, call.arguments[2], call.arguments[3])?, call.values());
    Ok(checker.op(Op::BitFieldInsert, call.generic, [old, new, offset, count]))
}

fn shifts(checker: &mut Checker, amounts: [u32; 4]) -> Value {
    let amounts = amounts.map(|amount| checker.ir.u32(amount));
    checker.op(Op::CompositeConstruct, VEC4U, amounts)
}

/// Each byte goes to the top of its component, and comes down with or without its sign.
fn bytes(checker: &mut Checker, packed: Value, ty: Type) -> Value {
    let (copies, up, down) =
        (checker.ir.splat(VEC4U, packed), shifts(checker, [24, 16, 8, 0]), shifts(checker, [24; 4]));
    let raised = checker.op(Op::ShiftLeftLogical, VEC4U, [copies, up]);
    if ty == VEC4U {
        return checker.op(Op::ShiftRightLogical, ty, [raised, down]);
    }
    let signed = checker.op(Op::Bitcast, ty, [raised]);
    checker.op(Op::ShiftRightArithmetic, ty, [signed, down])
}

pub fn unpack(checker: &mut Checker, call: &Call) -> Result<Value> {
    Ok(bytes(checker, call.arguments[0].value, call.result))
}

pub fn dot_packed(checker: &mut Checker, call: &Call) -> Result<Value> {
    let ty = Type::vector(call.result.scalar().unwrap_or(Scalar::U32), 4);
    let [a, b] = [call.arguments[0], call.arguments[1]].map(|val| Val {
        ty: Ty::of(ty),
        value: bytes(checker, val.value, ty),
        ..val
    });
    checker.integer_dot(a, b, call.token)
}

fn low_bytes(checker: &mut Checker, vector: Value) -> Value {
    let (vector, mask, up) =
        (checker.unsigned(vector), checker.ir.splat_number(VEC4U, 255.0), shifts(checker, [0, 8, 16, 24]));
    let bytes = checker.op(Op::BitwiseAnd, VEC4U, [vector, mask]);
    let placed = checker.op(Op::ShiftLeftLogical, VEC4U, [bytes, up]);
    let [first, rest @ ..] = [0, 1, 2, 3].map(|index| checker.ir.extract(placed, index));
    rest.into_iter().fold(first, |all, next| checker.op(Op::BitwiseOr, Type::U32, [all, next]))
}

pub fn pack(checker: &mut Checker, call: &Call) -> Result<Value> {
    Ok(low_bytes(checker, call.arguments[0].value))
}

pub fn pack_clamped(checker: &mut Checker, call: &Call) -> Result<Value> {
    let Val { ty, value, .. } = call.arguments[0];
    let (clamp, bounds) =
        if ty.ir == VEC4U { (Std450::UClamp, [0.0, 255.0]) } else { (Std450::SClamp, [-128.0, 127.0]) };
    let [low, high] = bounds.map(|bound| checker.ir.splat_number(ty.ir, bound));
    let clamped = checker.op(clamp.op(), ty.ir, [value, low, high]);
    Ok(low_bytes(checker, clamped))
}
