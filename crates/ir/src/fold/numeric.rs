//! Operations on whole scalars, vectors and matrices: linear algebra, geometry, packing and bit casts.

use super::component::{self, Component};
use super::float::Real;
use crate::spv::{Op, Std450};
use crate::{Scalar, Type};

/// A constant scalar, vector or matrix, column by column.
#[derive(Clone, Copy)]
pub(super) struct Numeric {
    pub ty: Type,
    pub scalar: Scalar,
    pub bits: [u64; 16],
}

impl Numeric {
    pub const EMPTY: Numeric = Numeric { ty: Type::BOOL, scalar: Scalar::Bool, bits: [0; 16] };

    /// The constant whose components `bits` gives by index.
    pub fn try_new(ty: Type, mut bits: impl FnMut(usize) -> Option<u64>) -> Option<Numeric> {
        let mut numeric = Numeric { ty, scalar: ty.scalar()?, bits: [0; 16] };
        for index in 0..numeric.len() {
            numeric.bits[index] = bits(index)?;
        }
        Some(numeric)
    }

    /// The constant whose components `value` gives by column and row.
    fn of_reals(ty: Type, value: impl Fn(usize, usize) -> Real) -> Option<Numeric> {
        let rows = ty.rows() as usize;
        Numeric::try_new(ty, |index| Some(value(index / rows, index % rows).bits()))
    }

    fn rows(&self) -> usize {
        self.ty.rows() as usize
    }

    fn len(&self) -> usize {
        self.rows() * self.ty.columns() as usize
    }

    fn at(&self, column: usize, row: usize) -> Real {
        Real::from_bits(self.scalar, self.bits[column * self.rows() + row])
    }

    fn dot(&self, other: &Numeric) -> Real {
        sum(self.rows(), |row| self.at(0, row) * other.at(0, row))
    }

    fn length(&self) -> Real {
        let first = self.at(0, 0);
        if self.ty.is_scalar() { first.like(first.value.abs()) } else { self.dot(self).sqrt() }
    }

    /// The determinant of what is left of a square matrix without two sets of as many columns and rows.
    fn minor(&self, columns: u32, rows: u32) -> Real {
        let column = columns.trailing_ones() as usize;
        let terms = (0..self.rows()).filter(|row| rows >> row & 1 == 0).enumerate().map(|(position, row)| {
            let term = self.at(column, row) * self.minor(columns | 1 << column, rows | 1 << row);
            if position % 2 == 0 { term } else { -term }
        });
        terms.reduce(|sum, term| sum + term).unwrap_or(self.at(0, 0).like(1.0))
    }
}

fn sum(count: usize, term: impl Fn(usize) -> Real) -> Real {
    (1..count).fold(term(0), |sum, index| sum + term(index))
}

/// Calls `evaluate` with component `index` of each operand. A scalar stands for every component.
pub(super) fn with_components<T>(
    ty: Type,
    operands: &[Numeric],
    index: usize,
    evaluate: impl FnOnce(&[Component]) -> Option<T>,
) -> Option<T> {
    let mut components = [Component { scalar: Scalar::Bool, bits: 0 }; 4];
    for (component, operand) in components.iter_mut().zip(operands) {
        if !operand.ty.is_scalar() && operand.ty != ty.with_scalar(operand.scalar) {
            return None;
        }
        let bits = operand.bits[if operand.ty.is_scalar() { 0 } else { index }];
        *component = Component { scalar: operand.scalar, bits };
    }
    evaluate(&components[..operands.len()])
}

/// Whether operand `position` of a component-wise operation may be a scalar where the result is not.
pub(super) fn may_be_scalar(op: Op, position: usize) -> bool {
    match op {
        Op::Select => position == 0,
        Op::VectorTimesScalar | Op::MatrixTimesScalar => position == 1,
        Op::BitFieldSExtract | Op::BitFieldUExtract => position >= 1,
        Op::BitFieldInsert => position >= 2,
        _ => false,
    }
}

/// The result of an operation with at most four operands, possibly with more bits above the type's width.
pub(super) fn evaluate(op: Op, ty: Type, operands: &[Numeric]) -> Option<Numeric> {
    let scalar = ty.scalar()?;
    let result = match (op, op.std450(), operands) {
        (Op::Bitcast, _, [x]) => bitcast(ty, x),
        (Op::Any | Op::All, _, [x]) if x.scalar == Scalar::Bool => {
            let count = x.bits.iter().filter(|&&bits| bits != 0).count();
            Numeric::try_new(Type::BOOL, |_| Some(u64::from(if op == Op::Any { count > 0 } else { count == x.len() })))
        }
        (_, Some(instruction), [x]) if (Std450::PackSnorm4x8..=Std450::UnpackDouble2x32).contains(&instruction) => {
            pack(instruction, ty, x)
        }
        (_, Some(instruction), _) if is_geometric(instruction) => geometric(instruction, floats(scalar, operands)?),
        _ if op == Op::Transpose || (Op::VectorTimesMatrix..=Op::Dot).contains(&op) => {
            algebra(op, scalar, floats(scalar, operands)?)
        }
        _ if !ty.is_scalar() && operands.iter().enumerate().any(|(i, x)| x.ty.is_scalar() && !may_be_scalar(op, i)) => {
            None
        }
        _ => Numeric::try_new(ty, |index| {
            with_components(ty, operands, index, |components| component::evaluate(op, scalar, components))
        }),
    };
    result.filter(|result| result.ty == ty)
}

fn floats(scalar: Scalar, operands: &[Numeric]) -> Option<&[Numeric]> {
    (scalar.is_float() && operands.iter().all(|operand| operand.scalar == scalar)).then_some(operands)
}

/// The first component holds the lowest bits.
fn bitcast(ty: Type, x: &Numeric) -> Option<Numeric> {
    let (from, to) = (x.scalar.bits() as usize, ty.scalar()?.bits() as usize);
    let has_bits = |ty: Type| !ty.is_matrix() && ty.scalar() != Some(Scalar::Bool);
    if !has_bits(ty) || !has_bits(x.ty) || from * x.len() != to * ty.rows() as usize {
        return None;
    }
    Numeric::try_new(ty, |index| {
        let (first, skipped) = (index * to / from, index * to % from);
        let pieces = x.bits[first..(index * to + to).div_ceil(from)].iter().rev();
        Some((pieces.fold(0, |all, &bits| all << from | u128::from(bits)) >> skipped) as u64)
    })
}

fn pack(instruction: Std450, ty: Type, x: &Numeric) -> Option<Numeric> {
    let (field, count) = match instruction {
        Std450::PackDouble2x32 | Std450::UnpackDouble2x32 => return bitcast(ty, x),
        Std450::PackSnorm4x8 | Std450::UnpackSnorm4x8 => (Scalar::I8, 4),
        Std450::PackUnorm4x8 | Std450::UnpackUnorm4x8 => (Scalar::U8, 4),
        Std450::PackSnorm2x16 | Std450::UnpackSnorm2x16 => (Scalar::I16, 2),
        Std450::PackUnorm2x16 | Std450::UnpackUnorm2x16 => (Scalar::U16, 2),
        _ => (Scalar::F16, 2),
    };
    let (fields, unpacked) = (Type::vector(field, count), Type::vector(Scalar::F32, count));
    let (scale, least) = if field.is_signed() { (field.mask() >> 1, -1.0) } else { (field.mask(), 0.0) };
    if instruction >= Std450::UnpackSnorm2x16 {
        let fields = bitcast(fields, x)?;
        return Numeric::try_new(unpacked, |index| {
            let bits = fields.bits[index] & field.mask();
            let normalized = || (field.to_i128(bits) as f64 / scale as f64).max(least);
            Some(Scalar::F32.encode(if field.is_float() { field.decode(bits) } else { normalized() }))
        });
    }
    let fields = Numeric::try_new(fields, |index| {
        let real = (x.ty == unpacked).then(|| x.at(0, index))?;
        let normalized = || libm::round(real.like(real.value.clamp(least, 1.0) * scale as f64).value) as i64 as u64;
        Some(if field.is_float() { field.encode(real.value) } else { normalized() & field.mask() })
    })?;
    bitcast(ty, &fields)
}

fn algebra(op: Op, scalar: Scalar, operands: &[Numeric]) -> Option<Numeric> {
    match (op, operands) {
        (Op::Transpose, [m]) if m.ty.is_matrix() => {
            Numeric::of_reals(Type::matrix(scalar, m.ty.rows(), m.ty.columns()), |column, row| m.at(row, column))
        }
        (Op::Dot, [a, b]) if a.ty == b.ty && !a.ty.is_matrix() => Numeric::of_reals(Type::of(scalar), |_, _| a.dot(b)),
        (Op::OuterProduct, [a, b]) if a.ty.is_vector() && b.ty.is_vector() => {
            Numeric::of_reals(Type::matrix(scalar, b.ty.rows(), a.ty.rows()), |column, row| {
                a.at(0, row) * b.at(0, column)
            })
        }
        (Op::VectorTimesMatrix, [v, m]) if m.ty.is_matrix() && v.ty == m.ty.part() => {
            let ty = Type::vector(scalar, m.ty.columns());
            Numeric::of_reals(ty, |_, column| sum(v.rows(), |k| v.at(0, k) * m.at(column, k)))
        }
        (Op::MatrixTimesVector | Op::MatrixTimesMatrix, [a, b]) if a.ty.columns() == b.ty.rows() => {
            let ty = Type::matrix(scalar, b.ty.columns(), a.ty.rows());
            Numeric::of_reals(ty, |column, row| sum(b.rows(), |k| a.at(k, row) * b.at(column, k)))
        }
        _ => None,
    }
}

fn is_geometric(instruction: Std450) -> bool {
    (Std450::Length..=Std450::Refract).contains(&instruction)
        || matches!(instruction, Std450::Determinant | Std450::MatrixInverse)
}

fn geometric(instruction: Std450, operands: &[Numeric]) -> Option<Numeric> {
    let first = operands.first()?;
    let (ty, scalar, number) = (first.ty, Type::of(first.scalar), |value| first.at(0, 0).like(value));
    let is_square = ty.is_matrix() && ty.columns() == ty.rows();
    match (instruction, operands) {
        (Std450::Determinant, [m]) if is_square => Numeric::of_reals(scalar, |_, _| m.minor(0, 0)),
        (Std450::MatrixInverse, [m]) if is_square => {
            let determinant = m.minor(0, 0);
            Numeric::of_reals(ty, |column, row| {
                let minor = m.minor(1 << row, 1 << column) / determinant;
                if (column + row) % 2 == 0 { minor } else { -minor }
            })
        }
        _ if ty.is_matrix() => None,
        (Std450::Refract, [incident, normal, eta]) if normal.ty == ty && eta.ty == scalar => {
            let (cosine, eta, one) = (normal.dot(incident), eta.at(0, 0), number(1.0));
            let k = one - eta * eta * (one - cosine * cosine);
            Numeric::of_reals(ty, |_, i| match k.value < 0.0 {
                true => number(0.0),
                false => eta * incident.at(0, i) - (eta * cosine + k.sqrt()) * normal.at(0, i),
            })
        }
        _ if operands.iter().any(|operand| operand.ty != ty) => None,
        (Std450::Length, [x]) => Numeric::of_reals(scalar, |_, _| x.length()),
        (Std450::Distance, [a, b]) => {
            geometric(Std450::Length, &[Numeric::of_reals(ty, |_, i| a.at(0, i) - b.at(0, i))?])
        }
        (Std450::Normalize, [x]) => Numeric::of_reals(ty, |_, i| x.at(0, i) / x.length()),
        (Std450::Cross, [a, b]) if ty.rows() == 3 => Numeric::of_reals(ty, |_, i| {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            a.at(0, j) * b.at(0, k) - b.at(0, j) * a.at(0, k)
        }),
        (Std450::FaceForward, [normal, incident, reference]) => {
            let faces = reference.dot(incident).value < 0.0;
            Numeric::of_reals(ty, |_, i| if faces { normal.at(0, i) } else { -normal.at(0, i) })
        }
        (Std450::Reflect, [incident, normal]) => {
            Numeric::of_reals(ty, |_, i| incident.at(0, i) - number(2.0) * normal.dot(incident) * normal.at(0, i))
        }
        _ => None,
    }
}
