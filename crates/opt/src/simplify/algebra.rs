//! Identities that hold for every value, bit for bit. None touches floating-point arithmetic.

use halfshade_ir::spv::Op;
use halfshade_ir::{Flags, Operand, Value};

use super::Simplifier;

/// How far a part is followed back through the insertions and constructions of its composite.
const MAX_STEPS: usize = 32;

impl Simplifier<'_> {
    /// An earlier value that a pure instruction equals. Failing that, the instruction may be made simpler in place.
    #[inline]
    pub(super) fn rewrite(&mut self, value: Value) -> Option<Value> {
        let instruction = self.module[value];
        let result = match instruction.op {
            Op::CompositeExtract => self.extraction(value),
            Op::CompositeInsert => self.insertion(value),
            Op::CompositeConstruct => self.construction(value),
            Op::CopyObject if !instruction.flags.contains(Flags::NON_UNIFORM) => self.operand(value, 0),
            Op::Select => match self.splat_bits(self.operand(value, 0)?) {
                Some(condition) => self.operand(value, if condition != 0 { 1 } else { 2 }),
                None => self.operand(value, 1).filter(|&first| Some(first) == self.operand(value, 2)),
            },
            Op::Bitcast | Op::LogicalNot | Op::FConvert | Op::UConvert | Op::SConvert => self.round_trip(value),
            _ => self.identity(value),
        };
        result.filter(|&result| self.module[result].ty == instruction.ty)
    }

    fn operand(&self, value: Value, index: usize) -> Option<Value> {
        self.module.operands(value).get(index)?.as_value()
    }

    /// The bits of a scalar constant, or of each component of a vector of one.
    #[inline]
    fn splat_bits(&self, value: Value) -> Option<u64> {
        match self.module[value].op {
            Op::ConstantComposite => {
                let (first, rest) = self.module.operands(value).split_first()?;
                self.module.bits(first.value()).filter(|_| rest.iter().all(|part| part == first))
            }
            _ => self.module.bits(value),
        }
    }

    fn identity(&self, value: Value) -> Option<Value> {
        let (neutral, commutes) = match self.module[value].op {
            Op::IAdd | Op::BitwiseOr | Op::BitwiseXor | Op::LogicalOr => (0, true),
            Op::ISub | Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => (0, false),
            Op::IMul | Op::LogicalAnd => (1, true),
            Op::UDiv | Op::SDiv => (1, false),
            _ => return None,
        };
        let (left, right) = (self.operand(value, 0)?, self.operand(value, 1)?);
        let is_logical = matches!(self.module[value].op, Op::LogicalAnd | Op::LogicalOr);
        let simplified = |other: Value, constant: Value| match self.splat_bits(constant)? {
            bits if bits == neutral => Some(other),
            _ => is_logical.then_some(constant),
        };
        simplified(left, right).or_else(|| simplified(right, left).filter(|_| commutes))
    }

    /// A conversion that undoes a lossless one. The caller checks that the types agree.
    fn round_trip(&self, value: Value) -> Option<Value> {
        let inner = self
            .operand(value, 0)
            .filter(|&inner| self.module[inner].op == self.module[value].op && !self.values[inner].pinned)?;
        let source = self.operand(inner, 0)?;
        let scalar = |value: Value| self.module.types.component(self.module[value].ty);
        let is_relaxed = self.module[inner].flags.contains(Flags::RELAXED);
        let is_lossless = match self.module[value].op {
            Op::Bitcast | Op::LogicalNot => true,
            _ => scalar(inner)?.bits() >= scalar(source)?.bits() * 2 && scalar(inner)?.bits() >= 32,
        };
        (is_lossless && !is_relaxed).then_some(source)
    }

    /// Where component `index` of a vector that is constructed or shuffled comes from: a scalar, or a vector's component.
    fn component_source(&self, vector: Value, mut index: u32) -> Option<(Value, Option<u32>)> {
        let mut operands = self.module.operands(vector);
        if self.module[vector].op == Op::VectorShuffle {
            (index, operands) = (self.module.literal_word(*operands.get(2 + index as usize)?)?, &operands[..2]);
        }
        for part in operands {
            let ty = self.module[part.as_value()?].ty;
            if !ty.is_numeric() {
                return None;
            }
            if index < ty.rows() {
                return Some((part.value(), ty.is_vector().then_some(index)));
            }
            index -= ty.rows();
        }
        None
    }

    fn extraction(&mut self, value: Value) -> Option<Value> {
        let mut operands = std::mem::take(&mut self.b.operands);
        operands.clear();
        operands.extend_from_slice(self.module.operands(value));
        let is_moved =
            (0..MAX_STEPS).take_while(|_| operands.len() > 1 && self.step_back(&mut operands).is_some()).count() > 0;
        let result = (operands.len() == 1).then(|| operands[0].value());
        if is_moved && result.is_none() {
            self.module.set_operands(value, &operands);
        }
        self.b.operands = operands;
        result.or_else(|| is_moved.then(|| self.fold(value)).flatten())
    }

    /// Turns a composite and a path into it into an earlier composite and the path into that.
    fn step_back(&self, operands: &mut Vec<Operand>) -> Option<()> {
        let (composite, path) = (operands[0].as_value()?, &operands[1..]);
        let (instruction, parts) = (self.module[composite], self.module.operands(composite));
        let index = self.module.literal_word(path[0])?;
        let (source, consumed, component) = match instruction.op {
            Op::CompositeInsert if path.starts_with(&parts[2..]) => (parts[0].value(), parts.len() - 2, None),
            Op::CompositeInsert if !parts[2..].starts_with(path) => (parts[1].value(), 0, None),
            Op::CompositeConstruct | Op::VectorShuffle if instruction.ty.is_vector() => {
                let (source, component) = self.component_source(composite, index)?;
                (source, 1, component)
            }
            Op::CompositeConstruct
                if instruction.ty.is_matrix() || self.module.types.component(instruction.ty).is_none() =>
            {
                (parts.get(index as usize)?.value(), 1, None)
            }
            _ => return None,
        };
        operands.splice(..=consumed, [source.into()].into_iter().chain(component.map(Operand::literal)));
        Some(())
    }

    /// The last insertion into a vector whose every component is inserted becomes its construction.
    fn insertion(&mut self, value: Value) -> Option<Value> {
        let ty = self.module[value].ty;
        if !ty.is_vector() {
            return None;
        }
        let (mut components, mut link) = ([None; 4], value);
        for _ in 0..2 * components.len() {
            let (Op::CompositeInsert, &[part, earlier, index]) = (self.module[link].op, self.module.operands(link))
            else {
                break;
            };
            components.get_mut(index.word() as usize)?.get_or_insert(part);
            link = earlier.value();
        }
        let mut parts = [Operand::literal(0); 4];
        for index in 0..ty.rows() as usize {
            parts[index] = components[index]?;
        }
        self.module[value].op = Op::CompositeConstruct;
        self.module.set_operands(value, &parts[..ty.rows() as usize]);
        self.fold(value).or_else(|| self.construction(value))
    }

    /// A composite of all the parts of another, in order, is that other.
    fn construction(&self, value: Value) -> Option<Value> {
        let parts = self.module.operands(value);
        let source = self.operand(parts.first()?.as_value()?, 0)?;
        let is_in_place = |(index, part): (usize, &Operand)| {
            self.module[part.value()].op == Op::CompositeExtract
                && self.module.operands(part.value()) == [source.into(), Operand::literal(index as u32)]
        };
        (parts.len() > 1 && parts.iter().enumerate().all(is_in_place)).then_some(source)
    }
}
