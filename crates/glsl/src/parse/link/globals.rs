//! The global variables, constants and structs that several files declare.

use halfshade_ir::spv::{Decoration, Op};
use halfshade_ir::{Annotation, OperandKind, StructId, Type, Value};

use super::{First, Key};
use crate::parse::{Parser, TokenId, Variable, VariableId};
use crate::symbol::Symbol;

/// A file may leave these to another.
const OPTIONAL: [Decoration; 2] = [Decoration::Binding, Decoration::DescriptorSet];

impl Parser {
    /// The struct that has been declared with this name and these members before, or else the new one.
    pub(in crate::parse) fn link_struct(&mut self, name: Option<Symbol>, new: StructId, start: usize) -> StructId {
        let fields = &self.structs.fields[start..];
        let is_same = |&old: &StructId| {
            let members = self.structs.members(old).iter().zip(self.ir.types.members(old));
            let members = members.map(|(info, member)| (info.symbol, info.precision, member.ty));
            members.eq(fields.iter().map(|field| (field.info.symbol, field.info.precision, field.ty)))
        };
        let known = self.linker.structs.entry(name).or_default();
        known.iter().copied().find(is_same).unwrap_or_else(|| {
            known.push(new);
            new
        })
    }

    /// The first declaration of a name, if an earlier file has it and this file has not declared it yet.
    pub(super) fn claim(&mut self, key: Key) -> Option<First> {
        let file = self.linker.file;
        let first = self.linker.globals.get_mut(&key)?;
        (std::mem::replace(&mut first.file, file) != file).then(|| first.clone())
    }

    /// The decorations of a variable, which were added when there were `start`, or later.
    pub(super) fn annotations_since(&self, start: usize, value: Value) -> Vec<Annotation> {
        self.ir.annotations[start..].iter().filter(|one| one.0 == value).map(|one| one.1).collect()
    }

    /// Notes a first declaration.
    pub(super) fn share(&mut self, key: Key, id: VariableId, start: usize) -> &mut First {
        let (file, annotations) = (self.linker.file, self.annotations_since(start, self.variable(id).value));
        let first = First { id, file, annotations, is_computed: false, has_instance_name: false };
        self.linker.globals.entry(key).or_insert(first)
    }

    /// The variable that a new global stands for, if an earlier file has it. The new one's decorations were added when
    /// there were `start`. `is_computed` says that it has an initializer which is not constant.
    #[inline]
    pub(in crate::parse) fn link_variable(&mut self, new: VariableId, start: usize, is_computed: bool) -> VariableId {
        if self.shares_declarations() { self.merge_variable(new, start, is_computed) } else { new }
    }

    fn merge_variable(&mut self, new: VariableId, start: usize, is_computed: bool) -> VariableId {
        let Variable { value, symbol, token, .. } = *self.variable(new);
        let key = Key::Variable(symbol);
        let Some(first) = self.claim(key) else {
            self.share(key, new, start).is_computed |= is_computed;
            return new;
        };
        let old = *self.variable(first.id);
        let difference = match (self.ir[old.value].op, self.ir[value].op) {
            (Op::Variable, Op::Variable) => self
                .merge_variable_types(first.id, self.ir[value].ty, token)
                .or_else(|| self.merge_qualifiers(key, &first, new, start))
                .or_else(|| self.merge_initializers(key, &first, value, is_computed)),
            (Op::SpecConstant, Op::SpecConstant) => {
                let default = |value| (self.ir[value].ty, self.ir.default_bits(value));
                let difference = (default(old.value) != default(value)).then_some("its type or its value");
                difference.or_else(|| self.merge_qualifiers(key, &first, new, start))
            }
            _ => (old.value != value).then_some("its type or its value"),
        };
        if let Some(what) = difference {
            self.mismatch(token, old.token, what);
        }
        first.id
    }

    /// The type that both declarations describe, if one of them may have left an array's size to the other.
    pub(super) fn merge_types(&mut self, old: Type, new: Type, used: u32, token: TokenId) -> Option<Type> {
        match (self.ir.types.as_array(old), self.ir.types.as_array(new)) {
            _ if old == new => Some(old),
            (Some((a, _)), Some((b, None))) if a == b => Some(old),
            (Some((a, None)), Some((b, _))) if a == b && used != Variable::RUN_TIME => {
                self.check_new_length(new, used, token);
                Some(new)
            }
            _ => None,
        }
    }

    // Each of the routines that merge returns what the two declarations differ in, if they cannot be merged.

    pub(super) fn merge_variable_types(&mut self, id: VariableId, new: Type, token: TokenId) -> Option<&'static str> {
        let Variable { value, implicit_length, .. } = *self.variable(id);
        let Some(ty) = self.merge_types(self.ir[value].ty, new, implicit_length, token) else {
            return Some("its type");
        };
        self.ir[value].ty = ty;
        None
    }

    pub(super) fn same_annotation(&self, a: Annotation, b: Annotation) -> bool {
        let key = |operand: &halfshade_ir::Operand| match operand.kind() {
            OperandKind::Inline(value) if self.ir[value].op == Op::String => Err(self.ir.string_text(value)),
            _ => Ok(*operand),
        };
        a.decoration == b.decoration
            && self.ir.list(a.operands).iter().map(key).eq(self.ir.list(b.operands).iter().map(key))
    }

    pub(super) fn merge_qualifiers(
        &mut self,
        key: Key,
        first: &First,
        new: VariableId,
        start: usize,
    ) -> Option<&'static str> {
        let (old, new) = (*self.variable(first.id), *self.variable(new));
        let qualifiers = |one: Variable| (one.storage, one.marks, one.precision, self.ir[one.value].class());
        if qualifiers(old) != qualifiers(new) {
            return Some("its qualifiers");
        }
        let annotations = self.annotations_since(start, new.value);
        let lacks = |list: &[Annotation], one: &Annotation| list.iter().all(|other| other.decoration != one.decoration);
        let allows = |list: &[Annotation], one: &Annotation| {
            list.iter().any(|&other| self.same_annotation(other, *one))
                || (OPTIONAL.contains(&one.decoration) && lacks(list, one))
        };
        let agree = |a: &[Annotation], b: &[Annotation]| a.iter().all(|one| allows(b, one));
        if !agree(&annotations, &first.annotations) || !agree(&first.annotations, &annotations) {
            return Some("its layout qualifiers");
        }
        for annotation in annotations.into_iter().filter(|one| lacks(&first.annotations, one)) {
            self.ir.annotations.push((old.value, annotation));
            self.linker.globals.get_mut(&key)?.annotations.push(annotation);
        }
        None
    }

    fn merge_initializers(&mut self, key: Key, first: &First, new: Value, is_computed: bool) -> Option<&'static str> {
        let old = self.variable(first.id).value;
        let [old_constant, constant] = [old, new].map(|variable| self.ir.operands(variable).first().copied());
        let (had_one, has_one) = (first.is_computed || old_constant.is_some(), is_computed || constant.is_some());
        if had_one && has_one {
            return (constant.is_none() || constant != old_constant)
                .then_some("its initializer, which must be one constant");
        }
        if let Some(constant) = constant {
            self.ir.set_operands(old, &[constant]);
        }
        self.linker.globals.get_mut(&key)?.is_computed |= is_computed;
        None
    }
}
