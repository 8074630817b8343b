//! Appends instructions to a body, and turns operations on constants into constants.

use std::ops::{Deref, DerefMut};

use crate::spv::{Op, StorageClass};
use crate::{Flags, Module, Operand, ScalarSet, Type, Value};

/// A module under construction, and the body being written.
#[derive(Default)]
pub struct Builder {
    pub module: Module,
    pub code: Vec<Value>,
    /// The flags that [`Builder::op`] and [`Builder::emit`] give to the instructions that they append.
    pub flags: Flags,
    /// The types that the shader may store but not compute with. No constant of one may reach the module, so a
    /// conversion to one is left for run time.
    pub storage_only: ScalarSet,
    /// Whether the length of a cooperative matrix is a specialization constant. It is so only where a constant is due,
    /// since drivers are better at the instruction.
    pub specializes_lengths: bool,
}

impl ScalarSet {
    /// The types of OCP's microscaling formats, which a device converts from but not to.
    pub const MICROSCALING: ScalarSet = {
        use crate::Scalar::*;
        ScalarSet::of(&[E2M1, E2M3, E3M2, UE8M0, MXInt8])
    };
}

impl Deref for Builder {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        &self.module
    }
}

impl DerefMut for Builder {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        &mut self.module
    }
}

impl Builder {
    pub fn clear(&mut self) {
        self.module.clear();
        self.code.clear();
        self.flags = Flags::empty();
        self.storage_only = ScalarSet::EMPTY;
    }

    /// Appends an instruction as it is.
    #[inline]
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        let value = self.module.add(op, ty, self.flags, operands);
        self.code.push(value);
        value
    }

    /// Appends an instruction that has no result.
    #[inline]
    pub fn effect(&mut self, op: Op, operands: &[Operand]) -> Value {
        let value = self.module.add(op, Type::VOID, Flags::empty(), operands);
        self.code.push(value);
        value
    }

    /// Appends an instruction that yields a pointer.
    #[inline]
    pub fn pointer(&mut self, op: Op, class: StorageClass, pointee: Type, operands: &[Operand]) -> Value {
        let value = self.module.add_pointer(op, class, pointee, operands);
        self.code.push(value);
        value
    }

    pub fn local_variable(&mut self, ty: Type) -> Value {
        self.pointer(Op::Variable, StorageClass::Function, ty, &[])
    }

    /// The result of an operation: a constant, a specialization constant, or else an appended instruction.
    #[inline]
    pub fn op(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        let is_static = |operand: &Operand| operand.as_value().is_none_or(|value| self.module[value].is_static());
        if operands.iter().all(is_static)
            && let Some(value) = self.static_op(op, ty, operands)
        {
            return value;
        }
        self.emit(op, ty, operands)
    }

    fn static_op(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Option<Value> {
        if !self.module.types.contents(ty).scalars.and(self.storage_only).is_empty() {
            return None;
        }
        if self.specializes_lengths && matches!(op, Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV) {
            return Some(self.module.static_operation(op, ty, Flags::SPECIALIZATION, operands));
        }
        self.module.fold(op, ty, operands)
    }

    #[inline]
    pub fn unary(&mut self, op: Op, ty: Type, operand: Value) -> Value {
        self.op(op, ty, &[operand.into()])
    }

    #[inline]
    pub fn binary(&mut self, op: Op, ty: Type, left: Value, right: Value) -> Value {
        self.op(op, ty, &[left.into(), right.into()])
    }

    /// The vector type of any length. Those of two, three and four components are the usual ones.
    pub fn vector(&mut self, component: crate::Scalar, length: Value) -> Type {
        match self.module.bits(length) {
            Some(size @ 2..=4) => Type::vector(component, size as u32),
            _ => self.module.types.intern(crate::TypeKind::LongVector { component, length, cooperative: false }),
        }
    }

    /// Part `index` of a composite value.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        let ty = self.module.types.part(self.module[composite].ty, index).unwrap_or(Type::ERROR);
        self.op(Op::CompositeExtract, ty, &[composite.into(), Operand::literal(index)])
    }

    /// A scalar, vector, long vector or cooperative matrix whose every component is `scalar`.
    pub fn splat(&mut self, ty: Type, scalar: Value) -> Value {
        if ty.is_scalar() {
            return scalar;
        }
        self.op(Op::CompositeConstruct, ty, &[scalar.into(); 4][..ty.rows() as usize])
    }

    /// The constant of a type that [`Builder::splat`] takes, with `value` in every component.
    pub fn splat_number(&mut self, ty: Type, value: f64) -> Value {
        let scalar = self.module.types.component(ty).unwrap_or(crate::Scalar::F32);
        let constant = self.module.number(scalar, value);
        self.splat(ty, constant)
    }

    /// Converts each component of a scalar, vector, matrix, long vector or cooperative matrix, keeping its value
    /// where the new type can hold it. Integers wrap; a Boolean is whether the value is not zero.
    pub fn convert(&mut self, value: Value, to: crate::Scalar) -> Value {
        use crate::Scalar::{self, Bool};
        let source = self.module[value].ty;
        let Some(from) = self.module.types.component(source).filter(|&from| from != to) else { return value };
        let ty = self.module.types.with_component(source, to);
        if source.is_matrix() {
            let mut columns = [Operand::from(value); 4];
            for column in 0..ty.columns() {
                let part = self.extract(value, column);
                columns[column as usize] = self.convert(part, to).into();
            }
            return self.op(Op::CompositeConstruct, ty, &columns[..ty.columns() as usize]);
        }
        // Without its arithmetic, a small type can only change its width. The rest is done in 32 bits.
        let is_small_cast = from.is_signed() != to.is_signed() && from.bits() <= to.bits() && to.bits() < 32;
        let no_arithmetic = match (from.is_float(), to.is_float()) {
            _ if from == Bool || to == Bool => self.storage_only.or(ScalarSet::ENCODED),
            (true, true) => ScalarSet::EMPTY,
            (false, false) if !is_small_cast => ScalarSet::EMPTY,
            _ => self.storage_only,
        };
        if let Some(small) = [from, to].into_iter().find(|&scalar| no_arithmetic.has(scalar)) {
            let wide = self.convert(value, small.with_32_bits());
            return self.convert(wide, to);
        }
        let op = match (from.is_float(), to.is_float()) {
            _ if from == Bool => {
                let (one, zero) = (self.splat_number(ty, 1.0), self.splat_number(ty, 0.0));
                return self.op(Op::Select, ty, &[value.into(), one.into(), zero.into()]);
            }
            (is_float, _) if to == Bool => {
                let zero = self.splat_number(source, 0.0);
                return self.binary(if is_float { Op::FUnordNotEqual } else { Op::INotEqual }, ty, value, zero);
            }
            (true, true) => Op::FConvert,
            // Vulkan converts the microscaling types to floating-point types only.
            (true, false) if ScalarSet::MICROSCALING.has(from) => {
                let wide = self.convert(value, Scalar::F32);
                return self.convert(wide, to);
            }
            (true, false) if to.is_signed() => Op::ConvertFToS,
            (true, false) => Op::ConvertFToU,
            (false, true) if from.is_signed() => Op::ConvertSToF,
            (false, true) => Op::ConvertUToF,
            (false, false) if from.bits() == to.bits() => Op::Bitcast,
            // UConvert must yield an unsigned type, but narrowing is the same whatever the sign.
            (false, false) if from.is_signed() || (to.is_signed() && to.bits() < from.bits()) => Op::SConvert,
            (false, false) if to.is_signed() => {
                let wide = self.convert(value, Scalar::integer(to.bits(), false));
                return self.unary(Op::Bitcast, ty, wide);
            }
            (false, false) => Op::UConvert,
        };
        self.unary(op, ty, value)
    }
}
