//! Functions and control flow.

use crate::*;

fn condition(b: &mut Builder) -> Value {
    let variable = b.local_variable(Type::BOOL);
    load(b, variable)
}

fn begin_if(b: &mut Builder) {
    let condition = condition(b);
    b.effect(Op::If, &[condition.into(), ZERO]);
}

fn markers(b: &mut Builder, ops: &[Op]) {
    for &op in ops {
        match op {
            Op::If => begin_if(b),
            op => _ = b.effect(op, if op == Op::Loop { &[ZERO] } else { &[] }),
        }
    }
}

#[test]
fn code_after_arms_that_both_jump_is_dropped() {
    let b = &mut Builder::default();
    markers(b, &[Op::If, Op::Return, Op::If, Op::Else, Op::EndIf, Op::Else, Op::Return, Op::EndIf]);
    markers(b, &[Op::Loop, Op::Continuing, Op::EndLoop]);
    let (head, arm) = ([Op::Variable, Op::Load, Op::SelectionMerge, Op::BranchConditional], [Op::Label, Op::Return]);
    assert_eq!(write(b, 0).body(), [&head[..], &arm, &arm, &[Op::Label, Op::Unreachable]].concat());
}

#[test]
fn a_loop_that_always_returns_keeps_its_back_edge() {
    let b = &mut Builder::default();
    markers(b, &[Op::Loop, Op::Return, Op::Continuing]);
    let condition = condition(b);
    b.effect(Op::EndLoop, &[condition.into()]);
    let module = write(b, 0);
    assert_eq!(module.body()[6..], [Op::Label, Op::Branch, Op::Label, Op::Unreachable]);
    assert_eq!(module.all(Op::Branch)[2], module.all(Op::Branch)[0]);
}

#[test]
fn a_phi_names_the_blocks_in_which_the_arms_end() {
    let b = &mut Builder::default();
    markers(b, &[Op::Loop, Op::If, Op::Continue, Op::Else, Op::Break, Op::EndIf, Op::Continuing]);
    let before = condition(b);
    markers(b, &[Op::If, Op::If, Op::EndIf]);
    let inside = condition(b);
    markers(b, &[Op::EndIf]);
    let phi = b.emit(Op::Phi, Type::BOOL, &[inside.into(), before.into()]);
    b.effect(Op::EndLoop, &[phi.into()]);
    let module = write(b, 0);
    let (phi, looped) = (module.all(Op::Phi)[0], module.all(Op::LoopMerge)[0]);
    assert_eq!([phi[3], phi[5]], [module.all(Op::SelectionMerge)[2][0], looped[1]]);
    assert_eq!(module.all(Op::BranchConditional)[3], [phi[1], module.all(Op::Branch)[0][0], looped[0]]);
}

/// A switch whose cases fall through. `None` is `default`.
fn switch(scalar: Scalar, cases: &[Option<i64>]) -> Written {
    let b = &mut Builder::default();
    let variable = b.local_variable(Type::of(scalar));
    let mut operands = vec![load(b, variable).into(), ZERO];
    let begin = b.effect(Op::BeginSwitch, &[]);
    let skipped = b.local_variable(Type::F32);
    for case in cases {
        let label = case.map_or(ZERO, |value| b.constant(scalar, value as u64).into());
        operands.push(b.effect(Op::Case, &[label]).into());
        load(b, skipped);
    }
    b.effect(Op::EndSwitch, &[]);
    b.set_operands(begin, &operands);
    write(b, 0)
}

#[test]
fn cases_fall_through_default() {
    let module = switch(Scalar::I64, &[Some(-2), None, Some(1 << 32)]);
    let labels = module.all(Op::Label).concat();
    assert_eq!(module.all(Op::Switch)[0][1..], [labels[2], !1, !0, labels[1], 0, 1, labels[3]]);
    assert_eq!(module.all(Op::Branch).concat(), labels[2..]);
    assert_eq!(module.body()[..3], [Op::Variable, Op::Variable, Op::Load]);
}

#[test]
fn narrow_selectors_and_empty_switches() {
    assert_eq!(switch(Scalar::I8, &[Some(-1)]).all(Op::Switch)[0][2], !0);
    assert_eq!(switch(Scalar::U16, &[Some(0xffff)]).all(Op::Switch)[0][2], 0xffff);
    assert_eq!(switch(Scalar::U32, &[]).body()[2..], [Op::SelectionMerge, Op::Switch, Op::Label, Op::Return]);
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| {
        let b = &mut Builder::default();
        markers(b, &[vec![Op::If; depth], vec![Op::EndIf; depth]].concat());
        try_write(b, 0).err()
    };
    assert_eq!(nested(1023), None);
    assert!(nested(1024).unwrap().contains("limit of 1023"));
}

#[test]
fn only_called_functions_are_written() {
    let b = &mut Builder::default();
    let byte = b.constant(Scalar::U8, 1);
    keep(b, byte);
    function(b, Type::VOID);
    b.pointer(Op::FunctionParameter, StorageClass::Function, Type::F32, &[]);
    let called = function(b, Type::F32);
    let argument = b.local_variable(Type::F32);
    b.emit(Op::FunctionCall, Type::F32, &[called.into(), argument.into()]);
    let module = write(b, 0);
    assert_eq!((module.count(Op::Function), module.count(Op::ReturnValue)), (2, 1));
    assert_eq!(module.capabilities(), []);
}

#[test]
fn kill_is_renamed_in_1_6() {
    let b = &mut Builder::default();
    b.effect(Op::Kill, &[]);
    entry_point(b, ExecutionModel::Fragment);
    assert_eq!(write(b, 2).body(), [Op::Kill]);
    assert_eq!(write(b, 3).body(), [Op::TerminateInvocation]);
}

#[test]
fn an_intrinsic_is_written_as_it_is() {
    let b = &mut Builder::default();
    let ops = [Op::Load, Op::Store, Op::AccessChain, Op::Select, Op::CompositeInsert, Op::AtomicIAdd, Op(9000)];
    ops.iter().for_each(|&op| _ = b.emit(op, Type::F32, &[Operand::literal(7)]));
    let module = write(b, 0);
    assert_eq!(module.body(), [&ops[..], &[Op::Return]].concat());
    assert_eq!((module.all(Op::Store)[0], &module.all(Op(9000))[0][2..]), (&[7][..], &[7][..]));
}
