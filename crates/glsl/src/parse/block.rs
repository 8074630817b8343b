//! Interface blocks (GLSL 4.60 §4.3.9), buffer references among them.

mod heap;

use halfshade_ir::layout::{Layout, Rule};
use halfshade_ir::spv::{Decoration, StorageClass};
use halfshade_ir::{Block, Stage, StructId, Type, TypeKind};

use super::types::Field;
use super::{Binding, Marks, Parse, Parser, Precision, Qualifiers, Storage, TokenId, VariableId};
use crate::extension::Ext::{self, *};
use crate::language::{self, ray};
use crate::table::gate::Gate;
use crate::table::layout::{Effect, Places};
use crate::token::Kind;

const IO_BLOCKS: Gate =
    Gate::since(150, 320).or(&[EXT_shader_io_blocks, OES_shader_io_blocks, ARB_separate_shader_objects]);
const SHARED_BLOCKS: Gate = Gate::extension(&[EXT_shared_memory_block]);
const SCALAR_LAYOUT: Gate = Gate::extension(&[EXT_scalar_block_layout]);

/// A block's qualifiers, name and instance, with its fields on the stack from `start` on.
pub(super) struct BlockHead {
    pub qualifiers: Qualifiers,
    pub token: TokenId,
    pub start: usize,
    pub id: StructId,
    /// The block's struct, or an array of it.
    pub ty: Type,
    pub instance: Option<crate::symbol::Symbol>,
}

impl Parser {
    /// `layout(buffer_reference) buffer Name;`, at the name.
    pub(super) fn forward_reference(&mut self, qualifiers: &Qualifiers) -> Parse<()> {
        let name = self.advance();
        if self.ensure(
            self.layout_item(qualifiers, Effect::BufferReference).is_some(),
            name,
            "only a buffer reference can be declared without members",
        ) {
            self.reference_struct(name);
        }
        self.expect(Kind::Semicolon).map(drop)
    }

    fn new_block_struct(&mut self, name: TokenId) -> StructId {
        let text = self.ir.module.add_name(self.pp.interner.text(self.pp.tokens[name as usize].symbol()));
        self.ir.types.declare_struct(text, Some(Block::default()))
    }

    /// The struct of a buffer reference, which is declared here unless it has been without members.
    fn reference_struct(&mut self, name: TokenId) -> StructId {
        if let Binding::Type(ty) = self.binding(name)
            && let TypeKind::Reference(id) = self.ir.types.kind(ty)
            && self.structs.members(id).is_empty()
        {
            return id;
        }
        let id = self.new_block_struct(name);
        let ty = self.ir.types.intern(TypeKind::Reference(id));
        self.declare(name, Binding::Type(ty));
        self.interface.references.push((id, name));
        self.ir.storage_buffer_class = true;
        self.ir.require(halfshade_ir::spv::Capability::PhysicalStorageBufferAddresses);
        id
    }

    /// A block, at its name.
    pub(super) fn block(&mut self, qualifiers: &Qualifiers) -> Parse<()> {
        let name = self.advance();
        let qualifiers = &self.tidy_block(*qualifiers, name);
        self.ensure(self.names.is_global(), name, "a block belongs outside functions");
        if !qualifiers.storage.is_heap() {
            self.place_layout(qualifiers, Places::BLOCK);
        }
        let is_reference = self.layout_item(qualifiers, Effect::BufferReference).is_some();
        let id = if is_reference { self.reference_struct(name) } else { self.new_block_struct(name) };
        let start = self.member_list()?;
        let outcome = if qualifiers.storage.is_heap() {
            self.heap_block(qualifiers, name, id, start)
        } else if self.is_heap_buffer(qualifiers) {
            self.heap_buffer(qualifiers, name, id, start)
        } else {
            self.block_after_members(qualifiers, name, id, start, is_reference)
        };
        self.structs.fields.truncate(start);
        outcome
    }

    fn block_after_members(
        &mut self,
        qualifiers: &Qualifiers,
        name: TokenId,
        id: StructId,
        start: usize,
        is_reference: bool,
    ) -> Parse<()> {
        let instance = if self.peek() == Kind::Semicolon { None } else { Some(self.identifier()?) };
        let builtin = self.match_builtin_block(qualifiers, name, instance, start);
        if !builtin {
            self.check_block(qualifiers, name, start, is_reference);
        }
        self.define_block(qualifiers, id, start, name);
        ray::mark_record(self, qualifiers, id);
        let ty = self.array_dimensions(self.ir.types.get_struct(id).ty)?;
        self.expect(Kind::Semicolon)?;
        if !is_reference {
            self.ignore_layout(qualifiers, &[Effect::BufferReferenceAlign], "without `buffer_reference`");
        } else if instance.is_none() {
            let descriptor = [Decoration::Binding, Decoration::DescriptorSet].map(Effect::Decorate);
            self.ignore_layout(qualifiers, &descriptor, "on a buffer reference that has no instance name");
            return Ok(());
        }
        let token = name;
        self.check_unsized(qualifiers, ty, token);
        ray::check_variable(self, qualifiers, ty, token);
        language::heap::place_in_bank(self, qualifiers, id);
        if let Some((element, _)) = self.ir.types.as_array(ty) {
            let mut inner = std::iter::successors(Some(element), |&ty| Some(self.ir.types.as_array(ty)?.0));
            self.ensure(!inner.any(|ty| self.is_unsized(ty)), token, "this array needs a size");
            let has_array_of_arrays = self.ir.types.as_array(element).is_some();
            let is_descriptor = matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer);
            self.ensure(
                !(has_array_of_arrays && is_descriptor && self.dialect.is_es()),
                token,
                "ESSL has no arrays of arrays of blocks",
            );
            self.ensure(
                self.layout_item(qualifiers, Effect::PushConstant).is_none(),
                token,
                "a `push_constant` block cannot be an array",
            );
        }
        let head = BlockHead {
            qualifiers: *qualifiers,
            token,
            start,
            id,
            ty,
            instance: instance.map(|name| self.token(name).symbol()),
        };
        let variable = self.block_variable(&head);
        self.variable_mut(variable).symbol = self.token(instance.unwrap_or(name)).symbol();
        if builtin {
            self.bind_builtin_block(&head, variable);
        } else {
            self.bind_block(name, instance, start, variable);
        }
        Ok(())
    }

    /// Brings a block's instance into scope, or without one its members.
    fn bind_block(&mut self, name: TokenId, instance: Option<TokenId>, start: usize, variable: VariableId) {
        if let Some(instance) = instance {
            self.declare_in_block(name, instance, Binding::Variable(variable));
        } else {
            for index in 0..self.structs.fields.len() - start {
                self.declare_in_block(
                    name,
                    self.structs.fields[start + index].token,
                    Binding::Member(variable, index as u16),
                );
            }
        }
    }

    /// Brings a block's instance or one of its members into the global scope.
    fn declare_in_block(&mut self, block: TokenId, name: TokenId, binding: Binding) {
        if matches!(self.binding(name), Binding::None | Binding::Poisoned) {
            return self.declare(name, binding);
        }
        self.error_about(block, format!("declares `{}`, which is already declared", self.text(name)));
    }

    fn check_block(&mut self, qualifiers: &Qualifiers, name: TokenId, start: usize, is_reference: bool) {
        let Qualifiers { storage, marks, .. } = *qualifiers;
        match (storage, self.dialect.stage) {
            (Storage::None | Storage::InOut, _) => self.error(name, "a block needs `uniform`, `buffer`, `in` or `out`"),
            (Storage::In, Stage::Vertex) | (Storage::Out, Stage::Fragment) => {
                self.error(name, "vertex inputs and fragment outputs cannot be blocks");
            }
            (Storage::In | Storage::Out, stage) => {
                self.check_stage_has_io(storage, marks, name);
                if matches!(stage, Stage::Vertex | Stage::Fragment) {
                    self.require(&IO_BLOCKS, name, "a block of inputs or outputs");
                }
            }
            (Storage::Shared, _) => _ = self.require(&SHARED_BLOCKS, name, "a `shared` block"),
            _ => {}
        }
        let on_members =
            Marks::SMOOTH | Marks::FLAT | Marks::NO_PERSPECTIVE | Marks::CENTROID | Marks::SAMPLE | Marks::INVARIANT;
        self.ensure(
            !marks.intersects(on_members | Marks::CONST),
            name,
            "this qualifier belongs on a block's members, not on the block",
        );
        self.check_marks(&Qualifiers { marks: marks - Marks::MEMORY, ..*qualifiers }, Type::VOID, name);
        if !is_reference {
            self.declare_block_name(storage, name);
        }
        let has_bool = |field: &Field| self.ir.types.contents(field.ty).scalars.has(halfshade_ir::Scalar::Bool);
        if storage.is_stage_io()
            && !marks.contains(Marks::PER_TASK)
            && self.structs.fields[start..].iter().any(has_bool)
        {
            return self.error(name, "a block of inputs or outputs cannot hold a `bool`");
        }
        for index in start..self.structs.fields.len() {
            self.check_member(qualifiers, index);
        }
    }

    /// Block names clash only within one kind of interface, and with other global names. glslang lets them
    /// follow a block's instance of that name.
    fn declare_block_name(&mut self, storage: Storage, name: TokenId) {
        let symbol = self.token(name).symbol();
        let is_instance = matches!(self.binding(name), Binding::Variable(id) if self.block_of(self.ir[self.variable(id).value].ty).is_some());
        if self.interface.block_names.insert((symbol, storage.class()), ()).is_some() {
            self.error_about(name, format!("is already the name of a `{}` block", storage.name()));
        } else if self.binding(name) != Binding::Block && !is_instance {
            self.declare(name, Binding::Block);
        }
    }

    fn check_member(&mut self, block: &Qualifiers, index: usize) {
        if block.storage == Storage::In || !self.structs.fields[index].qualifiers.marks.is_empty() {
            self.tidy_member(block, index);
        }
        let Field { token, ty, qualifiers, .. } = self.structs.fields[index];
        if !matches!(qualifiers.storage, Storage::None) && qualifiers.storage != block.storage
            || qualifiers.marks.contains(Marks::CONST)
        {
            self.error(token, "a member cannot have another storage qualifier than its block");
        }
        let qualifiers = Qualifiers { storage: block.storage, ..qualifiers };
        self.place_layout(&qualifiers, Places::MEMBER);
        self.check_name(token);
        crate::language::ml::check_storage(self, block.storage, ty, true, token);
        if qualifiers.marks.is_empty() && ty.is_numeric() && !block.storage.is_stage_io() {
            return;
        }
        self.check_marks(&qualifiers, ty, token);
        self.ensure(!qualifiers.marks.contains(Marks::NON_UNIFORM), token, "a member cannot be `nonuniformEXT`");
        let contents = self.ir.types.contents(ty);
        if contents.opaque || contents.cooperative {
            self.error(token, format!("a block cannot hold a `{}`", self.spell(ty)));
        }
        if block.storage.is_stage_io() && !block.marks.contains(Marks::PER_TASK) {
            self.check_io_type(block.storage, qualifiers.marks | block.marks, ty, token);
        }
        if let Some((element, length)) = self.ir.types.as_array(ty) {
            self.require_sized(element, token);
            let at_run_time = block.storage == Storage::Buffer && index + 1 == self.structs.fields.len();
            let is_per_view = qualifiers.marks.contains(Marks::PER_VIEW);
            let is_open =
                block.storage == Storage::Uniform && self.names_extension(Ext::EXT_uniform_buffer_unsized_array);
            self.ensure(
                length.is_some() || at_run_time || is_per_view || is_open || !self.dialect.is_es(),
                token,
                "this array needs a size in ESSL",
            );
        }
    }

    /// The rule and the matrix order of a block in memory.
    fn block_layout(&mut self, qualifiers: &Qualifiers, name: TokenId) -> Option<Layout> {
        let is_push_constant = self.layout_item(qualifiers, Effect::PushConstant).is_some();
        let default = match qualifiers.storage {
            Storage::Uniform if is_push_constant => Layout::new(Rule::Std430),
            Storage::Uniform => self.interface.defaults.uniform_layout,
            Storage::Buffer => self.interface.defaults.buffer_layout,
            Storage::Shared => self.interface.defaults.shared_layout,
            Storage::ResourceHeap | Storage::SamplerHeap => Layout::new(Rule::Scalar),
            _ if qualifiers.marks.contains(Marks::PER_TASK) => Layout::new(Rule::Std430),
            _ => return None,
        };
        let layout = self.with_layout_qualifiers(default, qualifiers);
        if !is_push_constant {
            self.check_uniform_rule(qualifiers, name);
        }
        Some(layout)
    }

    pub(super) fn check_uniform_rule(&mut self, qualifiers: &Qualifiers, token: TokenId) {
        if qualifiers.storage == Storage::Uniform && self.layout_item(qualifiers, Effect::Rule(Rule::Std430)).is_some()
        {
            self.require(&SCALAR_LAYOUT, token, "`std430` on a uniform block");
        }
    }

    pub(super) fn with_layout_qualifiers(&self, mut layout: Layout, qualifiers: &Qualifiers) -> Layout {
        for item in self.layout_items(qualifiers) {
            match item.row.effect {
                Effect::Rule(rule) => layout.rule = rule,
                Effect::RowMajor(row_major) => layout.row_major = row_major,
                _ => {}
            }
        }
        layout
    }

    /// Fills in a block's struct: members, their decorations and their place in memory.
    pub(super) fn define_block(&mut self, qualifiers: &Qualifiers, id: StructId, start: usize, name: TokenId) {
        let inherited = qualifiers.marks & (Marks::MEMORY | Marks::STAGE_IO | Marks::PRECISE);
        for field in &mut self.structs.fields[start..] {
            field.info.marks |= inherited;
        }
        self.define_members(id, start);
        let layout = self.block_layout(qualifiers, name);
        let reference_align = self.power_of_two(qualifiers, Effect::BufferReferenceAlign).unwrap_or(16);
        self.ir.types.struct_mut(id).block = Some(Block { rule: layout.map(|layout| layout.rule), reference_align });
        let block_align = self.power_of_two(qualifiers, Effect::Align);
        for index in 0..self.structs.fields.len() - start {
            let Field { qualifiers: own, info, .. } = self.structs.fields[start + index];
            let marks = if qualifiers.storage == Storage::Shared || qualifiers.storage.is_heap() {
                info.marks - Marks::MEMORY
            } else {
                info.marks
            };
            // This one decorates the block's variable.
            let marks = marks - (qualifiers.marks & Marks::PER_VERTEX);
            self.each_annotation(&Qualifiers { marks, ..own }, |parser, annotation| {
                parser.ir.types.annotate_member(id, index, annotation)
            });
            if let Some(layout) = layout {
                let row_major = self.with_layout_qualifiers(layout, &own).row_major;
                let (offset, align) =
                    (self.layout_value(&own, Effect::Offset), self.power_of_two(&own, Effect::Align).or(block_align));
                let member = &mut self.ir.types.members_mut(id)[index];
                (member.offset, member.align, member.row_major) = (offset, align, Some(row_major));
            }
        }
        self.check_offsets(id, Some(start), name);
    }

    fn power_of_two(&mut self, qualifiers: &Qualifiers, effect: Effect) -> Option<u32> {
        let item = self.layout_item(qualifiers, effect)?;
        item.value
            .filter(|value| self.ensure(value.is_power_of_two(), item.token, "an alignment must be a power of two"))
    }

    /// Checks a block in memory. Its fields are on the stack from `start` on, as long as it is being declared.
    pub(super) fn check_offsets(&mut self, id: StructId, start: Option<usize>, name: TokenId) {
        let Some(layout) = self.ir.types.get_struct(id).block.and_then(|block| block.rule).map(Layout::new) else {
            return;
        };
        let count = self.ir.types.members(id).len();
        let block = self.ir.types.get_struct(id).ty;
        let is_plain = self.ir.types.members(id).iter().all(|member| member.offset.is_none());
        if (self.ir.types.contents(block).depth > 1 || !is_plain)
            && self.layouts.extent(&self.ir, block, layout).size > u32::MAX.into()
        {
            return self.error(name, format!("this block is larger than the limit of {} bytes", u32::MAX));
        }
        if is_plain {
            return;
        }
        let mut spans = Vec::with_capacity(count);
        for index in 0..count {
            let (member, token) = (
                self.ir.types.members(id)[index],
                start.map_or(name, |start| self.structs.fields[start + index].token),
            );
            let extent = self.layouts.extent(&self.ir, member.ty, layout.of_member(&member));
            let offset = self.layouts.offsets(&self.ir, id, layout)[index];
            // Vulkan lets a vector lie on its component's alignment, if it straddles no 16 bytes improperly.
            let straddles = if extent.size <= 16 {
                offset / 16 != (offset + extent.size.max(1) - 1) / 16
            } else {
                !offset.is_multiple_of(16)
            };
            let is_relaxed = member.ty.is_vector() && self.dialect.target.is_vulkan() && !straddles;
            let align = if is_relaxed { extent.stride as u32 } else { extent.align };
            if member.offset.is_some_and(|offset| offset % align != 0) {
                self.error(token, format!("this member's `offset` must be a multiple of {}", extent.align));
            }
            spans.push((offset, self.layouts.occupied(&self.ir, &member, layout), token));
        }
        if self.dialect.target.is_vulkan() {
            spans.sort_unstable();
        }
        let message = match start {
            Some(_) => "this member overlaps another",
            None => "an array of this block overlaps another member, at the size that its indices give it",
        };
        for pair in spans.windows(2) {
            self.ensure(pair[0].0.saturating_add(pair[0].1) <= pair[1].0, pair[0].2.max(pair[1].2), message);
        }
    }

    pub(super) fn block_variable(&mut self, head: &BlockHead) -> VariableId {
        let qualifiers = &head.qualifiers;
        let mut class = qualifiers.storage.class();
        if self.layout_item(qualifiers, Effect::PushConstant).is_some() {
            class = StorageClass::PushConstant;
            self.refuse_binding(qualifiers, head.token, "a `push_constant` block");
        }
        let is_record = self.layout_item(qualifiers, ray::SHADER_RECORD).is_some();
        if is_record {
            class = StorageClass::ShaderRecordBufferKHR;
            self.refuse_binding(qualifiers, head.token, "a shader record");
            self.ensure(self.ir.types.as_array(head.ty).is_none(), head.token, "a shader record cannot be an array");
        }
        let pointer = self.ir.global_variable(class, head.ty, None);
        self.ir.module.set_name(pointer, head.instance.map_or("", |symbol| self.pp.interner.text(symbol)));
        let kept = if matches!(qualifiers.storage, Storage::Buffer | Storage::Uniform) {
            Marks::MEMORY
        } else {
            Marks::PER_VERTEX
        };
        let mut own = Qualifiers { marks: qualifiers.marks & kept, ..*qualifiers };
        if qualifiers.storage.is_stage_io() {
            own.layout = self.lay_out_io_block(head);
        }
        self.annotate_variable(pointer, &own);
        let id = self.add_variable(pointer, head.token, qualifiers, Precision::None);
        if is_record {
            self.variable_mut(id).storage = Storage::Other(class);
        }
        self.add_to_interface(id, qualifiers);
        id
    }
}
