//! Descriptor heaps (SPV_EXT_descriptor_heap). A pointer into one has no type, and its data has the scalar layout.
//! Only the device knows the size of a descriptor, so whatever holds one is laid out by specialization constants.

use halfshade_ir::layout::{Layout, Rule};
use halfshade_ir::spv::{Capability, Decoration, Op, StorageClass};
use halfshade_ir::{Operand, Scalar, StructId, Type, TypeKind, Value};

use super::Form;
use crate::context::{Context, Id, Section, Slot};
use crate::memory::Place;

/// A number of bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Known(u64),
    Specialized(Id),
}

#[derive(Clone, Copy)]
pub struct Extent {
    size: Size,
    align: Size,
}

impl Context<'_> {
    pub fn untyped_pointer(&mut self, class: StorageClass) -> Id {
        self.b.needs.require(Capability::UntypedPointersKHR);
        self.b.needs.require(Capability::DescriptorHeapEXT);
        self.unique_type(Op::TypeUntypedPointerKHR, &[class.0.into()])
    }

    #[cold]
    pub fn declare_heap(&mut self, variable: Value) -> Id {
        let class = StorageClass::UniformConstant;
        let words = [self.untyped_pointer(class), self.define(variable), class.0.into()];
        self.put_in(Section::Globals, Op::UntypedVariableKHR, &words);
        self.b.globals.push(variable);
        words[1]
    }

    /// Takes a place in a heap for data of another type, or for the descriptor of a buffer.
    #[cold]
    pub fn dereference_heap(&mut self, pointer: Value, class: StorageClass, place: Value) {
        let (ty, mut id) = (self.module[pointer].ty, self.id(place));
        let mut form = Form::IN_HEAP;
        if class == StorageClass::UniformConstant {
            self.b.needs.compute_with(self.module.types.contents(ty).scalars);
        } else {
            form = self.root_form(class, ty);
            let result = self.pointer_to(class, ty, form);
            id = self.compute(Op::BufferPointerEXT, result, &[id]);
            self.demand_storage(class, ty);
        }
        *self.slot(pointer) = Slot { id, form, ..Slot::default() };
    }

    /// The result type and the base type of an access chain from a place in a heap.
    pub fn heap_chain_types(&mut self, place: Place, descriptor_size: Option<u32>) -> [Id; 2] {
        [self.untyped_pointer(place.class), self.heap_type(place.ty, place.form, descriptor_size)]
    }

    #[cold]
    pub fn write_heap_chain(&mut self, value: Value, mut place: Place, operands: &[Operand]) {
        let (module, base) = (self.module, operands[0].value());
        let stride = module.operands(base).get(1).filter(|_| module[base].op == Op::Dereference);
        let [ty, base_type] =
            self.heap_chain_types(place, stride.map(|stride| stride.word()).filter(|&size| size != 0));
        for index in &operands[1..] {
            self.descend(&mut place, module.bits(index.value()).map(|bits| bits as u32));
        }
        let id = self.fresh();
        let start = self.open_result(ty, id);
        self.push(base_type);
        self.push_operands(operands);
        self.close(Op::UntypedAccessChainKHR, start);
        self.slot(value).form = place.form;
        self.finish_result(value, id, false);
    }

    pub fn write_texel_pointer(&mut self, value: Value, operands: &[Operand]) {
        let image = operands[0].value();
        if !self.slot(image).form.is_in_heap() {
            return self.write_plain(value, operands);
        }
        let (ty, image_type) = (self.untyped_pointer(StorageClass::Image), self.ty(self.module[image].ty));
        let id = self.fresh();
        let start = self.open_result(ty, id);
        self.push(image_type);
        self.push_operands(operands);
        self.close(Op::UntypedImageTexelPointerEXT, start);
        self.finish_result(value, id, false);
    }

    /// [`Context::fork`] for a type whose descriptors may have a size that the shader states.
    pub(super) fn heap_type(&mut self, ty: Type, form: Form, descriptor_size: Option<u32>) -> Id {
        let (Some(size), Some((element, length))) = (descriptor_size, self.module.types.as_array(ty)) else {
            return self.fork(ty, form);
        };
        if let Some(&id) = self.b.types.strided.get(&(ty, size)) {
            return id;
        }
        let id = self.write_heap_array(element, length, form, descriptor_size);
        self.b.types.strided.insert((ty, size), id);
        id
    }

    pub(super) fn write_heap_array(
        &mut self,
        element: Type,
        length: Option<Value>,
        form: Form,
        size: Option<u32>,
    ) -> Id {
        let extent = self.heap_extent(element, form, size);
        let stride = self.round_up(extent.size, extent.align);
        let (stride, element) = (self.size_id(stride), self.heap_type(element, form, size));
        let id = self.put_array(element, length);
        self.b.needs.op(Op::DecorateId);
        self.put_decoration(Op::DecorateId, &[id], Decoration::ArrayStrideIdEXT, &[stride]);
        id
    }

    /// The offset of each member of a struct that holds descriptors.
    pub(super) fn heap_offsets(&mut self, id: StructId, form: Form) -> Vec<Id> {
        self.lay_out_in_heap(id, form).0.into_iter().map(|offset| self.size_id(offset)).collect()
    }

    fn lay_out_in_heap(&mut self, id: StructId, form: Form) -> (Vec<Size>, Extent) {
        let (mut offsets, mut whole) = (Vec::new(), Extent { size: Size::Known(0), align: Size::Known(1) });
        let (module, mut next, mut is_ordered) = (self.module, Size::Known(0), true);
        for member in module.types.members(id) {
            let extent = self.heap_extent(member.ty, form.of_member(member), member.descriptor_size);
            let offset = match member.offset {
                Some(offset) => Size::Known(offset.into()),
                None => self.round_up(next, extent.align),
            };
            offsets.push(offset);
            next = self.size_operation(Op::IAdd, offset, extent.size);
            is_ordered &= member.offset.is_none();
            whole.size = if is_ordered { next } else { self.greater(whole.size, next) };
            whole.align = self.greater(whole.align, extent.align);
        }
        (offsets, whole)
    }

    fn heap_extent(&mut self, ty: Type, form: Form, descriptor_size: Option<u32>) -> Extent {
        let module = self.module;
        if !module.types.contents(ty).opaque {
            let extent = self.b.types.layouts.extent(module, ty, form.layout().unwrap_or(Layout::new(Rule::Scalar)));
            return Extent { size: Size::Known(extent.size), align: Size::Known(extent.align.into()) };
        }
        match module.types.kind(ty) {
            TypeKind::Array { element, length } => {
                let extent = self.heap_extent(element, form, descriptor_size);
                let stride = self.round_up(extent.size, extent.align);
                let length = length.map_or(Size::Known(0), |length| {
                    module.bits(length).map_or_else(|| Size::Specialized(self.id(length)), Size::Known)
                });
                Extent { size: self.size_operation(Op::IMul, stride, length), ..extent }
            }
            TypeKind::Struct(id) => {
                if let Some(&known) = self.b.types.heap_extents.get(&(id, form)) {
                    return known;
                }
                let Extent { size, align } = self.lay_out_in_heap(id, form).1;
                let extent = Extent { size: self.round_up(size, align), align };
                self.b.types.heap_extents.insert((id, form), extent);
                extent
            }
            _ => {
                let size = descriptor_size.map_or_else(|| self.size_of(ty), |size| Size::Known(size.into()));
                Extent { size, align: size }
            }
        }
    }

    fn size_of(&mut self, descriptor: Type) -> Size {
        let (ty, descriptor) = (self.ty(Type::U32), self.ty(descriptor));
        let start = self.open_result(ty, 0);
        self.push(descriptor);
        Size::Specialized(self.close_unique(Op::ConstantSizeOfEXT, start, 2))
    }

    fn size_id(&mut self, size: Size) -> Id {
        match size {
            Size::Known(count) => {
                let count = self.bytes(count);
                self.unsigned(Scalar::U32, count.into())
            }
            Size::Specialized(id) => id,
        }
    }

    fn size_operation(&mut self, op: Op, left: Size, right: Size) -> Size {
        match (op, left, right) {
            (Op::IAdd, Size::Known(left), Size::Known(right)) => Size::Known(left.saturating_add(right)),
            (Op::IMul, Size::Known(left), Size::Known(right)) => Size::Known(left.saturating_mul(right)),
            (Op::IAdd, Size::Known(0), other) | (Op::IAdd, other, Size::Known(0)) => other,
            (Op::IMul, _, Size::Known(0)) => right,
            _ => {
                let (ty, operands) = (self.ty(Type::U32), [self.size_id(left), self.size_id(right)]);
                Size::Specialized(self.specialize(op, ty, &operands))
            }
        }
    }

    fn round_up(&mut self, size: Size, align: Size) -> Size {
        match (size, align) {
            (Size::Known(size), Size::Known(align)) => {
                Size::Known(size.checked_next_multiple_of(align).unwrap_or(size))
            }
            _ if size == align || size == Size::Known(0) => size,
            _ => {
                let excess = self.size_operation(Op::UMod, size, align);
                let padding = self.size_operation(Op::ISub, align, excess);
                let padding = self.size_operation(Op::UMod, padding, align);
                self.size_operation(Op::IAdd, size, padding)
            }
        }
    }

    fn greater(&mut self, left: Size, right: Size) -> Size {
        match (left, right) {
            (Size::Known(left), Size::Known(right)) => Size::Known(left.max(right)),
            _ if left == right || matches!(left, Size::Known(0 | 1)) => right,
            _ => {
                let (ty, boolean) = (self.ty(Type::U32), self.ty(Type::BOOL));
                let (left, right) = (self.size_id(left), self.size_id(right));
                let is_greater = self.specialize(Op::UGreaterThan, boolean, &[left, right]);
                Size::Specialized(self.specialize(Op::Select, ty, &[is_greater, left, right]))
            }
        }
    }
}
