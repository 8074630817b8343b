//! Declares types. An IR type is logical, and gets one SPIR-V type for each memory layout that it is used in.

mod heap;

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use halfshade_ir::layout::{Layout, Layouts, Rule};
use halfshade_ir::spv::{Capability, Decoration, Op, StorageClass};
use halfshade_ir::{CooperativeMatrix, Image, Map, Member, Scalar, StructId, Type, TypeKind, Value};
use hashbrown::HashTable;

use crate::context::{Context, Id, Limit, Section};

const MEMBERS: Limit = ("members in a struct", 16_383);
const STRUCT_DEPTH: Limit = ("levels of nested structs and arrays", 255);
const BYTES: Limit = ("bytes in an offset or a stride", u32::MAX as usize);

/// How a type lies in memory. The default is the logical type, which has no layout.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Form(u8);

impl Form {
    pub const LOGICAL: Form = Form(0);
    const ROW_MAJOR: u8 = 4;
    const BUFFER_BLOCK: u8 = 8;
    const HEAP: u8 = 16;
    const IN_HEAP: Form = Form((Rule::Scalar as u8 + 1) | Form::HEAP);

    #[inline]
    pub fn is_in_heap(self) -> bool {
        self.0 & Form::HEAP != 0
    }

    pub fn of(layout: Layout) -> Form {
        Form((layout.rule as u8 + 1) | if layout.row_major { Form::ROW_MAJOR } else { 0 })
    }

    pub fn layout(self) -> Option<Layout> {
        let rule = [None, Some(Rule::Std140), Some(Rule::Std430), Some(Rule::Scalar)][usize::from(self.0 & 3)]?;
        Some(Layout { rule, row_major: self.0 & Form::ROW_MAJOR != 0 })
    }

    #[inline]
    pub fn of_member(self, member: &Member) -> Form {
        self.layout().map_or(self, |layout| Form(Form::of(layout.of_member(member)).0 | self.0 & Form::HEAP))
    }
}

#[derive(Clone, Copy, Default)]
struct TypeSlot {
    /// The logical type.
    id: Id,
    /// Whether the order of the enclosing member reaches a matrix inside, once that is known.
    ordered: Option<bool>,
}

#[derive(Default)]
pub struct TypeIds {
    slots: Vec<TypeSlot>,
    forks: Map<(Type, Form), Id>,
    /// The hash and the position among the globals of each declaration that must not be repeated.
    unique: HashTable<(u64, usize)>,
    /// By the id of a pointee: one more than the index of its latest entry in `pointers`.
    latest_pointer: Vec<u32>,
    /// A class, the pointer type, and the previous entry for the same pointee.
    pointers: Vec<(StorageClass, Id, u32)>,
    /// The buffer references that are only declared forward so far.
    forward: Vec<(Id, StructId)>,
    /// The arrays of descriptors that have a stated size, by that size.
    strided: Map<(Type, u32), Id>,
    heap_extents: Map<(StructId, Form), heap::Extent>,
    declaring: bool,
    pub layouts: Layouts,
}

impl TypeIds {
    pub fn reset(&mut self, count: usize) {
        self.slots.clear();
        self.slots.resize(count, TypeSlot::default());
        self.forks.clear();
        self.unique.clear();
        self.latest_pointer.clear();
        self.pointers.clear();
        self.forward.clear();
        self.strided.clear();
        self.heap_extents.clear();
        self.declaring = false;
        self.layouts.clear();
    }
}

/// The `FPEncoding` of a floating-point type that is not IEEE's, and its capability.
fn encoding(scalar: Scalar) -> Option<(u32, Capability)> {
    Some(match scalar {
        Scalar::BF16 => (0, Capability::BFloat16TypeKHR),
        Scalar::E4M3 => (4214, Capability::Float8EXT),
        Scalar::E5M2 => (4215, Capability::Float8EXT),
        Scalar::E2M3 => (4223, Capability::Float6EXT),
        Scalar::E3M2 => (4224, Capability::Float6EXT),
        Scalar::E2M1 => (4225, Capability::Float4EXT),
        Scalar::UE8M0 => (4226, Capability::Float8UnsignedE8M0EXT),
        Scalar::MXInt8 => (4227, Capability::MXInt8EXT),
        _ => return None,
    })
}

impl Context<'_> {
    /// The logical type.
    #[inline]
    pub fn ty(&mut self, ty: Type) -> Id {
        match self.b.types.slots[ty.index()].id {
            0 => self.declare_type(ty, Form::LOGICAL),
            id => id,
        }
    }

    /// The type as it lies in memory of this form.
    #[inline]
    pub fn fork(&mut self, ty: Type, form: Form) -> Id {
        match ty.scalar() {
            _ if form == Form::LOGICAL => self.ty(ty),
            Some(Scalar::Bool) => self.ty(ty.with_scalar(Scalar::U32)),
            Some(_) => self.ty(ty),
            None => self.fork_composite(ty, form),
        }
    }

    #[inline(never)]
    fn fork_composite(&mut self, ty: Type, mut form: Form) -> Id {
        if form.is_in_heap() && !self.module.types.contents(ty).opaque {
            form.0 &= !Form::HEAP;
        }
        let form = match self.module.types.kind(ty) {
            TypeKind::Array { .. } | TypeKind::Struct(_) | TypeKind::LongVector { component: Scalar::Bool, .. } => {
                if self.is_ordered(ty) {
                    form
                } else {
                    Form(form.0 & !Form::ROW_MAJOR)
                }
            }
            _ => return self.ty(ty),
        };
        match self.b.types.forks.get(&(ty, form)) {
            Some(&id) => id,
            None => self.declare_type(ty, form),
        }
    }

    fn is_ordered(&mut self, ty: Type) -> bool {
        let types = &self.module.types;
        let ty = types.without_arrays(ty);
        let Some(id) = types.as_struct(ty) else { return ty.is_matrix() };
        let ordered = self.b.types.slots[ty.index()].ordered.unwrap_or_else(|| {
            types.members(id).iter().any(|member| member.row_major.is_none() && self.is_ordered(member.ty))
        });
        *self.b.types.slots[ty.index()].ordered.insert(ordered)
    }

    /// The form of what a variable, a parameter or a buffer reference points to.
    pub fn root_form(&self, class: StorageClass, ty: Type) -> Form {
        let types = &self.module.types;
        let rule = types.as_struct(types.without_arrays(ty)).and_then(|id| types.get_struct(id).block?.rule);
        match (class, rule.map(|rule| Form::of(Layout::new(rule)))) {
            (StorageClass::Function | StorageClass::Private, _) | (_, None) => Form::LOGICAL,
            (StorageClass::StorageBuffer | StorageClass::ShaderRecordBufferKHR, Some(form))
                if self.class(StorageClass::StorageBuffer) == StorageClass::Uniform =>
            {
                Form(form.0 | Form::BUFFER_BLOCK)
            }
            (_, Some(form)) => form,
        }
    }

    /// The SPIR-V type of a value, which may be a pointer.
    #[inline]
    pub fn type_of(&mut self, value: Value) -> Id {
        let instruction = &self.module[value];
        match instruction.class() {
            None => self.ty(instruction.ty),
            Some(class) => self.pointer_to(class, instruction.ty, self.b.slots[value.index()].form),
        }
    }

    #[inline]
    pub fn pointer_to(&mut self, class: StorageClass, ty: Type, form: Form) -> Id {
        let (class, pointee) = (self.class(class), self.fork(ty, form));
        let latest = self.b.types.latest_pointer.get(pointee as usize).copied().unwrap_or(0);
        let mut entry = latest;
        while let Some(&(known, id, previous)) = self.b.types.pointers.get((entry as usize).wrapping_sub(1)) {
            if known == class {
                return id;
            }
            entry = previous;
        }
        self.declare_pointer(class, pointee, latest)
    }

    #[inline(never)]
    fn declare_pointer(&mut self, class: StorageClass, pointee: Id, latest: u32) -> Id {
        self.b.needs.item(&crate::grammar::STORAGE_CLASSES, class.0, &class);
        let id = self.unique_type(Op::TypePointer, &[class.0.into(), pointee]);
        let types = &mut self.b.types;
        types.pointers.push((class, id, latest));
        types.latest_pointer.resize(types.latest_pointer.len().max(pointee as usize + 1), 0);
        types.latest_pointer[pointee as usize] = types.pointers.len() as u32;
        id
    }

    /// Ends a declaration whose result id, still 0, is its word number `result`. An equal one is used if it exists.
    pub fn close_unique(&mut self, op: Op, start: usize, result: usize) -> Id {
        self.close(op, start);
        let (words, globals) = (&self.b.code[start..], &self.b.sections[Section::Globals as usize]);
        let hash = FixedState::default().hash_one(words);
        let same = |&(_, at): &(u64, usize)| {
            words.iter().zip(&globals[at..]).enumerate().all(|(i, (a, b))| a == b || i == result)
        };
        if let Some(&(_, at)) = self.b.types.unique.find(hash, same) {
            self.b.code.truncate(start);
            return globals[at + result];
        }
        self.b.types.unique.insert_unique(hash, (hash, globals.len()), |entry| entry.0);
        let id = self.fresh();
        self.b.code[start + result] = id;
        self.close_in(Section::Globals, op, start);
        id
    }

    fn unique_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let start = self.open();
        self.push(0);
        self.push_words(operands);
        self.close_unique(op, start, 1)
    }

    #[inline(never)]
    fn declare_type(&mut self, ty: Type, form: Form) -> Id {
        let outermost = !std::mem::replace(&mut self.b.types.declaring, true);
        let id = self.nested(|this| this.write_type(ty, form));
        if form == Form::LOGICAL {
            self.b.types.slots[ty.index()].id = id;
        } else {
            self.b.types.forks.insert((ty, form), id);
        }
        if outermost {
            // References may form cycles and chains of any length, so their blocks wait for this loop.
            while let Some((pointer, block)) = self.b.types.forward.pop() {
                let (class, block) = (StorageClass::PhysicalStorageBuffer, self.module.types.get_struct(block).ty);
                let pointee = self.fork(block, self.root_form(class, block));
                self.put_in(Section::Globals, Op::TypePointer, &[pointer, class.0.into(), pointee]);
                self.demand_storage(class, block);
            }
            self.b.types.declaring = false;
        }
        id
    }

    fn write_type(&mut self, ty: Type, form: Form) -> Id {
        let types = &self.module.types;
        match types.kind(ty) {
            TypeKind::Void => self.unique_type(Op::TypeVoid, &[]),
            TypeKind::Error => {
                self.fail("the module holds an expression that failed to compile");
                self.fresh()
            }
            TypeKind::Numeric => self.write_numeric(ty),
            TypeKind::Array { element, length } if form.is_in_heap() => {
                self.write_heap_array(element, length, form, None)
            }
            TypeKind::Array { element, length } => self.write_array(ty, element, length, form),
            TypeKind::Struct(id) => self.write_struct(id, form),
            TypeKind::Reference(block) => {
                let id = self.fresh();
                self.b.needs.require(Capability::PhysicalStorageBufferAddresses);
                let class = StorageClass::PhysicalStorageBuffer.0.into();
                self.put_in(Section::Globals, Op::TypeForwardPointer, &[id, class]);
                self.b.types.forward.push((id, block));
                id
            }
            TypeKind::Image(image) => self.write_image(image),
            TypeKind::SampledImage(image) if self.is_bare_image(ty) => self.write_image(image),
            TypeKind::SampledImage(image) => {
                let image = self.write_image(image);
                self.unique_type(Op::TypeSampledImage, &[image])
            }
            TypeKind::Sampler { .. } => self.unique_type(Op::TypeSampler, &[]),
            TypeKind::AtomicCounter => self.ty(Type::U32),
            TypeKind::CooperativeMatrix(matrix) => self.write_cooperative_matrix(matrix),
            TypeKind::LongVector { component, length, cooperative } => {
                if cooperative {
                    self.b.needs.require(Capability::CooperativeVectorNV);
                    self.b.needs.require(Capability::VulkanMemoryModel);
                } else {
                    self.b.needs.require(Capability::LongVectorEXT);
                }
                let component = self.fork(Type::of(component), form);
                let (op, length) = match self.module.bits(length) {
                    Some(count) if !cooperative => (Op::TypeVector, count as u32),
                    _ => (Op::TypeVectorIdEXT, self.id(length)),
                };
                self.unique_type(op, &[component, length])
            }
            TypeKind::Opaque { op, operands } => {
                self.b.needs.op(op);
                let start = self.open();
                self.push(0);
                // The IR's buffer descriptor also names its block.
                let operands = types.operands(operands);
                self.push_operands(operands.get(..1).filter(|_| op == Op::TypeBufferEXT).unwrap_or(operands));
                self.close_unique(op, start, 1)
            }
        }
    }

    fn write_numeric(&mut self, ty: Type) -> Id {
        let Some(scalar) = ty.scalar().filter(|_| ty.is_scalar()) else {
            let (op, count) = if ty.is_matrix() { (Op::TypeMatrix, ty.columns()) } else { (Op::TypeVector, ty.rows()) };
            let part = self.ty(ty.part());
            return self.unique_type(op, &[part, count]);
        };
        self.b.needs.declare(scalar);
        if scalar.bits() == 64 {
            self.b.needs.require(if scalar.is_float() { Capability::Float64 } else { Capability::Int64 });
        }
        match encoding(scalar) {
            Some((encoding, capability)) => {
                self.b.needs.require(capability);
                self.unique_type(Op::TypeFloat, &[scalar.bits(), encoding])
            }
            None if scalar.is_float() => self.unique_type(Op::TypeFloat, &[scalar.bits()]),
            None if scalar.is_integer() => self.unique_type(Op::TypeInt, &[scalar.bits(), scalar.is_signed().into()]),
            None => self.unique_type(Op::TypeBool, &[]),
        }
    }

    /// From SPIR-V 1.6 on, a buffer cannot be a sampled image, so its sampler is left out.
    pub fn is_bare_image(&self, ty: Type) -> bool {
        let (TypeKind::Image(image) | TypeKind::SampledImage(image)) = self.module.types.kind(ty) else { return false };
        image.dim == halfshade_ir::spv::Dim::Buffer && !self.before(halfshade_ir::SpirvVersion::V1_6)
    }

    fn write_image(&mut self, image: Image) -> Id {
        self.demand_image_type(image);
        let Image { sampled_type, dim, depth, arrayed, multisampled, storage, format } = image;
        let (ty, sampled) = (self.ty(Type::of(sampled_type)), if storage { 2 } else { 1 });
        let operands = [ty, dim.0.into(), depth.into(), arrayed.into(), multisampled.into(), sampled, format.0.into()];
        self.unique_type(Op::TypeImage, &operands)
    }

    fn write_cooperative_matrix(&mut self, matrix: CooperativeMatrix) -> Id {
        let op = if matrix.usage.is_some() { Op::TypeCooperativeMatrixKHR } else { Op::TypeCooperativeMatrixNV };
        self.b.needs.op(op);
        if matrix.usage.is_some() {
            self.b.needs.require(Capability::VulkanMemoryModel);
        }
        match matrix.component {
            Scalar::BF16 => self.b.needs.require(Capability::BFloat16CooperativeMatrixKHR),
            Scalar::E4M3 | Scalar::E5M2 => self.b.needs.require(Capability::Float8CooperativeMatrixEXT),
            _ => {}
        }
        let start = self.open();
        self.push(0);
        self.push_operands(&[Type::of(matrix.component).into(), matrix.scope.into()]);
        self.push_operands(&[matrix.rows.into(), matrix.columns.into()]);
        self.push_operands(matrix.usage.map(Into::into).as_slice());
        self.close_unique(op, start, 1)
    }

    fn bytes(&mut self, count: u64) -> u32 {
        u32::try_from(count).unwrap_or_else(|_| {
            self.exceed(BYTES);
            0
        })
    }

    fn stride(&mut self, ty: Type, layout: Layout) -> u32 {
        let stride = self.b.types.layouts.extent(self.module, ty, layout).stride;
        self.bytes(stride)
    }

    fn put_array(&mut self, element: Id, length: Option<Value>) -> Id {
        let length = length.map(|length| self.id(length));
        let id = self.fresh();
        match length {
            Some(length) => self.put_in(Section::Globals, Op::TypeArray, &[id, element, length]),
            None => self.put_in(Section::Globals, Op::TypeRuntimeArray, &[id, element]),
        }
        id
    }

    fn write_array(&mut self, ty: Type, element: Type, length: Option<Value>, form: Form) -> Id {
        let element_id = self.fork(element, form);
        let id = self.put_array(element_id, length);
        if let Some(layout) = form.layout().filter(|_| !self.is_block(element)) {
            let stride = self.stride(ty, layout);
            self.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        id
    }

    /// Whether this is a block or an array of blocks.
    pub fn is_block(&self, ty: Type) -> bool {
        let types = &self.module.types;
        types.as_struct(types.without_arrays(ty)).is_some_and(|id| types.get_struct(id).block.is_some())
    }

    fn write_struct(&mut self, source: StructId, form: Form) -> Id {
        let module = self.module;
        let (declaration, members) = (module.types.get_struct(source), module.types.members(source));
        self.within(MEMBERS, members.len());
        self.within(STRUCT_DEPTH, module.types.contents(declaration.ty).depth.into());
        let heap_offsets = if form.is_in_heap() { self.heap_offsets(source, form) } else { Vec::new() };
        let (id, start) = (self.fresh(), self.open());
        self.push(id);
        for member in members {
            let ty = self.heap_type(member.ty, form.of_member(member), member.descriptor_size);
            self.push(ty);
        }
        self.close_in(Section::Globals, Op::TypeStruct, start);

        self.name(Op::Name, &[id], declaration.name);
        if declaration.block.is_some_and(|block| block.rule.is_none() || form != Form::LOGICAL) {
            let legacy = form.0 & Form::BUFFER_BLOCK != 0;
            self.decorate(id, if legacy { Decoration::BufferBlock } else { Decoration::Block }, &[]);
        }
        if let Some(annotation) = declaration.annotation {
            self.annotate(id, None, annotation);
        }
        for (index, member) in (0..).zip(members) {
            self.name(Op::MemberName, &[id, index], member.name);
            for &annotation in module.types.annotations(member) {
                self.annotate(id, Some(index), annotation);
            }
            let Some(layout) = form.layout() else { continue };
            if let Some(&offset) = heap_offsets.get(index as usize) {
                self.put_decoration(Op::MemberDecorateIdEXT, &[id, index], Decoration::OffsetIdEXT, &[offset]);
            } else {
                let offset = self.b.types.layouts.offsets(module, source, layout)[index as usize];
                let offset = self.bytes(offset);
                self.decorate_member([id, index], Decoration::Offset, &[offset]);
            }
            let (inner, layout) = (module.types.without_arrays(member.ty), layout.of_member(member));
            if inner.is_matrix() {
                let order = if layout.row_major { Decoration::RowMajor } else { Decoration::ColMajor };
                let stride = self.stride(inner, layout);
                self.decorate_member([id, index], order, &[]);
                self.decorate_member([id, index], Decoration::MatrixStride, &[stride]);
            }
        }
        id
    }
}
