//! The tables of the language as plain data, for the generated documentation and the generated tests.

use halfshade_ir::spv::Op;
use halfshade_ir::{Scalar, Stage, Target, Type, TypeKind};

use crate::extension::{Ext, ExtSet};
use crate::language::FAMILIES;
use crate::parse::Parser;
pub use crate::table::function::Mode;
use crate::table::function::{Call, FunctionRow, Pattern, Shapes};
use crate::table::gate::{Dialect, Gate};
use crate::table::{Table, type_name};
use crate::{Profile, Version};

fn tables() -> impl Iterator<Item = &'static Table> {
    FAMILIES.iter().flat_map(|family| family.iter().copied())
}

/// The keywords, layout qualifiers, variables and functions that an extension makes available, each once.
pub fn names_of(extension: Ext) -> Vec<&'static str> {
    let rows = tables().flat_map(|table| {
        let keywords = table.keywords.iter().map(|row| (row.name, row.gate));
        let layouts = table.layouts.iter().map(|row| (row.name, row.gate));
        let variables = table.variables.iter().map(|row| (row.name, row.gate));
        keywords.chain(layouts).chain(variables).chain(table.functions.iter().map(|row| (row.name, row.gate)))
    });
    let mut names = Vec::new();
    for (name, _) in type_name::scalars().chain(rows).filter(|(_, gate)| gate.extensions.contains(&extension)) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// One row of built-in functions.
pub struct Family {
    pub name: &'static str,
    /// The stages that have it, and the target and extension with which it exists in GLSL 4.60.
    pub stages: Vec<Stage>,
    pub target: Target,
    pub extension: Option<Ext>,
    /// The parameters of each overload, as types and modes. Empty if a test in code, and no pattern, tells which there are.
    pub overloads: Vec<Vec<(String, Mode)>>,
    /// Its first parameter is any image or sampler of some kind, which may yet not suit it, and decides the others.
    pub follows_image: bool,
    /// Whether further arguments follow those of `overloads`.
    pub has_rest: bool,
}

/// The types that `T` can be, with `float` for their components.
fn shapes(parser: &mut Parser, shapes: Shapes) -> Vec<Type> {
    let length = parser.ir.u32(5);
    let long = [false, true].map(|cooperative| {
        parser.ir.types.intern(TypeKind::LongVector { component: Scalar::F32, length, cooperative })
    });
    let short = (1..=4)
        .flat_map(|columns| (1..=4).map(move |rows| (columns, rows)))
        .filter(|&(columns, rows)| columns == 1 || rows > 1);
    let all = short.map(|(columns, rows)| Type::matrix(Scalar::F32, columns, rows)).chain(long);
    all.filter(|&ty| shapes.intersects(parser.shape_of(ty))).collect()
}

fn images(parser: &mut Parser) -> Vec<Type> {
    let parts: [&[&str]; 6] = [
        &["", "i", "u", "f16", "i64", "u64"],
        &["sampler", "texture", "image", "subpassInput", "attachmentEXT"],
        &["", "1D", "2D", "3D", "Cube", "2DRect", "Buffer"],
        &["", "MS"],
        &["", "Array"],
        &["", "Shadow"],
    ];
    let extend = |names: Vec<String>, part: &&[&str]| {
        names.iter().flat_map(|name| part.iter().map(move |part| format!("{name}{part}"))).collect()
    };
    let names: Vec<String> = parts.iter().fold(vec![String::new()], extend);
    names.iter().filter_map(|name| type_name::image(name)).map(|kind| parser.ir.types.intern(kind)).collect()
}

fn spell(parser: &Parser, ty: Type) -> String {
    match parser.ir.types.kind(ty) {
        TypeKind::Opaque { op: Op::TypeAccelerationStructureKHR, .. } => "accelerationStructureEXT".to_owned(),
        TypeKind::Opaque { op: Op::TypeRayQueryKHR, .. } => "rayQueryEXT".to_owned(),
        TypeKind::Opaque { op: Op::TypeHitObjectNV, .. } => "hitObjectNV".to_owned(),
        TypeKind::Opaque { op: Op::TypeHitObjectEXT, .. } => "hitObjectEXT".to_owned(),
        _ => parser.spell(ty),
    }
}

fn overloads(
    parser: &mut Parser,
    row: &'static FunctionRow,
    firsts: &[Option<Type>],
) -> Option<Vec<Vec<(String, Mode)>>> {
    let mut all = Vec::new();
    for (first, shape) in
        shapes(parser, row.shapes).into_iter().flat_map(|shape| firsts.iter().map(move |&first| (first, shape)))
    {
        for scalar in row.scalars.iter() {
            let call =
                Call { row, token: 0, arguments: Default::default(), generic: shape, scalar, result: Type::VOID };
            let mut overload: Vec<(String, Mode)> = Vec::new();
            for (index, parameter) in row.parameters.iter().enumerate() {
                let name = match (parameter.pattern, first.filter(|_| index == 0)) {
                    (Pattern::Rest, _) => break,
                    (Pattern::Where(_, name @ "atomic_uint"), _) => name.to_owned(),
                    (Pattern::Same(earlier), _) => overload[usize::from(earlier)].0.clone(),
                    (pattern, first) => {
                        first.or_else(|| parser.instantiate(pattern, &call)).map(|ty| spell(parser, ty))?
                    }
                };
                overload.push((name, parameter.mode));
            }
            if !all.contains(&overload) {
                all.push(overload);
            }
        }
    }
    Some(all)
}

fn target_and_extension(gate: &Gate) -> (Target, Option<Ext>) {
    let version = Version { number: 460, profile: Profile::Core };
    let dialect = Dialect { version, target: Target::vulkan(3), extensions: ExtSet::EMPTY, ..Dialect::default() };
    let target = if gate.in_client(&dialect) { dialect.target } else { Target::OPENGL };
    (target, gate.extensions.first().copied().filter(|_| !gate.in_language(&dialect)))
}

/// Every row of built-in functions.
pub fn functions() -> Vec<Family> {
    let mut parser = Parser::default();
    let images = images(&mut parser);
    let family = |row: &'static FunctionRow| {
        let takes = |&ty: &Type| matches!(row.parameters.first().map(|first| first.pattern), Some(Pattern::Where(test, _)) if test(&parser.ir, ty) && !test(&parser.ir, Type::F32));
        let mut firsts: Vec<Option<Type>> = images.iter().copied().filter(takes).map(Some).collect();
        let follows_image = !firsts.is_empty();
        firsts.resize(firsts.len().max(1), None);
        let (target, extension) = target_and_extension(row.gate);
        let has_rest = row.parameters.last().is_some_and(|last| matches!(last.pattern, Pattern::Rest));
        let overloads = overloads(&mut parser, row, &firsts).filter(|_| follows_image || !has_rest).unwrap_or_default();
        let stages = Stage::all().filter(|&stage| row.gate.stages.has(stage)).collect();
        Family { name: row.name, stages, target, extension, overloads, follows_image, has_rest }
    };
    tables().flat_map(|table| table.functions).map(family).collect()
}
