//! `precise` (GLSL 4.60 §4.9): marks every operation whose result reaches a precise variable or result.

use halfshade_ir::spv::Op;
use halfshade_ir::{Flags, Map, Module, Value};

/// A variable counts as a whole: marking more than the specification asks for changes no result's validity.
pub fn propagate(module: &mut Module) {
    let mut stores: Map<Value, Vec<Value>> = Map::default();
    let mut pending = Vec::new();
    for function in &module.functions {
        for &value in module.body(function.value) {
            let mut is_precise = module[value].flags.contains(Flags::PRECISE) && module[value].class().is_none();
            if module[value].op == Op::Store {
                let root = module.root(module.operands(value)[0].value());
                is_precise |= module[root].flags.contains(Flags::PRECISE);
                stores.entry(root).or_default().push(value);
            }
            pending.extend(is_precise.then_some(value));
        }
    }
    let mut seen = vec![false; module.value_count()];
    while let Some(value) = pending.pop() {
        if module[value].is_static() || std::mem::replace(&mut seen[value.index()], true) {
            continue;
        }
        match module[value].op {
            Op::Load => {
                pending.extend(stores.remove(&module.root(module.operands(value)[0].value())).unwrap_or_default())
            }
            Op::Store => pending.push(module.operands(value)[1].value()),
            Op::Function | Op::FunctionParameter | Op::Variable | Op::AccessChain => {}
            _ => {
                module[value].flags |= Flags::PRECISE;
                pending.extend(module.operands(value).iter().filter_map(|operand| operand.as_value()));
            }
        }
    }
}
