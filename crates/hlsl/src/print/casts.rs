//! Conversions, and reinterpreting bits. HLSL's `as...` intrinsics keep the width of each component, and know no 64-bit integers.

use halfshade_ir::{Operand, Scalar, Type};

use super::bytes::is_byte;
use super::expression::COMPONENTS;
use super::{Helper, Printer};
use crate::table::Precedence;

/// The unsigned type of the same shape and width.
pub(super) fn bits_of(ty: Type) -> Type {
    ty.with_scalar(Scalar::integer(ty.scalar().map_or(32, Scalar::bits), false))
}

impl Printer<'_> {
    /// Converts the value of what `write` writes. A vector gets a cast and not a constructor, since DXC's SPIR-V
    /// flattens nested constructors and skips the conversion in the inner one.
    pub(super) fn convert(&mut self, to: Type, write: impl FnOnce(&mut Self) -> Precedence) -> Precedence {
        if to.is_vector() && !is_byte(to) {
            put!(self, "(", to, ")");
            self.at_least(Precedence::Prefix, write);
            return Precedence::Prefix;
        }
        self.conversion(to);
        put!(self, "(");
        write(self);
        put!(self, ")");
        Precedence::Postfix
    }

    /// Reads what `write` writes, a `from`, as a `to` of the same shape and width. Neither is a `double`.
    pub(super) fn reinterpret(&mut self, from: Type, to: Type, write: impl FnOnce(&mut Self)) {
        if from == to {
            return write(self);
        }
        let is_integer = |ty: Type| ty.scalar().is_some_and(Scalar::is_integer);
        let intrinsic = match to.scalar() {
            _ if from.is_scalar() && is_integer(from) && is_integer(to) => None,
            Some(Scalar::U32) if from.scalar() == Some(Scalar::Bool) => None,
            Some(Scalar::F16) => Some("asfloat16("),
            Some(Scalar::I16) => Some("asint16("),
            Some(Scalar::U16) => Some("asuint16("),
            Some(Scalar::F32) => Some("asfloat("),
            Some(Scalar::I32) => Some("asint("),
            Some(Scalar::U32) => Some("asuint("),
            _ => None,
        };
        let Some(intrinsic) = intrinsic else {
            let write = |printer: &mut Self| {
                write(printer);
                Precedence::Conditional
            };
            return self.at_least(Precedence::Postfix, |printer| printer.convert(to, write));
        };
        to.scalar().inspect(|&scalar| self.use_scalar(scalar));
        put!(self, intrinsic);
        write(self);
        put!(self, ")");
    }

    pub(super) fn bitcast(&mut self, to: Type, operand: Operand) -> Precedence {
        let from = self.ty(operand);
        let (Some(source), Some(target)) = (from.scalar(), to.scalar()) else {
            put!(self, from, to);
            return Precedence::Postfix;
        };
        if from == to {
            return self.expression(operand.value());
        }
        if source.bits() == target.bits() && source != Scalar::F64 && target != Scalar::F64 {
            self.reinterpret(from, to, |printer| _ = printer.anchored(operand, false));
            return Precedence::Postfix;
        }
        let name = self.helper(
            Helper::Typed("bitcast", 0, [to, from, Type::VOID, Type::VOID, Type::VOID]),
            |printer| put!(printer, from, "_as_", to),
            |printer, name| {
                put!(printer, to, " ", name, "(", from, " a) {");
                printer.take_bits(from);
                put!(printer, "\n    ", bits_of(to), " result = ", bits_of(to), "(");
                printer.regroup(from, to);
                put!(printer, if is_byte(to) { ") & 255u" } else { ")" }, ";\n    return ");
                if target == Scalar::F64 {
                    let words = to.with_scalar(Scalar::U32);
                    put!(printer, "asdouble(", words, "(result), ", words, "(result >> 32))");
                } else {
                    printer.reinterpret(bits_of(to), to, |printer| put!(printer, "result"));
                }
                put!(printer, ";\n}");
            },
        );
        put!(self, name, "(", operand, ")");
        Precedence::Postfix
    }

    /// Declares `bits` as the unsigned form of `a`.
    fn take_bits(&mut self, from: Type) {
        let unsigned = bits_of(from);
        if from.scalar() == Some(Scalar::F64) {
            put!(self, "\n    ", from.with_scalar(Scalar::U32), " low, high;\n    asuint(a, low, high);");
            return put!(self, "\n    ", unsigned, " bits = ", unsigned, "(low) | (", unsigned, "(high) << 32);");
        }
        put!(self, "\n    ", unsigned, " bits = ");
        self.reinterpret(from, unsigned, |printer| put!(printer, "a"));
        put!(self, ";");
    }

    /// The components of `to`, made of those of `bits`. The first component holds the lowest bits.
    fn regroup(&mut self, from: Type, to: Type) {
        let width = |ty: Type| ty.scalar().map_or(32, Scalar::bits);
        let (source, target) = (width(from), width(to));
        for component in 0..to.rows() {
            self.separator(component as usize);
            let low = component * target;
            for piece in low / source..(low + target).div_ceil(source) {
                put!(self, if piece * source > low { " | (" } else { "" }, bits_of(to).part(), "(bits");
                if from.is_vector() {
                    put!(self, ".", COMPONENTS[piece as usize % 4]);
                }
                match (piece * source).cmp(&low) {
                    std::cmp::Ordering::Less => put!(self, " >> ", low - piece * source, ")"),
                    std::cmp::Ordering::Equal => put!(self, ")"),
                    std::cmp::Ordering::Greater => put!(self, ") << ", piece * source - low, ")"),
                }
            }
        }
    }
}
