//! Gives resources their sets and bindings, and inputs and outputs their locations, where the source names none.

use halfshade_ir::spv::{Decoration, Op, StorageClass};
use halfshade_ir::{Map, Module, Type, TypeKind, Value};

use crate::Options;
use crate::parse::{Marks, Parser, Storage, Variable};

/// How many locations a stage input or output of this type takes (GLSL 4.60 §4.4.1).
pub fn location_count(module: &Module, ty: Type) -> u64 {
    fn count(module: &Module, ty: Type, known: &mut Map<Type, u64>) -> u64 {
        match module.types.kind(ty) {
            TypeKind::Array { element, length } => {
                let length =
                    length.and_then(|length| module.default_integer(length)).map_or(1, |length| length.max(1) as u64);
                length.saturating_mul(count(module, element, known))
            }
            TypeKind::Struct(id) => known.get(&ty).copied().unwrap_or_else(|| {
                let sum = module
                    .types
                    .members(id)
                    .iter()
                    .fold(0_u64, |sum, member| sum.saturating_add(count(module, member.ty, known)));
                *known.entry(ty).or_insert(sum)
            }),
            _ => {
                let is_wide = ty.scalar().is_some_and(|scalar| scalar.bits() == 64) && ty.rows() > 2;
                u64::from(ty.columns()) << u32::from(is_wide)
            }
        }
    }
    count(module, ty, &mut Map::default())
}

/// What the source says about one variable.
#[derive(Clone, Copy, Default)]
struct Stated {
    set: Option<u32>,
    binding: Option<u32>,
    location: Option<u32>,
    builtin: bool,
}

/// The values that the entry point's code refers to, through calls too.
fn live_values(module: &Module) -> Vec<bool> {
    let mut live = vec![false; module.value_count()];
    let mut pending: Vec<Value> = module.entry_points.iter().map(|entry| entry.function).collect();
    while let Some(function) = pending.pop() {
        for operand in module
            .body(function)
            .iter()
            .flat_map(|&value| module.operands(value))
            .filter_map(|operand| operand.as_value())
        {
            if !std::mem::replace(&mut live[operand.index()], true) && module[operand].op == Op::Function {
                pending.push(operand);
            }
        }
    }
    live
}

pub fn assign(parser: &mut Parser, options: &Options) {
    let mut stated: Vec<(Variable, Stated)> =
        parser.interface.declared.iter().map(|&id| (*parser.variable(id), Stated::default())).collect();
    for &(value, annotation) in &parser.ir.annotations {
        let Ok(index) = stated.binary_search_by_key(&value, |(variable, _)| variable.value) else { continue };
        let word = parser.ir.list(annotation.operands).first().and_then(|&operand| parser.ir.literal_word(operand));
        match annotation.decoration {
            Decoration::DescriptorSet => stated[index].1.set = word,
            Decoration::Binding => stated[index].1.binding = word,
            Decoration::Location => stated[index].1.location = word,
            Decoration::BuiltIn => stated[index].1.builtin = true,
            _ => {}
        }
    }
    assign_bindings(parser, options, &stated);
    assign_locations(parser, options, &stated);
}

fn is_descriptor(module: &Module, variable: Value) -> bool {
    match module[variable].class() {
        Some(StorageClass::Uniform | StorageClass::StorageBuffer) => true,
        Some(StorageClass::UniformConstant) => module.types.contents(module[variable].ty).opaque,
        _ => false,
    }
}

fn assign_bindings(parser: &mut Parser, options: &Options, stated: &[(Variable, Stated)]) {
    let mut live = Vec::new();
    let mut taken: Map<(u32, u32), ()> = Map::default();
    if options.auto_map_bindings {
        live = live_values(&parser.ir);
        taken.extend(stated.iter().filter_map(|(_, one)| Some(((one.set.unwrap_or(0), one.binding?), ()))));
    }
    let mut next: Map<u32, u32> = Map::default();
    for &(variable, one) in stated {
        if !is_descriptor(&parser.ir, variable.value) {
            continue;
        }
        if one.set.is_none() {
            parser.ir.decorate(variable.value, Decoration::DescriptorSet, &[0]);
        }
        if one.binding.is_some() {
            continue;
        }
        if !options.auto_map_bindings {
            parser.error_with_hint(
                variable.token,
                "this resource has no binding",
                "add `layout(binding = N)`, or number the resources automatically",
            );
            continue;
        }
        let set = one.set.unwrap_or(0);
        let mut binding = 0;
        if live[variable.value.index()] {
            let next = next.entry(set).or_default();
            while taken.contains_key(&(set, *next)) {
                *next += 1;
            }
            (binding, *next) = (*next, *next + 1);
        }
        parser.ir.decorate(variable.value, Decoration::Binding, &[binding]);
    }
}

fn assign_locations(parser: &mut Parser, options: &Options, stated: &[(Variable, Stated)]) {
    let mut next = [0_u64; 3];
    for &(variable, one) in stated {
        let mut ty = parser.ir[variable.value].ty;
        let is_plain_uniform = variable.storage == Storage::Uniform
            && !is_descriptor(&parser.ir, variable.value)
            && parser.ir[variable.value].class() == Some(StorageClass::UniformConstant);
        let members = parser
            .ir
            .types
            .as_struct(parser.ir.types.without_arrays(ty))
            .map_or(&[][..], |id| parser.ir.types.members(id));
        let annotations = members.first().map_or(&[][..], |member| parser.ir.types.annotations(member));
        let is_placed = annotations
            .iter()
            .any(|annotation| matches!(annotation.decoration, Decoration::Location | Decoration::BuiltIn));
        if !(variable.storage.is_stage_io() || is_plain_uniform)
            || one.location.is_some()
            || one.builtin
            || is_placed
            || variable.marks.contains(Marks::PER_TASK)
        {
            continue;
        }
        if !options.auto_map_locations {
            parser.error_with_hint(
                variable.token,
                "this variable has no location",
                "add `layout(location = N)`, or number the locations automatically",
            );
            continue;
        }
        if parser.is_arrayed_io(variable.storage, variable.marks) {
            ty = parser.ir.types.part(ty, 0).unwrap_or(ty);
        }
        let next = &mut next[if is_plain_uniform { 2 } else { usize::from(variable.storage == Storage::Out) }];
        parser.ir.decorate(variable.value, Decoration::Location, &[*next as u32]);
        *next = next.saturating_add(location_count(&parser.ir, ty));
    }
}
