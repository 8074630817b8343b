//! The shader's interface as a whole: arrays that the stage sizes, locations, and transform feedback.

use std::ops::Range;

use halfshade_ir::layout::{Layout, Rule};
use halfshade_ir::spv::{Decoration, ExecutionMode, StorageClass};
use halfshade_ir::{Annotation, List, Map, Scalar, Stage, StructId, Type, TypeKind, Value};

use super::block::BlockHead;
use super::{Marks, Parser, Qualifiers, Storage, TokenId, VariableId};
use crate::language::graphics;
use crate::mapping::location_count;
use crate::resources::Limit;
use crate::symbol::Symbol;
use crate::table::layout::{Effect, ModeGroup};

/// Locations that a declaration takes, and the components of each.
struct Claim {
    class: StorageClass,
    index: u32,
    locations: Range<u64>,
    components: Range<u32>,
    /// What declarations must agree on to share a location: whether they are floats, their width and their marks.
    kind: Option<(bool, u32, Marks)>,
}

pub struct Interface {
    pub uniform_layout: Layout,
    pub buffer_layout: Layout,
    pub shared_layout: Layout,
    pub all_invariant: bool,
    /// The shader's own resources, inputs and outputs.
    pub declared: Vec<VariableId>,
    pub builtins: Vec<VariableId>,
    /// The variables that may get their array size, or a member's, at the end.
    pub unsized_arrays: Vec<VariableId>,
    /// The inputs and outputs that have an element for each vertex or primitive.
    pub arrayed: Vec<VariableId>,
    pub references: Vec<(StructId, TokenId)>,
    pub block_names: Map<(Symbol, StorageClass), ()>,
    pub constant_ids: Map<u32, ()>,
    pub extra_annotations: Vec<Annotation>,
    pub graphics: graphics::State,
    claims: Vec<Claim>,
    /// The locations of the color attachments, and their component types.
    attachments: Vec<(Range<u64>, Scalar)>,
    /// By binding, where the next atomic counter goes.
    counter_offsets: Map<u32, u32>,
    stream: u32,
    xfb_buffer: u32,
    /// For each transform feedback buffer: its stated stride, and how far its outputs reach.
    xfb_strides: Map<u32, (Option<u32>, u32)>,
    xfb_variables: Vec<(Value, u32)>,
}

impl Default for Interface {
    fn default() -> Interface {
        Interface {
            uniform_layout: Layout::new(Rule::Std140),
            buffer_layout: Layout::new(Rule::Std430),
            shared_layout: Layout::new(Rule::Std430),
            all_invariant: false,
            declared: Vec::new(),
            builtins: Vec::new(),
            unsized_arrays: Vec::new(),
            arrayed: Vec::new(),
            references: Vec::new(),
            block_names: Map::default(),
            constant_ids: Map::default(),
            extra_annotations: Vec::new(),
            graphics: graphics::State::default(),
            claims: Vec::new(),
            attachments: Vec::new(),
            counter_offsets: Map::default(),
            stream: 0,
            xfb_buffer: 0,
            xfb_strides: Map::default(),
            xfb_variables: Vec::new(),
        }
    }
}

impl Interface {
    /// Keeps the memory of the lists that most shaders fill.
    pub fn clear(&mut self) {
        let Interface { mut declared, mut builtins, mut unsized_arrays, mut block_names, mut constant_ids, .. } =
            std::mem::take(self);
        declared.clear();
        builtins.clear();
        unsized_arrays.clear();
        block_names.clear();
        constant_ids.clear();
        *self = Interface { declared, builtins, unsized_arrays, block_names, constant_ids, ..Interface::default() };
    }
}

impl Parser {
    /// Whether such a variable has an element for each vertex or primitive.
    pub fn is_arrayed_io(&self, storage: Storage, marks: Marks) -> bool {
        match (self.dialect.stage, storage) {
            _ if marks.intersects(Marks::PATCH | Marks::PER_TASK) => false,
            (Stage::Geometry | Stage::TessControl | Stage::TessEvaluation, Storage::In) => true,
            (Stage::TessControl | Stage::Mesh, Storage::Out) => true,
            (Stage::Fragment, Storage::In) => marks.contains(Marks::PER_VERTEX),
            _ => false,
        }
    }

    /// The length of arrayed inputs or outputs, once the shader has said it.
    fn arrayed_length(&self, variable: &super::Variable) -> Option<u32> {
        let super::Variable { storage, marks, builtin, .. } = *variable;
        // A redeclaration may leave the qualifier off the block.
        let is_builtin_per_primitive = || {
            let first = self.block_of(self.ir[variable.value].ty).and_then(|block| self.structs.members(block).first());
            first.is_some_and(|first| first.builtin.is_some() && first.marks.contains(Marks::PER_PRIMITIVE))
        };
        match (self.dialect.stage, storage) {
            (Stage::Geometry, _) => Some(match self.modes.of_group(ModeGroup::InputPrimitive)? {
                ExecutionMode::InputPoints => 1,
                ExecutionMode::InputLines => 2,
                ExecutionMode::InputLinesAdjacency => 4,
                ExecutionMode::InputTrianglesAdjacency => 6,
                _ => 3,
            }),
            (Stage::Fragment, _) => Some(3),
            (_, Storage::In) => Some(self.limits.get(Limit::MaxPatchVertices).max(1) as u32),
            (Stage::Mesh, _) if builtin.is_some() => graphics::index_count(self, builtin?),
            _ if marks.contains(Marks::PER_PRIMITIVE) || is_builtin_per_primitive() => {
                self.modes.value(ExecutionMode::OutputPrimitivesEXT)
            }
            _ => self.modes.value(ExecutionMode::OutputVertices),
        }
    }

    /// Gives an arrayed input or output its size, or checks the one that it has.
    pub(super) fn size_arrayed_io(&mut self, id: VariableId, token: TokenId) {
        let variable = *self.variable(id);
        let ty = self.ir[variable.value].ty;
        let wanted = self.arrayed_length(&variable).filter(|_| self.is_arrayed_io(variable.storage, variable.marks));
        let (Some(wanted), Some((element, length))) = (wanted, self.ir.types.as_array(ty)) else { return };
        if length.is_none() {
            let length = self.ir.u32(wanted.max(1));
            let ty = self.ir.array(element, Some(length));
            self.check_new_length(ty, variable.implicit_length, token);
            self.ir[variable.value].ty = ty;
        } else if self
            .array_length(ty)
            .is_some_and(|length| length > wanted || (length < wanted && self.dialect.stage != Stage::Fragment))
        {
            self.error(
                token,
                format!("`{}` must have {wanted} elements in this shader", self.pp.interner.text(variable.symbol)),
            );
        }
    }

    /// The interface block that a type is, or is an array of.
    pub fn block_of(&self, ty: Type) -> Option<StructId> {
        let types = &self.ir.types;
        types.as_struct(types.without_arrays(ty)).filter(|&id| types.get_struct(id).block.is_some())
    }

    /// Checks the fields of a block of inputs or outputs against the stage, and sizes their dimension for the views.
    pub(super) fn prepare_io_members(&mut self, block: &Qualifiers, start: usize, is_builtin: bool) {
        for index in start..self.structs.fields.len() {
            let super::types::Field { token, ty, qualifiers, .. } = self.structs.fields[index];
            self.ensure(!qualifiers.marks.contains(Marks::PER_TASK), token, "`taskNV` belongs on the block");
            let marks = qualifiers.marks | (block.marks & Marks::PER_TASK);
            graphics::check_stage_io(self, &Qualifiers { storage: block.storage, marks, ..qualifiers }, token);
            if (marks | block.marks).contains(Marks::PER_VIEW) {
                let ty = graphics::size_views(self, ty, token);
                self.structs.fields[index].ty = ty;
                if !is_builtin {
                    self.require_sized(ty, token);
                }
            }
        }
    }

    /// How many locations one vertex's part of an input or output takes. Its views share theirs.
    fn locations(&self, ty: Type, marks: Marks) -> u64 {
        match self.block_of(ty).filter(|&block| self.ir.types.get_struct(block).ty == ty) {
            Some(block) => {
                let members = self.ir.types.members(block).iter().zip(self.structs.members(block));
                members.fold(0, |sum, (member, info)| sum.saturating_add(self.locations(member.ty, info.marks)))
            }
            None => {
                let views = self.ir.types.as_array(ty).filter(|_| marks.contains(Marks::PER_VIEW));
                location_count(&self.ir, views.map_or(ty, |(one_view, _)| one_view))
            }
        }
    }

    /// Takes note of a new global variable.
    pub(super) fn add_to_interface(&mut self, id: VariableId, qualifiers: &Qualifiers) {
        graphics::declare(self, id, qualifiers);
        let super::Variable { value, token, storage, marks, .. } = *self.variable(id);
        let mut ty = self.ir[value].ty;
        if self.ir.types.contents(ty).runtime_array {
            self.interface.unsized_arrays.push(id);
        }
        let block = self.block_of(ty);
        if storage == Storage::None || (storage == Storage::Shared && block.is_none()) {
            return;
        }
        let is_builtin = block.is_some_and(|block| self.structs.members(block)[0].builtin.is_some());
        if !is_builtin {
            self.interface.declared.push(id);
        }
        self.ir.interface.push(value);
        if self.is_arrayed_io(storage, marks) {
            match self.ir.types.as_array(ty) {
                Some((element, _)) => ty = element,
                None if self.layout_item(qualifiers, graphics::views::PASSTHROUGH).is_some() => {}
                None => self.error(token, "this must be an array, with an element for each vertex"),
            }
            self.interface.arrayed.push(id);
            self.size_arrayed_io(id, token);
        }
        if storage == Storage::Out {
            self.add_output(id, qualifiers, block.is_some());
        }
        if block.is_none()
            || (storage.is_stage_io() && self.decoration_value(qualifiers, Decoration::Location).is_some())
        {
            let has_own = block.is_some_and(|block| {
                let annotations = self.ir.types.annotations(&self.ir.types.members(block)[0]);
                annotations.iter().any(|annotation| annotation.decoration == Decoration::Location)
            });
            let location = self.decoration_value(qualifiers, Decoration::Location).filter(|_| !has_own);
            self.claim_locations(qualifiers, location, ty, token);
        }
    }

    fn claim_locations(&mut self, qualifiers: &Qualifiers, location: Option<u32>, ty: Type, token: TokenId) {
        let component = self.decoration_value(qualifiers, Decoration::Component);
        let index = self.decoration_value(qualifiers, Decoration::Index);
        let Some(location) = location else {
            self.ensure(component.is_none() && index.is_none(), token, "`component` and `index` need a `location`");
            return;
        };
        let element = self.ir.types.without_arrays(ty);
        let width = element.scalar().map_or(1, |scalar| scalar.bits().div_ceil(32));
        let is_vector = element.is_scalar() || element.is_vector();
        let first = component.unwrap_or(0);
        let components = first..if is_vector { first + element.rows() * width } else { 4 };
        if component.is_some() {
            self.ensure(is_vector, token, "`component` is for scalars, vectors and arrays of them");
            self.ensure(
                components.end <= 4 && first.is_multiple_of(width),
                token,
                "this type does not fit at this `component`",
            );
        }
        let is_tile_image = qualifiers.storage.class() == StorageClass::TileImageEXT;
        let count =
            if qualifiers.storage.is_stage_io() || is_tile_image { self.locations(ty, qualifiers.marks) } else { 1 };
        let locations = u64::from(location)..u64::from(location).saturating_add(count);
        let class = qualifiers.storage.class();
        let new = Claim {
            class,
            index: index.unwrap_or(0),
            locations,
            components,
            kind: element
                .scalar()
                .map(|scalar| (scalar.is_float(), scalar.bits(), qualifiers.marks & (Marks::STAGE_IO - Marks::SMOOTH))),
        };
        let clashes = |old: &Claim| {
            let shares_location = old.locations.start < new.locations.end && new.locations.start < old.locations.end;
            let shares_component =
                old.components.start < new.components.end && new.components.start < old.components.end;
            (old.class, old.index) == (class, new.index)
                && shares_location
                && (shares_component || old.kind != new.kind)
        };
        let may_alias = (self.dialect.stage, qualifiers.storage) == (Stage::Vertex, Storage::In)
            && !self.dialect.is_es()
            && !self.dialect.target.is_vulkan();
        if !may_alias && self.interface.claims.iter().any(clashes) {
            self.error(token, format!("location {location} overlaps that of an earlier declaration"));
        }
        if self.dialect.has(crate::extension::Ext::EXT_shader_tile_image) {
            self.claim_attachment(&new, element, token);
        }
        self.interface.claims.push(new);
    }

    /// A tile image and a fragment output at one location are one attachment, so they must agree on its type.
    fn claim_attachment(&mut self, claim: &Claim, element: Type, token: TokenId) {
        let scalar = match (claim.class, self.ir.types.kind(element)) {
            (StorageClass::TileImageEXT, TypeKind::Image(image)) => image.sampled_type,
            (StorageClass::Output, _) => element.scalar().unwrap_or(Scalar::F32),
            _ => return,
        };
        let (new, kind) = (&claim.locations, |scalar: Scalar| (scalar.is_float(), scalar.is_signed()));
        let differs = |(old, other): &(Range<u64>, Scalar)| {
            old.start < new.end && new.start < old.end && kind(*other) != kind(scalar)
        };
        let agrees = !self.interface.attachments.iter().any(differs);
        self.ensure(agrees, token, "a tile image and an output at one location must have the same component type");
        self.interface.attachments.push((new.clone(), scalar));
    }

    /// Gives the members of a block of inputs or outputs their locations and transform feedback offsets, and returns
    /// the layout qualifiers that remain for the block itself.
    pub(super) fn lay_out_io_block(&mut self, head: &BlockHead) -> List {
        let count = self.structs.fields.len() - head.start;
        let own = |parser: &Parser, index: usize, decoration| {
            parser.decoration_value(&parser.structs.fields[head.start + index].qualifiers, decoration)
        };
        let located = (0..count).filter(|&index| own(self, index, Decoration::Location).is_some()).count();
        let mut next = self.decoration_value(&head.qualifiers, Decoration::Location);
        self.ensure(
            next.is_some() || located == 0 || located == count,
            head.token,
            "the block, or else all its members or none, must have a `location`",
        );
        let per_vertex = self
            .ir
            .types
            .as_array(head.ty)
            .filter(|_| self.is_arrayed_io(head.qualifiers.storage, head.qualifiers.marks));
        let is_array = self.ir.types.as_array(per_vertex.map_or(head.ty, |(element, _)| element)).is_some();
        self.ensure(
            located == 0 || !is_array,
            head.token,
            "the members of an array of blocks cannot have a `location`",
        );
        let mut next_offset = self.decoration_value(&head.qualifiers, Decoration::Offset);
        let buffer =
            self.decoration_value(&head.qualifiers, Decoration::XfbBuffer).unwrap_or(self.interface.xfb_buffer);
        for index in 0..count {
            let super::types::Field { token, ty, qualifiers, info } = self.structs.fields[head.start + index];
            let annotate = |parser: &mut Parser, decoration, value: Option<u32>| {
                if let (None, Some(value)) = (own(parser, index, decoration), value) {
                    let annotation = parser.ir.annotation(decoration, &[value]);
                    parser.ir.types.annotate_member(head.id, index, annotation);
                }
            };
            let location = own(self, index, Decoration::Location).or(next).filter(|_| located > 0);
            annotate(self, Decoration::Location, location);
            if next.is_none() || located > 0 {
                self.claim_locations(
                    &Qualifiers { storage: head.qualifiers.storage, marks: info.marks, ..qualifiers },
                    location,
                    ty,
                    token,
                );
            }
            next = location.map(|location| location.saturating_add(self.locations(ty, info.marks) as u32)).or(next);
            let extent = self.layouts.extent(&self.ir, ty, Layout::new(Rule::Scalar));
            if let Some(offset) =
                own(self, index, Decoration::Offset).or(next_offset.map(|offset| offset.next_multiple_of(extent.align)))
            {
                annotate(self, Decoration::Offset, Some(offset));
                let end = self.capture(buffer, offset, ty, token);
                next_offset = next_offset.map(|_| end);
            }
            for decoration in [Decoration::XfbBuffer, Decoration::Stream] {
                let inherited = if decoration == Decoration::Stream { self.interface.stream } else { buffer };
                let block = self.decoration_value(&head.qualifiers, decoration).unwrap_or(inherited);
                self.ensure(
                    own(self, index, decoration).is_none_or(|value| value == block),
                    token,
                    "a member cannot leave its block's stream or buffer",
                );
            }
        }
        let start = self.layout_items.len();
        for index in head.qualifiers.layout.range() {
            let item = self.layout_items[index];
            let moved = matches!(item.row.effect, Effect::Decorate(Decoration::Offset))
                || (located > 0 && item.row.effect == Effect::Decorate(Decoration::Location));
            self.layout_items.extend((!moved).then_some(item));
        }
        List::since(start, &self.layout_items)
    }

    /// `layout(stream = N, xfb_buffer = N, xfb_stride = N) out;`
    pub(super) fn set_output_defaults(&mut self, qualifiers: &Qualifiers) {
        self.interface.stream = self.decoration_value(qualifiers, Decoration::Stream).unwrap_or(self.interface.stream);
        self.interface.xfb_buffer = self.xfb_buffer(qualifiers);
    }

    /// The transform feedback buffer of an output. This also takes in its stride, if one is stated.
    fn xfb_buffer(&mut self, qualifiers: &Qualifiers) -> u32 {
        let stated = self.layout_item(qualifiers, Effect::Decorate(Decoration::XfbBuffer));
        if let Some(item) = stated {
            self.check_limit(item.value.unwrap_or(0).saturating_add(1), Limit::MaxTransformFeedbackBuffers, item.token);
            self.modes.set_default(ExecutionMode::Xfb, ModeGroup::Alone, None);
        }
        let buffer = stated.and_then(|item| item.value).unwrap_or(self.interface.xfb_buffer);
        if let Some(item) = self.layout_item(qualifiers, Effect::Decorate(Decoration::XfbStride)) {
            self.check_limit(item.value.unwrap_or(0) / 4, Limit::MaxTransformFeedbackInterleavedComponents, item.token);
            self.modes.set_default(ExecutionMode::Xfb, ModeGroup::Alone, None);
            let old = std::mem::replace(&mut self.interface.xfb_strides.entry(buffer).or_default().0, item.value);
            self.ensure(old.is_none() || old == item.value, item.token, "this buffer already has another `xfb_stride`");
        }
        buffer
    }

    /// Notes that an output is captured at `offset`, and returns where it ends.
    fn capture(&mut self, buffer: u32, offset: u32, ty: Type, token: TokenId) -> u32 {
        self.modes.set_default(ExecutionMode::Xfb, ModeGroup::Alone, None);
        let extent = self.layouts.extent(&self.ir, ty, Layout::new(Rule::Scalar));
        self.ensure(
            offset.is_multiple_of(extent.align),
            token,
            "`xfb_offset` must be a multiple of the size of the widest component",
        );
        self.ensure(!self.is_unsized(ty), token, "a captured array needs a size");
        let end = u64::from(offset).saturating_add(extent.size);
        let class = StorageClass::Generic;
        let new = Claim { class, index: buffer, locations: offset.into()..end, components: 0..4, kind: None };
        let overlaps = |old: &Claim| {
            (old.class, old.index) == (class, buffer)
                && old.locations.start < end
                && new.locations.start < old.locations.end
        };
        self.ensure(!self.interface.claims.iter().any(overlaps), token, "this `xfb_offset` overlaps an earlier output");
        self.interface.claims.push(new);
        let end = end.min(i32::MAX as u64) as u32;
        let reach = &mut self.interface.xfb_strides.entry(buffer).or_default().1;
        *reach = end.next_multiple_of(extent.align).max(*reach);
        end
    }

    fn add_output(&mut self, id: VariableId, qualifiers: &Qualifiers, is_block: bool) {
        let super::Variable { value, token, .. } = *self.variable(id);
        let buffer = self.xfb_buffer(qualifiers);
        if let Some(offset) = self.decoration_value(qualifiers, Decoration::Offset).filter(|_| !is_block) {
            self.capture(buffer, offset, self.ir[value].ty, token);
        }
        self.interface.xfb_variables.push((value, buffer));
        if self.interface.stream != 0 && self.decoration_value(qualifiers, Decoration::Stream).is_none() {
            self.ir.decorate(value, Decoration::Stream, &[self.interface.stream]);
        }
        if self.interface.all_invariant && !is_block {
            self.add_marks(id, None, Marks::INVARIANT);
        }
    }

    /// Gives every output its buffer and that buffer's stride, if the shader captures any.
    pub(super) fn finish_transform_feedback(&mut self) {
        if !self.modes.has(ExecutionMode::Xfb) {
            return;
        }
        self.ir
            .annotations
            .retain(|(_, annotation)| !matches!(annotation.decoration, Decoration::XfbBuffer | Decoration::XfbStride));
        for (value, buffer) in std::mem::take(&mut self.interface.xfb_variables) {
            let (stated, reach) = self.interface.xfb_strides.get(&buffer).copied().unwrap_or_default();
            if stated.is_some_and(|stride| stride < reach) {
                return self.global_error(
                    format!("the `xfb_stride` of buffer {buffer} is too small"),
                    format!("its outputs take {reach} bytes"),
                );
            }
            self.ir.decorate(value, Decoration::XfbBuffer, &[buffer]);
            self.ir.decorate(value, Decoration::XfbStride, &[stated.unwrap_or(reach)]);
        }
    }

    /// Places an atomic counter in its buffer, or without one sets where the next goes.
    pub(super) fn atomic_counter_offset(&mut self, qualifiers: &Qualifiers, counter: Option<Value>, token: TokenId) {
        let Some(binding) = self.decoration_value(qualifiers, Decoration::Binding) else {
            return self.error(token, "an atomic counter needs a `binding`");
        };
        self.check_limit(binding.saturating_add(1), Limit::MaxAtomicCounterBindings, token);
        let next = self.interface.counter_offsets.get(&binding).copied().unwrap_or(0);
        let offset = self.layout_value(qualifiers, Effect::Offset).unwrap_or(next);
        self.ensure(offset.is_multiple_of(4), token, "an atomic counter's `offset` must be a multiple of 4");
        let mut size = 0;
        if let Some(counter) = counter {
            let mut ty = self.ir[counter].ty;
            self.require_sized(ty, token);
            size = 4_u32;
            while let TypeKind::Array { element, .. } = self.ir.types.kind(ty) {
                size = size.saturating_mul(self.array_length(ty).unwrap_or(1));
                ty = element;
            }
            let (class, bytes) = (StorageClass::AtomicCounter, u64::from(offset)..u64::from(offset) + u64::from(size));
            let overlaps = |old: &Claim| {
                (old.class, old.index) == (class, binding)
                    && old.locations.start < bytes.end
                    && bytes.start < old.locations.end
            };
            self.ensure(
                !self.interface.claims.iter().any(overlaps),
                token,
                "this atomic counter overlaps an earlier one",
            );
            self.interface.claims.push(Claim { class, index: binding, locations: bytes, components: 0..4, kind: None });
            self.ir.decorate(counter, Decoration::Offset, &[offset]);
        }
        self.interface.counter_offsets.insert(binding, offset.saturating_add(size));
    }
}
