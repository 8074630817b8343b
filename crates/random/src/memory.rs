//! Where a buffer's numbers lie, from the specifications and apart from the compiler's own routine.

use halfshade_ir::Scalar;
use halfshade_testing::vulkan::{Kind, Number};

use crate::operations::bits;
use crate::program::{Buffer, Member, Packing, Program, Type, Value};

/// What fills the bytes between numbers. No shader may change it.
const PADDING: Number = Number { kind: Kind::Unsigned, size: 1, bits: 0x5a };

struct Extent {
    size: usize,
    align: usize,
    /// In the order of [`Type::scalars`].
    offsets: Vec<usize>,
}

/// Parts one after another. Those of an array start at multiples of its whole alignment.
fn sequence(parts: Vec<Extent>, packing: Packing, is_array: bool) -> Extent {
    let least = if packing == Packing::Std140 { 16 } else { 1 };
    let align = parts.iter().map(|part| part.align).fold(least, usize::max);
    let (mut size, mut offsets) = (0usize, Vec::new());
    for part in parts {
        let start = size.next_multiple_of(if is_array { align } else { part.align });
        offsets.extend(part.offsets.iter().map(|offset| start + offset));
        size = start + part.size;
    }
    Extent { size: if packing == Packing::Scalar { size } else { size.next_multiple_of(align) }, align, offsets }
}

fn extent(ty: &Type, packing: Packing, row_major: bool) -> Extent {
    match *ty {
        Type::Vector(scalar, count) => {
            let bytes = scalar.bits() as usize / 8;
            let align = if packing == Packing::Scalar { bytes } else { bytes * count.next_power_of_two() };
            Extent { size: bytes * count, align, offsets: (0..count).map(|at| at * bytes).collect() }
        }
        Type::Matrix(scalar, columns, rows) if row_major => {
            let stored = extent(&Type::Matrix(scalar, rows, columns), packing, false);
            let offsets = (0..columns * rows).map(|at| stored.offsets[at % rows * columns + at / rows]).collect();
            Extent { offsets, ..stored }
        }
        _ => {
            let parts = ty.parts().iter().map(|part| extent(part, packing, row_major)).collect();
            sequence(parts, packing, !matches!(ty, Type::Struct(..)))
        }
    }
}

fn number(scalar: Scalar, value: crate::program::Number) -> Number {
    let kind = match scalar {
        _ if scalar.is_float() => Kind::Float,
        _ if scalar.is_signed() => Kind::Signed,
        _ => Kind::Unsigned,
    };
    Number { kind, size: scalar.bits() as usize / 8, bits: bits(scalar, value) }
}

/// A buffer's contents with their padding, where `value` gives each member's.
pub fn contents<'a>(program: &Program, buffer: &'a Buffer, value: impl Fn(&'a Member) -> &'a Value) -> Vec<Number> {
    let ty = |member: &Member| &program.variables[member.variable].ty;
    let of_member = |member: &Member| {
        let natural = extent(ty(member), buffer.packing, member.row_major);
        Extent { align: natural.align.max(member.align.unwrap_or(1)), ..natural }
    };
    let whole = sequence(buffer.members.iter().map(of_member).collect(), buffer.packing, false);
    let numbers = buffer.members.iter().flat_map(|it| ty(it).scalars().into_iter().zip(value(it)));
    let mut placed: Vec<_> = whole.offsets.iter().zip(numbers.map(|(scalar, &value)| number(scalar, value))).collect();
    placed.sort_by_key(|one| one.0);
    // The length of the last array follows from the size, so that array's last stride ends the buffer.
    let size = match buffer.members.last().filter(|last| program.variables[last.variable].is_unsized) {
        Some(last) => {
            let (own, count) = (&whole.offsets[whole.offsets.len() - ty(last).len()..], ty(last).parts().len());
            own[0] + (own[own.len() / count] - own[0]) * count
        }
        None => whole.size.next_multiple_of(16),
    };
    let (mut all, mut end) = (Vec::new(), 0);
    for (&offset, number) in placed {
        all.extend(std::iter::repeat_n(PADDING, offset - end).chain([number]));
        end = offset + number.size;
    }
    all.extend(std::iter::repeat_n(PADDING, size - end));
    all
}
