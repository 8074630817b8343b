//! The rows of SPIR-V's core operations.

use halfshade_ir::spv::Op;

use super::Precedence::*;
use super::{Row, Spelling, call, helper, infix, row, rows, template};
use crate::ShaderModel;

const fn prefix(operator: &'static str) -> Row {
    row(Spelling::Prefix(operator)).doubles()
}

const fn negated(text: &'static str) -> Row {
    row(Spelling::Template(text, Prefix)).doubles()
}

const CONVERT: Row = row(Spelling::Conversion).doubles();

/// `SMod` where HLSL needs a constant expression, which cannot call a function.
pub const CONSTANT_MODULO: &Row = &row(Spelling::Template("(%0 % %1 + %1) % %1", Product)).signed();

/// The high half of a product comes from 16-bit pieces, since 64-bit integers are an optional feature.
macro_rules! wide_product {
    ($correction:literal) => {
        concat!(
            "$U x = $U(a), y = $U(b);\n",
            "$U inner = (x >> 16) * (y & 0xffffu) + ((x & 0xffffu) * (y & 0xffffu) >> 16);\n",
            "$U outer = (x & 0xffffu) * (y >> 16) + (inner & 0xffffu);\n",
            "$U high = (x >> 16) * (y >> 16) + (inner >> 16) + (outer >> 16);\n",
            $correction,
            "$T result = {$A(x * y), $A(high)};\nreturn result;"
        )
    };
}

/// The dot product of two vectors of integers, in the width of the result. Like `abs`, `dot` wraps around in DXIL.
pub fn integer_dot(op: Op) -> &'static Row {
    const DOT: Row = template("dot($V($0), $V($1))");
    match op {
        Op::UDot => &const { DOT.unsigned() },
        Op::SDot => &const { DOT.signed() },
        _ => &const { DOT.signed().first(1) },
    }
}

rows! {
    pub(super) fn row_of(Op) {
        SNegate => prefix("-").wrapping(),
        FNegate => prefix("-"),
        Not => prefix("~").like_result(),
        LogicalNot => prefix("!"),
        IAdd => infix(" + ", Sum).wrapping(),
        ISub => infix(" - ", Sum).wrapping(),
        IMul => infix(" * ", Product).wrapping(),
        FAdd => infix(" + ", Sum),
        FSub => infix(" - ", Sum),
        FMul | VectorTimesScalar | MatrixTimesScalar => infix(" * ", Product),
        FDiv => infix(" / ", Product),
        UDiv => infix(" / ", Product).unsigned(),
        SDiv => infix(" / ", Product).signed(),
        UMod => infix(" % ", Product).unsigned(),
        SRem => infix(" % ", Product).signed(),
        // `%` has the sign of the dividend, and these have that of the divisor.
        SMod => helper("mod", "$A rest = a % b;\nreturn select(and(rest != 0, (rest ^ b) < 0), rest + b, rest);").signed(),
        FMod => helper("mod", "return a - b * floor(a / b);"),
        // `fmod` goes through `frac`, which loses the low bits of the result.
        FRem => helper("rem", "return a - b * trunc(a / b);"),

        ShiftLeftLogical => infix(" << ", Shift).like_result().first(1),
        ShiftRightLogical => infix(" >> ", Shift).unsigned().first(1),
        ShiftRightArithmetic => infix(" >> ", Shift).signed().first(1),
        BitwiseAnd => infix(" & ", BitAnd).like_result(),
        BitwiseOr => infix(" | ", BitOr).like_result(),
        BitwiseXor => infix(" ^ ", BitXor).like_result(),
        BitReverse => template("$T(reversebits($0))").unsigned(),
        BitCount => template("$T(countbits($0))").unsigned(),
        // A shift by 32 is one by 0.
        BitFieldInsert => helper(
            "insert_bits",
            "uint mask = (d < 32 ? (1u << d) - 1u : ~0u) << c;\nreturn $T((a & ~mask) | ((b << c) & mask));"
        ).unsigned(),
        BitFieldUExtract => helper("extract_bits", "return c == 0 ? ($T)0 : $T((a << (32 - b - c)) >> (32 - c));")
            .unsigned().first(1),
        BitFieldSExtract => helper("extract_signed_bits", "return c == 0 ? ($T)0 : $T((a << (32 - b - c)) >> (32 - c));")
            .signed().first(1),
        IAddCarry => helper("add_carry", "$T result = {a + b, $A(a + b < a)};\nreturn result;").unsigned(),
        ISubBorrow => helper("sub_borrow", "$T result = {a - b, $A(a < b)};\nreturn result;").unsigned(),
        UMulExtended => helper("mul_extended", wide_product!("")),
        SMulExtended => helper("mul_extended", wide_product!("high -= (x >> 31) * y + (y >> 31) * x;\n")),

        IEqual | FOrdEqual | LogicalEqual => infix(" == ", Equality),
        INotEqual | FUnordNotEqual | LogicalNotEqual => infix(" != ", Equality),
        FOrdNotEqual => helper("differs", "return or(a < b, a > b);").doubles(),
        FUnordEqual => helper("may_equal", "return !or(a < b, a > b);").doubles(),
        FOrdLessThan => infix(" < ", Relation),
        FOrdGreaterThan => infix(" > ", Relation),
        FOrdLessThanEqual => infix(" <= ", Relation),
        FOrdGreaterThanEqual => infix(" >= ", Relation),
        FUnordLessThan => negated("!(%0 >= %1)"),
        FUnordGreaterThan => negated("!(%0 <= %1)"),
        FUnordLessThanEqual => negated("!(%0 > %1)"),
        FUnordGreaterThanEqual => negated("!(%0 < %1)"),
        SLessThan => infix(" < ", Relation).signed(),
        SGreaterThan => infix(" > ", Relation).signed(),
        SLessThanEqual => infix(" <= ", Relation).signed(),
        SGreaterThanEqual => infix(" >= ", Relation).signed(),
        ULessThan => infix(" < ", Relation).unsigned(),
        UGreaterThan => infix(" > ", Relation).unsigned(),
        ULessThanEqual => infix(" <= ", Relation).unsigned(),
        UGreaterThanEqual => infix(" >= ", Relation).unsigned(),
        // These forms take vectors and evaluate every operand. The printer uses operators where neither matters.
        LogicalAnd => call("and"),
        LogicalOr => call("or"),
        Select => call("select").doubles(),
        Any => call("any"),
        All => call("all"),
        IsNan => call("isnan"),
        IsInf => call("isinf"),

        ConvertFToU | ConvertFToS | FConvert => CONVERT,
        ConvertSToF | SConvert => CONVERT.signed(),
        ConvertUToF | UConvert => CONVERT.unsigned(),
        QuantizeToF16 => template("f16tof32(f32tof16($0))"),

        // A column of the IR is a row in HLSL, so that `m[i]` means the same. Products therefore swap their sides.
        MatrixTimesVector | VectorTimesMatrix | MatrixTimesMatrix => template("mul($1, $0)"),
        Transpose => call("transpose").doubles(),
        Dot => call("dot"),
        SDot => template("dot4add_i8packed($0, $1, int(0))").unsigned().since(ShaderModel::V6_4),
        SUDot => helper(
            "dot_mixed",
            "return dot(int4((uint4)a << uint4(24, 16, 8, 0)) >> 24, int4((b >> uint4(0, 8, 16, 24)) & 255u));"
        ).unsigned(),
        UDot => template("dot4add_u8packed($0, $1, 0u)").unsigned().since(ShaderModel::V6_4),

        DPdx => call("ddx"),
        DPdy => call("ddy"),
        Fwidth => call("fwidth"),
        DPdxFine => call("ddx_fine"),
        DPdyFine => call("ddy_fine"),
        FwidthFine => helper("fwidth_fine", "return abs(ddx_fine(a)) + abs(ddy_fine(a));"),
        DPdxCoarse => call("ddx_coarse"),
        DPdyCoarse => call("ddy_coarse"),
        FwidthCoarse => helper("fwidth_coarse", "return abs(ddx_coarse(a)) + abs(ddy_coarse(a));"),
        IsHelperInvocationEXT => call("IsHelperLane").since(ShaderModel::V6_6),
    }
}
