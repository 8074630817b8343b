//! 8-bit integers, which HLSL lacks. Each is held in an `int` or a `uint`, and brought back into range after every
//! operation that could leave it.

use halfshade_ir::{Scalar, Type};

use super::buffers::Address;
use super::{Helper, Printer};

pub(super) fn is_byte(ty: Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::I8 | Scalar::U8))
}

impl Printer<'_> {
    /// What converts to a type when `(` follows it.
    pub(super) fn conversion(&mut self, ty: Type) {
        if !is_byte(ty) {
            return put!(self, ty);
        }
        let is_signed = ty.scalar() == Some(Scalar::I8);
        let name = self.helper(
            Helper::Typed("byte", 0, [ty; 5]),
            |printer| {
                put!(
                    printer,
                    if is_signed { "to_int8" } else { "to_uint8" },
                    ["", "x2", "x3", "x4"][ty.rows() as usize - 1]
                )
            },
            |printer, name| {
                put!(printer, ty, " ", name, "(", ty, " a) {\n    return ");
                put!(printer, if is_signed { "(a << 24) >> 24" } else { "a & 255u" }, ";\n}");
            },
        );
        put!(self, name);
    }

    /// The body of the helper that loads or stores one byte of a storage buffer. Other invocations may be writing the
    /// rest of its word, so a store is atomic.
    pub(super) fn access_byte(&mut self, address: Address, ty: Type, is_store: bool) {
        if is_store {
            for operation in [
                "And(_offset & ~3u, ~(255u << (_offset % 4 * 8)));",
                "Or(_offset & ~3u, (uint(_value) & 255u) << (_offset % 4 * 8));",
            ] {
                put!(self, "\n    ");
                self.buffer(address);
                put!(self, ".Interlocked", operation);
            }
            return;
        }
        put!(self, "\n    return ");
        self.conversion(ty);
        put!(self, "(");
        self.buffer(address);
        put!(self, ".Load(_offset & ~3u) >> (_offset % 4 * 8));");
    }
}
