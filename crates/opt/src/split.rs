//! Scalar replacement: a local struct or array whose parts are only picked by constants becomes a variable for each
//! part. A part that is never read then dies on its own.

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Flags, Module, Operand, Type, TypeKind, Value};

use crate::effects::is_plain_access;
use crate::values::Values;

/// The most parts of a variable that is split.
const MAX_PARTS: u32 = 64;
/// How many levels of nested aggregates are split.
const MAX_ROUNDS: usize = 3;

/// What [`crate::values::Info::scratch`] says about a variable here. From `SPLIT` on, it tells where its parts are.
const KEPT: u32 = 0;
const CANDIDATE: u32 = 1;
/// It is copied whole, which takes an instruction for each part once it is split.
const COPIED: u32 = 2;
const SPLIT: u32 = 3;

fn is_local(module: &Module, value: Value) -> bool {
    module[value].op == Op::Variable && module[value].class() == Some(StorageClass::Function)
}

fn part_count(module: &Module, ty: Type) -> Option<u32> {
    let count = match module.types.kind(ty) {
        TypeKind::Struct(id) => module.types.members(id).len() as u64,
        TypeKind::Array { length, .. } => module.bits(length?)?,
        _ => return None,
    };
    (count <= MAX_PARTS.into() && !module.types.contents(ty).opaque).then_some(count as u32)
}

pub fn split_aggregates(module: &mut Module, values: &mut Values, body: &mut Vec<Value>, spare: &mut Vec<Value>) {
    for _ in 0..MAX_ROUNDS {
        if !find_candidates(module, values, body) {
            return;
        }
        let has_nested = rewrite(module, values, body, spare);
        std::mem::swap(body, spare);
        if !has_nested {
            return;
        }
    }
}

/// A variable that is copied whole is left for promotion, which takes its parts from the whole value.
fn find_candidates(module: &Module, values: &mut Values, body: &[Value]) -> bool {
    let mut found = Vec::new();
    for &value in body {
        if module[value].op == Op::Variable && !values[value].pinned && part_count(module, module[value].ty).is_some() {
            values[value].scratch = CANDIDATE;
            found.push((value, false, 0));
        }
    }
    if found.is_empty() {
        return false;
    }
    found.sort_unstable();
    for &user in body {
        let operands = module.operands(user);
        for (position, variable) in
            operands.iter().enumerate().filter_map(|(position, operand)| Some((position, operand.as_value()?)))
        {
            if !is_local(module, variable) || values[variable].scratch == KEPT {
                continue;
            }
            let index = operands.get(1).and_then(|index| module.bits(index.as_value()?));
            let picks = module[user].op == Op::AccessChain
                && index.is_some_and(|index| Some(index) < part_count(module, module[variable].ty).map(u64::from));
            match position {
                0 if picks => {
                    // Parts that are picked further at run time stay in memory, and would keep all the others there.
                    let is_mixed = operands[2..].iter().any(|index| !module[index.value()].is_constant());
                    found
                        .binary_search_by_key(&variable, |one| one.0)
                        .into_iter()
                        .for_each(|at| found[at].1 |= is_mixed);
                }
                0 if is_plain_access(module, user) => {
                    values[variable].scratch = COPIED;
                    if let Ok(at) = found.binary_search_by_key(&variable, |one| one.0) {
                        found[at].2 += 1;
                    }
                }
                _ => values[variable].scratch = KEPT,
            }
        }
    }
    for &(variable, is_mixed, copies) in &found {
        let is_wanted = values[variable].scratch == CANDIDATE || (values[variable].scratch == COPIED && is_mixed);
        let growth = part_count(module, module[variable].ty).unwrap_or(0) as usize * (1 + 2 * copies);
        values[variable].scratch = if is_wanted && values.may_grow(growth) { CANDIDATE } else { KEPT };
    }
    found.iter().any(|&(variable, ..)| values[variable].scratch == CANDIDATE)
}

/// Returns whether some new variable could be split again.
fn rewrite(module: &mut Module, values: &mut Values, body: &[Value], out: &mut Vec<Value>) -> bool {
    let (mut parts, mut operands): (Vec<Value>, Vec<Operand>) = Default::default();
    for &variable in body {
        if !is_local(module, variable) || values[variable].scratch != CANDIDATE {
            continue;
        }
        values[variable].scratch = SPLIT + parts.len() as u32;
        let whole = module[variable];
        for index in 0..part_count(module, whole.ty).unwrap_or(0) {
            let part = module.add_pointer(
                Op::Variable,
                StorageClass::Function,
                module.types.part(whole.ty, index).unwrap_or(whole.ty),
                &[],
            );
            module[part].flags = whole.flags;
            parts.push(part);
        }
    }
    out.clear();
    for &value in body {
        values.update_operands(module, value);
        let variable = if module[value].op == Op::Variable {
            Some(value)
        } else {
            module.operands(value).first().and_then(|first| first.as_value())
        };
        let Some(variable) =
            variable.filter(|&variable| is_local(module, variable) && values[variable].scratch >= SPLIT)
        else {
            out.push(value);
            continue;
        };
        let own = &parts[(values[variable].scratch - SPLIT) as usize..]
            [..part_count(module, module[variable].ty).unwrap_or(0) as usize];
        operands.clear();
        match module[value].op {
            Op::Variable => out.extend(own),
            Op::AccessChain => {
                operands.extend_from_slice(&module.operands(value)[1..]);
                operands[0] = own[module.bits(operands[0].value()).unwrap_or(0) as usize].into();
                module.set_operands(value, &operands);
                if operands.len() == 1 {
                    values[value].replacement = Some(operands[0].value())
                } else {
                    out.push(value)
                }
            }
            Op::Load => {
                for &part in own {
                    out.push(module.add(Op::Load, module[part].ty, Flags::empty(), &[part.into()]));
                    operands.extend(out.last().map(|&loaded| Operand::from(loaded)));
                }
                module[value].op = Op::CompositeConstruct;
                module.set_operands(value, &operands);
                out.push(value);
            }
            _ => {
                for (index, &part) in own.iter().enumerate() {
                    let source = [module.operands(value)[1], Operand::literal(index as u32)];
                    let extracted = module.add(Op::CompositeExtract, module[part].ty, Flags::empty(), &source);
                    out.extend([
                        extracted,
                        module.add(Op::Store, Type::VOID, Flags::empty(), &[part.into(), extracted.into()]),
                    ]);
                }
            }
        }
    }
    parts.iter().any(|&part| part_count(module, module[part].ty).is_some())
}
