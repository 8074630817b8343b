//! The operations that work on each component by itself.
//!
//! Where SPIR-V leaves a result undefined, it is the one that glslang folds to, so that shaders keep their behaviour.

use super::float::Real;
use crate::Scalar;
use crate::spv::{Op, Std450};

/// One component of a constant.
#[derive(Clone, Copy)]
pub(super) struct Component {
    pub scalar: Scalar,
    pub bits: u64,
}

impl Component {
    fn signed(self) -> i64 {
        let unused = 64 - self.scalar.bits();
        (self.bits << unused) as i64 >> unused
    }

    fn real(self) -> Real {
        Real::from_bits(self.scalar, self.bits)
    }
}

/// The bits of one component of the result, possibly with more above the type's width.
pub(super) fn evaluate(op: Op, result: Scalar, operands: &[Component]) -> Option<u64> {
    let first = operands.first()?.scalar;
    let uniform = operands.iter().all(|operand| operand.scalar == first);
    match (op, operands) {
        (Op::Select, &[condition, a, b]) => (first == Scalar::Bool && a.scalar == result && b.scalar == result)
            .then_some(if condition.bits != 0 { a.bits } else { b.bits }),
        (Op::Bitcast, &[x]) => {
            (first.bits() == result.bits() && first != Scalar::Bool && result != Scalar::Bool).then_some(x.bits)
        }
        (_, &[x, exponent]) if op == Std450::Ldexp.op() => {
            (first == result && result.is_float() && exponent.scalar.is_integer()).then(|| {
                let exponent = exponent.scalar.to_i128(exponent.bits).clamp(-4096, 4096);
                result.encode(libm::ldexp(x.real().value, exponent as i32))
            })
        }
        (_, &[x]) if first.is_float() != result.is_float() && result != Scalar::Bool => convert(op, result, x),
        (Op::FConvert, &[x]) if first.is_float() && result.is_float() => Some(result.encode(x.real().value)),
        _ if operands.iter().all(|operand| operand.scalar.is_integer()) => match result {
            Scalar::Bool => compare_integers(op, operands).map(u64::from),
            _ if result.is_integer() => integer(op, result, operands),
            _ => None,
        },
        _ if !uniform => None,
        _ if result == Scalar::Bool && first == Scalar::Bool => logical(op, operands).map(u64::from),
        _ if result == Scalar::Bool => compare_floats(op, operands).map(u64::from),
        _ if result == first && result.is_float() => float(op, operands),
        _ => None,
    }
}

/// Between an integer and a floating-point type.
fn convert(op: Op, result: Scalar, x: Component) -> Option<u64> {
    match op {
        Op::ConvertSToF if x.scalar.is_integer() => Some(result.encode_integer(x.signed().into())),
        Op::ConvertUToF if x.scalar.is_integer() => Some(result.encode_integer(x.bits.into())),
        Op::ConvertFToS | Op::ConvertFToU if result.is_integer() => {
            // Out of range, x86 yields the least value of the signed type that it converts through.
            let unsigned = op == Op::ConvertFToU;
            let through = if result.bits() + u32::from(unsigned) > 32 { 64 } else { 32 };
            let (value, half) = (x.real().value, 1i128 << (through - 1));
            Some(match value as i128 {
                _ if value.is_nan() => half as u64,
                whole if unsigned && result.bits() == 64 && whole >= half => u64::try_from(whole).unwrap_or(0),
                whole if (-half..half).contains(&whole) => whole as u64,
                _ => half as u64,
            })
        }
        _ => None,
    }
}

fn logical(op: Op, operands: &[Component]) -> Option<bool> {
    Some(match (op, operands) {
        (Op::LogicalNot, [a]) => a.bits == 0,
        (Op::LogicalAnd, [a, b]) => a.bits & b.bits != 0,
        (Op::LogicalOr, [a, b]) => a.bits | b.bits != 0,
        (Op::LogicalEqual, [a, b]) => a.bits == b.bits,
        (Op::LogicalNotEqual, [a, b]) => a.bits != b.bits,
        _ => return None,
    })
}

fn compare_integers(op: Op, operands: &[Component]) -> Option<bool> {
    let &[a, b] = operands else { return None };
    Some(match op {
        _ if a.scalar.bits() != b.scalar.bits() => return None,
        Op::IEqual => a.bits == b.bits,
        Op::INotEqual => a.bits != b.bits,
        Op::ULessThan => a.bits < b.bits,
        Op::ULessThanEqual => a.bits <= b.bits,
        Op::UGreaterThan => a.bits > b.bits,
        Op::UGreaterThanEqual => a.bits >= b.bits,
        Op::SLessThan => a.signed() < b.signed(),
        Op::SLessThanEqual => a.signed() <= b.signed(),
        Op::SGreaterThan => a.signed() > b.signed(),
        Op::SGreaterThanEqual => a.signed() >= b.signed(),
        _ => return None,
    })
}

fn compare_floats(op: Op, operands: &[Component]) -> Option<bool> {
    let (a, b) = match (op, operands) {
        (Op::IsNan, [x]) => return Some(x.real().value.is_nan()),
        (Op::IsInf, [x]) => return Some(x.real().value.is_infinite()),
        (_, [a, b]) => (a.real().value, b.real().value),
        _ => return None,
    };
    let unordered = a.is_nan() || b.is_nan();
    Some(match op {
        Op::FOrdEqual => a == b,
        Op::FOrdNotEqual => !unordered && a != b,
        Op::FOrdLessThan => a < b,
        Op::FOrdLessThanEqual => a <= b,
        Op::FOrdGreaterThan => a > b,
        Op::FOrdGreaterThanEqual => a >= b,
        Op::FUnordEqual => unordered || a == b,
        Op::FUnordNotEqual => a != b,
        Op::FUnordLessThan => unordered || a < b,
        Op::FUnordLessThanEqual => unordered || a <= b,
        Op::FUnordGreaterThan => unordered || a > b,
        Op::FUnordGreaterThanEqual => unordered || a >= b,
        _ => return None,
    })
}

/// The index of the highest set bit, or -1.
fn highest_bit(bits: u64) -> u64 {
    bits.checked_ilog2().map_or(u64::MAX, u64::from)
}

fn integer(op: Op, result: Scalar, operands: &[Component]) -> Option<u64> {
    let width = result.bits();
    let fits = |operand: &Component| operand.scalar.bits() == width;
    // A field that does not lie within the value is undefined.
    let field = |offset: Component, count: Component| {
        (offset.bits.checked_add(count.bits)? <= width.into())
            .then(|| (offset.bits as u32 % 64, ((1u128 << count.bits) - 1) as u64))
    };
    let amount = |by: Component| by.bits as u32 % width.max(32);
    Some(match (op, operands) {
        (Op::SConvert, [x]) => x.signed() as u64,
        (Op::UConvert, [x]) => x.bits,
        (Op::BitCount, [x]) => x.bits.count_ones().into(),
        (_, [x]) if op == Std450::FindILsb.op() => highest_bit(x.bits & x.bits.wrapping_neg()),
        (_, [x]) if op == Std450::FindUMsb.op() => highest_bit(x.bits),
        (_, [x]) if op == Std450::FindSMsb.op() => highest_bit((x.signed() ^ x.signed() >> 63) as u64),
        _ if !fits(&operands[0]) => return None,
        (Op::ShiftLeftLogical, &[x, by]) => x.bits << amount(by),
        (Op::ShiftRightLogical, &[x, by]) => x.bits >> amount(by),
        (Op::ShiftRightArithmetic, &[x, by]) => (x.signed() >> amount(by)) as u64,
        (Op::BitFieldUExtract, &[x, offset, count]) => field(offset, count).map_or(0, |(at, mask)| x.bits >> at & mask),
        (Op::BitFieldSExtract, &[x, offset, count]) => field(offset, count).map_or(0, |(at, mask)| {
            let sign = mask ^ mask >> 1;
            (x.bits >> at & mask ^ sign).wrapping_sub(sign)
        }),
        (Op::BitFieldInsert, &[x, new, offset, count]) if fits(&new) => {
            field(offset, count).map_or(x.bits, |(at, mask)| x.bits & !(mask << at) | (new.bits & mask) << at)
        }
        _ if !operands.iter().all(fits) => return None,
        (Op::SNegate, [x]) => x.bits.wrapping_neg(),
        (Op::Not, [x]) => !x.bits,
        (Op::BitReverse, [x]) => x.bits.reverse_bits() >> (64 - width),
        (Op::IAdd, [a, b]) => a.bits.wrapping_add(b.bits),
        (Op::ISub, [a, b]) => a.bits.wrapping_sub(b.bits),
        (Op::IMul, [a, b]) => a.bits.wrapping_mul(b.bits),
        (Op::BitwiseAnd, [a, b]) => a.bits & b.bits,
        (Op::BitwiseOr, [a, b]) => a.bits | b.bits,
        (Op::BitwiseXor, [a, b]) => a.bits ^ b.bits,
        (Op::UDiv, [a, b]) => a.bits.checked_div(b.bits).unwrap_or(u64::MAX),
        (Op::SDiv, [_, b]) if b.bits == 0 => result.mask() >> 1,
        (Op::SDiv, [a, b]) => a.signed().wrapping_div(b.signed()) as u64,
        (Op::UMod | Op::SRem | Op::SMod, [a, b]) if b.bits == 0 => a.bits,
        (Op::UMod, [a, b]) => a.bits % b.bits,
        (Op::SRem, [a, b]) => a.signed().wrapping_rem(b.signed()) as u64,
        (Op::SMod, [a, b]) => match a.signed().wrapping_rem(b.signed()) {
            rest if rest != 0 && (rest < 0) != (b.signed() < 0) => (rest + b.signed()) as u64,
            rest => rest as u64,
        },
        _ => match (op.std450()?, operands) {
            (Std450::SAbs, [x]) => x.signed().unsigned_abs(),
            (Std450::SSign, [x]) => x.signed().signum() as u64,
            (Std450::UMin, [a, b]) => a.bits.min(b.bits),
            (Std450::UMax, [a, b]) => a.bits.max(b.bits),
            (Std450::SMin, [a, b]) => a.signed().min(b.signed()) as u64,
            (Std450::SMax, [a, b]) => a.signed().max(b.signed()) as u64,
            (Std450::UClamp, [x, low, high]) => x.bits.max(low.bits).min(high.bits),
            (Std450::SClamp, [x, low, high]) => x.signed().max(low.signed()).min(high.signed()) as u64,
            _ => return None,
        },
    })
}

/// The two members of the struct that an operation yields for one component.
pub(super) fn evaluate_pair(op: Op, operands: &[Component]) -> Option<[u64; 2]> {
    match *operands {
        [x] if x.scalar.is_float() => match op.std450()? {
            Std450::ModfStruct => Some(<[f64; 2]>::from(libm::modf(x.real().value)).map(|part| x.scalar.encode(part))),
            Std450::FrexpStruct => {
                let (significand, exponent) = libm::frexp(x.real().value);
                Some([x.scalar.encode(significand), exponent as u64])
            }
            _ => None,
        },
        [a, b] if a.scalar.is_integer() && a.scalar == b.scalar => {
            let wide = match op {
                Op::ISubBorrow => return Some([a.bits.wrapping_sub(b.bits), (a.bits < b.bits).into()]),
                Op::IAddCarry => u128::from(a.bits) + u128::from(b.bits),
                Op::UMulExtended => u128::from(a.bits) * u128::from(b.bits),
                Op::SMulExtended => (i128::from(a.signed()) * i128::from(b.signed())) as u128,
                _ => return None,
            };
            Some([wide as u64, (wide >> a.scalar.bits()) as u64])
        }
        _ => None,
    }
}

// GLSL's definitions, which decide what happens to a NaN.
fn min(x: f64, y: f64) -> f64 {
    if y < x { y } else { x }
}

fn max(x: f64, y: f64) -> f64 {
    if x < y { y } else { x }
}

fn float(op: Op, operands: &[Component]) -> Option<u64> {
    let scalar = operands[0].scalar;
    let sign = 1 << (scalar.bits() - 1);
    match *operands {
        // These two leave the payload of a NaN alone.
        [x] if op == Op::FNegate => Some(x.bits ^ sign),
        [x] if op == Std450::FAbs.op() => Some(x.bits & !sign),
        [x] => unary(op, x.real()).map(|value| scalar.encode(value)),
        [a, b] => binary(op, a.real(), b.real()).map(|value| scalar.encode(value)),
        [a, b, c] => ternary(op.std450()?, a.real(), b.real(), c.real()).map(Real::bits),
        _ => None,
    }
}

fn unary(op: Op, real: Real) -> Option<f64> {
    let x = real.value;
    let Some(instruction) = op.std450() else {
        return match op {
            Op::QuantizeToF16 => {
                let half = Real::from_bits(Scalar::F16, Scalar::F16.encode(x)).value;
                Some(if half.abs() < Scalar::F16.decode(0x400) { 0f64.copysign(x) } else { half })
            }
            _ => (Op::DPdx..=Op::FwidthCoarse).contains(&op).then_some(0.0),
        };
    };
    Some(match instruction {
        // The direction of a tie is the implementation's choice.
        Std450::Round if x - libm::floor(x) == 0.5 => libm::ceil(x),
        Std450::Round | Std450::RoundEven => libm::roundeven(x),
        Std450::Trunc => libm::trunc(x),
        Std450::Floor => libm::floor(x),
        Std450::Ceil => libm::ceil(x),
        Std450::Fract => x - libm::floor(x),
        Std450::FSign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Std450::Radians => x.to_radians(),
        Std450::Degrees => x.to_degrees(),
        Std450::Sin => libm::sin(x),
        Std450::Cos => libm::cos(x),
        Std450::Tan => libm::tan(x),
        Std450::Asin => libm::asin(x),
        Std450::Acos => libm::acos(x),
        Std450::Atan => libm::atan(x),
        Std450::Sinh => libm::sinh(x),
        Std450::Cosh => libm::cosh(x),
        Std450::Tanh => libm::tanh(x),
        Std450::Asinh => libm::asinh(x),
        Std450::Acosh => libm::acosh(x),
        Std450::Atanh => libm::atanh(x),
        Std450::Exp => libm::exp(x),
        Std450::Log => libm::log(x),
        Std450::Exp2 => libm::exp2(x),
        Std450::Log2 => libm::log2(x),
        Std450::Sqrt => libm::sqrt(x),
        Std450::InverseSqrt => 1.0 / libm::sqrt(x),
        _ => return None,
    })
}

fn binary(op: Op, a: Real, b: Real) -> Option<f64> {
    let (x, y) = (a.value, b.value);
    Some(match op {
        Op::FAdd => x + y,
        Op::FSub => x - y,
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => x * y,
        Op::FDiv => x / y,
        Op::FRem => libm::fmod(x, y),
        Op::FMod => match libm::fmod(x, y) {
            0.0 => 0.0,
            rest if (rest < 0.0) != (y < 0.0) => rest + y,
            rest => rest,
        },
        _ => match op.std450()? {
            Std450::Atan2 => libm::atan2(x, y),
            Std450::Pow => libm::pow(x, y),
            Std450::FMin => min(x, y),
            Std450::FMax => max(x, y),
            Std450::NMin => libm::fmin(x, y),
            Std450::NMax => libm::fmax(x, y),
            Std450::Step if y < x => 0.0,
            Std450::Step => 1.0,
            _ => return None,
        },
    })
}

fn ternary(instruction: Std450, a: Real, b: Real, c: Real) -> Option<Real> {
    Some(match instruction {
        Std450::FClamp => a.like(min(max(a.value, b.value), c.value)),
        Std450::NClamp => a.like(libm::fmin(libm::fmax(a.value, b.value), c.value)),
        Std450::FMix => a * (a.like(1.0) - c) + b * c,
        Std450::SmoothStep => {
            let t = a.like(min(max(((c - a) / (b - a)).value, 0.0), 1.0));
            t * t * (a.like(3.0) - a.like(2.0) * t)
        }
        Std450::Fma => a.fma(b, c),
        _ => return None,
    })
}
