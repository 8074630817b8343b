//! Loads and stores values of 16- and 32-bit types in memory that is declared as plain words, by the std430 rule.

use crate::diagnostic::Diagnostic;
use crate::layout::{Layout, Layouts, Rule};
use crate::spv::scope::{DEVICE, WORKGROUP};
use crate::spv::{Op, StorageClass};
use crate::{Builder, Module, Operand, Scalar, Type, TypeKind, Value};

pub const LAYOUT: Layout = Layout { rule: Rule::Std430, row_major: false };
/// Nested structs multiply, so one copy can outgrow its source.
const MAX_INSTRUCTIONS: usize = 1 << 22;
/// The longest array of scalars or vectors that is copied without a loop.
const UNROLLED: i128 = 4;
const HALVES: Type = Type::vector(Scalar::F16, 2);

/// A number of bytes: a `U32` value, if any, and a constant.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offset {
    pub dynamic: Option<Value>,
    pub constant: u32,
}

impl Offset {
    /// The offset of the part of a `ty` at this offset that a `U32` index selects.
    pub fn part(self, ir: &mut Builder, layouts: &mut Layouts, ty: Type, index: Value) -> Offset {
        match ir.bits(index) {
            Some(index) => self.known_part(ir, layouts, ty, index as u32),
            None => {
                let stride = layouts.extent(ir, ty, LAYOUT).stride as u32;
                let stride = ir.u32(stride);
                let bytes = ir.binary(Op::IMul, Type::U32, index, stride);
                let sum = self.dynamic.map_or(bytes, |dynamic| ir.binary(Op::IAdd, Type::U32, dynamic, bytes));
                Offset { dynamic: Some(sum), ..self }
            }
        }
    }

    fn known_part(self, module: &Module, layouts: &mut Layouts, ty: Type, index: u32) -> Offset {
        let bytes = match module.types.as_struct(ty) {
            Some(id) => layouts.offsets(module, id, LAYOUT)[index as usize],
            None => layouts.extent(module, ty, LAYOUT).stride.wrapping_mul(index.into()),
        };
        Offset { constant: self.constant.wrapping_add(bytes as u32), ..self }
    }

    pub fn of(module: &Module, bytes: Value) -> Offset {
        match module.bits(bytes) {
            Some(bits) => Offset { dynamic: None, constant: bits as u32 },
            None => Offset { dynamic: Some(bytes), constant: 0 },
        }
    }

    pub fn value(self, ir: &mut Builder) -> Value {
        let constant = ir.u32(self.constant);
        match self.dynamic {
            None => constant,
            Some(dynamic) if self.constant == 0 => dynamic,
            Some(dynamic) => ir.binary(Op::IAdd, Type::U32, dynamic, constant),
        }
    }

    /// The bits from `shift` up that `mask` keeps.
    fn field(self, ir: &mut Builder, shift: u32, mask: u32) -> Value {
        if self.dynamic.is_none() {
            return ir.u32(self.constant >> shift & mask);
        }
        let (bytes, shift) = (self.value(ir), ir.u32(shift));
        let shifted = ir.binary(Op::ShiftRightLogical, Type::U32, bytes, shift);
        if mask == u32::MAX {
            return shifted;
        }
        let mask = ir.u32(mask);
        ir.binary(Op::BitwiseAnd, Type::U32, shifted, mask)
    }
}

/// A variable that is an array of `U32` or of four-component vectors of it, or a block of one such array.
#[derive(Clone, Copy, Debug)]
pub struct Words(pub Value);

/// How a composite is copied: by so many parts, or in a loop up to this length.
fn parts(ir: &Builder, ty: Type) -> Result<Result<u32, Value>, Diagnostic> {
    if ir.value_count() > MAX_INSTRUCTIONS {
        let message = format!("copying nested structs exceeds the limit of {MAX_INSTRUCTIONS} instructions");
        return Err(Diagnostic::error(None, message));
    }
    Ok(match ir.types.kind(ty) {
        TypeKind::Array { element, length: Some(length) } => match ir.integer(length) {
            Some(count) if count <= UNROLLED && element.is_numeric() => Ok(count as u32),
            _ => Err(length),
        },
        _ => Ok(ir.part_count(ty).unwrap_or(0) as u32),
    })
}

impl Words {
    fn holds_vectors(self, ir: &Builder) -> bool {
        let ty = ir[self.0].ty;
        let array = if ir.types.as_struct(ty).is_some() { ir.types.part(ty, 0) } else { Some(ty) };
        array.and_then(|array| ir.types.part(array, 0)).is_some_and(Type::is_vector)
    }

    /// The pointer to the word, or to the vector of words, at an offset.
    fn pointer(self, ir: &mut Builder, ty: Type, offset: Offset) -> Value {
        let (mut operands, mut count) = ([Operand::from(self.0); 4], 1);
        let mut push = |index: Value| {
            operands[count] = index.into();
            count += 1;
        };
        if ir.types.as_struct(ir[self.0].ty).is_some() {
            push(ir.u32(0));
        }
        let holds_vectors = self.holds_vectors(ir);
        push(offset.field(ir, if holds_vectors { 4 } else { 2 }, u32::MAX));
        if holds_vectors && ty.is_scalar() {
            push(offset.field(ir, 2, 3));
        }
        let class = ir[self.0].class().unwrap_or(StorageClass::StorageBuffer);
        ir.pointer(Op::AccessChain, class, ty, &operands[..count])
    }

    fn load_words(self, ir: &mut Builder, ty: Type, offset: Offset) -> Value {
        let pointer = self.pointer(ir, ty, offset);
        ir.emit(Op::Load, ty, &[pointer.into()])
    }

    /// A scalar, or a vector that one load yields.
    fn load_at_once(self, ir: &mut Builder, ty: Type, offset: Offset) -> Option<Value> {
        let bits = match (ty.scalar().filter(|_| !ty.is_matrix())?.bits(), ty.rows()) {
            (16, 1) => {
                let (halves, half) = (self.load_at_once(ir, HALVES, offset)?, offset.field(ir, 1, 1));
                return Some(match ir.bits(half) {
                    Some(half) => ir.extract(halves, half as u32),
                    None => ir.binary(Op::VectorExtractDynamic, ty, halves, half),
                });
            }
            (32, 1) | (16, 2) => self.load_words(ir, Type::U32, offset),
            (32, 4) if self.holds_vectors(ir) => self.load_words(ir, Type::vector(Scalar::U32, 4), offset),
            _ => return None,
        };
        Some(if ir[bits].ty == ty { bits } else { ir.unary(Op::Bitcast, ty, bits) })
    }

    pub fn load(self, ir: &mut Builder, layouts: &mut Layouts, ty: Type, offset: Offset) -> Result<Value, Diagnostic> {
        if let Some(value) = self.load_at_once(ir, ty, offset) {
            return Ok(value);
        }
        let part_type = |ir: &Builder, index| ir.types.part(ty, index).unwrap_or(Type::ERROR);
        match parts(ir, ty)? {
            Ok(count) => {
                let mut parts = Vec::with_capacity(count as usize);
                for index in 0..count {
                    let offset = offset.known_part(ir, layouts, ty, index);
                    parts.push(self.load(ir, layouts, part_type(ir, index), offset)?.into());
                }
                Ok(ir.emit(Op::CompositeConstruct, ty, &parts))
            }
            Err(length) => {
                let (copy, range) = (ir.local_variable(ty), [ir.u32(0), length, ir.u32(1)]);
                ir.counted_loop(range, |ir, index| {
                    let (element, offset) = (part_type(ir, 0), offset.part(ir, layouts, ty, index));
                    let value = self.load(ir, layouts, element, offset)?;
                    let slot =
                        ir.pointer(Op::AccessChain, StorageClass::Function, element, &[copy.into(), index.into()]);
                    Ok(ir.effect(Op::Store, &[slot.into(), value.into()]))
                })?;
                Ok(ir.emit(Op::Load, ty, &[copy.into()]))
            }
        }
    }

    /// Padding is left as it is.
    pub fn store(
        self,
        ir: &mut Builder,
        layouts: &mut Layouts,
        value: Value,
        offset: Offset,
    ) -> Result<(), Diagnostic> {
        let ty = ir[value].ty;
        if ty == Type::of(Scalar::F16) {
            self.store_half(ir, value, offset);
            return Ok(());
        }
        if ty.is_scalar() || ty == HALVES {
            let bits = if ty == Type::U32 { value } else { ir.unary(Op::Bitcast, Type::U32, value) };
            let pointer = self.pointer(ir, Type::U32, offset);
            ir.effect(Op::Store, &[pointer.into(), bits.into()]);
            return Ok(());
        }
        match parts(ir, ty)? {
            Ok(count) => (0..count).try_for_each(|index| {
                let (part, offset) = (ir.extract(value, index), offset.known_part(ir, layouts, ty, index));
                self.store(ir, layouts, part, offset)
            }),
            Err(length) => {
                let (copy, range) = (ir.local_variable(ty), [ir.u32(0), length, ir.u32(1)]);
                ir.effect(Op::Store, &[copy.into(), value.into()]);
                ir.counted_loop(range, |ir, index| {
                    let element = ir.types.part(ty, 0).unwrap_or(Type::ERROR);
                    let slot =
                        ir.pointer(Op::AccessChain, StorageClass::Function, element, &[copy.into(), index.into()]);
                    let (part, offset) =
                        (ir.emit(Op::Load, element, &[slot.into()]), offset.part(ir, layouts, ty, index));
                    self.store(ir, layouts, part, offset)
                })
            }
        }
    }

    /// Another invocation may be writing the other half of the word, so this half changes by atomic operations.
    fn store_half(self, ir: &mut Builder, value: Value, offset: Offset) {
        let zero = ir.number(Scalar::F16, 0.0);
        let halves = ir.binary(Op::CompositeConstruct, HALVES, value, zero);
        let (low, half) = (ir.unary(Op::Bitcast, Type::U32, halves), offset.field(ir, 1, 1));
        let (sixteen, ones) = (ir.u32(16), ir.u32(0xffff));
        let shift = ir.binary(Op::IMul, Type::U32, half, sixteen);
        let [bits, mask] = [low, ones].map(|word| ir.binary(Op::ShiftLeftLogical, Type::U32, word, shift));
        let (others, pointer) = (ir.unary(Op::Not, Type::U32, mask), self.pointer(ir, Type::U32, offset));
        let scope = if ir[pointer].class() == Some(StorageClass::Workgroup) { WORKGROUP } else { DEVICE };
        let (scope, relaxed) = (ir.u32(scope), ir.u32(0));
        for (op, operand) in [(Op::AtomicAnd, others), (Op::AtomicOr, bits)] {
            ir.emit(op, Type::U32, &[pointer, scope, relaxed, operand].map(Operand::from));
        }
    }
}
