//! Names and decorations.

use halfshade_ir::spv::{BuiltIn, Capability, Decoration, Op, StorageClass};
use halfshade_ir::{Annotation, Flags, Name, Operand, OperandKind, Type, Value};

use crate::context::{Context, Id, Section};
use crate::grammar;

pub fn has_ids(operands: &[Operand]) -> bool {
    operands.iter().any(|operand| matches!(operand.kind(), OperandKind::Value(_) | OperandKind::Type(_)))
}

impl Context<'_> {
    /// An `OpName` or an `OpMemberName`.
    pub fn name(&mut self, op: Op, target: &[u32], name: Name) {
        if !self.options.strip_names {
            self.put_text(Section::Names, op, target, self.module.text(name));
        }
    }

    pub fn put_decoration(&mut self, op: Op, target: &[u32], decoration: Decoration, words: &[u32]) {
        let start = self.open();
        self.push_words(target);
        self.push(decoration.0.into());
        self.push_words(words);
        self.close_in(Section::Annotations, op, start);
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, words: &[u32]) {
        self.put_decoration(Op::Decorate, &[id], decoration, words);
    }

    pub fn decorate_member(&mut self, member: [u32; 2], decoration: Decoration, words: &[u32]) {
        self.put_decoration(Op::MemberDecorate, &member, decoration, words);
    }

    /// The decorations that a value's flags stand for.
    #[inline(always)]
    pub fn decorate_flags(&mut self, value: Value, is_arithmetic: bool) {
        if !self.module[value].flags.is_empty() {
            self.write_flags(value, is_arithmetic);
        }
    }

    #[inline(never)]
    fn write_flags(&mut self, value: Value, is_arithmetic: bool) {
        let (id, flags) = (self.slot(value).id, self.module[value].flags);
        if id == 0 || self.module[value].ty == Type::VOID {
            return;
        }
        if flags.contains(Flags::RELAXED) {
            self.put_in(Section::Annotations, Op::Decorate, &[id, Decoration::RelaxedPrecision.0.into()]);
        }
        if flags.contains(Flags::PRECISE) && is_arithmetic {
            self.decorate(id, Decoration::NoContraction, &[]);
        }
        if flags.contains(Flags::NON_UNIFORM) {
            self.b.needs.require(Capability::ShaderNonUniform);
            self.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    pub fn built_in(&self, annotation: Annotation) -> Option<BuiltIn> {
        let operand =
            self.module.list(annotation.operands).first().filter(|_| annotation.decoration == Decoration::BuiltIn);
        self.module.literal_word(*operand?).map(|word| BuiltIn(word as u16))
    }

    /// Writes one of the IR's decorations, of a value or of a struct's member.
    pub fn annotate(&mut self, id: Id, member: Option<u32>, annotation: Annotation) {
        let (module, decoration) = (self.module, annotation.decoration);
        let operands = module.list(annotation.operands);
        let is_string =
            |one: &Operand| matches!(one.kind(), OperandKind::Inline(text) if module[text].op == Op::String);
        let ops = match operands {
            _ if has_ids(operands) => [Op::DecorateId, Op::MemberDecorateIdEXT],
            [_, ..] if operands.iter().all(is_string) => [Op::DecorateString, Op::MemberDecorateString],
            _ => [Op::Decorate, Op::MemberDecorate],
        };
        let op = ops[usize::from(member.is_some())];
        if ops[0] != Op::Decorate {
            self.b.needs.op(op);
        }
        self.b.needs.item(&grammar::DECORATIONS, decoration.0, &decoration);
        self.b.needs.coherent_decoration |= matches!(decoration, Decoration::Coherent);
        if let Some(built_in) = self.built_in(annotation) {
            self.demand_built_in(built_in, member.is_none());
        }
        let start = self.open();
        self.push(id);
        self.push_words(member.as_slice());
        self.push(decoration.0.into());
        self.push_operands(operands);
        self.close_in(Section::Annotations, op, start);
    }

    /// Declares what the decorations of written values refer to, which may have decorations of its own.
    pub fn declare_annotation_operands(&mut self) {
        let module = self.module;
        for &(value, annotation) in &module.annotations {
            if self.slot(value).id != 0 {
                for operand in module.list(annotation.operands).iter().filter_map(|operand| operand.as_value()) {
                    self.id(operand);
                }
            }
        }
    }

    /// The names and decorations of the values that have been written.
    pub fn write_annotations(&mut self) {
        let module = self.module;
        for &(value, name) in &module.names {
            match self.slot(value).id {
                0 => {}
                id => {
                    // To a validator, a name is a use that the 8- and 16-bit storage capabilities do not allow.
                    if module[value].class().is_none() && !self.options.strip_names {
                        self.b.needs.compute_with(module.types.contents(module[value].ty).scalars);
                    }
                    self.name(Op::Name, &[id], name);
                }
            }
        }
        for &(value, annotation) in &module.annotations {
            let slot = self.slot(value);
            slot.aliasing_known |= matches!(
                annotation.decoration,
                Decoration::Restrict | Decoration::RestrictPointer | Decoration::Aliased | Decoration::AliasedPointer
            );
            match slot.id {
                0 => {}
                id => self.annotate(id, None, annotation),
            }
        }
        for index in 0..self.b.reference_holders.len() {
            let holder = self.b.reference_holders[index];
            let by_value = module[holder].class().is_none();
            self.alias(holder, if by_value { Decoration::Aliased } else { Decoration::AliasedPointer });
        }
        // Blocks in workgroup memory all start at its first byte.
        let is_shared_block = |this: &Self, variable: Value| {
            module[variable].class() == Some(StorageClass::Workgroup) && this.is_block(module[variable].ty)
        };
        if self.b.globals.iter().filter(|&&variable| is_shared_block(self, variable)).count() > 1 {
            for index in 0..self.b.globals.len() {
                if is_shared_block(self, self.b.globals[index]) {
                    self.alias(self.b.globals[index], Decoration::Aliased);
                }
            }
        }
    }

    fn alias(&mut self, value: Value, decoration: Decoration) {
        let slot = *self.slot(value);
        if !slot.aliasing_known {
            self.decorate(slot.id, decoration, &[]);
        }
    }
}
