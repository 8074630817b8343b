//! The blocks and buffer references that several files declare. A block is known by its name and its storage.

use halfshade_ir::{Member, StructId, Type, TypeKind};

use super::{First, Key};
use crate::parse::interface::Interface;
use crate::parse::{Binding, Parse, Parser, Qualifiers, Storage, TokenId, Variable, VariableId};
use crate::table::layout::Effect;

impl Parser {
    /// `layout(buffer_reference) buffer Name;`, at the name, in a file that is linked with others.
    pub(in crate::parse) fn linked_forward_reference(&mut self, qualifiers: &Qualifiers) -> Parse<()> {
        let (name, symbol) = (self.position, self.token(self.position).symbol());
        if let Some(&(ty, _)) = self.linker.references.get(&symbol)
            && self.layout_item(qualifiers, Effect::BufferReference).is_some()
            && self.binding(name) == Binding::None
        {
            self.position += 2;
            self.declare(name, Binding::Type(ty));
            return Ok(());
        }
        self.forward_reference(qualifiers)?;
        if let Binding::Type(ty) = self.binding(name) {
            self.linker.references.entry(symbol).or_insert((ty, None));
        }
        Ok(())
    }

    /// A block, at its name, in a file that is linked with others.
    pub(in crate::parse) fn linked_block(&mut self, qualifiers: &Qualifiers) -> Parse<()> {
        let (name, symbol, file) = (self.position, self.token(self.position).symbol(), self.linker.file);
        let is_reference = self.layout_item(qualifiers, Effect::BufferReference).is_some();
        let key = Key::Block(symbol, qualifiers.storage.class());
        let (first, reference) = (self.claim(key), if is_reference { self.claim_reference(name) } else { None });
        let (variables, start) = (self.variables.len(), self.ir.annotations.len());
        match first.is_some() || reference.is_some() {
            true => self.read_apart(qualifiers)?,
            false => self.block(qualifiers)?,
        }
        let mut references = None;
        if let (true, Binding::Type(new)) = (is_reference, self.binding(name)) {
            let old = reference.unwrap_or(new);
            self.linker.references.insert(symbol, (old, Some(file)));
            self.names.bind(symbol, Binding::Type(old));
            references = Some([old, new]);
            if let [TypeKind::Reference(a), TypeKind::Reference(b)] = [old, new].map(|ty| self.ir.types.kind(ty))
                && a != b
                && let Some(what) = self.merge_members([a, b], references, true, name)
            {
                let first = self.interface.references.iter().find(|one| one.0 == a).map_or(name, |one| one.1);
                self.mismatch(name, first, what);
                return Ok(());
            }
        }
        let mut declared = (variables..self.variables.len()).map(VariableId::at);
        let Some(new) = declared.rfind(|&id| self.variable(id).token == name) else { return Ok(()) };
        let has_instance_name = self.names.binding(self.variable(new).symbol) == Binding::Variable(new);
        match first {
            Some(first) => self.merge_block(key, &first, new, start, references, has_instance_name),
            None if reference.is_some() => {
                self.error_about(name, "can only have an instance where it is first declared")
            }
            None => self.share(key, new, start).has_instance_name = has_instance_name,
        }
        Ok(())
    }

    /// The buffer reference of this name that an earlier file has defined. One without members is left to be filled in.
    fn claim_reference(&mut self, name: TokenId) -> Option<Type> {
        let symbol = self.token(name).symbol();
        let &(ty, file) = self.linker.references.get(&symbol)?;
        if file == Some(self.linker.file) || ![Binding::None, Binding::Type(ty)].contains(&self.binding(name)) {
            return None;
        }
        self.names.bind(symbol, if file.is_some() { Binding::None } else { Binding::Type(ty) });
        file.map(|_| ty)
    }

    /// Reads a block without adding it to the shader's interface, where it would clash with its first declaration.
    fn read_apart(&mut self, qualifiers: &Qualifiers) -> Parse<()> {
        let mut apart = Interface::default();
        apart.defaults = self.interface.defaults;
        apart.extra_annotations = std::mem::take(&mut self.interface.extra_annotations);
        let (real, count) = (std::mem::replace(&mut self.interface, apart), self.ir.interface.len());
        let outcome = self.block(qualifiers);
        self.interface.extra_annotations = std::mem::replace(&mut self.interface, real).extra_annotations;
        self.ir.interface.truncate(count);
        outcome
    }

    /// Checks a block against its first declaration, and binds its names to that.
    fn merge_block(
        &mut self,
        key: Key,
        first: &First,
        new: VariableId,
        start: usize,
        references: Option<[Type; 2]>,
        has_instance_name: bool,
    ) {
        let (old, Variable { value, token, symbol, .. }) = (*self.variable(first.id), *self.variable(new));
        let [old_block, block] = [old.value, value].map(|value| self.ir.types.without_arrays(self.ir[value].ty));
        let (Some(a), Some(b)) = (self.ir.types.as_struct(old_block), self.ir.types.as_struct(block)) else { return };
        let ty = self.substitute(self.ir[value].ty, [old_block, block]);
        let difference = (has_instance_name != first.has_instance_name)
            .then_some("having an instance name")
            .or_else(|| self.merge_members([a, b], references, old.storage == Storage::Buffer, token))
            .or_else(|| self.merge_variable_types(first.id, ty, token))
            .or_else(|| self.merge_qualifiers(key, first, new, start));
        if let Some(what) = difference {
            return self.mismatch(token, old.token, what);
        }
        if has_instance_name {
            return self.names.bind(symbol, Binding::Variable(first.id));
        }
        for (index, member) in (0..).zip(self.structs.members(a)) {
            self.names.bind(member.symbol, Binding::Member(first.id, index));
        }
    }

    /// `ty` with `old` in place of `new`, which it may be an array of.
    fn substitute(&mut self, ty: Type, [old, new]: [Type; 2]) -> Type {
        let Some((element, length)) = self.ir.types.as_array(ty) else { return if ty == new { old } else { ty } };
        let element = self.substitute(element, [old, new]);
        self.ir.array(element, length)
    }

    /// What the members of an old and a new block differ in, if they cannot be merged. `references` are the old and the
    /// new buffer reference to the blocks themselves.
    fn merge_members(
        &mut self,
        [old, new]: [StructId; 2],
        references: Option<[Type; 2]>,
        is_buffer: bool,
        token: TokenId,
    ) -> Option<&'static str> {
        let names = |id| self.structs.members(id).iter().map(|info| info.symbol);
        if !names(old).eq(names(new)) {
            return Some("the names of its members");
        }
        if self.ir.types.get_struct(old).block != self.ir.types.get_struct(new).block {
            return Some("its layout qualifiers");
        }
        let count = self.structs.members(old).len();
        for index in 0..count {
            let [(a, a_info), (b, b_info)] =
                [old, new].map(|id| (self.ir.types.members(id)[index], self.structs.members(id)[index]));
            let has_all = |of: &Member, among: &Member| {
                let among = self.ir.types.annotations(among);
                self.ir
                    .types
                    .annotations(of)
                    .iter()
                    .all(|&one| among.iter().any(|&other| self.same_annotation(one, other)))
            };
            if (a.offset, a.align, a.row_major) != (b.offset, b.align, b.row_major)
                || (a_info.marks, a_info.precision) != (b_info.marks, b_info.precision)
                || !(has_all(&a, &b) && has_all(&b, &a))
            {
                return Some("the qualifiers of a member");
            }
            let ty = references.map_or(b.ty, |references| self.substitute(b.ty, references));
            // The last array of a buffer has no size because it is as long as the buffer.
            let may_be_sized = !(is_buffer && index + 1 == count) || ty == a.ty;
            let Some(ty) = self.merge_types(a.ty, ty, a_info.implicit_length, token).filter(|_| may_be_sized) else {
                return Some("the type of a member");
            };
            self.ir.types.members_mut(old)[index].ty = ty;
        }
        self.layouts.clear();
        None
    }
}
