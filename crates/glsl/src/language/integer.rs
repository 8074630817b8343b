//! The integer functions (GLSL 4.60 §8.8). Vulkan has their instructions for 32 bits, so other widths are built on those.

use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{Operand, Scalar, ScalarSet, Type, Value};

use super::common::two_results;
use crate::extension::Ext::*;
use crate::parse::{Parser, Precision};
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::Gate;

const WORDS: ScalarSet = ScalarSet::of(&[Scalar::I32, Scalar::U32]);
const NARROW: ScalarSet = ScalarSet::of(&[Scalar::I8, Scalar::U8, Scalar::I16, Scalar::U16]);
const SIGNED: Parameter = Parameter::of(Pattern::Signed);
const OUT: Parameter = T.mode(Mode::Out);

const INTEGER: FunctionRow =
    family(&Gate::since(400, 310).or(&[ARB_gpu_shader5, NV_gpu_shader5])).over(WORDS.or(NARROW));
const BYTE: Parameter = fixed(Type::of(Scalar::I8));
const SHORT: Parameter = fixed(Type::of(Scalar::I16));
/// With an `int` for the offset, a narrow value is promoted to `int`, even from an unsigned type. Only where the offset
/// and the count are as narrow does glslang keep the type.
const FIELD: FunctionRow = INTEGER.over(WORDS).precision(ResultPrecision::FirstArgument);
const BYTE_FIELD: FunctionRow = FIELD.over(ScalarSet::of(&[Scalar::I8, Scalar::U8]));
const SHORT_FIELD: FunctionRow = FIELD.over(ScalarSet::of(&[Scalar::I16, Scalar::U16]));
const EXTRACT: FunctionRow = FIELD.row("bitfieldExtract", T, &[T, INT, INT], Recipe::Custom(extract));
const INSERT: FunctionRow = FIELD.row("bitfieldInsert", T, &[T, T, INT, INT], Recipe::Custom(insert));
const COUNT: FunctionRow = INTEGER.over(ScalarSet::INTEGERS).precision(ResultPrecision::Fixed(Precision::Low));
const EXTENDED: FunctionRow = INTEGER.only(Scalar::U32).highp();
const ADD_CARRY: FunctionRow =
    EXTENDED.row("uaddCarry", T, &[T, T, OUT], Recipe::Custom(two_results)).data(Op::IAddCarry.0 as u32);
const SUBTRACT_BORROW: FunctionRow =
    ADD_CARRY.named("usubBorrow", Recipe::Custom(two_results)).data(Op::ISubBorrow.0 as u32);
const UNSIGNED_PRODUCT: FunctionRow =
    EXTENDED.row("umulExtended", VOID, &[T, T, OUT, OUT], Recipe::Custom(two_results)).data(Op::UMulExtended.0 as u32);
const SIGNED_PRODUCT: FunctionRow = UNSIGNED_PRODUCT
    .only(Scalar::I32)
    .named("imulExtended", Recipe::Custom(two_results))
    .data(Op::SMulExtended.0 as u32);

/// Long vectors have a function of 32-bit integers for the other widths too.
const fn long(row: FunctionRow, scalars: ScalarSet) -> FunctionRow {
    row.over(scalars.without(WORDS)).shapes(Shapes::LONG_VECTOR)
}

pub const TABLE: Table = Table {
    functions: &[
        ADD_CARRY,
        SUBTRACT_BORROW,
        UNSIGNED_PRODUCT,
        SIGNED_PRODUCT,
        long(ADD_CARRY, ScalarSet::UNSIGNED),
        long(SUBTRACT_BORROW, ScalarSet::UNSIGNED),
        long(UNSIGNED_PRODUCT, ScalarSet::UNSIGNED),
        long(SIGNED_PRODUCT, ScalarSet::SIGNED),
        EXTRACT,
        INSERT,
        BYTE_FIELD.row("bitfieldExtract", T, &[T, BYTE, BYTE], Recipe::Custom(extract)),
        BYTE_FIELD.row("bitfieldInsert", T, &[T, T, BYTE, BYTE], Recipe::Custom(insert)),
        SHORT_FIELD.row("bitfieldExtract", T, &[T, SHORT, SHORT], Recipe::Custom(extract)),
        SHORT_FIELD.row("bitfieldInsert", T, &[T, T, SHORT, SHORT], Recipe::Custom(insert)),
        long(EXTRACT, NARROW),
        long(INSERT, NARROW),
        INTEGER.highp().row("bitfieldReverse", T, &[T], Recipe::Custom(reverse)),
        COUNT.row("bitCount", SIGNED, &[T], Recipe::Custom(count)),
        COUNT.row("findLSB", SIGNED, &[T], Recipe::Custom(find_lowest)),
        COUNT.row("findMSB", SIGNED, &[T], Recipe::Custom(find_highest)),
    ],
    ..Table::EMPTY
};

fn extract(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let op = if call.scalar.is_signed() { Op::BitFieldSExtract } else { Op::BitFieldUExtract };
    in_words(parser, call, op, values, 1)
}

fn insert(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    in_words(parser, call, Op::BitFieldInsert, values, 2)
}

/// Applies `op` in 32 bits. The first `widened` values keep their sign, and the others are counts.
fn in_words(parser: &mut Parser, call: &Call, op: Op, values: &[Value], widened: usize) -> Value {
    let word = call.scalar.with_32_bits();
    let mut operands = [Operand::literal(0); 4];
    for (index, &value) in values.iter().enumerate() {
        operands[index] = parser.ir.convert(value, if index < widened { word } else { Scalar::I32 }).into();
    }
    let ty = parser.ir.types.with_component(call.generic, word);
    let result = parser.ir.op(op, ty, &operands[..values.len()]);
    parser.ir.convert(result, call.scalar)
}

/// `value op number`, for each component.
fn with_number(parser: &mut Parser, op: Op, result: Scalar, value: Value, number: i32) -> Value {
    let ty = parser.ir[value].ty;
    let (number, result) = (parser.ir.splat_number(ty, number.into()), parser.ir.types.with_component(ty, result));
    parser.ir.binary(op, result, value, number)
}

fn reverse(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let word = call.scalar.with_32_bits();
    let wide = parser.ir.convert(values[0], word);
    let mut reversed = parser.ir.unary(Op::BitReverse, parser.ir.module[wide].ty, wide);
    if call.scalar != word {
        reversed = with_number(parser, Op::ShiftRightLogical, word, reversed, 32 - call.scalar.bits() as i32);
    }
    parser.ir.convert(reversed, call.scalar)
}

/// `op` on the bits of a value as a `uint`, and for a 64-bit value also on its high half.
fn on_halves(parser: &mut Parser, op: Op, value: Value, scalar: Scalar) -> (Value, Option<Value>) {
    let ty = parser.ir.module[value].ty;
    let result = parser.ir.types.with_component(ty, Scalar::I32);
    if scalar.bits() == 32 {
        return (parser.ir.unary(op, result, value), None);
    }
    let unsigned = Scalar::integer(scalar.bits(), false);
    let bits = parser.ir.convert(value, unsigned);
    let high = (scalar.bits() == 64).then(|| with_number(parser, Op::ShiftRightLogical, unsigned, bits, 32));
    let mut apply = |half: Value| {
        let word = parser.ir.convert(half, Scalar::U32);
        parser.ir.unary(op, result, word)
    };
    (apply(bits), high.map(apply))
}

fn to_result(parser: &mut Parser, call: &Call, value: Value) -> Value {
    parser.ir.convert(value, Scalar::integer(call.scalar.bits(), true))
}

fn count(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let (low, high) = on_halves(parser, Op::BitCount, values[0], call.scalar);
    let sum = high.map_or(low, |high| parser.ir.binary(Op::IAdd, parser.ir.module[low].ty, low, high));
    to_result(parser, call, sum)
}

/// Joins the positions found in two halves. "Not found" is -1, which stays so when 32 is or-ed in.
fn join_positions(parser: &mut Parser, call: &Call, (low, high): (Value, Option<Value>), pick: Std450) -> Value {
    let ty: Type = parser.ir[low].ty;
    let position = high.map_or(low, |high| {
        let high = with_number(parser, Op::BitwiseOr, Scalar::I32, high, 32);
        parser.ir.binary(pick.op(), ty, low, high)
    });
    to_result(parser, call, position)
}

fn find_lowest(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let halves = on_halves(parser, Std450::FindILsb.op(), values[0], call.scalar);
    join_positions(parser, call, halves, Std450::UMin)
}

fn find_highest(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let (mut value, scalar) = (values[0], call.scalar);
    if scalar == Scalar::I32 {
        return parser.ir.unary(Std450::FindSMsb.op(), call.result, value);
    }
    if scalar.is_signed() {
        // The highest bit that differs from the sign.
        let sign = with_number(parser, Op::ShiftRightArithmetic, scalar, value, scalar.bits() as i32 - 1);
        value = parser.ir.binary(Op::BitwiseXor, call.generic, value, sign);
    }
    let halves = on_halves(parser, Std450::FindUMsb.op(), value, scalar);
    join_positions(parser, call, halves, Std450::SMax)
}
