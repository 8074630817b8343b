//! Variables, access chains, loads and stores, with the layout and the alignment of every pointer.

use halfshade_ir::spv::memory_access::{ALIGNED, MAKE_AVAILABLE, MAKE_VISIBLE};
use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Flags, Operand, SpirvVersion, Type, Value};

use crate::context::{Context, Id, Section, Slot};
use crate::functions::INDEXES;
use crate::grammar;
use crate::types::Form;

/// `MakePointerAvailable` and `MakePointerVisible`, which take a scope.
const SCOPED: u32 = MAKE_AVAILABLE | MAKE_VISIBLE;

/// A pointer as SPIR-V has it.
#[derive(Clone, Copy)]
pub struct Place {
    pub id: Id,
    pub class: StorageClass,
    pub ty: Type,
    pub form: Form,
    /// The logarithm of the alignment, if the pointer is physical.
    pub alignment: u8,
    pub non_uniform: bool,
}

/// Where an operation through the pointer that is its first operand has its memory-access mask.
fn memory_access_position(op: Op) -> Option<usize> {
    Some(match op {
        Op::CooperativeVectorLoadNV => 2,
        Op::CooperativeMatrixLoadKHR
        | Op::CooperativeMatrixLoadNV
        | Op::CooperativeMatrixLoadTensorNV
        | Op::CooperativeMatrixStoreTensorNV
        | Op::CooperativeVectorStoreNV => 3,
        Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV => 4,
        _ => return None,
    })
}

impl Context<'_> {
    /// The class that stands for an IR class in the target.
    #[inline]
    pub fn class(&self, class: StorageClass) -> StorageClass {
        let legacy = self.before(SpirvVersion::V1_3) && !self.module.storage_buffer_class;
        if class == StorageClass::StorageBuffer && legacy { StorageClass::Uniform } else { class }
    }

    fn note_references(&mut self, holder: Value) {
        if self.module.types.holds_references(self.module[holder].ty) {
            self.b.reference_holders.push(holder);
        }
    }

    pub fn prepare_parameter(&mut self, parameter: Value) {
        let instruction = &self.module[parameter];
        if let Some(class) = instruction.class() {
            self.slot(parameter).form = self.root_form(class, instruction.ty);
        }
        self.b.needs.compute_with(self.module.types.contents(instruction.ty).scalars);
        self.note_references(parameter);
    }

    /// A variable of the function being written.
    pub fn temporary(&mut self, ty: Type) -> Place {
        let (class, form) = (StorageClass::Function, Form::LOGICAL);
        let (pointer, id) = (self.pointer_to(class, ty, form), self.fresh());
        self.put_in(Section::Locals, Op::Variable, &[pointer, id, class.0.into()]);
        self.local_count += 1;
        self.b.needs.compute_with(self.module.types.contents(ty).scalars);
        Place { id, class, ty, form, alignment: 0, non_uniform: false }
    }

    pub fn declare_local(&mut self, variable: Value) -> Id {
        let id = self.temporary(self.module[variable].ty).id;
        self.slot(variable).id = id;
        self.note_references(variable);
        self.decorate_flags(variable, false);
        id
    }

    pub fn declare_global(&mut self, variable: Value) -> Id {
        let module = self.module;
        let (class, ty) = (module[variable].class().unwrap_or(StorageClass::Private), module[variable].ty);
        if ty == Type::VOID {
            return self.declare_heap(variable);
        }
        let form = self.root_form(class, ty);
        self.slot(variable).form = form;
        let (pointer, id, start) = (self.type_of(variable), self.define(variable), self.open());
        self.push_words(&[pointer, id, self.class(class).0.into()]);
        match module.operands(variable) {
            [initializer] if form != Form::LOGICAL => {
                if module[initializer.value()].op != Op::ConstantNull {
                    self.fail("a block can only be initialized with zeros");
                }
                let pointee = self.fork(ty, form);
                let null = self.null(pointee);
                self.b.needs.compute_with(module.types.contents(ty).scalars);
                self.push(null);
            }
            initializer => self.push_operands(initializer),
        }
        self.close_in(Section::Globals, Op::Variable, start);
        self.b.globals.push(variable);
        self.demand_storage(class, ty);
        self.note_references(variable);
        self.decorate_flags(variable, false);
        id
    }

    #[inline(always)]
    fn place(&mut self, pointer: Value) -> Place {
        let (id, instruction) = (self.id(pointer), &self.module[pointer]);
        let Slot { form, alignment, .. } = *self.slot(pointer);
        let class = instruction.class().unwrap_or(StorageClass::Function);
        let non_uniform = instruction.flags.contains(Flags::NON_UNIFORM);
        Place { id, class, ty: instruction.ty, form, alignment, non_uniform }
    }

    pub fn dereference(&mut self, pointer: Value, reference: Value) {
        if let Some(class) = self.module[pointer].class().filter(|&class| class != StorageClass::PhysicalStorageBuffer)
        {
            return self.dereference_heap(pointer, class, reference);
        }
        let (types, ty) = (&self.module.types, self.module[pointer].ty);
        let promised = types.as_struct(ty).and_then(|id| types.get_struct(id).block).map_or(0, |b| b.reference_align);
        let alignment = if promised == 0 { 4 } else { promised.trailing_zeros() as u8 };
        let (id, form) = (self.id(reference), self.root_form(StorageClass::PhysicalStorageBuffer, ty));
        *self.slot(pointer) = Slot { id, form, alignment, aliasing_known: false };
    }

    /// Moves a place, but not its id, to one of its parts. `index` is `None` if it is only known at run time.
    pub fn descend(&mut self, place: &mut Place, index: Option<u32>) {
        let (module, whole) = (self.module, *place);
        let source = module.types.as_struct(whole.ty);
        match source.and_then(|id| module.types.members(id).get(index? as usize)) {
            Some(member) => {
                (place.ty, place.form) = (member.ty, whole.form.of_member(member));
                if matches!(whole.class, StorageClass::Input | StorageClass::Output) {
                    self.demand_member(member);
                }
            }
            None => place.ty = module.types.part(whole.ty, 0).unwrap_or(whole.ty),
        }
        if let Some(layout) = whole.form.layout().filter(|_| whole.class == StorageClass::PhysicalStorageBuffer) {
            let (layouts, index) = (&mut self.b.types.layouts, index.unwrap_or(1));
            let offset = match (source, whole.ty.scalar()) {
                (Some(id), _) => layouts.offsets(module, id, layout).get(index as usize).copied().unwrap_or(0),
                // The columns of a row-major matrix are one scalar apart.
                (_, Some(scalar)) if layout.row_major => u64::from(scalar.bits().div_ceil(8)) * u64::from(index),
                _ => layouts.extent(module, whole.ty, layout).stride.wrapping_mul(index.into()),
            };
            place.alignment = place.alignment.min(offset.trailing_zeros() as u8);
        }
    }

    pub fn write_access_chain(&mut self, value: Value, operands: &[Operand]) {
        let module = self.module;
        let mut place = self.place(operands[0].value());
        self.within(INDEXES, operands.len() - 1);
        let watched = match place.class {
            StorageClass::UniformConstant if place.form.is_in_heap() => {
                return self.write_heap_chain(value, place, operands);
            }
            StorageClass::UniformConstant | StorageClass::Input | StorageClass::Output => true,
            _ if place.form == Form::LOGICAL => false,
            StorageClass::PhysicalStorageBuffer => true,
            // The type of a scalar, a vector or a matrix is the same in every layout.
            _ => !module[value].ty.is_numeric() || module.types.as_array(place.ty).is_some(),
        };
        if watched {
            for index in operands[1..].iter().map(|index| index.value()) {
                let constant = module.bits(index).map(|bits| bits as u32);
                if constant.is_none() {
                    self.demand_indexing(place, value, index);
                }
                self.descend(&mut place, constant);
            }
        }
        let (ty, id) = (self.pointer_to(place.class, module[value].ty, place.form), self.fresh());
        let start = self.open_result(ty, id);
        self.push_operands(operands);
        self.close(module[value].op, start);
        *self.slot(value) = Slot { id, form: place.form, alignment: place.alignment, aliasing_known: false };
        self.finish_result(value, id, false);
    }

    #[inline]
    pub fn write_load(&mut self, value: Value, operands: &[Operand]) {
        let place = self.place(operands[0].value());
        let id = self.load_logical(place, &operands[1..]);
        self.slot(value).id = id;
        self.demand_whole(place.ty);
        self.decorate_flags(value, false);
    }

    #[inline]
    pub fn write_store(&mut self, operands: &[Operand]) {
        let (place, object) = (self.place(operands[0].value()), self.id(operands[1].value()));
        self.store_logical(place, object, &operands[2..]);
        self.demand_whole(place.ty);
    }

    /// Loads what a place holds, in the place's own form.
    #[inline(always)]
    pub fn load(&mut self, place: Place, access: &[Operand]) -> Id {
        let (ty, id) = (self.fork(place.ty, place.form), self.fresh());
        let start = self.open_result(ty, id);
        self.push(place.id);
        self.push_memory_access(place, access);
        self.close(Op::Load, start);
        id
    }

    #[inline(always)]
    pub fn store(&mut self, place: Place, object: Id, access: &[Operand]) {
        let start = self.open();
        self.push_words(&[place.id, object]);
        self.push_memory_access(place, access);
        self.close(Op::Store, start);
    }

    /// The operands of any instruction, with the alignment added to those that access memory.
    pub fn push_with_memory_access(&mut self, op: Op, operands: &[Operand]) {
        let Some((head, access)) = memory_access_position(op).and_then(|at| operands.split_at_checked(at)) else {
            return self.push_operands(operands);
        };
        self.push_operands(head);
        let Some(pointer) = head[0].as_value() else { return self.push_operands(access) };
        let place = self.place(pointer);
        self.push_memory_access(place, access);
    }

    #[inline]
    fn push_memory_access(&mut self, place: Place, access: &[Operand]) {
        if !access.is_empty() || place.class == StorageClass::PhysicalStorageBuffer {
            self.push_access_mask(place, access);
        }
    }

    #[inline(never)]
    fn push_access_mask(&mut self, place: Place, access: &[Operand]) {
        let (mask, rest) = match access {
            [mask, rest @ ..] => (self.module.literal_word(*mask).unwrap_or(0), rest),
            [] => (0, access),
        };
        self.b.needs.mask(&grammar::MEMORY_ACCESSES, mask, "memory access");
        if mask & SCOPED != 0 {
            self.demand_scope(rest.get(usize::from(mask & ALIGNED != 0)));
        }
        if place.class == StorageClass::PhysicalStorageBuffer && mask & ALIGNED == 0 {
            let contents = self.module.types.contents(place.ty);
            let largest = contents.scalars.iter().map(|scalar| scalar.bits() / 8).max().unwrap_or(1);
            let least = if contents.reference { 8 } else { largest };
            self.push_words(&[mask | ALIGNED, least.max(1 << place.alignment)]);
        } else {
            self.push(mask);
        }
        self.push_operands(rest);
    }
}
