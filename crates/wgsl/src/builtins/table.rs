//! The rows of the built-in functions.

use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{Scalar, ScalarSet, Type};

use super::Pattern::{Component, Condition, Exponent, Fixed, Integer, T, TOrComponent};
use super::collective::{self, EXCLUSIVE, Extra, INCLUSIVE, REDUCE};
use super::texture::Function;
use super::{Call, Class, Pattern, Recipe, Row, Shape, Signature, buffer, integer, numeric};
use crate::Result;
use crate::check::Checker;
use crate::check::expression::Val;
use crate::check::types::{ABSTRACT_FLOAT, ABSTRACT_INT};

const F32: ScalarSet = ScalarSet::one(Scalar::F32);
const BOOLS: ScalarSet = ScalarSet::one(Scalar::Bool);
const FLOATS: ScalarSet = ScalarSet::of(&[Scalar::F16, Scalar::F32, ABSTRACT_FLOAT]);
const INTEGERS: ScalarSet = ScalarSet::of(&[Scalar::I32, Scalar::U32]);
const SIGNED: ScalarSet = FLOATS.or(ScalarSet::of(&[Scalar::I32, ABSTRACT_INT]));
const NUMBERS: ScalarSet = SIGNED.or(INTEGERS);

const BOOL: Pattern = Fixed(Type::BOOL);
const U32: Pattern = Fixed(Type::U32);
const VEC2F: Pattern = Fixed(Type::vector(Scalar::F32, 2));
const VEC4F: Pattern = Fixed(Type::vector(Scalar::F32, 4));
const VEC4I: Pattern = Fixed(Type::vector(Scalar::I32, 4));
const VEC4U: Pattern = Fixed(Type::vector(Scalar::U32, 4));

/// A signature over scalars and vectors.
const fn lanes(scalars: ScalarSet, parameters: &'static [Pattern], result: Pattern) -> Signature {
    Signature { scalars, shape: Shape::ScalarOrVector, parameters, result }
}

const fn shaped(shape: Shape, scalars: ScalarSet, parameters: &'static [Pattern], result: Pattern) -> Signature {
    Signature { scalars, shape, parameters, result }
}

const fn fixed(parameters: &'static [Pattern], result: Pattern) -> Signature {
    lanes(ScalarSet::EMPTY, parameters, result)
}

const fn row(name: &'static str, class: Class, recipe: Recipe) -> Row {
    Row { name, class, recipe }
}

const fn op(name: &'static str, signature: Signature, op: Op) -> Row {
    row(name, Class::Const, Recipe::Op(signature, [op; 3]))
}

const fn std450(name: &'static str, signature: Signature, instruction: Std450) -> Row {
    op(name, signature, instruction.op())
}

const fn by_kind(name: &'static str, signature: Signature, [float, signed, unsigned]: [Std450; 3]) -> Row {
    row(name, Class::Const, Recipe::Op(signature, [float.op(), signed.op(), unsigned.op()]))
}

/// A function of one floating-point scalar or vector.
const fn float(name: &'static str, instruction: Std450) -> Row {
    std450(name, lanes(FLOATS, &[T], T), instruction)
}

const fn lower(
    name: &'static str,
    signature: Signature,
    lower: fn(&mut Checker, &Call) -> Result<halfshade_ir::Value>,
) -> Row {
    row(name, Class::Const, Recipe::Lower(signature, lower))
}

const fn typed(name: &'static str, signature: Signature, lower: fn(&mut Checker, &Call) -> Result<Val>) -> Row {
    row(name, Class::Const, Recipe::Typed(signature, lower))
}

const fn derivative(name: &'static str, op: Op) -> Row {
    row(name, Class::Derivative, Recipe::Op(lanes(F32, &[T], T), [op; 3]))
}

const fn texture(name: &'static str, function: Function) -> Row {
    let is_implicit = matches!(function, Function::Sample | Function::SampleBias | Function::SampleCompare);
    row(name, if is_implicit { Class::Derivative } else { Class::Runtime }, Recipe::Texture(function))
}

const fn atomic(name: &'static str, op: Op) -> Row {
    row(name, Class::Atomic, Recipe::Atomic([op; 2]))
}

const fn group(name: &'static str, class: Class, signature: Signature, op: Op, extra: Extra) -> Row {
    row(name, class, Recipe::Group(signature, [op; 3], extra))
}

const fn scan(name: &'static str, scalars: ScalarSet, ops: [Op; 3], operation: u32) -> Row {
    let class = if operation == REDUCE { Class::SubgroupUniform } else { Class::Subgroup };
    row(name, class, Recipe::Group(lanes(scalars, &[T], T), ops, Extra::Operation(operation)))
}

const ADD: [Op; 3] = [Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd];
const MULTIPLY: [Op; 3] = [Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul];
const ONE_NUMBER: Signature = lanes(NUMBERS, &[T], T);
const ONE_INTEGER: Signature = lanes(INTEGERS, &[T], T);
const BY_INDEX: Signature = lanes(NUMBERS, &[T, Integer], T);
const BY_DELTA: Signature = lanes(NUMBERS, &[T, U32], T);

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    row("bitcast", Class::Const, Recipe::Templated(numeric::bitcast)),
    lower("all", lanes(BOOLS, &[T], BOOL), |checker, call| Ok(numeric::reduce(checker, call, Op::All))),
    lower("any", lanes(BOOLS, &[T], BOOL), |checker, call| Ok(numeric::reduce(checker, call, Op::Any))),
    lower("select", lanes(NUMBERS.or(BOOLS), &[T, T, Condition], T), numeric::select),
    row("arrayLength", Class::Runtime, Recipe::Special(buffer::array_length)),

    lower("abs", ONE_NUMBER, numeric::abs),
    float("acos", Std450::Acos),
    float("acosh", Std450::Acosh),
    float("asin", Std450::Asin),
    float("asinh", Std450::Asinh),
    float("atan", Std450::Atan),
    float("atanh", Std450::Atanh),
    std450("atan2", lanes(FLOATS, &[T, T], T), Std450::Atan2),
    float("ceil", Std450::Ceil),
    lower("clamp", lanes(NUMBERS, &[T, T, T], T), numeric::clamp),
    float("cos", Std450::Cos),
    float("cosh", Std450::Cosh),
    lower("countLeadingZeros", ONE_INTEGER, integer::count_leading_zeros),
    op("countOneBits", ONE_INTEGER, Op::BitCount),
    lower("countTrailingZeros", ONE_INTEGER, integer::count_trailing_zeros),
    std450("cross", shaped(Shape::Vector3, FLOATS, &[T, T], T), Std450::Cross),
    float("degrees", Std450::Degrees),
    std450("determinant", shaped(Shape::Square, FLOATS, &[T], Component), Std450::Determinant),
    std450("distance", lanes(FLOATS, &[T, T], Component), Std450::Distance),
    lower("dot", shaped(Shape::Vector, NUMBERS, &[T, T], Component), numeric::dot),
    lower("dot4U8Packed", fixed(&[U32, U32], U32), integer::dot_packed),
    lower("dot4I8Packed", fixed(&[U32, U32], Fixed(Type::I32)), integer::dot_packed),
    float("exp", Std450::Exp),
    float("exp2", Std450::Exp2),
    lower("extractBits", lanes(INTEGERS, &[T, U32, U32], T), integer::extract_bits),
    std450("faceForward", shaped(Shape::Vector, FLOATS, &[T, T, T], T), Std450::FaceForward),
    by_kind("firstLeadingBit", ONE_INTEGER, [Std450::FindSMsb, Std450::FindSMsb, Std450::FindUMsb]),
    std450("firstTrailingBit", ONE_INTEGER, Std450::FindILsb),
    float("floor", Std450::Floor),
    std450("fma", lanes(FLOATS, &[T, T, T], T), Std450::Fma),
    float("fract", Std450::Fract),
    typed("frexp", lanes(FLOATS, &[T], T), numeric::frexp),
    lower("insertBits", lanes(INTEGERS, &[T, T, U32, U32], T), integer::insert_bits),
    float("inverseSqrt", Std450::InverseSqrt),
    lower("ldexp", lanes(FLOATS, &[T, Exponent], T), numeric::ldexp),
    std450("length", lanes(FLOATS, &[T], Component), Std450::Length),
    float("log", Std450::Log),
    float("log2", Std450::Log2),
    by_kind("max", lanes(NUMBERS, &[T, T], T), numeric::MAX),
    by_kind("min", lanes(NUMBERS, &[T, T], T), numeric::MIN),
    std450("mix", lanes(FLOATS, &[T, T, TOrComponent], T), Std450::FMix),
    typed("modf", lanes(FLOATS, &[T], T), numeric::modf),
    std450("normalize", shaped(Shape::Vector, FLOATS, &[T], T), Std450::Normalize),
    lower("pow", lanes(FLOATS, &[T, T], T), numeric::pow),
    op("quantizeToF16", lanes(F32, &[T], T), Op::QuantizeToF16),
    float("radians", Std450::Radians),
    std450("reflect", shaped(Shape::Vector, FLOATS, &[T, T], T), Std450::Reflect),
    std450("refract", shaped(Shape::Vector, FLOATS, &[T, T, Component], T), Std450::Refract),
    op("reverseBits", ONE_INTEGER, Op::BitReverse),
    float("round", Std450::RoundEven),
    lower("saturate", lanes(FLOATS, &[T], T), |checker, call| Ok(checker.saturated(call.arguments[0].value))),
    by_kind("sign", lanes(SIGNED, &[T], T), [Std450::FSign, Std450::SSign, Std450::SSign]),
    float("sin", Std450::Sin),
    float("sinh", Std450::Sinh),
    lower("smoothstep", lanes(FLOATS, &[T, T, T], T), numeric::smoothstep),
    float("sqrt", Std450::Sqrt),
    std450("step", lanes(FLOATS, &[T, T], T), Std450::Step),
    float("tan", Std450::Tan),
    float("tanh", Std450::Tanh),
    typed("transpose", shaped(Shape::Matrix, FLOATS, &[T], T), numeric::transpose),
    float("trunc", Std450::Trunc),

    derivative("dpdx", Op::DPdx),
    derivative("dpdxCoarse", Op::DPdxCoarse),
    derivative("dpdxFine", Op::DPdxFine),
    derivative("dpdy", Op::DPdy),
    derivative("dpdyCoarse", Op::DPdyCoarse),
    derivative("dpdyFine", Op::DPdyFine),
    derivative("fwidth", Op::Fwidth),
    derivative("fwidthCoarse", Op::FwidthCoarse),
    derivative("fwidthFine", Op::FwidthFine),

    texture("textureDimensions", Function::Dimensions),
    texture("textureGather", Function::Gather),
    texture("textureGatherCompare", Function::GatherCompare),
    texture("textureLoad", Function::Load),
    texture("textureNumLayers", Function::NumLayers),
    texture("textureNumLevels", Function::NumLevels),
    texture("textureNumSamples", Function::NumSamples),
    texture("textureSample", Function::Sample),
    texture("textureSampleBias", Function::SampleBias),
    texture("textureSampleCompare", Function::SampleCompare),
    texture("textureSampleCompareLevel", Function::SampleCompareLevel),
    texture("textureSampleGrad", Function::SampleGrad),
    texture("textureSampleLevel", Function::SampleLevel),
    texture("textureSampleBaseClampToEdge", Function::SampleBaseClampToEdge),
    texture("textureStore", Function::Store),

    atomic("atomicLoad", Op::AtomicLoad),
    atomic("atomicStore", Op::AtomicStore),
    atomic("atomicAdd", Op::AtomicIAdd),
    atomic("atomicSub", Op::AtomicISub),
    row("atomicMax", Class::Atomic, Recipe::Atomic([Op::AtomicSMax, Op::AtomicUMax])),
    row("atomicMin", Class::Atomic, Recipe::Atomic([Op::AtomicSMin, Op::AtomicUMin])),
    atomic("atomicAnd", Op::AtomicAnd),
    atomic("atomicOr", Op::AtomicOr),
    atomic("atomicXor", Op::AtomicXor),
    atomic("atomicExchange", Op::AtomicExchange),
    atomic("atomicCompareExchangeWeak", Op::AtomicCompareExchange),

    std450("pack4x8snorm", fixed(&[VEC4F], U32), Std450::PackSnorm4x8),
    std450("pack4x8unorm", fixed(&[VEC4F], U32), Std450::PackUnorm4x8),
    lower("pack4xI8", fixed(&[VEC4I], U32), integer::pack),
    lower("pack4xU8", fixed(&[VEC4U], U32), integer::pack),
    lower("pack4xI8Clamp", fixed(&[VEC4I], U32), integer::pack_clamped),
    lower("pack4xU8Clamp", fixed(&[VEC4U], U32), integer::pack_clamped),
    std450("pack2x16snorm", fixed(&[VEC2F], U32), Std450::PackSnorm2x16),
    std450("pack2x16unorm", fixed(&[VEC2F], U32), Std450::PackUnorm2x16),
    lower("pack2x16float", fixed(&[VEC2F], U32), numeric::pack_halves),
    std450("unpack4x8snorm", fixed(&[U32], VEC4F), Std450::UnpackSnorm4x8),
    std450("unpack4x8unorm", fixed(&[U32], VEC4F), Std450::UnpackUnorm4x8),
    lower("unpack4xI8", fixed(&[U32], VEC4I), integer::unpack),
    lower("unpack4xU8", fixed(&[U32], VEC4U), integer::unpack),
    std450("unpack2x16snorm", fixed(&[U32], VEC2F), Std450::UnpackSnorm2x16),
    std450("unpack2x16unorm", fixed(&[U32], VEC2F), Std450::UnpackUnorm2x16),
    std450("unpack2x16float", fixed(&[U32], VEC2F), Std450::UnpackHalf2x16),

    row("storageBarrier", Class::Barrier, Recipe::Barrier(collective::BUFFER_MEMORY)),
    row("textureBarrier", Class::Barrier, Recipe::Barrier(collective::IMAGE_MEMORY)),
    row("workgroupBarrier", Class::Barrier, Recipe::Barrier(collective::SHARED_MEMORY)),
    row("workgroupUniformLoad", Class::Barrier, Recipe::Special(collective::uniform_load)),

    scan("subgroupAdd", NUMBERS, ADD, REDUCE),
    scan("subgroupExclusiveAdd", NUMBERS, ADD, EXCLUSIVE),
    scan("subgroupInclusiveAdd", NUMBERS, ADD, INCLUSIVE),
    scan("subgroupMul", NUMBERS, MULTIPLY, REDUCE),
    scan("subgroupExclusiveMul", NUMBERS, MULTIPLY, EXCLUSIVE),
    scan("subgroupInclusiveMul", NUMBERS, MULTIPLY, INCLUSIVE),
    scan("subgroupMax", NUMBERS, [Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax], REDUCE),
    scan("subgroupMin", NUMBERS, [Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin], REDUCE),
    scan("subgroupAnd", INTEGERS, [Op::GroupNonUniformBitwiseAnd; 3], REDUCE),
    scan("subgroupOr", INTEGERS, [Op::GroupNonUniformBitwiseOr; 3], REDUCE),
    scan("subgroupXor", INTEGERS, [Op::GroupNonUniformBitwiseXor; 3], REDUCE),
    group("subgroupAll", Class::SubgroupUniform, fixed(&[BOOL], BOOL), Op::GroupNonUniformAll, Extra::None),
    group("subgroupAny", Class::SubgroupUniform, fixed(&[BOOL], BOOL), Op::GroupNonUniformAny, Extra::None),
    group("subgroupBallot", Class::SubgroupUniform, fixed(&[BOOL], VEC4U), Op::GroupNonUniformBallot, Extra::None),
    group("subgroupBroadcast", Class::SubgroupUniform, BY_INDEX, Op::GroupNonUniformBroadcast, Extra::ConstBelow(128)),
    group("subgroupBroadcastFirst", Class::SubgroupUniform, ONE_NUMBER, Op::GroupNonUniformBroadcastFirst, Extra::None),
    group("subgroupElect", Class::Subgroup, fixed(&[], BOOL), Op::GroupNonUniformElect, Extra::None),
    group("subgroupShuffle", Class::Subgroup, BY_INDEX, Op::GroupNonUniformShuffle, Extra::Below(128)),
    group("subgroupShuffleDown", Class::SubgroupRelative, BY_DELTA, Op::GroupNonUniformShuffleDown, Extra::Below(128)),
    group("subgroupShuffleUp", Class::SubgroupRelative, BY_DELTA, Op::GroupNonUniformShuffleUp, Extra::Below(128)),
    group("subgroupShuffleXor", Class::SubgroupRelative, BY_DELTA, Op::GroupNonUniformShuffleXor, Extra::Below(128)),
    group("quadBroadcast", Class::Subgroup, BY_INDEX, Op::GroupNonUniformQuadBroadcast, Extra::ConstBelow(4)),
    group("quadSwapX", Class::Subgroup, ONE_NUMBER, Op::GroupNonUniformQuadSwap, Extra::Direction(0)),
    group("quadSwapY", Class::Subgroup, ONE_NUMBER, Op::GroupNonUniformQuadSwap, Extra::Direction(1)),
    group("quadSwapDiagonal", Class::Subgroup, ONE_NUMBER, Op::GroupNonUniformQuadSwap, Extra::Direction(2)),

    row("bufferView", Class::View, Recipe::Templated(|checker, ty, base, token| checker.view(ty, false, base, token))),
    row("bufferArrayView", Class::View, Recipe::Templated(|checker, ty, base, token| checker.view(ty, true, base, token))),
    row("bufferLength", Class::Runtime, Recipe::Special(buffer::length)),
];
