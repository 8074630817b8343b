//! Small bodies that the verifier must accept or refuse.

use crate::spv::{Op, StorageClass};
use crate::{Builder, Operand, Type, Value, verify};

/// Verifies the `void` function that `write` makes, given a Boolean variable and its value.
fn outcome(write: impl FnOnce(&mut Builder, Value, Value)) -> Result<(), String> {
    let b = &mut Builder::default();
    let (function, variable) = (b.declare_function(Type::VOID), b.local_variable(Type::BOOL));
    let flag = b.emit(Op::Load, Type::BOOL, &[variable.into()]);
    write(b, variable, flag);
    b.module.set_body(function, &b.code);
    verify(b)
}

#[track_caller]
fn refused(fault: &str, outcome: Result<(), String>) {
    assert!(outcome.as_ref().is_err_and(|text| text.contains(fault)), "{outcome:?}");
}

/// Markers, with `LogicalNot` to define a value and `Store` to use it.
fn sequence(ops: &[Op]) -> Result<(), String> {
    outcome(|b, variable, flag| {
        let mut defined = flag;
        for &op in ops {
            match op {
                Op::LogicalNot => defined = b.unary(op, Type::BOOL, flag),
                Op::Phi => defined = b.binary(op, Type::BOOL, defined, flag),
                Op::Store => _ = b.effect(op, &[variable.into(), defined.into()]),
                Op::If | Op::While => _ = b.effect(op, &[flag.into()]),
                _ => _ = b.effect(op, &[]),
            }
        }
    })
}

#[test]
fn nesting() {
    assert_eq!(sequence(&[Op::Loop, Op::While, Op::If, Op::Break, Op::EndIf, Op::Continuing, Op::EndLoop]), Ok(()));
    refused("not closed", sequence(&[Op::If]));
    refused("out of place", sequence(&[Op::Loop, Op::EndLoop]));
    refused("out of place", sequence(&[Op::If, Op::Else, Op::Else]));
    refused("directly", sequence(&[Op::Loop, Op::If, Op::While]));
    refused("break", sequence(&[Op::If, Op::Break, Op::EndIf]));
    refused("continue", sequence(&[Op::Loop, Op::Continuing, Op::Continue]));
}

#[test]
fn scopes() {
    assert_eq!(sequence(&[Op::If, Op::LogicalNot, Op::Else, Op::EndIf, Op::Phi, Op::Store]), Ok(()));
    assert_eq!(sequence(&[Op::Loop, Op::LogicalNot, Op::Continue, Op::Continuing, Op::Store, Op::EndLoop]), Ok(()));
    refused("scope", sequence(&[Op::If, Op::LogicalNot, Op::EndIf, Op::Store]));
    refused("scope", sequence(&[Op::If, Op::Else, Op::LogicalNot, Op::EndIf, Op::Phi]));
    refused("scope", sequence(&[Op::Loop, Op::If, Op::Continue, Op::EndIf, Op::LogicalNot, Op::Continuing, Op::Store]));
    refused("phi", sequence(&[Op::Phi]));
    refused("before it is defined", outcome(|b, _, _| b.code.reverse()));
}

#[test]
fn switches() {
    let switch = |named: usize| {
        outcome(|b, _, _| {
            let (selector, begin) = (b.i32(1), b.effect(Op::BeginSwitch, &[]));
            let case = b.effect(Op::Case, &[selector.into()]);
            b.effect(Op::Break, &[]);
            b.effect(Op::EndSwitch, &[]);
            b.set_operands(begin, &[selector.into(), Operand::literal(0), case.into()][..2 + named]);
        })
    };
    assert_eq!(switch(1), Ok(()));
    refused("cases", switch(0));
}

#[test]
fn types() {
    let one = |op, ty, pick: fn(Value, Value) -> Vec<Value>| {
        outcome(|b, variable, flag| {
            b.emit(op, ty, &pick(variable, flag).into_iter().map(Operand::from).collect::<Vec<_>>());
        })
    };
    assert_eq!(one(Op(9999), Type::F32, |variable, flag| vec![variable, flag]), Ok(()));
    refused("error type", one(Op(9999), Type::ERROR, |_, _| vec![]));
    refused("another type", one(Op::Load, Type::F32, |variable, _| vec![variable]));
    refused("stands for a value", one(Op::Store, Type::VOID, |variable, _| vec![variable, variable]));
    refused("returns another", one(Op::ReturnValue, Type::VOID, |_, flag| vec![flag]));
    refused("do not suit", one(Op::FAdd, Type::F32, |_, flag| vec![flag, flag]));
    let bvec3 = Type::vector(crate::Scalar::Bool, 3);
    assert_eq!(one(Op::CompositeConstruct, bvec3, |_, flag| vec![flag; 3]), Ok(()));
    refused("do not suit", one(Op::CompositeConstruct, bvec3, |_, flag| vec![flag; 2]));
}

#[test]
fn calls() {
    let call = |by_pointer: bool| {
        outcome(|b, variable, flag| {
            let callee = b.declare_function(Type::VOID);
            let parameter = b.add_pointer(Op::FunctionParameter, StorageClass::Function, Type::BOOL, &[]);
            b.set_body(callee, &[parameter]);
            b.effect(Op::FunctionCall, &[callee.into(), if by_pointer { variable } else { flag }.into()]);
        })
    };
    assert_eq!(call(true), Ok(()));
    refused("arguments", call(false));
}
