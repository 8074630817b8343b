//! Writes an operation as its table row says.

use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{Operand, Scalar, Type, Value};

use super::bytes::is_byte;
use super::{Helper, Printer};
use crate::ShaderModel;
use crate::analysis::{Form, splat_of};
use crate::names::Id;
use crate::table::Precedence::{self, *};
use crate::table::{Row, Sign, Spelling};

/// An operation and what it applies to.
#[derive(Clone, Copy)]
struct Use<'a> {
    row: &'a Row,
    result: Type,
    operands: &'a [Operand],
    /// The types that the operands are converted to.
    types: [Type; 4],
}

fn with_sign(ty: Type, is_signed: bool) -> Type {
    match ty.scalar() {
        Some(scalar) if scalar.is_integer() => ty.with_scalar(Scalar::integer(scalar.bits(), is_signed)),
        _ => ty,
    }
}

impl Printer<'_> {
    fn instantiate<'a>(&self, row: &'a Row, result: Type, operands: &'a [Operand]) -> Use<'a> {
        let count = operands.iter().take(4).take_while(|operand| operand.as_value().is_some()).count();
        let mut types = [Type::VOID; 4];
        for (index, &operand) in operands[..count].iter().enumerate() {
            let ty = self.ty(operand);
            types[index] = match row.sign {
                _ if index >= row.signed_operands => ty,
                Sign::Any => ty,
                Sign::Signed | Sign::Unsigned => with_sign(ty, row.sign == Sign::Signed),
                // Bytes have room to spare, and DXC's folding of constants wraps around.
                Sign::Wrapping if !is_byte(ty) && !self.are_static(operands) => with_sign(ty, false),
                Sign::OfResult | Sign::Wrapping => with_sign(ty, result.scalar().is_some_and(Scalar::is_signed)),
            };
        }
        Use { row, result, operands: &operands[..count], types }
    }

    fn are_static(&self, operands: &[Operand]) -> bool {
        operands.iter().all(|operand| self.module[operand.value()].is_static())
    }

    pub(super) fn apply(&mut self, op: Op, row: &'static Row, result: Type, operands: &[Operand]) -> Precedence {
        let used = self.instantiate(row, result, operands);
        self.check_row(op, &used);
        let changes_sign = row.sign != Sign::Any
            && matches!(row.spelling, Spelling::Infix(..) | Spelling::Prefix(_) | Spelling::Call(_))
            && result.scalar().is_some_and(Scalar::is_integer)
            && result.scalar() != used.types[0].scalar();
        if is_byte(result) && !matches!(row.spelling, Spelling::Conversion) {
            self.convert(result, |printer| printer.spell(row, &used))
        } else if changes_sign {
            self.change_sign(result, |printer| printer.spell(row, &used))
        } else {
            self.spell(row, &used)
        }
    }

    fn spell(&mut self, row: &'static Row, used: &Use) -> Precedence {
        match row.spelling {
            Spelling::Infix(operator, precedence) => self.infix(used, operator, precedence),
            Spelling::Prefix(operator) => {
                put!(self, operator);
                self.at_least(Postfix, |printer| printer.row_operand(used, 0));
                Prefix
            }
            Spelling::Conversion => self.convert(used.result, |printer| printer.row_operand(used, 0)),
            Spelling::Call(name) => {
                put!(self, name);
                self.arguments(used)
            }
            Spelling::Template(text, precedence) => {
                self.expand(text, used);
                precedence
            }
            Spelling::Helper(..) => {
                put!(self, self.row_helper(row, used.result, used.types));
                self.arguments(used)
            }
        }
    }

    fn check_row(&mut self, op: Op, used: &Use) {
        if !used.row.takes_doubles && used.types[0].scalar() == Some(Scalar::F64) {
            self.refuse(format_args!("this operation (`{op:?}` in SPIR-V) on a `double`"));
        }
        if used.row.model > ShaderModel::V6_0 {
            self.require(used.row.model, format_args!("this operation (`{op:?}` in SPIR-V)"));
        }
        if (Op::DPdx..=Op::FwidthCoarse).contains(&op) {
            self.require_derivatives();
        }
        if (Std450::InterpolateAtCentroid.op()..=Std450::InterpolateAtOffset.op()).contains(&op) {
            self.check_interpolant(used.operands[0].value());
        }
    }

    /// DXC must know which part of the signature is meant.
    fn check_interpolant(&mut self, mut pointer: Value) {
        while let (Op::AccessChain, [base, indices @ ..]) = (self.module[pointer].op, self.module.operands(pointer)) {
            if !self.are_static(indices) {
                return self.refuse("interpolating a part of an input whose index is not constant");
            }
            pointer = base.value();
        }
    }

    pub(super) fn require_derivatives(&mut self) {
        if self.in_compute {
            self.require(ShaderModel::V6_6, "a derivative in a compute shader");
        }
    }

    /// The operator of `a op= b` and the type that `b` needs, if the operation can be written so. An unsigned `b`
    /// makes the operation unsigned.
    pub(super) fn compound_operator(
        &self,
        row: &Row,
        result: Type,
        operands: &[Operand],
    ) -> Option<(&'static str, Type)> {
        let Spelling::Infix(operator, precedence) = row.spelling else { return None };
        let types = self.instantiate(row, result, operands).types;
        let is_plain = result == self.ty(operands[0]) && (types[0] == result || row.sign == Sign::Wrapping);
        (is_plain && !is_byte(result) && !matches!(precedence, Equality | Relation))
            .then(|| (operator.trim_ascii_end(), types[1]))
    }

    fn row_operand(&mut self, used: &Use, index: usize) -> Precedence {
        let (operand, ty) = (used.operands[index], used.types[index]);
        if ty != self.ty(operand) {
            return self.with_sign_of(ty, operand);
        }
        let is_anchor = |other: &Operand| self.ty(*other) == ty && !self.module[other.value()].is_constant();
        let is_anchored = match used.row.spelling {
            _ if ty != Type::I32 => true,
            Spelling::Helper(..) => true,
            Spelling::Infix(_, Shift) => index == 1,
            _ => used.operands.iter().any(is_anchor),
        };
        self.anchored(operand, is_anchored)
    }

    fn arguments(&mut self, used: &Use) -> Precedence {
        put!(self, "(");
        for index in 0..used.operands.len() {
            self.separator(index);
            self.row_operand(used, index);
        }
        put!(self, ")");
        Postfix
    }

    /// The scalar of a splat, where the splat has no name. An operator spreads it by itself.
    pub(super) fn without_splat(&self, operand: Operand) -> Option<Operand> {
        let value = operand.value();
        let is_inline = self.plan[value].form == Form::Inline || self.module[value].is_static();
        splat_of(self.module, value).filter(|_| is_inline).map(Operand::from)
    }

    fn infix(&mut self, used: &Use, operator: &str, own: Precedence) -> Precedence {
        let scalar = |index: usize| self.without_splat(used.operands[index]);
        let right = scalar(1);
        let left = scalar(0).filter(|_| right.is_none() && own != Shift && used.types[1].is_vector());
        for (index, scalar) in [left, right].into_iter().enumerate() {
            put!(self, if index == 1 { operator } else { "" });
            let start = self.out.len();
            let found = match scalar {
                Some(scalar) => self.with_sign_of(used.types[index], scalar),
                None => self.row_operand(used, index),
            };
            // DXC warns where bitwise operators or shifts mix with others, and where comparisons chain.
            let is_clear = match own {
                BitOr | BitXor | BitAnd | Shift => found >= Prefix || (found == own && index == 0),
                Equality | Relation => found > Relation,
                _ => found > own || (found == own && index == 0),
            };
            if !is_clear {
                self.parenthesize(start);
            }
        }
        own
    }

    pub(super) fn row_helper(&mut self, row: &'static Row, result: Type, types: [Type; 4]) -> Id {
        let Spelling::Helper(stem, body) = row.spelling else { return Id::default() };
        let key = Helper::Typed(stem, body.len(), [result, types[0], types[1], types[2], types[3]]);
        self.helper(
            key,
            |printer| put!(printer, stem, "_", types[0]),
            |printer, name| {
                put!(printer, result, " ", name, "(");
                for (index, &ty) in types.iter().enumerate().filter(|(_, ty)| **ty != Type::VOID) {
                    printer.separator(index);
                    put!(printer, ty, [" a", " b", " c", " d"][index]);
                }
                put!(printer, ") {");
                for line in body.lines() {
                    put!(printer, if line.starts_with('#') { "\n" } else { "\n    " });
                    printer.expand(line, &Use { row, result, operands: &[], types });
                }
                put!(printer, "\n}");
            },
        )
    }

    fn expand(&mut self, template: &str, used: &Use) {
        let (bytes, first, mut copied) = (template.as_bytes(), used.types[0], 0);
        for (at, pair) in bytes.windows(2).enumerate() {
            let (&[mark @ (b'$' | b'%'), key], true) = (pair, pair[1].is_ascii_alphanumeric()) else { continue };
            put!(self, &template[copied..at]);
            copied = at + 2;
            match key {
                b'T' => put!(self, used.result),
                b'A' => put!(self, first),
                b'F' => put!(self, first.with_scalar(Scalar::F32)),
                b'I' => put!(self, first.with_scalar(Scalar::I32)),
                b'U' => put!(self, first.with_scalar(Scalar::U32)),
                b'V' => put!(self, first.with_scalar(used.result.scalar().unwrap_or(Scalar::I32))),
                b'W' if first.scalar() == Some(Scalar::U16) => put!(self, first.with_scalar(Scalar::U32)),
                b'W' => put!(self, first),
                b'L' | b'H' => self.extreme(first.scalar().unwrap_or(Scalar::U32), key == b'H'),
                _ => {
                    let least = if mark == b'%' { Prefix } else { Conditional };
                    self.at_least(least, |printer| printer.row_operand(used, usize::from(key - b'0')));
                }
            }
        }
        put!(self, &template[copied..]);
    }

    fn extreme(&mut self, scalar: Scalar, is_highest: bool) {
        let bits = match (scalar.is_signed(), is_highest) {
            _ if scalar.is_float() => scalar.encode(if is_highest { f64::INFINITY } else { f64::NEG_INFINITY }),
            (true, true) => scalar.mask() >> 1,
            (true, false) => (scalar.mask() >> 1) + 1,
            (false, true) => scalar.mask(),
            (false, false) => 0,
        };
        self.literal(scalar, bits);
    }
}
