//! Builds composites of constants and specialization constants, and takes them apart.

use crate::spv::Op;
use crate::{Instruction, Module, Operand, OperandKind, Type, TypeKind, Value};

fn index(operand: Operand) -> Option<u32> {
    if let OperandKind::Literal(word) = operand.kind() { Some(word) } else { None }
}

impl Module {
    /// How many parts a composite has, if no specialization can change it.
    pub(crate) fn part_count(&self, ty: Type) -> Option<usize> {
        match self.types.kind(ty) {
            TypeKind::Numeric if ty.is_matrix() => Some(ty.columns() as usize),
            TypeKind::Numeric if ty.is_vector() => Some(ty.rows() as usize),
            TypeKind::Struct(id) => Some(self.types.members(id).len()),
            TypeKind::Array { length: Some(length), .. } | TypeKind::LongVector { length, .. } => {
                self.bits(length).map(|length| length as usize)
            }
            _ => None,
        }
    }

    /// Whether a single part may stand for all the parts of this type.
    pub(crate) fn may_be_filled(&self, ty: Type) -> bool {
        matches!(self.types.kind(ty), TypeKind::CooperativeMatrix(_) | TypeKind::LongVector { .. })
    }

    /// The type of a part, unless the index is known to be out of bounds.
    pub(crate) fn part_type(&self, ty: Type, index: u32) -> Option<Type> {
        self.types.part(ty, index).filter(|_| self.part_count(ty).is_none_or(|count| (index as usize) < count))
    }

    /// The type that literal indices lead to.
    pub(crate) fn type_at(&self, ty: Type, path: &[Operand]) -> Option<Type> {
        path.iter().try_fold(ty, |ty, &step| self.part_type(ty, index(step)?))
    }

    /// A part of a composite that lists its parts.
    pub(super) fn listed_part(&self, composite: Value, index: usize) -> Option<Value> {
        if !matches!(self[composite].op, Op::ConstantComposite | Op::CompositeConstruct) {
            return None;
        }
        match self.operands(composite) {
            [fill] => fill.as_value(),
            parts => parts.get(index)?.as_value(),
        }
    }

    pub(super) fn fold_construct(&mut self, ty: Type, parts: &[Operand]) -> Option<Value> {
        let is_scalar = |part: &Operand| part.as_value().is_some_and(|part| self[part].ty.is_scalar());
        if ty.is_vector() && !parts.iter().all(is_scalar) {
            let (mut scalars, mut count) = ([Operand::literal(0); 4], 0);
            self.flatten(parts, |scalar| {
                *scalars.get_mut(count)? = scalar;
                count += 1;
                Some(())
            })?;
            return self.assemble(ty, &scalars[..count]);
        }
        if matches!(self.types.kind(ty), TypeKind::LongVector { .. }) && !parts.iter().all(is_scalar) {
            let mut scalars = Vec::new();
            self.flatten(parts, |scalar| (scalars.len() < Instruction::MAX_OPERANDS).then(|| scalars.push(scalar)))?;
            return self.assemble(ty, &scalars);
        }
        self.assemble(ty, parts)
    }

    fn flatten(&mut self, parts: &[Operand], mut push: impl FnMut(Operand) -> Option<()>) -> Option<()> {
        for &part in parts {
            let part = part.as_value()?;
            if self[part].ty.is_scalar() {
                push(part.into())?;
                continue;
            }
            for index in 0..self.part_count(self[part].ty)?.min(Instruction::MAX_OPERANDS + 1) {
                push(self.extract_part(part, index as u32)?.into())?;
            }
        }
        Some(())
    }

    /// The composite of exactly these parts.
    pub(super) fn assemble(&mut self, ty: Type, mut parts: &[Operand]) -> Option<Value> {
        let may_be_filled = self.may_be_filled(ty);
        if self.part_count(ty) != Some(parts.len()) && !(may_be_filled && parts.len() == 1) {
            return None;
        }
        // Equal constants must be one value, however they were written.
        if may_be_filled && parts.iter().all(|&part| part == parts[0]) {
            parts = parts.get(..1)?;
        }
        let mut constant = true;
        for (index, part) in parts.iter().enumerate() {
            let part = &self[part.as_value()?];
            if Some(part.ty) != self.types.part(ty, index as u32) {
                return None;
            }
            constant &= part.is_constant();
        }
        Some(if constant { self.composite(ty, parts) } else { self.defer(Op::CompositeConstruct, ty, parts) })
    }

    pub(super) fn extract_part(&mut self, composite: Value, index: u32) -> Option<Value> {
        self.fold_extract(composite, &[(index <= Operand::MAX_LITERAL).then(|| Operand::literal(index))?])
    }

    pub(super) fn fold_extract(&mut self, mut composite: Value, mut path: &[Operand]) -> Option<Value> {
        let ty = self.type_at(self[composite].ty, path)?;
        while let [step, rest @ ..] = path
            && let Some(part) = self.listed_part(composite, step.word() as usize)
        {
            (composite, path) = (part, rest);
        }
        match path {
            [] => Some(composite),
            _ if self[composite].is_constant() => None,
            _ => Some(self.defer(Op::CompositeExtract, ty, &[&[composite.into()], path].concat())),
        }
    }

    pub(super) fn fold_insert(&mut self, part: Value, composite: Value, path: &[Operand]) -> Option<Value> {
        let ty = self[composite].ty;
        if self.type_at(ty, path)? != self[part].ty {
            return None;
        }
        let [step, rest @ ..] = path else { return Some(part) };
        if !self[composite].is_constant() || !self[part].is_constant() {
            return Some(self.defer(Op::CompositeInsert, ty, &[&[part.into(), composite.into()], path].concat()));
        }
        let count = self.part_count(ty).filter(|&count| count <= Instruction::MAX_OPERANDS)?;
        let parts = (0..count).map(|index| self.listed_part(composite, index).map(Operand::from));
        let mut parts: Vec<Operand> = parts.collect::<Option<_>>()?;
        let slot = &mut parts[step.word() as usize];
        *slot = self.fold_insert(part, slot.value(), rest)?.into();
        self.assemble(ty, &parts)
    }

    pub(super) fn fold_shuffle(&mut self, ty: Type, operands: &[Operand]) -> Option<Value> {
        let [first, second, indices @ ..] = operands else { return None };
        let (first, second) = (first.as_value()?, second.as_value()?);
        let size = |vector: Value| {
            let source = self[vector].ty;
            self.part_count(source).filter(|_| self.types.part(source, 0) == Some(ty.part()))
        };
        if !ty.is_vector() || indices.len() != ty.rows() as usize {
            return None;
        }
        let (boundary, rest) = (size(first)?, size(second)?);
        let (mut parts, mut listed) = ([Operand::literal(0); 4], true);
        for (part, &operand) in parts.iter_mut().zip(indices) {
            let index = index(operand).map(|index| index as usize).filter(|&index| index < boundary + rest)?;
            let (vector, index) = if index < boundary { (first, index) } else { (second, index - boundary) };
            match self.listed_part(vector, index) {
                Some(value) => *part = value.into(),
                None if self[vector].is_constant() => return None,
                None => listed = false,
            }
        }
        if listed {
            self.assemble(ty, &parts[..indices.len()])
        } else {
            Some(self.defer(Op::VectorShuffle, ty, operands))
        }
    }
}
