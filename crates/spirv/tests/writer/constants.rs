//! Constants, specialization and composites.

use halfshade_ir::{Flags, TypeKind};

use crate::*;

fn specialized(b: &mut Builder, op: Op, ty: Type, operands: &[Operand]) -> Value {
    b.add(op, ty, Flags::SPECIALIZATION, operands)
}

fn specialized_ops(module: &Written) -> Vec<Op> {
    module.all(Op::SpecConstantOp).iter().map(|words| Op(words[2] as u16)).collect()
}

#[test]
fn a_narrow_constant_is_sign_extended_and_needs_arithmetic() {
    let b = &mut Builder::default();
    let (target, value) = (buffer(b, &[Type::of(Scalar::I16)]), b.specialization_constant(Scalar::I16, 0xfffe));
    store_part(b, target, 0, value);
    let module = write(b, 1);
    assert_eq!(module.all(Op::SpecConstant)[0][2..], [!1]);
    assert_eq!(module.capabilities(), [Capability::Int16, Capability::StorageBuffer16BitAccess]);
}

#[test]
fn operations_that_cannot_be_specialized_are_rewritten() {
    let b = &mut Builder::default();
    let (narrow, flag) = (b.specialization_constant(Scalar::U16, 5), b.specialization_constant(Scalar::Bool, 1));
    let wide = specialized(b, Op::UConvert, Type::U32, &[narrow.into()]);
    let signed = specialized(b, Op::Bitcast, Type::I32, &[wide.into()]);
    let (two, four) = (Type::vector(Scalar::I32, 2), Type::vector(Scalar::I32, 4));
    let pair = specialized(b, Op::CompositeConstruct, two, &[signed.into(); 2]);
    let chosen = specialized(b, Op::Select, two, &[flag.into(), pair.into(), pair.into()]);
    let all = specialized(b, Op::CompositeConstruct, four, &[chosen.into(), signed.into(), signed.into()]);
    keep(b, all);
    let (old, new) = (write(b, 1), write(b, 2));
    let rest = [Op::IAdd, Op::Select, Op::CompositeExtract, Op::CompositeExtract];
    assert_eq!(specialized_ops(&old), [&[Op::SConvert, Op::BitwiseAnd][..], &rest].concat());
    assert_eq!(specialized_ops(&new), [&[Op::UConvert][..], &rest].concat());
    assert_eq!(old.all(Op::Constant)[0][2], 0xffff);
    assert_eq!((old.count(Op::SpecConstantComposite), new.count(Op::SpecConstantComposite)), (3, 3));
}

#[test]
fn a_long_chain_of_specialization_needs_no_stack() {
    let b = &mut Builder::default();
    let first = b.specialization_constant(Scalar::U32, 1);
    let last = (0..50_000).fold(first, |sum, _| specialized(b, Op::IAdd, Type::U32, &[sum.into(), first.into()]));
    keep(b, last);
    assert_eq!(write(b, 0).count(Op::SpecConstantOp), 50_000);
}

#[test]
fn a_specialized_workgroup_size_is_a_built_in_until_1_6() {
    let b = &mut Builder::default();
    entry_point(b, ExecutionModel::GLCompute);
    let parts = [b.specialization_constant(Scalar::U32, 64), b.u32(2), b.u32(1)].map(Operand::from);
    let size = specialized(b, Op::CompositeConstruct, Type::vector(Scalar::U32, 3), &parts);
    b.entry_points[0].workgroup_size = Some(size);
    let (old, new) = (write(b, 2), write(b, 3));
    assert_eq!(old.all(Op::ExecutionMode)[0][1..], [17, 64, 2, 1]);
    assert_eq!(old.decorations(Decoration::BuiltIn), [25]);
    assert_eq!(new.all(Op::ExecutionModeId)[0][1..3], [38, new.all(Op::SpecConstant)[0][1]]);
    assert_eq!(new.decorations(Decoration::BuiltIn), []);
}

#[test]
fn one_part_fills_a_long_vector() {
    let b = &mut Builder::default();
    let one = b.number(Scalar::F32, 1.0);
    for length in [b.u32(5), b.specialization_constant(Scalar::U32, 6)] {
        let ty = b.types.intern(TypeKind::LongVector { component: Scalar::F32, length, cooperative: false });
        let filled = b.emit(Op::CompositeConstruct, ty, &[one.into()]);
        keep(b, filled);
    }
    let module = write(b, 3);
    assert_eq!(module.all(Op::CompositeConstruct)[0].len(), 2 + 5);
    assert_eq!(module.count(Op::CompositeConstructReplicateEXT), 1);
    assert_eq!(module.extensions(), ["SPV_EXT_long_vector", "SPV_EXT_replicated_composites"]);
}
