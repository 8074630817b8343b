//! The blocks of GL_EXT_structured_descriptor_heap: views of a heap, and the types of the buffers in one.

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Block, List, Scalar, StructId, Type, TypeKind, Value};

use crate::language::heap::{self, BUFFER_TYPE, DESCRIPTOR_HEAP, DESCRIPTOR_SIZE, DESCRIPTOR_STRIDE, HEAP_OFFSET};
use crate::parse::types::Field;
use crate::parse::{Binding, Marks, Parse, Parser, Precision, Qualifiers, Storage, TokenId};
use crate::table::layout::{Effect, Places};
use crate::token::Kind;

impl Parser {
    /// A `resourceheap` or `samplerheap` block, after its members.
    pub(super) fn heap_block(
        &mut self,
        qualifiers: &Qualifiers,
        name: TokenId,
        id: StructId,
        start: usize,
    ) -> Parse<()> {
        self.allow_layout(qualifiers, "a heap block", |effect| {
            matches!(effect, HEAP_OFFSET | Effect::RowMajor(_) | Effect::Rule(halfshade_ir::layout::Rule::Scalar))
        });
        let is_plain = (qualifiers.marks - Marks::READ_ONLY).is_empty() && qualifiers.precision == Precision::None;
        self.ensure(is_plain, name, "this qualifier cannot stand on a heap block");
        self.declare_block_name(qualifiers.storage, name);
        for index in start..self.structs.fields.len() {
            self.check_heap_member(qualifiers.storage, index);
        }
        self.define_block(&Qualifiers { marks: Marks::empty(), ..*qualifiers }, id, start, name);
        for index in 0..self.structs.fields.len() - start {
            let size = self.layout_value(&self.structs.fields[start + index].qualifiers, DESCRIPTOR_SIZE);
            self.ir.types.members_mut(id)[index].descriptor_size = size;
        }
        let instance = if self.peek() == Kind::Semicolon { None } else { Some(self.identifier()?) };
        let block = self.ir.types.get_struct(id).ty;
        let ty = self.array_dimensions(block)?;
        self.ensure(ty == block, name, "a heap block cannot be an array");
        self.expect(Kind::Semicolon)?;
        let offset = self.heap_offset(qualifiers);
        let view = heap::view(self, qualifiers.storage, block, 0, offset);
        let variable =
            self.add_variable(view, name, &Qualifiers::of(qualifiers.storage, Marks::empty()), Precision::None);
        self.bind_block(name, instance, start, variable);
        Ok(())
    }

    fn allow_layout(&mut self, qualifiers: &Qualifiers, what: &str, allows: impl Fn(Effect) -> bool) {
        for index in qualifiers.layout.range() {
            let item = self.layout_items[index];
            if !allows(item.row.effect) {
                self.error_about(item.token, format!("cannot stand on {what}"));
            }
        }
    }

    /// A constant, or a variable that is set before `main` runs.
    fn heap_offset(&mut self, qualifiers: &Qualifiers) -> Option<Value> {
        let item = self.layout_item(qualifiers, HEAP_OFFSET)?;
        let Some(id) = item.expression else {
            return item.value.filter(|&offset| offset != 0).map(|offset| self.ir.u32(offset));
        };
        let node = *self.node(id);
        let is_fixed = self.is_constant_expression(id)
            || node.marks.contains(Marks::READ_ONLY)
            || matches!(
                node.class,
                Some(
                    StorageClass::PushConstant
                        | StorageClass::Uniform
                        | StorageClass::UniformConstant
                        | StorageClass::Input
                        | StorageClass::ShaderRecordBufferKHR
                )
            );
        let fault = "`heap_offset` must be an integer constant, or an integer variable that the shader cannot write";
        if node.ty == Type::ERROR || !self.ensure(is_fixed && self.is_integer_scalar(node.ty), item.token, fault) {
            return None;
        }
        let offset = self.value(id);
        let offset = self.ir.convert(offset, Scalar::U32);
        if self.ir[offset].is_static() {
            return Some(offset);
        }
        let variable = self.ir.global_variable(StorageClass::Private, Type::U32, None);
        self.ir.effect(Op::Store, &[variable.into(), offset.into()]);
        Some(variable)
    }

    fn check_heap_member(&mut self, storage: Storage, index: usize) {
        let Field { token, ty, qualifiers, .. } = self.structs.fields[index];
        let element = self.ir.types.without_arrays(ty);
        let is_descriptor = heap::heap_of(self, element).is_some();
        self.allow_layout(&qualifiers, "this member of a heap block", |effect| match effect {
            DESCRIPTOR_SIZE | Effect::Format(..) => is_descriptor,
            _ => matches!(effect, Effect::Offset | Effect::RowMajor(_)),
        });
        let own_class = heap::buffer_of(self, element).map(|buffer| buffer.0);
        let fits = qualifiers.storage == Storage::None || Some(qualifiers.storage.class()) == own_class;
        self.ensure(
            fits && !qualifiers.marks.contains(Marks::CONST),
            token,
            "this storage qualifier does not suit the member",
        );
        self.check_name(token);
        self.check_marks(&Qualifiers { storage, ..qualifiers }, ty, token);
        heap::note_marks(self, qualifiers.marks, element);
        if is_descriptor {
            self.check_format(&qualifiers, ty, token);
            self.structs.fields[index].ty = self.with_format(ty, &qualifiers);
        }
        if let Some(stranger) = self.foreign_descriptor(storage, ty, &mut Vec::new()) {
            self.error(token, format!("a `{}` block cannot hold a `{}`", storage.name(), self.spell(stranger)));
        }
        let is_last = index + 1 == self.structs.fields.len();
        self.require_sized(self.ir.types.as_array(ty).filter(|_| is_last).map_or(ty, |array| array.0), token);
    }

    /// A part of a type that does not belong in this heap.
    fn foreign_descriptor(&self, storage: Storage, ty: Type, seen: &mut Vec<StructId>) -> Option<Type> {
        let (ty, contents) = (self.ir.types.without_arrays(ty), self.ir.types.contents(ty));
        match self.ir.types.as_struct(ty) {
            _ if !contents.opaque && !contents.cooperative => None,
            Some(id) if seen.contains(&id) => None,
            Some(id) => {
                seen.push(id);
                self.ir.types.members(id).iter().find_map(|member| self.foreign_descriptor(storage, member.ty, seen))
            }
            None => (heap::heap_of(self, ty) != Some(storage)).then_some(ty),
        }
    }

    /// Whether a block is a buffer type, or an array of descriptors in a heap.
    pub(super) fn is_heap_buffer(&self, qualifiers: &Qualifiers) -> bool {
        let is_own = |effect| matches!(effect, BUFFER_TYPE | DESCRIPTOR_HEAP | DESCRIPTOR_STRIDE);
        self.layout_items(qualifiers).iter().any(|item| is_own(item.row.effect))
    }

    /// Such a block, after its members.
    pub(super) fn heap_buffer(
        &mut self,
        qualifiers: &Qualifiers,
        name: TokenId,
        id: StructId,
        start: usize,
    ) -> Parse<()> {
        let descriptor = self.define_buffer(qualifiers, name, id, start);
        let instance = if self.peek() == Kind::Semicolon { None } else { Some(self.identifier()?) };
        let ty = self.array_dimensions(descriptor)?;
        self.expect(Kind::Semicolon)?;
        let is_type = self.layout_item(qualifiers, BUFFER_TYPE).is_some();
        self.allow_layout(qualifiers, "this block", |effect| match effect {
            DESCRIPTOR_HEAP | DESCRIPTOR_STRIDE => !is_type,
            _ => matches!(effect, BUFFER_TYPE | Effect::Rule(_) | Effect::RowMajor(_) | Effect::Align),
        });
        if is_type {
            self.ensure(instance.is_none(), name, "a `buffer_type` block has no instance name");
            self.declare(name, Binding::Type(descriptor));
            return Ok(());
        }
        self.declare_block_name(qualifiers.storage, name);
        if let Some((element, _)) = self.ir.types.as_array(ty) {
            self.require_sized(element, name);
        }
        let binding =
            heap::array(self, qualifiers, ty, Precision::None, name).map_or(Binding::Poisoned, Binding::Variable);
        if let Some(instance) = instance {
            self.declare_in_block(name, instance, binding);
        }
        Ok(())
    }

    /// Checks and fills in a block that no variable holds, and returns the type of a descriptor for it.
    fn define_buffer(&mut self, qualifiers: &Qualifiers, name: TokenId, id: StructId, start: usize) -> Type {
        self.check_block(qualifiers, name, start, true);
        // Only the arrays of a variable are sized by the indices used.
        let open = usize::from(qualifiers.storage == Storage::Buffer);
        for index in start..self.structs.fields.len() - open {
            self.require_sized(self.structs.fields[index].ty, self.structs.fields[index].token);
        }
        self.define_block(qualifiers, id, start, name);
        heap::buffer_type(self, qualifiers.storage, self.ir.types.get_struct(id).ty)
    }

    /// The type of a member, which may be a block that is defined in place. That takes the qualifiers meant for it.
    #[inline]
    pub(in crate::parse) fn member_type(&mut self, qualifiers: &mut Qualifiers) -> Parse<Type> {
        let is_block = matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer)
            && (self.peek() == Kind::LeftBrace || self.peek_at(1) == Kind::LeftBrace)
            && heap::STRUCTURED.is_open(&self.dialect);
        if is_block { self.nested(|parser| parser.inline_block(qualifiers)) } else { self.type_specifier() }
    }

    fn inline_block(&mut self, member: &mut Qualifiers) -> Parse<Type> {
        let (token, all) = (self.position, member.layout);
        let id = if self.peek() == Kind::LeftBrace {
            self.ir.types.declare_struct(Default::default(), Some(Block::default()))
        } else {
            self.identifier().map(|name| self.new_block_struct(name))?
        };
        let [inner, outer] = [false, true].map(|is_outer| {
            let start = self.layout_items.len();
            for index in all.range() {
                let item = self.layout_items[index];
                let is_wanted = matches!(item.row.effect, DESCRIPTOR_SIZE | Effect::Offset) == is_outer;
                self.layout_items.extend(is_wanted.then_some(item));
            }
            List::since(start, &self.layout_items)
        });
        let block = Qualifiers { layout: inner, ..*member };
        *member = Qualifiers { layout: outer, ..Qualifiers::default() };
        self.place_layout(&block, Places::BLOCK);
        self.allow_layout(&block, "a block inside a block", |effect| {
            matches!(effect, BUFFER_TYPE | Effect::BufferReference | Effect::BufferReferenceAlign)
                || matches!(effect, Effect::Rule(_) | Effect::RowMajor(_) | Effect::Align)
        });
        let start = self.member_list()?;
        let descriptor = self.define_buffer(&block, token, id, start);
        self.structs.fields.truncate(start);
        let is_reference = self.layout_item(&block, Effect::BufferReference).is_some();
        Ok(if is_reference { self.ir.types.intern(TypeKind::Reference(id)) } else { descriptor })
    }
}
