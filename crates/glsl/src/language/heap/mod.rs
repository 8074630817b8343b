//! GL_EXT_descriptor_heap, GL_EXT_structured_descriptor_heap and GL_NV_push_constant_bank: their qualifiers, and the
//! views of a heap that they declare. The blocks are read in `parse/block/heap.rs`.
//!
//! Each heap is one variable without a type. A declaration is a view: a `Dereference` of that variable which stands
//! in no body, and which each use repeats.

use halfshade_ir::spv::{BuiltIn, Decoration, Op, StorageClass};
use halfshade_ir::{Map, Operand, OperandKind, Scalar, StructId, Type, TypeKind, Value};

use crate::expression::NodeId;
use crate::extension::Ext::*;
use crate::parse::{Marks, Parser, Precision, Qualifiers, Storage, TokenId, VariableId};
use crate::table::Table;
use crate::table::gate::Gate;
use crate::table::keyword::{Keyword, keyword};
use crate::table::layout::{Effect, Places, layout, places};

pub const TABLES: &[&Table] = &[&TABLE];

const HEAP: &Gate = &Gate::extension(&[EXT_descriptor_heap, EXT_structured_descriptor_heap]).vulkan();
pub const STRUCTURED: &Gate = &Gate::extension(&[EXT_structured_descriptor_heap]).vulkan();
const BANKS: &Gate = &Gate::extension(&[NV_push_constant_bank]).vulkan();

pub const DESCRIPTOR_HEAP: Effect = Effect::Named("descriptor_heap");
pub const DESCRIPTOR_STRIDE: Effect = Effect::Named("descriptor_stride");
pub const DESCRIPTOR_SIZE: Effect = Effect::Named("descriptor_size");
pub const HEAP_OFFSET: Effect = Effect::Named("heap_offset");
pub const BUFFER_TYPE: Effect = Effect::Named("buffer_type");
const BANK_DECORATIONS: [Decoration; 2] = [Decoration::BankNV, Decoration::MemberOffsetNV];

const DESCRIPTORS: Places = places!(UNIFORM | BUFFER | VARIABLE | BLOCK);
const CLASS: StorageClass = StorageClass::UniformConstant;

const TABLE: Table = Table {
    keywords: &[
        keyword("resourceheap", Keyword::Storage(Storage::ResourceHeap), STRUCTURED),
        keyword("samplerheap", Keyword::Storage(Storage::SamplerHeap), STRUCTURED),
    ],
    layouts: &[
        layout("descriptor_heap", DESCRIPTOR_HEAP, DESCRIPTORS, HEAP),
        layout("descriptor_stride", DESCRIPTOR_STRIDE, DESCRIPTORS, HEAP).range(1, Operand::MAX_LITERAL),
        layout("buffer_type", BUFFER_TYPE, places!(UNIFORM | BUFFER | BLOCK), STRUCTURED),
        // Heap blocks place their own qualifiers, so these two have no place elsewhere.
        layout("descriptor_size", DESCRIPTOR_SIZE, Places::empty(), STRUCTURED).range(1, Operand::MAX_LITERAL),
        layout("heap_offset", HEAP_OFFSET, Places::empty(), STRUCTURED).number(),
        layout("bank", Effect::Decorate(Decoration::BankNV), places!(UNIFORM | BLOCK), BANKS).number(),
        layout("member_offset", Effect::Decorate(Decoration::MemberOffsetNV), places!(UNIFORM | BLOCK), BANKS).number(),
    ],
    ..Table::EMPTY
};

/// The type of a descriptor for a buffer that holds this block.
pub fn buffer_type(parser: &mut Parser, storage: Storage, block: Type) -> Type {
    parser.ir.types.opaque(Op::TypeBufferEXT, &[Operand::literal(storage.class().0.into()), block.into()])
}

/// The storage class and the block of a [`buffer_type`].
pub fn buffer_of(parser: &Parser, ty: Type) -> Option<(StorageClass, Type)> {
    let TypeKind::Opaque { op: Op::TypeBufferEXT, operands } = parser.ir.types.kind(ty) else { return None };
    let [class, block] = *parser.ir.types.operands(operands) else { return None };
    match (class.kind(), block.kind()) {
        (OperandKind::Literal(class), OperandKind::Type(block)) => Some((StorageClass(class as u16), block)),
        _ => None,
    }
}

/// The heap that holds descriptors of this type, if it is one.
pub fn heap_of(parser: &Parser, ty: Type) -> Option<Storage> {
    match parser.ir.types.kind(ty) {
        TypeKind::Sampler { .. } => Some(Storage::SamplerHeap),
        TypeKind::Image(_)
        | TypeKind::Opaque { op: Op::TypeBufferEXT | Op::TypeAccelerationStructureKHR | Op::TypeTensorARM, .. } => {
            Some(Storage::ResourceHeap)
        }
        _ => None,
    }
}

fn heap_variable(parser: &mut Parser, heap: Storage) -> Value {
    let (builtin, name) = match heap {
        Storage::SamplerHeap => (BuiltIn::SamplerHeapEXT, "sampler_heap"),
        _ => (BuiltIn::ResourceHeapEXT, "resource_heap"),
    };
    let (ir, known) = (&mut parser.ir, &mut parser.heaps[usize::from(heap == Storage::SamplerHeap)]);
    if let Some(variable) = *known {
        return variable;
    }
    let variable = ir.global_variable(CLASS, Type::VOID, None);
    ir.set_name(variable, name);
    ir.decorate(variable, Decoration::BuiltIn, &[builtin.0.into()]);
    ir.storage_buffer_class = true;
    *known.insert(variable)
}

/// A heap seen as a `ty`. A `stride` of 0 is the device's size of a descriptor. The `offset` in bytes is a constant,
/// or a variable that holds it.
pub fn view(parser: &mut Parser, heap: Storage, ty: Type, stride: u32, offset: Option<Value>) -> Value {
    let heap = heap_variable(parser, heap);
    let operands = [heap.into(), Operand::literal(stride), offset.unwrap_or(heap).into()];
    parser.ir.add_pointer(Op::Dereference, CLASS, ty, &operands[..2 + usize::from(offset.is_some())])
}

/// Appends the code that finds a [`view`] in its heap.
#[cold]
pub fn enter(parser: &mut Parser, view: Value) -> Value {
    let (ir, byte) = (&mut parser.ir, Type::of(Scalar::U8));
    let (ty, mut start, stride) = (ir[view].ty, ir.operands(view)[0], ir.operands(view)[1]);
    if let Some(&offset) = ir.operands(view).get(2) {
        let is_variable = ir[offset.value()].class().is_some();
        let offset = if is_variable { ir.emit(Op::Load, Type::U32, &[offset]).into() } else { offset };
        let bytes = ir.array(byte, None);
        let bytes = ir.pointer(Op::Dereference, CLASS, bytes, &[start]);
        start = ir.pointer(Op::AccessChain, CLASS, byte, &[bytes.into(), offset]).into();
    }
    ir.pointer(Op::Dereference, CLASS, ty, &[start, stride])
}

/// Whether a node lies in a heap itself, and not behind one of its descriptors.
pub fn holds(parser: &Parser, node: NodeId) -> bool {
    parser.node(node).class == Some(CLASS)
        && parser.root_variable(node).is_some_and(|id| parser.ir[parser.variable(id).value].op == Op::Dereference)
}

/// Declares an array of descriptors as a view of its heap, if the qualifiers ask for that.
pub fn array(
    parser: &mut Parser,
    qualifiers: &Qualifiers,
    ty: Type,
    precision: Precision,
    name: TokenId,
) -> Option<VariableId> {
    let stride = parser.layout_item(qualifiers, DESCRIPTOR_STRIDE);
    let element = parser.ir.types.without_arrays(ty);
    if parser.layout_item(qualifiers, DESCRIPTOR_HEAP).is_none() {
        parser.ensure(stride.is_none(), name, "`descriptor_stride` needs `descriptor_heap`");
        parser.ensure(buffer_of(parser, element).is_none(), name, "a buffer type can only be in a descriptor heap");
        return None;
    }
    parser.refuse_binding(qualifiers, name, "a descriptor in a heap");
    parser.ensure(element != ty, name, "`descriptor_heap` is for arrays: add `[]`");
    let stride = stride.and_then(|item| item.value);
    parser.ensure(stride.is_none_or(u32::is_power_of_two), name, "`descriptor_stride` must be a power of two");
    let heap = heap_of(parser, element).unwrap_or_else(|| {
        let hint = "a heap holds blocks, images, textures, samplers and acceleration structures; \
                    combine a texture and a sampler where they are used";
        parser.error_with_hint(name, format!("a `{}` cannot be in a descriptor heap", parser.spell(element)), hint);
        Storage::ResourceHeap
    });
    note_marks(parser, qualifiers.marks, element);
    let view = view(parser, heap, ty, stride.unwrap_or(0), None);
    Some(parser.add_variable(view, name, qualifiers, precision))
}

/// An image in a heap has no variable to decorate, so each access must say how coherent it is.
pub fn note_marks(parser: &mut Parser, marks: Marks, descriptor: Type) {
    let is_image = matches!(parser.ir.types.kind(descriptor), TypeKind::Image(_));
    parser.wants_memory_model |= is_image && marks.intersects(Marks::ANY_COHERENT | Marks::VOLATILE);
}

/// Checks that only push constants are put in banks. A block's type names its bank, as its variable does.
pub fn place_in_bank(parser: &mut Parser, qualifiers: &Qualifiers, block: StructId) {
    if let Some(bank) = parser.decoration_value(qualifiers, Decoration::BankNV) {
        parser.ir.types.struct_mut(block).annotation = Some(parser.ir.annotation(Decoration::BankNV, &[bank]));
    }
    for decoration in BANK_DECORATIONS {
        if let Some(item) = parser.layout_item(qualifiers, Effect::Decorate(decoration))
            && parser.layout_item(qualifiers, Effect::PushConstant).is_none()
        {
            parser.error_about(item.token, "is for `push_constant` blocks");
        }
    }
}

/// Checks that the shader has one block of push constants, other than those that it places in banks.
pub fn finish(parser: &mut Parser) {
    let mut placed = Map::default();
    if parser.dialect.has(NV_push_constant_bank) {
        let banks =
            parser.ir.annotations.iter().filter(|(_, annotation)| BANK_DECORATIONS.contains(&annotation.decoration));
        placed.extend(banks.map(|&(variable, _)| (variable, ())));
    }
    parser.keep_one("`push_constant` block", |parser, variable| {
        parser.ir[variable].class() == Some(StorageClass::PushConstant) && !placed.contains_key(&variable)
    });
}
