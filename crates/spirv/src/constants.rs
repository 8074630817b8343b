//! Declares constants, specialization constants and the operations on them.

use halfshade_ir::spv::Op;
use halfshade_ir::{Operand, Scalar, SpirvVersion, Type, Value};

use crate::composites::Time;
use crate::context::{Context, Id, Section};

impl Context<'_> {
    /// Declares a constant after all that it is made of. Those chains can be long, so it keeps a stack of its own.
    pub fn declare_constant(&mut self, root: Value) -> Id {
        let (module, base) = (self.module, self.b.constants.len());
        self.b.constants.push((root, 0));
        while let Some((value, next)) = self.b.constants[base..].last_mut() {
            let value = *value;
            let Some(operand) = module.operands(value).get(*next) else {
                self.b.constants.pop();
                let id = self.write_constant(value);
                self.slot(value).id = id;
                continue;
            };
            *next += 1;
            if let Some(part) = operand.as_value().filter(|&part| module[part].is_static() && self.slot(part).id == 0) {
                self.b.constants.push((part, 0));
            }
        }
        self.slot(root).id
    }

    fn write_constant(&mut self, value: Value) -> Id {
        let module = self.module;
        let (instruction, operands) = (&module[value], module.operands(value));
        let ty = self.ty(instruction.ty);
        self.b.needs.compute_with(module.types.contents(instruction.ty).scalars);
        match instruction.op {
            Op::Constant | Op::SpecConstant => self.write_scalar(value, ty),
            Op::ConstantNull => self.null(ty),
            Op::ConstantComposite if instruction.is_constant() => {
                self.construct(Time::Constant, instruction.ty, operands)
            }
            Op::ConstantComposite | Op::CompositeConstruct | Op::SpecConstantComposite => {
                self.construct(Time::Specialization, instruction.ty, operands)
            }
            Op::Select => self.select(Time::Specialization, instruction.ty, operands),
            // Shaders may not specialize a `Bitcast`, but addition may change the sign of the type.
            Op::Bitcast => {
                let operands = [self.id(operands[0].value()), self.null(ty)];
                self.specialize(Op::IAdd, ty, &operands)
            }
            Op::UConvert if self.before(SpirvVersion::V1_4) => self.zero_extend(instruction.ty, operands[0].value()),
            op => self.write_specialized(op, ty, operands),
        }
    }

    fn write_scalar(&mut self, value: Value, ty: Id) -> Id {
        let module = self.module;
        let id = self.fresh();
        let start = self.open_result(ty, id);
        let op = match (module[value].ty == Type::BOOL, module.bits(value)) {
            (true, Some(0)) => Op::ConstantFalse,
            (true, Some(_)) => Op::ConstantTrue,
            (true, None) if module.default_bits(value) == Some(0) => Op::SpecConstantFalse,
            (true, None) => Op::SpecConstantTrue,
            (false, _) => {
                self.push_inline(value);
                module[value].op
            }
        };
        self.close_in(Section::Globals, op, start);
        id
    }

    fn write_specialized(&mut self, op: Op, ty: Id, operands: &[Operand]) -> Id {
        self.b.needs.op(op);
        let (id, start) = (self.fresh(), self.open());
        self.push_words(&[ty, id, op.0.into()]);
        self.push_operands(operands);
        self.close_in(Section::Globals, Op::SpecConstantOp, start);
        id
    }

    /// `UConvert` as a sign extension and a mask.
    fn zero_extend(&mut self, to: Type, value: Value) -> Id {
        let (ty, operand) = (self.ty(to), self.id(value));
        let converted = self.specialize(Op::SConvert, ty, &[operand]);
        let types = &self.module.types;
        match (types.component(self.module[value].ty), types.component(to)) {
            (Some(narrow), Some(wide)) if narrow.bits() < wide.bits() => {
                let mask = self.unsigned(wide, narrow.mask());
                let mask = self.fill(Time::Constant, ty, to, mask);
                self.specialize(Op::BitwiseAnd, ty, &[converted, mask])
            }
            _ => converted,
        }
    }

    /// A constant that the IR need not have.
    fn unique_constant(&mut self, op: Op, ty: Id, head: &[u32], operands: &[u32]) -> Id {
        let start = self.open_result(ty, 0);
        self.push_words(head);
        self.push_words(operands);
        self.close_unique(op, start, 2)
    }

    pub fn specialize(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        self.unique_constant(Op::SpecConstantOp, ty, &[op.0.into()], operands)
    }

    pub fn null(&mut self, ty: Id) -> Id {
        self.unique_constant(Op::ConstantNull, ty, &[], &[])
    }

    /// An integer constant that is not negative.
    pub fn unsigned(&mut self, scalar: Scalar, value: u64) -> Id {
        let (ty, words) = (self.ty(Type::of(scalar)), [value as u32, (value >> 32) as u32]);
        self.unique_constant(Op::Constant, ty, &[], &words[..scalar.bits().div_ceil(32) as usize])
    }
}
