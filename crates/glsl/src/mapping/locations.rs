//! Automatic locations: of stage inputs and outputs, and of OpenGL's plain uniforms.

use halfshade_ir::spv::{Decoration, StorageClass};
use halfshade_ir::{Map, Module, Type, TypeKind};

use super::Stated;
use super::bindings::is_descriptor;
use super::ranges::Ranges;
use crate::Options;
use crate::parse::{Marks, Parser, Storage, Variable};

/// How many locations a stage input or output of this type takes (GLSL 4.60 §4.4.1). `known` keeps the answers
/// for structs.
pub fn location_count(module: &Module, ty: Type, known: &mut Map<Type, u64>) -> u64 {
    count(module, ty, known, |leaf| {
        let is_wide = leaf.scalar().is_some_and(|scalar| scalar.bits() == 64) && leaf.rows() > 2;
        u64::from(leaf.columns()) << u32::from(is_wide)
    })
}

/// The sum of `weight` over every part of a value that is neither an array nor a struct.
fn count(module: &Module, ty: Type, known: &mut Map<Type, u64>, weight: fn(Type) -> u64) -> u64 {
    match module.types.kind(ty) {
        TypeKind::Array { element, length } => {
            super::array_length(module, length).saturating_mul(count(module, element, known, weight))
        }
        TypeKind::Struct(id) => known.get(&ty).copied().unwrap_or_else(|| {
            let members = module.types.members(id).iter();
            let total =
                members.fold(0_u64, |total, member| total.saturating_add(count(module, member.ty, known, weight)));
            *known.entry(ty).or_insert(total)
        }),
        _ => weight(ty),
    }
}

pub fn assign(parser: &mut Parser, options: &Options, stated: &[Stated]) {
    for storage in [Storage::In, Storage::Out] {
        assign_stage_io(parser, options, stated.iter().filter(|one| one.variable.storage == storage));
    }
    if !options.target.is_vulkan() {
        assign_uniforms(parser, options, stated);
    }
}

fn assign_stage_io<'a>(parser: &mut Parser, options: &Options, stated: impl Iterator<Item = &'a Stated>) {
    let (mut taken, mut unplaced, known) = (Ranges::default(), Vec::new(), &mut Map::default());
    for one in stated
        .filter(|one| !one.builtin && (options.auto_map_locations || !one.variable.marks.contains(Marks::PER_TASK)))
    {
        let Variable { value, storage, marks, .. } = one.variable;
        let module = &parser.ir.module;
        let whole = module[value].ty;
        let ty = module
            .types
            .as_array(whole)
            .map(|array| array.0)
            .filter(|_| parser.is_arrayed_io(storage, marks))
            .unwrap_or(whole);
        let (mut is_placed, mut is_builtin) = (one.location.is_some(), false);
        for member in parser.block_of(ty).map_or(&[][..], |id| module.types.members(id)) {
            for annotation in module.types.annotations(member) {
                is_placed |= annotation.decoration == Decoration::Location;
                is_builtin |= annotation.decoration == Decoration::BuiltIn;
                if annotation.decoration == Decoration::Location {
                    let location = module.literal_word(module.list(annotation.operands)[0]).unwrap_or(0);
                    taken.take(location.into(), location_count(module, member.ty, known));
                }
            }
        }
        match one.location {
            Some(location) => taken.take(location.into(), location_count(module, ty, known)),
            None if is_builtin || (is_placed && (options.target.is_vulkan() || !options.auto_map_locations)) => {}
            None => unplaced.push((one, location_count(module, ty, known), is_placed)),
        }
    }
    let mut next = 0;
    for (one, count, is_placed) in unplaced {
        let mut location = if is_placed { next } else { taken.take_free(next, count) };
        // Vulkan forbids an overlap. For OpenGL, host programs have come to use glslang's numbers, which simply count up.
        if location != next && !options.target.is_vulkan() {
            parser.warning(one.variable.token, format!("the automatic location {next} overlaps a stated one"));
            location = next;
        }
        next = location.saturating_add(count);
        place(parser, options, one, location);
    }
}

/// These simply count up, as in glslang, whose numbers host programs have come to use.
fn assign_uniforms(parser: &mut Parser, options: &Options, stated: &[Stated]) {
    let (mut next, known) = (u64::from(options.uniform_location_base), &mut Map::default());
    for one in stated.iter().filter(|one| one.location.is_none()) {
        let Variable { value, symbol, .. } = one.variable;
        // A binding is enough to reach a sampler or an image.
        let is_wanted = options.auto_map_locations || !is_descriptor(&parser.ir, value);
        if parser.ir[value].class() != Some(StorageClass::UniformConstant) || !is_wanted {
            continue;
        }
        match options.uniform_locations.iter().rfind(|row| row.0 == parser.pp.interner.text(symbol)) {
            Some(&(_, location)) => place(parser, options, one, location.into()),
            None => {
                place(parser, options, one, next);
                next = next.saturating_add(count(&parser.ir, parser.ir[value].ty, known, |_| 1));
            }
        }
    }
}

fn place(parser: &mut Parser, options: &Options, one: &Stated, location: u64) {
    if !options.auto_map_locations {
        let hint = "add `layout(location = N)`, or number the locations automatically";
        return parser.error_with_hint(one.variable.token, "this variable has no location", hint);
    }
    let annotation = super::number(parser, one, Decoration::Location, location);
    parser.ir.annotations.push((one.variable.value, annotation));
}
