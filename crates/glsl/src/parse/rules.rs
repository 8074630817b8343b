//! Which qualifiers and types a variable may combine (GLSL 4.60 §4.3, §4.4 and §4.10).

use halfshade_ir::spv::{Decoration, Dim, ImageFormat, Op, StorageClass};
use halfshade_ir::{Image, Map, Scalar, ScalarSet, Stage, Type, TypeKind, Value};

use super::{Marks, Parser, Qualifiers, Storage, TokenId, idle};
use crate::extension::Ext;
use crate::table::gate::{Gate, Stages};
use crate::table::layout::Effect;

const DOUBLE_ATTRIBUTES: Gate = Gate::since(410, crate::table::gate::NEVER)
    .or(&[Ext::ARB_vertex_attrib_64bit, Ext::EXT_shader_explicit_arithmetic_types_float64]);
const UNFORMATTED_IMAGES: Gate = Gate::extension(&[Ext::EXT_shader_image_load_formatted]);

impl Parser {
    #[inline]
    pub(super) fn check_variable(&mut self, qualifiers: &Qualifiers, ty: Type, name: TokenId) {
        if ty.is_numeric()
            && qualifiers.storage == Storage::None
            && (qualifiers.marks - Marks::CONST).is_empty()
            && qualifiers.layout.len == 0
        {
            self.require_arithmetic(ty, name, "a variable of type");
        } else if ty != Type::ERROR {
            self.check_storage(qualifiers, ty, name);
            self.check_marks(qualifiers, ty, name);
            self.check_resource(qualifiers, ty, name);
        }
    }

    /// Whether a type holds descriptors, which only uniforms and parameters can.
    pub fn holds_descriptors(&self, ty: Type) -> bool {
        if !self.ir.types.contents(ty).opaque {
            return false;
        }
        match self.ir.types.kind(self.ir.types.without_arrays(ty)) {
            TypeKind::Opaque { op, .. } => {
                matches!(op, Op::TypeAccelerationStructureKHR | Op::TypeTensorARM | Op::TypeBufferEXT)
            }
            _ => true,
        }
    }

    fn check_storage(&mut self, qualifiers: &Qualifiers, ty: Type, name: TokenId) {
        let (storage, contents) = (qualifiers.storage, self.ir.types.contents(ty));
        if storage != Storage::None {
            if !self.names.is_global() {
                self.error(name, format!("`{}` variables belong outside functions", storage.name()));
            }
            self.ensure(
                !qualifiers.marks.contains(Marks::CONST),
                name,
                "a `const` variable can have no other storage qualifier",
            );
            crate::language::ml::check_storage(self, storage, ty, false, name);
            self.ensure(
                !contents.cooperative && !self.is_stateful(ty),
                name,
                "a variable of this type can have no storage qualifier",
            );
        }
        // glslang lets a function declare a specialization constant.
        if !self.names.is_global()
            && self.layout_items(qualifiers).iter().any(|item| item.row.effect != Effect::ConstantId)
        {
            self.error(name, "a layout qualifier belongs outside functions");
        }
        if storage == Storage::None
            && self.names.is_global()
            && self.decoration_value(qualifiers, Decoration::Location).is_some()
        {
            self.error(name, "a `location` needs a storage qualifier, such as `in` or `out`");
        }
        if self.holds_descriptors(ty) && !matches!(storage, Storage::Uniform | Storage::Other(_)) {
            self.error_with_hint(
                name,
                format!("a `{}` must be a uniform or a parameter", self.spell(ty)),
                "declare it with `uniform`",
            );
        }
        if contents.reference && (storage.is_stage_io() || qualifiers.marks.contains(Marks::CONST)) {
            let hint = "keep its address in a `uint64_t` or a `uvec2` instead";
            self.error_with_hint(name, "a buffer reference cannot be `const`, an input or an output", hint);
        }
        if qualifiers.marks.intersects(Marks::READ_ONLY | Marks::WRITE_ONLY)
            && matches!(storage.class(), StorageClass::Workgroup | StorageClass::TileImageEXT)
        {
            self.error(name, "`readonly` and `writeonly` are for images and buffers");
        }
        let no_in_out = contents.scalars.and(ScalarSet::of(&[Scalar::I8, Scalar::U8]));
        if !matches!(storage, Storage::Uniform | Storage::In | Storage::Out)
            || (storage.is_stage_io() && !no_in_out.is_empty())
        {
            self.require_arithmetic(ty, name, "a variable of type");
        }
        match storage {
            Storage::InOut => self.error(name, "`inout` is for parameters only"),
            Storage::Buffer => {
                self.error_with_hint(name, "a `buffer` variable must be in a block", "write `buffer Name { ... };`")
            }
            Storage::Uniform
                if self.dialect.target.is_vulkan() && (!contents.opaque || !contents.scalars.is_empty()) =>
            {
                let hint = "put it in a block: `layout(binding = 0) uniform Name { ... };`";
                self.error_with_hint(name, "Vulkan has no uniforms outside blocks, other than opaque ones", hint);
            }
            Storage::In | Storage::Out => self.check_stage_io(qualifiers, ty, name),
            Storage::ResourceHeap | Storage::SamplerHeap => {
                self.error(name, format!("`{}` is for blocks", storage.name()))
            }
            Storage::Other(_) => crate::language::ray::check_variable(self, qualifiers, ty, name),
            _ => {}
        }
    }

    pub(super) fn check_marks(&mut self, qualifiers: &Qualifiers, ty: Type, name: TokenId) {
        let Qualifiers { storage, marks, .. } = *qualifiers;
        if self.ir.types.holds_references(ty) {
            self.note_reference_marks(marks);
        }
        if marks.intersects(Marks::MEMORY - Marks::NON_PRIVATE)
            && !self.is_memory_handle(ty)
            && !matches!(storage, Storage::Buffer | Storage::Shared)
        {
            self.error(name, idle::MEMORY);
        }
        if marks.intersects(Marks::STAGE_IO) && !storage.is_stage_io() {
            self.error(name, idle::INTERPOLATION);
        }
        if marks.contains(Marks::INVARIANT) {
            self.check_invariant(storage, name);
        }
        if marks.contains(Marks::NON_UNIFORM)
            && (marks.contains(Marks::CONST) || !matches!(storage, Storage::None | Storage::In))
        {
            self.error(name, "`nonuniformEXT` is for inputs, parameters and plain variables");
        }
        self.ensure(
            !marks.intersects(Marks::BY_REFERENCE | Marks::LITERAL),
            name,
            "this qualifier is for parameters only",
        );
    }

    /// No decoration can say these of what a buffer reference points to, so each access must.
    pub(super) fn note_reference_marks(&mut self, marks: Marks) {
        self.wants_memory_model |= marks.intersects(Marks::ANY_COHERENT | Marks::VOLATILE | Marks::NON_PRIVATE);
    }

    pub(super) fn check_invariant(&mut self, storage: Storage, name: TokenId) {
        let inputs_too =
            !self.dialect.is_es() && self.dialect.version.number < 420 && self.dialect.stage != Stage::Vertex;
        self.ensure(
            storage == Storage::Out || (storage == Storage::In && inputs_too),
            name,
            "only outputs can be `invariant`",
        );
    }

    /// The rules for the type of a stage input or output, or of a member of a block of them.
    pub(super) fn check_io_type(&mut self, storage: Storage, marks: Marks, ty: Type, name: TokenId) {
        let (contents, stage) = (self.ir.types.contents(ty), self.dialect.stage);
        self.ensure(!contents.scalars.has(Scalar::Bool), name, "a stage input or output cannot hold a `bool`");
        if !contents.scalars.and(ScalarSet::ENCODED).is_empty() {
            self.error(name, format!("a stage input or output cannot hold a `{}`", self.spell(ty)));
        }
        if self.lacks_flat(storage, marks, ty) {
            self.error_with_hint(name, "an integer or double input cannot be interpolated", "declare it `flat`");
        }
        self.check_interpolation(storage, marks, name);
        if marks.contains(Marks::PATCH) {
            let fits =
                matches!((stage, storage), (Stage::TessControl, Storage::Out) | (Stage::TessEvaluation, Storage::In));
            self.ensure(fits, name, "`patch` is for tessellation control outputs and evaluation inputs");
            self.ensure(!marks.intersects(Marks::INTERPOLATION), name, "a `patch` variable is not interpolated");
        }
    }

    pub(super) fn lacks_flat(&self, storage: Storage, marks: Marks, ty: Type) -> bool {
        let contents = self.ir.types.contents(ty);
        let exact =
            contents.reference || !contents.scalars.and(ScalarSet::INTEGERS.or(ScalarSet::one(Scalar::F64))).is_empty();
        let flat =
            marks.intersects(Marks::FLAT | Marks::EXPLICIT_INTERPOLATION | Marks::PER_VERTEX | Marks::PER_PRIMITIVE);
        exact && !flat && self.dialect.stage == Stage::Fragment && storage == Storage::In
    }

    pub(super) fn check_interpolation(&mut self, storage: Storage, marks: Marks, name: TokenId) {
        let at_edge =
            matches!((self.dialect.stage, storage), (Stage::Vertex, Storage::In) | (Stage::Fragment, Storage::Out));
        if at_edge && marks.intersects(Marks::STAGE_IO) {
            self.error(name, "vertex inputs and fragment outputs are not interpolated");
        }
    }

    /// Whether the stage has inputs or outputs of the shader's own.
    pub(super) fn check_stage_has_io(&mut self, storage: Storage, marks: Marks, name: TokenId) {
        let stage = self.dialect.stage;
        let exists = Stages::VERTEX_PIPELINE.union(Stages::FRAGMENT).has(stage)
            || (stage, storage) == (Stage::Mesh, Storage::Out)
            || (Stages::RAY_TRACING.has(stage) && storage == Storage::In)
            || marks.contains(Marks::PER_TASK);
        if !exists {
            self.error(name, format!("{} shaders have no `{}` variables", stage.name(), storage.name()));
        }
    }

    fn check_stage_io(&mut self, qualifiers: &Qualifiers, ty: Type, name: TokenId) {
        let Qualifiers { storage, marks, .. } = *qualifiers;
        self.check_stage_has_io(storage, marks, name);
        self.check_io_type(storage, marks, ty, name);
        let element = self.ir.types.without_arrays(ty);
        let (is_struct, is_es) = (self.ir.types.as_struct(element).is_some(), self.dialect.is_es());
        let dimensions = self.ir.types.contents(ty).depth - self.ir.types.contents(element).depth;
        match (self.dialect.stage, storage) {
            (Stage::Vertex, Storage::In) => {
                self.ensure(!is_struct, name, "a vertex input cannot be a struct");
                if element.scalar() == Some(Scalar::F64) {
                    self.require(&DOUBLE_ATTRIBUTES, name, "a vertex input of doubles");
                }
                self.ensure(!is_es || dimensions == 0, name, "a vertex input cannot be an array in ESSL");
            }
            (Stage::Fragment, Storage::Out) => {
                if let Some(item) =
                    self.layout_item(qualifiers, Effect::Decorate(Decoration::Location)).filter(|_| is_es)
                {
                    let end = item.value.unwrap_or(0).saturating_add(self.array_length(ty).unwrap_or(1));
                    self.check_limit(end, crate::Limit::MaxDrawBuffers, item.token);
                }
                let is_wide = element.scalar().is_some_and(|scalar| scalar.bits() == 64);
                self.ensure(
                    !is_struct && !element.is_matrix() && !is_wide,
                    name,
                    "a fragment output cannot be a struct, a matrix or 64 bits wide",
                );
                self.ensure(!is_es || dimensions < 2, name, "a fragment output cannot be an array of arrays in ESSL");
            }
            (Stage::Vertex | Stage::Fragment, _) if is_es => {
                let too_deep = self.ir.types.contents(ty).depth > 1 + u16::from(marks.contains(Marks::PER_VERTEX));
                self.ensure(!too_deep, name, "arrays and structs cannot nest in a stage input or output in ESSL");
            }
            _ => {}
        }
    }

    fn check_resource(&mut self, qualifiers: &Qualifiers, ty: Type, name: TokenId) {
        let kind = self.ir.types.kind(self.ir.types.without_arrays(ty));

        let has = |parser: &Parser, decoration| parser.layout_item(qualifiers, Effect::Decorate(decoration)).is_some();
        let is_subpass = matches!(kind, TypeKind::Image(Image { dim: Dim::SubpassData, .. }));
        match (is_subpass, has(self, Decoration::InputAttachmentIndex)) {
            (true, false)
                if !self.dialect.has(Ext::EXT_optional_input_attachment_index)
                    || self.ir.types.as_array(ty).is_some() =>
            {
                self.error(name, "a subpass input needs `layout(input_attachment_index = N)`");
            }
            (false, true) => self.error(name, "`input_attachment_index` is for subpass inputs"),
            _ => {}
        }
        if has(self, Decoration::Binding) && !self.ir.types.contents(ty).opaque {
            self.error(name, "`binding` is for blocks and opaque types");
        }
        if self.layout_item(qualifiers, Effect::Offset).is_some() && kind != TypeKind::AtomicCounter {
            self.error(name, "`offset` is for block members and atomic counters");
        }
        self.check_format(qualifiers, ty, name);
    }

    pub(super) fn check_format(&mut self, qualifiers: &Qualifiers, ty: Type, name: TokenId) {
        let format = self.layout_choice(qualifiers, |effect| {
            if let Effect::Format(format, scalar) = effect { Some((format, scalar)) } else { None }
        });
        match self.ir.types.kind(self.ir.types.without_arrays(ty)) {
            TypeKind::Image(image)
                if image.storage && !matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) =>
            {
                self.check_image(qualifiers.marks, image, format, name);
            }
            _ => _ = self.ensure(format.is_none(), name, "a format qualifier is for images"),
        }
    }

    fn check_image(&mut self, marks: Marks, image: Image, format: Option<(ImageFormat, Scalar)>, name: TokenId) {
        let Some((format, scalar)) = format else {
            if !marks.contains(Marks::WRITE_ONLY) {
                self.require(&UNFORMATTED_IMAGES, name, "an image that has no format qualifier and is not `writeonly`");
            }
            return;
        };
        let sampled = if image.sampled_type == Scalar::F16 { Scalar::F32 } else { image.sampled_type };
        self.ensure(scalar == sampled, name, "this format does not suit the image's component type");
        let single = matches!(
            format,
            ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui | ImageFormat::R64i | ImageFormat::R64ui
        );
        if self.dialect.is_es() && !single && !marks.intersects(Marks::READ_ONLY | Marks::WRITE_ONLY) {
            self.error(name, "an image of this format must be `readonly` or `writeonly` in ESSL");
        }
    }

    /// Of the variables that `is_rival` picks, an entry point can have one. Those that are unused give way.
    pub fn keep_one(&mut self, what: &str, is_rival: impl Fn(&Parser, Value) -> bool) {
        let rivals =
            self.interface.declared.iter().map(|&id| *self.variable(id)).filter(|one| is_rival(self, one.value));
        if self.errors > 0 || rivals.clone().count() < 2 {
            return;
        }
        let (used, unused): (Vec<_>, Vec<_>) = rivals.partition(|one| one.used);
        if let Some(second) = used.get(1) {
            self.error(second.token, format!("a shader can use only one {what}, and this is a second"));
        }
        let unused: Map<Value, ()> = unused.iter().map(|one| (one.value, ())).collect();
        self.ir.interface.retain(|value| !unused.contains_key(value));
    }

    /// The rules for an array that gets no size from its declaration or an initializer.
    #[inline]
    pub(super) fn check_unsized(&mut self, qualifiers: &Qualifiers, ty: Type, name: TokenId) {
        let Some((element, length)) = self.ir.types.as_array(ty) else { return };
        let per_view = qualifiers.marks.contains(Marks::PER_VIEW);
        if self.block_of(ty).is_none() && !per_view {
            self.require_sized(element, name);
        }
        let is_descriptor = matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer)
            && (self.dialect.has(Ext::EXT_nonuniform_qualifier)
                || self.layout_item(qualifiers, crate::language::heap::DESCRIPTOR_HEAP).is_some());
        if length.is_none()
            && self.dialect.is_es()
            && !is_descriptor
            && !self.is_arrayed_io(qualifiers.storage, qualifiers.marks)
        {
            self.error(name, "this array needs a size in ESSL");
        }
    }
}
