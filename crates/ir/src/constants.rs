//! Constants and specialization constants. Equal constants are one value.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::spv::Op;
use crate::{Flags, Instruction, Module, Operand, Scalar, Type, Value};

#[inline]
fn hash(op: Op, ty: Type, operands: &[Operand]) -> u64 {
    FixedState::default().hash_one((op, ty, operands))
}

impl Module {
    fn push_scalar(&mut self, op: Op, flags: Flags, ty: Type, bits: u64) -> Value {
        self.bits.push(bits);
        self.push(Instruction::new(op, ty, flags, self.bits.len() - 1, 0))
    }

    /// A scalar constant. Bits beyond the type's width are dropped; a Boolean is 0 or 1.
    pub fn constant(&mut self, scalar: Scalar, bits: u64) -> Value {
        let (ty, bits) = (Type::of(scalar), bits & scalar.mask());
        let next = Value(self.instructions.len() as u32);
        match *self.scalars.entry((bits, scalar)).or_insert(next) {
            known if known != next => known,
            _ => self.push_scalar(Op::Constant, Flags::CONSTANT, ty, bits),
        }
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.constant(Scalar::U32, value.into())
    }

    pub fn i32(&mut self, value: i32) -> Value {
        self.constant(Scalar::I32, value as u64)
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Scalar::Bool, value.into())
    }

    /// The constant of a scalar type that is nearest to `value`.
    pub fn number(&mut self, scalar: Scalar, value: f64) -> Value {
        self.constant(scalar, if scalar.is_float() { scalar.encode(value) } else { value as i64 as u64 })
    }

    /// A new specialization constant with these default bits. Its `SpecId` is a decoration.
    pub fn specialization_constant(&mut self, scalar: Scalar, bits: u64) -> Value {
        self.push_scalar(Op::SpecConstant, Flags::SPECIALIZATION, Type::of(scalar), bits & scalar.mask())
    }

    /// A composite of constants: one for each part, or a single one that fills a cooperative matrix or a long vector.
    pub fn composite(&mut self, ty: Type, parts: &[Operand]) -> Value {
        self.static_operation(Op::ConstantComposite, ty, Flags::CONSTANT, parts)
    }

    /// The all-zero value of a type. The folder does not look into it.
    pub fn null(&mut self, ty: Type) -> Value {
        self.static_operation(Op::ConstantNull, ty, Flags::CONSTANT, &[])
    }

    pub(crate) fn static_operation(&mut self, op: Op, ty: Type, flags: Flags, operands: &[Operand]) -> Value {
        let hash = hash(op, ty, operands);
        let is_equal =
            |&(_, known): &(u64, Value)| (self[known].op, self[known].ty, self.operands(known)) == (op, ty, operands);
        if let Some(&(_, known)) = self.interned.find(hash, is_equal) {
            return known;
        }
        let value = self.add(op, ty, flags, operands);
        self.interned.insert_unique(hash, (hash, value), |known| known.0);
        value
    }

    /// Folds a specialization expression anew, after some of its operands have become constants.
    pub fn refold(&mut self, value: Value) {
        let (Instruction { op, ty, .. }, operands) = (self[value], self.operands(value).to_vec());
        if let Ok(entry) = self.interned.find_entry(hash(op, ty, &operands), |known| known.1 == value) {
            entry.remove();
        }
        if let Some(folded) = self.fold(op, ty, &operands) {
            self.redefine_constant(value, folded);
        }
    }

    /// Makes a specialization constant or expression mean the same as `model`, wherever it is used, in types too.
    pub fn redefine_constant(&mut self, value: Value, model: Value) {
        self[value] = self[model];
        match self.defaults.get(&model).copied() {
            Some(default) => self.defaults.insert(value, default),
            None => self.defaults.remove(&value),
        };
    }

    /// A string, as an operand: of `ExtInst` (first, to name the instruction set), or an inline one.
    pub fn string(&mut self, text: &str) -> Value {
        let name = self.add_name(text);
        self.strings.push(name);
        self.push(Instruction::new(Op::String, Type::VOID, Flags::empty(), self.strings.len() - 1, 0))
    }

    pub fn string_text(&self, string: Value) -> Option<&str> {
        (self[string].op == Op::String).then(|| self.text(self.strings[self[string].start as usize]))
    }

    /// The bits of a scalar constant.
    #[inline]
    pub fn bits(&self, value: Value) -> Option<u64> {
        (self[value].op == Op::Constant).then(|| self.bits[self[value].start as usize])
    }

    /// The default bits of an `Op::SpecConstant`.
    pub fn default_bits(&self, value: Value) -> Option<u64> {
        (self[value].op == Op::SpecConstant).then(|| self.bits[self[value].start as usize])
    }

    /// The value of an integer constant.
    #[inline]
    pub fn integer(&self, value: Value) -> Option<i128> {
        let scalar = self[value].ty.scalar().filter(|scalar| scalar.is_integer())?;
        self.bits(value).map(|bits| scalar.to_i128(bits))
    }
}
