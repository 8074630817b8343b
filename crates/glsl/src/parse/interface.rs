//! The shader's interface as a whole: arrays that the stage sizes, and locations.

use std::ops::Range;

use halfshade_ir::layout::{Layout, Rule};
use halfshade_ir::spv::{Decoration, ExecutionMode, StorageClass};
use halfshade_ir::{Annotation, List, Map, Scalar, Stage, StructId, Type, TypeKind, Value};

use super::block::BlockHead;
use super::{Marks, Parser, Qualifiers, Storage, TokenId, VariableId};
use crate::language::{graphics, ray};
use crate::mapping::location_count;
use crate::resources::Limit;
use crate::symbol::Symbol;
use crate::table::layout::{Effect, ModeGroup};

/// Each claim is compared with all before it.
const MAX_CLAIMS: usize = 8192;

/// Locations that a declaration takes, and the components of each. In a buffer, the locations are bytes.
#[derive(Clone)]
struct Claim {
    class: StorageClass,
    index: u32,
    locations: Range<u64>,
    components: Range<u32>,
    /// What declarations must agree on to share a location: whether they are floats, their width and their marks.
    kind: Option<(bool, u32, Marks)>,
}

fn overlap<T: Ord>(a: &Range<T>, b: &Range<T>) -> bool {
    a.start < b.end && b.start < a.end
}

/// An input or an output that has claimed its locations before all its arrays had a size.
#[derive(Clone, Copy)]
enum Claimant {
    Variable(VariableId),
    Member(StructId, usize),
}

/// What a file has said for the declarations that follow.
#[derive(Clone, Copy)]
pub struct Defaults {
    pub uniform_layout: Layout,
    pub buffer_layout: Layout,
    pub shared_layout: Layout,
    pub all_invariant: bool,
    pub stream: u32,
    pub xfb_buffer: u32,
}

impl Default for Defaults {
    fn default() -> Defaults {
        Defaults {
            uniform_layout: Layout::new(Rule::Std140),
            buffer_layout: Layout::new(Rule::Std430),
            shared_layout: Layout::new(Rule::Std430),
            all_invariant: false,
            stream: 0,
            xfb_buffer: 0,
        }
    }
}

#[derive(Default)]
pub struct Interface {
    pub defaults: Defaults,
    /// The shader's own resources, inputs and outputs.
    pub declared: Vec<VariableId>,
    pub builtins: Vec<VariableId>,
    /// The decorations that redeclarations have given built-in variables and members, with their values.
    pub(super) builtin_layouts: Map<(Value, Option<u32>, Decoration), Option<u32>>,
    /// The variables that may get their array size, or a member's, at the end.
    pub unsized_arrays: Vec<VariableId>,
    /// The inputs and outputs that have an element for each vertex or primitive.
    pub arrayed: Vec<VariableId>,
    pub references: Vec<(StructId, TokenId)>,
    pub block_names: Map<(Symbol, StorageClass), ()>,
    pub constant_ids: Map<u32, ()>,
    pub extra_annotations: Vec<Annotation>,
    pub graphics: graphics::State,
    /// The payloads and their kin, by their kind and their location.
    pub ray_variables: Map<(ray::Space, u32), VariableId>,
    claims: Vec<Claim>,
    open_claims: Vec<(Claim, Claimant, TokenId)>,
    /// How many locations each struct takes.
    pub(super) location_counts: Map<Type, u64>,
    /// The locations of the color attachments, and their component types.
    attachments: Vec<(Range<u64>, Scalar)>,
    /// By binding, where the next atomic counter goes.
    pub(super) counter_offsets: Map<u32, u32>,
    pub(super) feedback: super::transform_feedback::Feedback,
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
    fn locations(&mut self, ty: Type, marks: Marks) -> u64 {
        match self.block_of(ty).filter(|&block| self.ir.types.get_struct(block).ty == ty) {
            Some(block) => (0..self.structs.members(block).len())
                .fold(0, |sum, index| sum.saturating_add(self.member_locations(block, index))),
            None => {
                let views = self.ir.types.as_array(ty).filter(|_| marks.contains(Marks::PER_VIEW));
                location_count(
                    &self.ir,
                    views.map_or(ty, |(one_view, _)| one_view),
                    &mut self.interface.location_counts,
                )
            }
        }
    }

    fn member_locations(&mut self, block: StructId, index: usize) -> u64 {
        self.locations(self.ir.types.members(block)[index].ty, self.structs.members(block)[index].marks)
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
            self.add_output(id, qualifiers, block);
        } else if let Storage::Other(_) = storage {
            ray::declare(self, id, qualifiers);
        }
        if block.is_none()
            || (storage.is_stage_io() && self.decoration_value(qualifiers, Decoration::Location).is_some())
        {
            let has_own = block.is_some_and(|block| {
                let annotations = self.ir.types.annotations(&self.ir.types.members(block)[0]);
                annotations.iter().any(|annotation| annotation.decoration == Decoration::Location)
            });
            let location = self.decoration_value(qualifiers, Decoration::Location).filter(|_| !has_own);
            self.claim_locations(qualifiers, location, ty, Claimant::Variable(id), token);
        }
    }

    fn claim_locations(
        &mut self,
        qualifiers: &Qualifiers,
        location: Option<u32>,
        ty: Type,
        claimant: Claimant,
        token: TokenId,
    ) {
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
        let may_alias = (self.dialect.stage, qualifiers.storage) == (Stage::Vertex, Storage::In)
            && !self.dialect.is_es()
            && !self.dialect.target.is_vulkan();
        if may_alias {
            return;
        }
        if !self.claim_place(&new, token) {
            self.error(token, format!("location {location} overlaps that of an earlier declaration"));
        }
        if self.dialect.has(crate::extension::Ext::EXT_shader_tile_image) {
            self.claim_attachment(&new, element, token);
        }
        if qualifiers.storage.is_stage_io() && self.ir.types.contents(ty).runtime_array {
            self.interface.open_claims.push((new, claimant, token));
        }
    }

    /// Adds a claim, and returns whether its place was free.
    fn claim_place(&mut self, new: &Claim, token: TokenId) -> bool {
        if self.interface.claims.len() >= MAX_CLAIMS {
            self.give_up(token, "declarations that take a location, an `xfb_offset` or an atomic counter", MAX_CLAIMS);
            return false;
        }
        let clashes = |old: &Claim| {
            (old.class, old.index) == (new.class, new.index)
                && overlap(&old.locations, &new.locations)
                && (overlap(&old.components, &new.components) || old.kind != new.kind)
        };
        let is_free = !self.interface.claims.iter().any(clashes);
        self.interface.claims.push(new.clone());
        is_free
    }

    /// Claims bytes of one of the buffers of a class, and returns whether they were free.
    pub(super) fn claim_bytes(&mut self, class: StorageClass, buffer: u32, bytes: Range<u64>, token: TokenId) -> bool {
        self.claim_place(&Claim { class, index: buffer, locations: bytes, components: 0..4, kind: None }, token)
    }

    /// Claims the locations that arrays have gained by getting their size.
    pub(super) fn complete_claims(&mut self) {
        self.interface.location_counts.clear();
        for (claim, claimant, token) in std::mem::take(&mut self.interface.open_claims) {
            let count = match claimant {
                Claimant::Member(block, index) => self.member_locations(block, index),
                Claimant::Variable(id) => {
                    let super::Variable { value, storage, marks, .. } = *self.variable(id);
                    let ty = self.ir[value].ty;
                    let vertices = self.ir.types.as_array(ty).filter(|_| self.is_arrayed_io(storage, marks));
                    self.locations(vertices.map_or(ty, |(one_vertex, _)| one_vertex), marks)
                }
            };
            let locations = claim.locations.end..claim.locations.start.saturating_add(count);
            if !locations.is_empty() && !self.claim_place(&Claim { locations, ..claim }, token) {
                self.error_about(
                    token,
                    "overlaps the locations of another declaration, at the size that it ends up with",
                );
            }
        }
    }

    /// A tile image and a fragment output at one location are one attachment, so they must agree on its type.
    fn claim_attachment(&mut self, claim: &Claim, element: Type, token: TokenId) {
        let scalar = match (claim.class, self.ir.types.kind(element)) {
            (StorageClass::TileImageEXT, TypeKind::Image(image)) => image.sampled_type,
            (StorageClass::Output, _) => element.scalar().unwrap_or(Scalar::F32),
            _ => return,
        };
        let (new, kind) = (&claim.locations, |scalar: Scalar| (scalar.is_float(), scalar.is_signed()));
        let differs = |(old, other): &(Range<u64>, Scalar)| overlap(old, new) && kind(*other) != kind(scalar);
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
        let buffer = self
            .decoration_value(&head.qualifiers, Decoration::XfbBuffer)
            .unwrap_or(self.interface.defaults.xfb_buffer);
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
            if next.is_none() || located > 0 || own(self, index, Decoration::Component).is_some() {
                self.claim_locations(
                    &Qualifiers { storage: head.qualifiers.storage, marks: info.marks, ..qualifiers },
                    location,
                    ty,
                    Claimant::Member(head.id, index),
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
                let inherited = if decoration == Decoration::Stream { self.interface.defaults.stream } else { buffer };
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
        self.interface.defaults.stream =
            self.decoration_value(qualifiers, Decoration::Stream).unwrap_or(self.interface.defaults.stream);
        self.interface.defaults.xfb_buffer = self.xfb_buffer(qualifiers);
    }

    fn add_output(&mut self, id: VariableId, qualifiers: &Qualifiers, block: Option<StructId>) {
        let super::Variable { value, token, .. } = *self.variable(id);
        self.add_captured_output(value, qualifiers, block.is_some(), token);
        let Defaults { stream, all_invariant, .. } = self.interface.defaults;
        if stream != 0 && self.decoration_value(qualifiers, Decoration::Stream).is_none() {
            self.ir.decorate(value, Decoration::Stream, &[stream]);
        }
        match block {
            _ if !all_invariant => {}
            Some(block) => (0..self.structs.members(block).len() as u32)
                .for_each(|member| self.add_marks(id, Some(member), Marks::INVARIANT)),
            None => self.add_marks(id, None, Marks::INVARIANT),
        }
    }
}
