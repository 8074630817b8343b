//! Layouts, copies between them, and buffer references.

use halfshade_ir::TypeKind;

use crate::*;

/// Copies a `ty` from a std140 uniform block to a std430 buffer.
fn copy(b: &mut Builder, ty: Type) {
    let (source, target) = (block(b, StorageClass::Uniform, Rule::Std140, &[ty]), buffer(b, &[ty]));
    let value = load_part(b, source, 0);
    store_part(b, target, 0, value);
}

#[test]
fn types_fork_by_layout() {
    let b = &mut Builder::default();
    let floats = array(b, Type::F32, 2);
    let ty = structure(b, None, &[floats, Type::matrix(Scalar::F32, 2, 2)]);
    copy(b, ty);
    let (old, new) = (write(b, 0), write(b, 2));
    assert_eq!(old.decorations(Decoration::ArrayStride), [16, 4]);
    assert_eq!(old.decorations(Decoration::MatrixStride), [16, 8]);
    assert_eq!(old.decorations(Decoration::Offset), [0, 32, 0, 0, 8, 0]);
    assert_eq!((old.decorations(Decoration::BufferBlock).len(), new.decorations(Decoration::Block).len()), (1, 2));
    assert_eq!((old.count(Op::Store), old.count(Op::CopyLogical)), (3, 0));
    assert_eq!((new.count(Op::Store), new.count(Op::CopyLogical)), (1, 2));
}

#[test]
fn row_major_forks_only_what_holds_a_matrix() {
    let b = &mut Builder::default();
    let (floats, matrices) = (array(b, Type::F32, 2), array(b, Type::matrix(Scalar::F32, 3, 2), 2));
    let variable = buffer(b, &[floats, matrices, floats, matrices]);
    let id = b.types.as_struct(b[variable].ty).unwrap();
    b.types.members_mut(id)[2..].iter_mut().for_each(|member| member.row_major = Some(true));
    load_part(b, variable, 3);
    assert_eq!(write(b, 2).decorations(Decoration::ArrayStride), [4, 24, 32]);
}

#[test]
fn booleans_are_stored_as_integers() {
    let b = &mut Builder::default();
    let ty = structure(b, None, &[Type::BOOL, Type::vector(Scalar::Bool, 3)]);
    copy(b, ty);
    let module = write(b, 3);
    assert_eq!([Op::INotEqual, Op::Select, Op::CopyLogical].map(|op| module.count(op)), [2, 2, 0]);
}

#[test]
fn long_and_specialized_arrays_are_copied_in_loops() {
    let b = &mut Builder::default();
    let length = b.specialization_constant(Scalar::I32, 3);
    let (long, specialized) = (array(b, Type::BOOL, 1_000_000), b.array(Type::F32, Some(length)));
    copy(b, long);
    copy(b, specialized);
    let module = write(b, 0);
    assert_eq!(module.count(Op::LoopMerge), 4);
    assert!(module.0.len() < 200);
}

#[test]
fn an_array_of_blocks_has_no_stride() {
    let b = &mut Builder::default();
    let floats = b.array(Type::F32, None);
    let ty = structure(b, Some(Block { rule: Some(Rule::Std430), reference_align: 0 }), &[floats]);
    let blocks = b.array(ty, None);
    let variable = resource(b, StorageClass::StorageBuffer, blocks);
    let first = part(b, variable, 0);
    b.emit(Op::ArrayLength, Type::U32, &[first.into(), ZERO]);
    let module = write(b, 0);
    assert_eq!(module.decorations(Decoration::ArrayStride), [4]);
    assert_eq!(module.capabilities(), [Capability::RuntimeDescriptorArray]);
}

/// Blocks that each refer to the next, and the last to the first. Returns the reference to the first.
fn ring(b: &mut Builder, length: usize) -> Type {
    let (name, block) = (b.add_name("Node"), Block { rule: Some(Rule::Std430), reference_align: 16 });
    let ids: Vec<_> = (0..length).map(|_| b.types.declare_struct(name, Some(block))).collect();
    for (index, &id) in ids.iter().enumerate() {
        let next = b.types.intern(TypeKind::Reference(ids[(index + 1) % length]));
        let members = [Type::F32, Type::F32, next, Type::vector(Scalar::F32, 4)];
        b.types.define_struct(id, members.map(|ty| Member::new(name, ty)));
    }
    b.types.intern(TypeKind::Reference(ids[0]))
}

#[test]
fn accesses_through_a_reference_are_aligned() {
    let b = &mut Builder::default();
    let ty = ring(b, 1);
    let TypeKind::Reference(node) = b.types.kind(ty) else { unreachable!() };
    let (root, node) = (block(b, StorageClass::PushConstant, Rule::Std430, &[ty]), b.types.get_struct(node).ty);
    let reference = load_part(b, root, 0);
    keep(b, reference);
    let pointer = b.pointer(Op::Dereference, StorageClass::PhysicalStorageBuffer, node, &[reference.into()]);
    (0..4).for_each(|index| _ = load_part(b, pointer, index));
    let module = write(b, 2);
    let accesses: Vec<_> = module.all(Op::Load).iter().map(|words| &words[3..]).collect();
    assert_eq!(accesses, [&[][..], &[2, 16], &[2, 4], &[2, 8], &[2, 16]]);
    assert_eq!(module.all(Op::MemoryModel), [[5348, 1]]);
    assert_eq!(module.decorations(Decoration::AliasedPointer).len(), 1);
    assert_eq!(write(b, 0).extensions(), ["SPV_KHR_physical_storage_buffer"]);
}

#[test]
fn a_long_ring_of_references_needs_no_stack() {
    let b = &mut Builder::default();
    let ty = ring(b, 2000);
    buffer(b, &[ty]);
    assert_eq!(write(b, 2).count(Op::TypeForwardPointer), 2000);
}

#[test]
fn workgroup_blocks_alias() {
    let b = &mut Builder::default();
    block(b, StorageClass::Workgroup, Rule::Std430, &[Type::U32]);
    assert_eq!(write(b, 2).decorations(Decoration::Aliased).len(), 0);
    block(b, StorageClass::Workgroup, Rule::Std430, &[Type::of(Scalar::U8)]);
    assert_eq!(write(b, 2).decorations(Decoration::Aliased).len(), 2);
    assert!(refusal(b, 1).contains("needs SPIR-V 1.4"));
}

#[test]
fn structs_have_limits() {
    let b = &mut Builder::default();
    buffer(b, &[Type::F32; 16_384]);
    assert!(refusal(b, 0).contains("limit of 16383"));
    let b = &mut Builder::default();
    let huge = array(b, Type::F32, 1 << 30);
    buffer(b, &[huge, Type::F32]);
    assert!(refusal(b, 0).contains("limit of 4294967295"));
}
