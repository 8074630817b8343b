//! Builds composites and selects between them, alike in constants, in specialization constants and in code.

use halfshade_ir::spv::{Capability, Op};
use halfshade_ir::{Instruction, Operand, Scalar, SpirvVersion, Type, TypeKind};

use crate::context::{Context, Id};

/// When a value is computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Time {
    Constant,
    Specialization,
    Run,
}

impl Context<'_> {
    fn close_composite(&mut self, time: Time, start: usize, replicated: bool) -> Id {
        let op = match (time, replicated) {
            (Time::Constant, false) => Op::ConstantComposite,
            (Time::Constant, true) => Op::ConstantCompositeReplicateEXT,
            (Time::Specialization, false) => Op::SpecConstantComposite,
            (Time::Specialization, true) => Op::SpecConstantCompositeReplicateEXT,
            (Time::Run, false) => Op::CompositeConstruct,
            (Time::Run, true) => Op::CompositeConstructReplicateEXT,
        };
        if replicated {
            self.b.needs.require(Capability::ReplicatedCompositesEXT);
        }
        if time != Time::Run {
            return self.close_unique(op, start, 2);
        }
        let id = self.fresh();
        self.b.code[start + 2] = id;
        self.close(op, start);
        id
    }

    /// A value of the SPIR-V type `ty` with `part` in every component. `shape` is a scalar, a vector or a long vector.
    pub fn fill(&mut self, time: Time, ty: Id, shape: Type, part: Id) -> Id {
        let count = match self.module.types.kind(shape) {
            TypeKind::LongVector { length, .. } => self.module.integer(length).and_then(|n| usize::try_from(n).ok()),
            _ if shape.is_scalar() => return part,
            _ => Some(shape.rows() as usize),
        };
        let count = count.filter(|&count| count <= Instruction::MAX_OPERANDS);
        let start = self.open_result(ty, 0);
        self.b.code.extend(std::iter::repeat_n(part, count.unwrap_or(1)));
        self.close_composite(time, start, count.is_none())
    }

    /// A composite of the IR's `parts`.
    pub fn construct(&mut self, time: Time, shape: Type, parts: &[Operand]) -> Id {
        let (module, ty) = (self.module, self.ty(shape));
        let kind = module.types.kind(shape);
        let is_part = |part: &Operand| Some(module[part.value()].ty) == module.types.part(shape, 0);
        // A constant is spelled out, since `-O` can make one and must not ask more of the device.
        let is_cooperative = matches!(kind, TypeKind::LongVector { cooperative: true, .. });
        let replicate = module.replicated_composites || (is_cooperative && time != Time::Constant);
        let replicated = replicate && parts.first().is_some_and(is_part) && parts.iter().all(|&part| part == parts[0]);
        if !replicated
            && let (TypeKind::LongVector { .. }, [part]) = (kind, parts)
            && is_part(part)
        {
            let part = self.id(part.value());
            return self.fill(time, ty, shape, part);
        }
        let start = self.open_result(ty, 0);
        if replicated {
            self.push_operands(&parts[..1]);
        } else if time == Time::Specialization && (shape.is_vector() || matches!(kind, TypeKind::LongVector { .. })) {
            parts.iter().for_each(|&part| self.push_components(part));
        } else {
            self.push_operands(parts);
        }
        self.close_composite(time, start, replicated)
    }

    /// A constant vector is made of scalars only.
    fn push_components(&mut self, part: Operand) {
        let (ty, id) = (self.module[part.value()].ty, self.id(part.value()));
        if !ty.is_vector() {
            return self.push(id);
        }
        let scalar = self.ty(ty.part());
        for index in 0..ty.rows() {
            let component = self.specialize(Op::CompositeExtract, scalar, &[id, index]);
            self.push(component);
        }
    }

    /// A `Select`. Before SPIR-V 1.4 its condition has as many components as its result. So it has at
    /// specialization time, when Mesa would apply a scalar condition to the first component alone.
    pub fn select(&mut self, time: Time, shape: Type, operands: &[Operand]) -> Id {
        let ty = self.ty(shape);
        let mut ids = [0, 1, 2].map(|index| self.id(operands[index].value()));
        let needs_vector = self.before(SpirvVersion::V1_4) || (time != Time::Run && shape.is_vector());
        if needs_vector && !shape.is_scalar() && self.module[operands[0].value()].ty == Type::BOOL {
            if !shape.is_vector() {
                self.fail("selecting between matrices, arrays, structs or references needs SPIR-V 1.4");
            }
            let conditions = Type::vector(Scalar::Bool, shape.rows());
            let conditions_id = self.ty(conditions);
            ids[0] = self.fill(time, conditions_id, conditions, ids[0]);
        }
        if time == Time::Run { self.compute(Op::Select, ty, &ids) } else { self.specialize(Op::Select, ty, &ids) }
    }
}
