//! Stage inputs and outputs. In HLSL they are parameters of the entry point, which copies them from and to the
//! global variables that the rest of the code uses. Each location is one parameter.

use std::ops::Range;

use halfshade_ir::debug::Position;
use halfshade_ir::spv::{BuiltIn, ExecutionModel, StorageClass};
use halfshade_ir::{EntryPoint, Operand, Scalar, Type, TypeKind};

use super::Printer;
use super::expression::COMPONENTS;
use super::packing::{MAX_ROWS, Rows, Sharing};
use crate::analysis::{Decorations, Global};
use crate::names::{Id, Kind};
use crate::table::semantics::{Source, source, takes_row};
use crate::table::waves::LANES_BELOW;

/// Direct3D's limits on the locations of a stage's inputs or outputs, and on render targets.
const MAX_LOCATIONS: u32 = 32;
const MAX_TARGETS: u32 = 8;
/// Its limit on clip and cull distances together.
const MAX_DISTANCES: u32 = 8;

/// A part of an input or an output that has one location or one built-in meaning.
#[derive(Clone)]
pub(super) struct Leaf {
    /// How the code refers to it, in [`super::Buffers::paths`].
    path: Range<usize>,
    ty: Type,
    decorations: Decorations,
    /// `None` for one that has a location.
    source: Option<Source>,
    is_output: bool,
    /// The parameter. Distances have a second one, from the fifth on.
    names: [Id; 2],
    /// The code uses the parameter itself.
    is_direct: bool,
    position: Option<Position>,
}

impl Printer<'_> {
    /// Whether an input needs no global variable, because only its entry point reads it, and as it comes.
    pub(super) fn is_parameter(&self, global: &Global) -> bool {
        let ty = self.module[global.value].ty;
        let comes_as_it_is = match global.decorations.builtin {
            Some(BuiltIn::FragCoord) => false,
            Some(builtin) => matches!(source(builtin), Some((Source::Semantic(_, own), _)) if own == ty),
            None => (ty.is_scalar() || ty.is_vector()) && !self.reach.has_components,
        };
        comes_as_it_is && self.module.entry_points.iter().any(|entry| Some(entry.function) == global.owner)
    }

    fn collect_leaves(&mut self, entry: usize) {
        let module = self.module;
        self.b.paths.clear();
        for global in self.reach.globals.iter().filter(|global| global.is_used_by(entry)) {
            let (variable, class) = (global.value, module[global.value].class());
            if !matches!(class, Some(StorageClass::Input | StorageClass::Output)) {
                continue;
            }
            let is_output = class == Some(StorageClass::Output);
            let is_direct = !is_output && self.is_parameter(global);
            let names = [if is_direct { self.b.ids[variable.index()] } else { Id::default() }, Id::default()];
            let (ty, decorations, position) =
                (module[variable].ty, global.decorations, global.position.or(self.position));
            let leaf = Leaf { path: 0..0, ty, decorations, source: None, is_output, names, is_direct, position };
            let (start, mut location) = (self.out.len(), decorations.location.unwrap_or(0));
            match module.types.as_struct(ty).filter(|_| self.is_split(variable)) {
                Some(id) => {
                    for (index, member) in module.types.members(id).iter().enumerate() {
                        let Some((name, ty)) = self.block_member(variable, index) else { continue };
                        put!(self, name);
                        let decorations = decorations.of_member(module, member);
                        self.flatten(Leaf { ty, decorations, ..leaf.clone() }, start, &mut location);
                        self.out.truncate(start);
                    }
                }
                None => {
                    put!(self, Operand::from(variable));
                    self.flatten(leaf, start, &mut location);
                    self.out.truncate(start);
                }
            }
        }
    }

    /// Adds the leaves of a part whose path is written from `start` on.
    fn flatten(&mut self, mut leaf: Leaf, start: usize, location: &mut u32) {
        let (module, ty) = (self.module, leaf.ty);
        self.position = leaf.position;
        *location = leaf.decorations.location.unwrap_or(*location);
        if let Some(decoration) = leaf.decorations.foreign {
            return self.refuse(format_args!("an input or output with the decoration `{decoration:?}`"));
        }
        let count = match (leaf.decorations.builtin, module.types.kind(ty)) {
            (Some(builtin), kind) => {
                let Some((found, model)) = source(builtin) else {
                    return self.refuse(format_args!("the built-in variable `{builtin:?}`"));
                };
                self.require(model, format_args!("the built-in variable `{builtin:?}`"));
                leaf.source = Some(found);
                if let (Source::Semantic(..), TypeKind::Array { .. }) = (found, kind) {
                    leaf.ty = self.selector(ty, 0);
                }
                0
            }
            (_, TypeKind::Struct(id)) => module.types.members(id).len() as u32,
            (_, TypeKind::Array { .. }) => self.length_of(ty),
            _ if ty.is_matrix() => ty.columns(),
            _ if ty.scalar().is_none_or(|scalar| scalar.bits() == 64) => {
                return self.refuse("a 64-bit input or output");
            }
            _ if *location >= MAX_LOCATIONS => {
                return self
                    .fail(format!("an input or output is past Direct3D's limit of {MAX_LOCATIONS} locations"), None);
            }
            _ => {
                leaf.decorations.location = Some(*location);
                *location += 1;
                0
            }
        };
        if count == 0 {
            let first = self.b.paths.len();
            self.b.paths.push_str(&self.out[start..]);
            return self.b.leaves.push(Leaf { path: first..self.b.paths.len(), ..leaf });
        }
        for index in 0..count {
            let end = self.out.len();
            let decorations = match module.types.as_struct(ty) {
                Some(id) => leaf.decorations.of_member(module, &module.types.members(id)[index as usize]),
                None => Decorations { location: None, ..leaf.decorations },
            };
            let part = Leaf { ty: self.selector(ty, index), decorations, ..leaf.clone() };
            self.flatten(part, start, location);
            self.out.truncate(end);
            if self.error.is_some() {
                break;
            }
        }
    }

    fn length_of(&self, array: Type) -> u32 {
        let length = self.module.types.as_array(array).and_then(|array| self.module.default_integer(array.1?));
        length.unwrap_or(1).max(1) as u32
    }

    /// Direct3D links stages by position, so locations come first and in order. The built-in ones may differ.
    pub(super) fn entry_parameters(&mut self, entry: usize, depth_semantic: &'static str) {
        let position = self.position;
        self.collect_leaves(entry);
        let has = |builtin| self.b.leaves.iter().any(|leaf| leaf.decorations.builtin == Some(builtin));
        if has(BuiltIn::SubgroupId) && !has(BuiltIn::LocalInvocationIndex) {
            let builtin = Some(BuiltIn::LocalInvocationIndex);
            let names = [self.b.names.claim(&["group_index"], Kind::Local), Id::default()];
            let (decorations, source) =
                (Decorations { builtin, ..Decorations::default() }, builtin.and_then(source).map(|found| found.0));
            self.b.leaves.push(Leaf {
                path: 0..0,
                ty: Type::U32,
                decorations,
                source,
                is_output: false,
                names,
                is_direct: true,
                position,
            });
        }
        self.b.leaves.sort_by_key(|Leaf { is_output, decorations, .. }| {
            let is_generated = !matches!(decorations.builtin, None | Some(BuiltIn::Position | BuiltIn::FragCoord));
            (*is_output, is_generated, decorations.builtin, decorations.location, decorations.index)
        });
        let (model, start) = (self.module.entry_points[entry].model, self.out.len());
        let distances = self.b.leaves.iter().filter(|leaf| matches!(leaf.source, Some(Source::Distances(_))));
        if distances.map(|leaf| self.length_of(leaf.ty)).sum::<u32>() > MAX_DISTANCES {
            self.fail(format!("there are more clip and cull distances than Direct3D's limit of {MAX_DISTANCES}"), None);
        }
        let mut rows = <[Rows; 2]>::default();
        let is_conservative = depth_semantic != "SV_Depth";
        for index in 0..self.b.leaves.len() {
            let leaf = self.b.leaves[index].clone();
            self.position = leaf.position;
            let rows = &mut rows[usize::from(leaf.is_output)];
            match (leaf.source, leaf.decorations.builtin) {
                (None, _) => self.located_parameter(index, model, start, rows),
                (Some(Source::Semantic(semantic, ty)), builtin) => {
                    if takes_row(semantic) {
                        self.take_row(rows, None, ty.rows());
                    }
                    self.begin_parameter(start);
                    match builtin {
                        Some(BuiltIn::PointSize) => self.vulkan_attribute(format_args!("builtin(\"PointSize\")")),
                        // Direct3D demands this beside a conservative depth.
                        Some(BuiltIn::FragCoord) if is_conservative => put!(self, "noperspective centroid "),
                        _ => put!(self, if leaf.decorations.invariant && leaf.is_output { "precise " } else { "" }),
                    }
                    self.parameter(index, 0, ty);
                    put!(self, if builtin == Some(BuiltIn::FragDepth) { depth_semantic } else { semantic });
                }
                (Some(Source::Distances(semantic)), _) => {
                    let count = self.length_of(leaf.ty).min(MAX_DISTANCES);
                    for half in 0..count.div_ceil(4) {
                        self.take_row(rows, None, 4);
                        self.begin_parameter(start);
                        self.parameter(index, half as usize, Type::vector(Scalar::F32, (count - 4 * half).min(4)));
                        put!(self, semantic, half);
                    }
                }
                _ => {}
            }
        }
        // A single parameter stays on the function's line.
        if self.out[start..].rfind('\n') == Some(0) {
            self.out.replace_range(start..start + "\n    ".len(), "");
        }
        self.position = position;
    }

    fn take_row(&mut self, rows: &mut Rows, sharing: Option<Sharing>, size: u32) {
        if !rows.add(sharing, size) {
            let text = format!("the locations and built-in variables are over Direct3D's limit of {MAX_ROWS} rows");
            self.fail(text, Some("the position and each other built-in variable take a row of four components".into()));
        }
    }

    fn begin_parameter(&mut self, start: usize) {
        put!(self, if self.out.len() > start { ",\n    " } else { "\n    " });
    }

    /// `out T name : `.
    fn parameter(&mut self, index: usize, half: usize, ty: Type) {
        let leaf = self.b.leaves[index].clone();
        if !leaf.is_direct {
            let name = self.claim_written(Kind::Local, |printer| {
                let path = printer.b.paths[leaf.path.clone()].chars().filter(|&character| character != ']');
                printer.out.extend(path.map(|character| if matches!(character, '.' | '[') { '_' } else { character }));
                put!(printer, if leaf.is_output { "_out" } else { "_in" });
            });
            self.b.leaves[index].names[half] = name;
        }
        put!(self, if leaf.is_output { "out " } else { "" }, ty, " ", self.b.leaves[index].names[half], " : ");
    }

    fn located_parameter(&mut self, index: usize, model: ExecutionModel, start: usize, rows: &mut Rows) {
        let Leaf { ty, decorations, is_output, .. } = self.b.leaves[index];
        // The leaves that share a location are the components of one parameter, which the first of them declares.
        let place =
            |leaf: &Leaf| (leaf.is_output, leaf.decorations.location, leaf.decorations.index, leaf.source.is_none());
        let own = place(&self.b.leaves[index]);
        if let Some(before) = self.b.leaves[..index].last().filter(|&before| place(before) == own) {
            self.b.leaves[index].names = before.names;
            return;
        }
        let sharers = self.b.leaves[index..].iter().take_while(|&leaf| place(leaf) == own);
        let size = sharers.map(|leaf| leaf.decorations.component + leaf.ty.rows()).max().unwrap_or(1);
        let ty = Type::vector(ty.scalar().unwrap_or(Scalar::F32), size.min(4));
        let (location, is_fragment) = (decorations.location.unwrap_or(0), model == ExecutionModel::Fragment);
        self.begin_parameter(start);
        self.vulkan_attribute(format_args!("location({location})"));
        if decorations.index != 0 {
            self.vulkan_attribute(format_args!("index({})", decorations.index));
        }
        let mut sharing = None;
        if is_fragment != is_output {
            let is_flat = decorations.flat || !ty.scalar().is_some_and(Scalar::is_float);
            let qualifiers = [
                (is_flat, "nointerpolation "),
                (decorations.no_perspective && !is_flat, "noperspective "),
                (decorations.centroid && !is_flat, "centroid "),
                (decorations.sample && !is_flat, "sample "),
            ];
            qualifiers.iter().filter(|qualifier| qualifier.0).for_each(|qualifier| put!(self, qualifier.1));
            sharing = Some((qualifiers.map(|qualifier| qualifier.0), ty.scalar().map(Scalar::bits) == Some(16)));
        }
        self.take_row(rows, sharing, ty.rows());
        put!(self, if decorations.invariant && is_output { "precise " } else { "" });
        self.parameter(index, 0, ty);
        if is_fragment && is_output && location + decorations.index >= MAX_TARGETS {
            self.fail(format!("an output is past Direct3D's limit of {MAX_TARGETS} render targets"), None);
        }
        put!(self, if is_fragment && is_output { "SV_Target" } else { "TEXCOORD" }, location + decorations.index);
    }

    fn path(&mut self, leaf: &Leaf) {
        self.out.push_str(&self.b.paths[leaf.path.clone()]);
    }

    pub(super) fn copy_inputs(&mut self, entry: &EntryPoint) {
        for index in 0..self.b.leaves.len() {
            let leaf = self.b.leaves[index].clone();
            match leaf.source {
                _ if leaf.is_output || leaf.is_direct => {}
                None | Some(Source::Semantic(..) | Source::Distances(_)) => self.copy(&leaf),
                Some(Source::WorkgroupCount) => {}
                Some(source) => {
                    self.new_line();
                    self.path(&leaf);
                    put!(self, " = ");
                    self.computed_input(source, leaf.ty, entry);
                    put!(self, ";");
                }
            }
            // Direct3D gives the w of the clip position, and Vulkan its inverse.
            if leaf.decorations.builtin == Some(BuiltIn::FragCoord) {
                put!(self, "\n#ifndef __spirv__\n    ");
                self.path(&leaf);
                put!(self, ".w = 1.0f / ", leaf.names[0], ".w;\n#endif");
            }
        }
    }

    fn computed_input(&mut self, source: Source, ty: Type, entry: &EntryPoint) {
        match source {
            Source::Lanes(first, end) if ty.rows() == 4 => {
                let below = self.row_helper(LANES_BELOW, ty, [Type::U32, Type::VOID, Type::VOID, Type::VOID]);
                put!(self, below, "(", end, ") & ~", below, "(", first, ")");
            }
            Source::Computed(text) => {
                let is_index = |leaf: &&Leaf| leaf.decorations.builtin == Some(BuiltIn::LocalInvocationIndex);
                for character in text.chars() {
                    match character {
                        '#' => {
                            put!(self, self.b.leaves.iter().find(is_index).map_or(Id::default(), |leaf| leaf.names[0]))
                        }
                        '*' => self.workgroup_size(entry, " * "),
                        _ => self.out.push(character),
                    }
                }
            }
            _ => self.refuse("a subgroup mask of 64 bits"),
        }
    }

    /// What precedes each return from an entry point.
    pub(super) fn copy_outputs(&mut self) {
        for index in 0..self.b.leaves.len() {
            if self.b.leaves[index].is_output {
                self.copy(&self.b.leaves[index].clone());
            }
        }
    }

    fn copy(&mut self, leaf: &Leaf) {
        let count =
            matches!(leaf.source, Some(Source::Distances(_))).then(|| self.length_of(leaf.ty).min(MAX_DISTANCES));
        for element in 0..count.unwrap_or(1) {
            self.new_line();
            for (side, is_parameter) in [leaf.is_output, !leaf.is_output].into_iter().enumerate() {
                put!(self, if side == 1 { " = " } else { "" });
                match (is_parameter, count) {
                    (true, None) if leaf.source.is_none() && self.reach.has_components => {
                        let first = leaf.decorations.component as usize;
                        put!(
                            self,
                            leaf.names[0],
                            ".",
                            "xyzw".get(first..first + leaf.ty.rows() as usize).unwrap_or("x")
                        );
                    }
                    (true, None) => put!(self, leaf.names[0]),
                    (true, _) => put!(self, leaf.names[element as usize / 4], ".", COMPONENTS[element as usize % 4]),
                    (false, _) => {
                        self.path(leaf);
                        count.inspect(|_| put!(self, "[", element, "]"));
                    }
                }
            }
            put!(self, ";");
        }
    }
}
