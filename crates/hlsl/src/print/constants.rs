//! Literals, constant composites and specialization constants.

use halfshade_ir::spv::Op;
use halfshade_ir::{Scalar, Type, Value};

use super::Printer;
use crate::analysis::is_aggregate;
use crate::names::Kind;
use crate::table::Precedence;

/// A constant expression of more values is declared by itself. That bounds both recursion and repeated text.
const MAX_INLINE_SIZE: u8 = 16;

impl Printer<'_> {
    pub(super) fn literal(&mut self, scalar: Scalar, bits: u64) -> Precedence {
        let start = self.out.len();
        self.use_scalar(scalar);
        match scalar {
            Scalar::Bool => put!(self, if bits != 0 { "true" } else { "false" }),
            Scalar::U32 => put!(self, bits as u32, "u"),
            Scalar::I32 if bits < 1 << 31 => put!(self, bits as u32),
            // The negation would apply to a number that is too large for the type.
            Scalar::I32 if bits == 1 << 31 => put!(self, "int(0x80000000u)"),
            Scalar::I64 if bits == 1 << 63 => put!(self, "int64_t(0x8000000000000000ull)"),
            Scalar::I32 => put!(self, format_args!("{}", scalar.to_i128(bits))),
            Scalar::I64 => put!(self, format_args!("{}ll", scalar.to_i128(bits))),
            Scalar::U64 => put!(self, format_args!("{bits}ull")),
            _ if scalar.is_integer() => put!(self, Type::of(scalar), format_args!("({})", scalar.to_i128(bits))),
            _ => self.float_literal(scalar, bits),
        }
        if self.out[start..].starts_with('-') { Precedence::Prefix } else { Precedence::Postfix }
    }

    fn float_literal(&mut self, scalar: Scalar, bits: u64) {
        let number = scalar.decode(bits);
        let suffix = match scalar {
            Scalar::F16 => "h",
            Scalar::F64 => "L",
            _ => "f",
        };
        match scalar {
            _ if number.is_sign_positive() && f64::from(number as u16) == number => {
                put!(self, number as u32, ".0", suffix)
            }
            Scalar::F64 if number.is_finite() => put!(self, format_args!("{number:?}"), suffix),
            _ if number.is_finite() => put!(self, format_args!("{:?}", number as f32), suffix),
            Scalar::F16 => put!(self, format_args!("asfloat16(uint16_t({bits:#x}))")),
            Scalar::F64 => put!(self, format_args!("asdouble({:#x}u, {:#x}u)", bits as u32, bits >> 32)),
            _ => put!(self, format_args!("asfloat({bits:#x}u)")),
        }
    }

    /// A constant or a specialization constant that has no name yet.
    pub(super) fn constant(&mut self, value: Value) -> Precedence {
        if let (Some(bits), Some(scalar)) = (self.module.bits(value), self.module[value].ty.scalar()) {
            return self.literal(scalar, bits);
        }
        self.prepare(value);
        if is_aggregate(self.module, value) && !self.b.ids[value.index()].is_set() {
            self.declare_constant(value);
        }
        if self.b.ids[value.index()].is_set() { self.expression(value) } else { self.operation(value) }
    }

    /// Declares those parts of a constant, itself included, that are named or too large to be written inline.
    pub(super) fn prepare(&mut self, root: Value) {
        let (module, base) = (self.module, self.b.pending.len());
        self.b.pending.push((root, 0));
        while self.b.pending.len() > base {
            let Some((value, next)) = self.b.pending.pop() else { break };
            if self.b.sizes[value.index()] != 0 {
                continue;
            }
            let is_plain = module[value].is_constant() && module[value].ty.is_numeric();
            let parts = if is_plain { &[] } else { module.operands(value) };
            if let Some(part) = parts.get(next) {
                self.b.pending.push((value, next + 1));
                self.b.pending.extend(part.as_value().map(|part| (part, 0)));
                continue;
            }
            let parts = parts.iter().filter_map(|part| part.as_value());
            let size = parts.fold(1u8, |sum, part| sum.saturating_add(self.b.sizes[part.index()]));
            let is_named = !module[value].is_constant() && self.reach.is_named(value);
            let is_declared = size > MAX_INLINE_SIZE || is_named || module[value].op == Op::SpecConstant;
            self.b.sizes[value.index()] = if is_declared { 1 } else { size };
            if is_declared {
                self.declare_constant(value);
            }
        }
    }

    /// A specialization constant takes its value from a macro, if that is defined. Otherwise it stays one in DXC's
    /// SPIR-V, where DXC allows that.
    fn declare_constant(&mut self, value: Value) {
        let (ty, id) = (self.module[value].ty, self.reach.specialization_ids.get(&value).copied());
        let name = match id {
            Some(id) if !self.reach.is_named(value) => {
                self.claim_written(Kind::Global, |printer| put!(printer, "constant_", id))
            }
            _ => self.claim(value, "constant", Kind::Global),
        };
        let is_word = ty.scalar().is_some_and(|scalar| scalar.bits() == 32);
        self.declare(|printer| {
            if let Some(id) = id {
                put!(printer, "#ifdef SPEC_CONSTANT_", id, "\nstatic const ", ty, " ", name);
                put!(printer, " = SPEC_CONSTANT_", id, ";\n#else\n");
            }
            match id.filter(|_| is_word && !printer.reach.fixed_constants.contains_key(&value)) {
                Some(id) => {
                    printer.has_specializations = true;
                    put!(printer, "SPECIALIZED(", id, ") ");
                }
                None => put!(printer, "static const "),
            }
            printer.declarator(ty, name);
            put!(printer, " = ");
            match (printer.module.default_bits(value), ty.scalar()) {
                (Some(bits), Some(scalar)) => _ = printer.literal(scalar, bits),
                _ => _ = printer.operation(value),
            }
            put!(printer, if id.is_some() { ";\n#endif" } else { ";" });
        });
        self.b.ids[value.index()] = name;
    }
}
