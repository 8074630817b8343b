//! Conversions, and reinterpreting bits. HLSL's `as...` intrinsics keep the width of each component, and know no 64-bit integers.

use std::ops::Range;

use halfshade_ir::{Operand, Scalar, Type};

use super::bytes::is_byte;
use super::expression::COMPONENTS;
use super::{Helper, Printer};
use crate::table::Precedence;

/// The unsigned type of the same shape and width.
pub(super) fn bits_of(ty: Type) -> Type {
    ty.with_scalar(Scalar::integer(ty.scalar().map_or(32, Scalar::bits), false))
}

/// Whether two different types are the signed and the unsigned form of one that HLSL has.
fn differ_in_sign(from: Type, to: Type) -> bool {
    let is_integer = |ty: Type| ty.scalar().is_some_and(Scalar::is_integer);
    is_integer(from) && is_integer(to) && !is_byte(to) && bits_of(from) == bits_of(to)
}

/// Where the text has a conversion between a signed type and its unsigned one.
pub(super) struct SignChange {
    whole: Range<usize>,
    inner: Range<usize>,
    /// Of the inner text.
    precedence: Precedence,
}

impl Printer<'_> {
    /// Writes an integer scalar or vector with the signedness of `ty`, or any other value as it is.
    pub(super) fn with_sign_of(&mut self, ty: Type, operand: Operand) -> Precedence {
        let (value, from) = (operand.value(), self.ty(operand));
        let Some(scalar) = ty.scalar().filter(|&scalar| Some(scalar) != from.scalar()) else {
            return self.expression(value);
        };
        let (to, write) = (from.with_scalar(scalar), |printer: &mut Self| printer.expression(value));
        match self.module.bits(value) {
            _ if is_byte(to) => self.convert(to, write),
            Some(bits) if !scalar.is_signed() && bits <= scalar.mask() >> 1 => self.literal(scalar, bits),
            _ => self.change_sign(to, write),
        }
    }

    /// Converts what `write` writes, which differs from a `to` in its sign alone. Two such conversions cancel.
    pub(super) fn change_sign(&mut self, to: Type, write: impl FnOnce(&mut Self) -> Precedence) -> Precedence {
        let start = self.out.len();
        match self.bit_intrinsic(to).filter(|_| to.is_vector()) {
            Some(intrinsic) => put!(self, intrinsic),
            None if to.is_vector() => put!(self, "((", to, ")("),
            None => put!(self, to, "("),
        }
        let (at, closer) = (self.out.len(), if self.out[start..].starts_with('(') { "))" } else { ")" });
        match self.without_sign_change(write) {
            Ok(precedence) => {
                self.out.drain(start..at);
                precedence
            }
            Err(precedence) => {
                let inner = at..self.out.len();
                put!(self, closer);
                self.sign_change = Some(SignChange { whole: start..self.out.len(), inner, precedence });
                Precedence::Postfix
            }
        }
    }

    /// Runs `write`. If all that it writes is a change of sign, only the inner text stays and the result is `Ok`.
    pub(super) fn without_sign_change(
        &mut self,
        write: impl FnOnce(&mut Self) -> Precedence,
    ) -> Result<Precedence, Precedence> {
        let start = self.out.len();
        self.sign_change = None;
        let found = write(self);
        let change = self.sign_change.take().filter(|change| change.whole == (start..self.out.len())).ok_or(found)?;
        self.out.truncate(change.inner.end);
        self.out.drain(start..change.inner.start);
        Ok(change.precedence)
    }

    /// The intrinsic that reads bits as a type, with its parenthesis.
    fn bit_intrinsic(&mut self, to: Type) -> Option<&'static str> {
        let scalar = to.scalar()?;
        self.use_scalar(scalar);
        Some(match scalar {
            Scalar::F16 => "asfloat16(",
            Scalar::I16 => "asint16(",
            Scalar::U16 => "asuint16(",
            Scalar::F32 => "asfloat(",
            Scalar::I32 => "asint(",
            Scalar::U32 => "asuint(",
            _ => return None,
        })
    }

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
    /// `write` writes a name, a call or a selection, or else the result is an argument.
    pub(super) fn reinterpret(&mut self, from: Type, to: Type, write: impl FnOnce(&mut Self)) {
        if from == to {
            return write(self);
        }
        if differ_in_sign(from, to) {
            self.change_sign(to, |printer| {
                write(printer);
                Precedence::Postfix
            });
            return;
        }
        let Some(intrinsic) = self.bit_intrinsic(to).filter(|_| from.scalar() != Some(Scalar::Bool)) else {
            let write = |printer: &mut Self| {
                write(printer);
                Precedence::Conditional
            };
            return self.at_least(Precedence::Postfix, |printer| printer.convert(to, write));
        };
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
        if differ_in_sign(from, to) {
            return self.change_sign(to, |printer| printer.anchored(operand, false));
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
