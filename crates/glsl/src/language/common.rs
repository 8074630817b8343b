//! The angle, exponential, common, geometric and relational functions (GLSL 4.60 §8.1 to §8.3, §8.5 and §8.7).

use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{Scalar, ScalarSet, Value};

use super::NUMBERS;
use crate::emit::scalar_op;
use crate::expression::Binary;
use crate::extension::Ext::*;
use crate::parse::Parser;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER};

const BOOLS: Parameter = like(Scalar::Bool);
const GPU_SHADER5: &Gate = &Gate::since(400, 320).or(&[
    EXT_gpu_shader5,
    OES_gpu_shader5,
    ARB_gpu_shader5,
    NV_gpu_shader5,
    ARB_gpu_shader_fp64,
]);
const EXPONENTS: &Gate = &Gate::since(400, 310).or(&[ARB_gpu_shader5, NV_gpu_shader5, ARB_gpu_shader_fp64]);

const FLOATS: FunctionRow = family(&Gate::ALWAYS).over(ScalarSet::FLOATS);
/// SPIR-V has these functions for 16 and 32 bits only.
const NARROW: FunctionRow = FLOATS.over(ScalarSet::of(&[Scalar::F16, Scalar::F32]));
const ALL: FunctionRow = FLOATS.over(NUMBERS);
const SIGNED: FunctionRow = FLOATS.over(ScalarSet::FLOATS.or(ScalarSet::SIGNED));
const COMPARISON: FunctionRow = ALL.shapes(Shapes::VECTORS);
const LOGICAL: FunctionRow = COMPARISON.only(Scalar::Bool);

const fn narrow(name: &'static str, instruction: Std450) -> FunctionRow {
    NARROW.row(name, T, &[T], std450(instruction))
}

const fn unary(name: &'static str, instruction: Std450) -> FunctionRow {
    FLOATS.row(name, T, &[T], std450(instruction))
}

const fn by_sign(float: Std450, signed: Std450, unsigned: Std450) -> Recipe {
    ops(float.op(), signed.op(), unsigned.op(), Op::Nop)
}

const fn comparison(name: &'static str, operator: Binary) -> FunctionRow {
    COMPARISON.row(name, BOOLS, &[T, T], Recipe::Op(scalar_op(operator)))
}

pub const MIN: Recipe = by_sign(Std450::FMin, Std450::SMin, Std450::UMin);
pub const MAX: Recipe = by_sign(Std450::FMax, Std450::SMax, Std450::UMax);
pub const CLAMP: Recipe = by_sign(Std450::FClamp, Std450::SClamp, Std450::UClamp);
const SELECT: FunctionRow = FLOATS.row("mix", T, &[T, T, BOOLS], op(Op::Select)).operands(&[
    Slot::Argument(2),
    Slot::Argument(1),
    Slot::Argument(0),
]);

pub const TABLE: Table = Table {
    functions: &[
        narrow("radians", Std450::Radians),
        narrow("degrees", Std450::Degrees),
        narrow("sin", Std450::Sin),
        narrow("cos", Std450::Cos),
        narrow("tan", Std450::Tan),
        narrow("asin", Std450::Asin),
        narrow("acos", Std450::Acos),
        narrow("atan", Std450::Atan),
        NARROW.row("atan", T, &[T, T], std450(Std450::Atan2)),
        narrow("sinh", Std450::Sinh),
        narrow("cosh", Std450::Cosh),
        narrow("tanh", Std450::Tanh),
        narrow("asinh", Std450::Asinh),
        narrow("acosh", Std450::Acosh),
        narrow("atanh", Std450::Atanh),
        NARROW.row("pow", T, &[T, T], std450(Std450::Pow)),
        narrow("exp", Std450::Exp),
        narrow("log", Std450::Log),
        narrow("exp2", Std450::Exp2),
        narrow("log2", Std450::Log2),
        unary("sqrt", Std450::Sqrt),
        unary("inversesqrt", Std450::InverseSqrt),
        SIGNED.row("abs", T, &[T], by_sign(Std450::FAbs, Std450::SAbs, Std450::SAbs)),
        SIGNED.row("sign", T, &[T], by_sign(Std450::FSign, Std450::SSign, Std450::SSign)),
        unary("floor", Std450::Floor),
        unary("trunc", Std450::Trunc),
        unary("round", Std450::Round),
        unary("roundEven", Std450::RoundEven),
        unary("ceil", Std450::Ceil),
        unary("fract", Std450::Fract),
        FLOATS.row("mod", T, &[T, T], op(Op::FMod)),
        FLOATS.shapes(Shapes::VECTORS).row("mod", T, &[T, SPLAT], op(Op::FMod)),
        FLOATS
            .row("modf", T, &[T, T.mode(Mode::Out)], Recipe::Custom(two_results))
            .data(Std450::ModfStruct.op().0 as u32),
        ALL.row("min", T, &[T, T], MIN),
        COMPARISON.row("min", T, &[T, SPLAT], MIN),
        ALL.row("max", T, &[T, T], MAX),
        COMPARISON.row("max", T, &[T, SPLAT], MAX),
        ALL.row("clamp", T, &[T, T, T], CLAMP),
        COMPARISON.row("clamp", T, &[T, SPLAT, SPLAT], CLAMP),
        FLOATS.row("mix", T, &[T, T, T], std450(Std450::FMix)),
        FLOATS.shapes(Shapes::VECTORS).row("mix", T, &[T, T, SPLAT], std450(Std450::FMix)),
        SELECT,
        SELECT
            .over(ScalarSet::INTEGERS.or(ScalarSet::one(Scalar::Bool)))
            .gate(&Gate::since(450, 310).or(&[EXT_shader_integer_mix])),
        FLOATS.row("step", T, &[T, T], std450(Std450::Step)),
        FLOATS.shapes(Shapes::VECTORS).row("step", T, &[SPLAT, T], std450(Std450::Step)),
        FLOATS.row("smoothstep", T, &[T, T, T], std450(Std450::SmoothStep)),
        FLOATS.shapes(Shapes::VECTORS).row("smoothstep", T, &[SPLAT, SPLAT, T], std450(Std450::SmoothStep)),
        FLOATS.row("isnan", BOOLS, &[T], op(Op::IsNan)),
        FLOATS.row("isinf", BOOLS, &[T], op(Op::IsInf)),
        FLOATS.gate(GPU_SHADER5).row("fma", T, &[T, T, T], std450(Std450::Fma)),
        FREXP.row("frexp", T, &[T, like(Scalar::I32).mode(Mode::Out)], Recipe::Custom(two_results)),
        FREXP.only(Scalar::F16).row("frexp", T, &[T, like(Scalar::I16).mode(Mode::Out)], Recipe::Custom(two_results)),
        FLOATS.gate(EXPONENTS).highp().row("ldexp", T, &[T, like(Scalar::I32)], std450(Std450::Ldexp)),
        FLOATS.gate(&Gate::since(400, NEVER)).only(Scalar::F16).row(
            "ldexp",
            T,
            &[T, like(Scalar::I16)],
            std450(Std450::Ldexp),
        ),
        FLOATS.row("length", S, &[T], std450(Std450::Length)),
        FLOATS.row("distance", S, &[T, T], std450(Std450::Distance)),
        FLOATS.shapes(Shapes::VECTORS).row("dot", S, &[T, T], op(Op::Dot)),
        FLOATS.shapes(Shapes::SCALAR).row("dot", S, &[T, T], op(Op::FMul)),
        FLOATS.shapes(Shapes::VEC3).row("cross", T, &[T, T], std450(Std450::Cross)),
        unary("normalize", Std450::Normalize),
        FLOATS.row("faceforward", T, &[T, T, T], std450(Std450::FaceForward)),
        FLOATS.row("reflect", T, &[T, T], std450(Std450::Reflect)),
        FLOATS.row("refract", T, &[T, T, S], std450(Std450::Refract)),
        comparison("lessThan", Binary::Less),
        comparison("lessThanEqual", Binary::LessEqual),
        comparison("greaterThan", Binary::Greater),
        comparison("greaterThanEqual", Binary::GreaterEqual),
        comparison("equal", Binary::Equal).over(NUMBERS.or(ScalarSet::one(Scalar::Bool))),
        comparison("notEqual", Binary::NotEqual).over(NUMBERS.or(ScalarSet::one(Scalar::Bool))),
        LOGICAL.row("any", BOOL, &[T], op(Op::Any)),
        LOGICAL.row("all", BOOL, &[T], op(Op::All)),
        LOGICAL.row("not", T, &[T], op(Op::LogicalNot)),
    ],
    ..Table::EMPTY
};

const FREXP: FunctionRow = FLOATS.gate(EXPONENTS).highp().data(Std450::FrexpStruct.op().0 as u32);

/// The instruction in the row's `data` yields a pair. The trailing `out` arguments take its last parts, and the result
/// is its first part, if there is a result.
pub fn two_results(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let inputs = call.row.parameters.iter().filter(|parameter| parameter.mode == Mode::In).count();
    let (op, second) = (Op(call.row.data as u16), parser.ir[values[inputs]].ty);
    // Vulkan has 32-bit exponents only.
    let is_exponent = op == Std450::FrexpStruct.op();
    let part = if is_exponent { parser.ir.types.with_component(second, Scalar::I32) } else { second };
    let pair = parser.pair_type(call.generic, part);
    let operands = [values[0].into(), values[inputs - 1].into()];
    let both = parser.ir.emit(op, pair, &operands[..inputs]);
    let (first, last) = (parser.ir.extract(both, 0), parser.ir.extract(both, 1));
    let last = parser.ir.convert(last, parser.ir.module.types.component(second).unwrap_or(Scalar::I32));
    for (&pointer, value) in values[inputs..].iter().zip([last, first]) {
        parser.ir.effect(Op::Store, &[pointer.into(), value.into()]);
    }
    first
}
