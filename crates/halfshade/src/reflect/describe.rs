//! Walks a module's entry points and global variables, and sorts what it finds into a [`Reflection`].

use std::collections::BTreeSet;

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::layout::{Layout, Rule};
use halfshade_ir::spv::{Decoration, Dim, Op, StorageClass};
use halfshade_ir::{Annotation, Map, Module, Scalar, Stage, Type, TypeKind, Value};

use super::shape::{self, Shapes};
use super::{Binding, EntryPoint, Number, Reflection, SpecializationConstant, Variable};
use crate::input::stage_of_model;

/// SPIR-V's number for the language. Its unused declarations are no part of the module's interface.
pub(super) const WGSL: u32 = 10;

/// Answers questions about what a module declares.
pub(super) struct Globals<'a> {
    module: &'a Module,
    annotations: Map<Value, Vec<Annotation>>,
    /// What [`Globals::mentioned`] has found, since entry points share functions.
    mentions: Map<Value, Vec<Value>>,
}

struct Describer<'a> {
    module: &'a Module,
    shapes: Shapes<'a>,
    names: Map<Value, &'a str>,
    globals: Globals<'a>,
    out: Reflection,
}

/// `words` are the module as SPIR-V, which alone tells its capabilities.
pub fn describe(module: &Module, words: &[u32]) -> Result<Reflection, Diagnostic> {
    let names = module.names.iter().map(|&(value, name)| (value, module.text(name))).collect();
    let out = Reflection { requirements: super::requirements(module, words), ..Reflection::default() };
    let mut it = Describer { module, shapes: Shapes::new(module), names, globals: Globals::new(module), out };
    let mut used = BTreeSet::new();
    for entry in &module.entry_points {
        let reached = it.globals.reachable(entry);
        let declared = entry.variables.as_ref().unwrap_or(&module.interface);
        it.entry_point(entry, reached.iter().chain(declared).copied().collect());
        used.extend(reached);
    }
    let mut all: BTreeSet<Value> = used.iter().chain(&module.interface).copied().collect();
    if module.source_language.0 == WGSL {
        all.extend(it.globals.annotations.keys());
    }
    all.iter().for_each(|value| it.global(*value, used.contains(value)));
    while let Some(&id) = it.shapes.referenced.get(it.out.referenced_blocks.len()) {
        let block = it.block(module.types.get_struct(id).ty, "");
        it.out.referenced_blocks.push(block);
    }
    if let Some(message) = it.shapes.excess() {
        return Err(Diagnostic::error(None, message));
    }
    it.out.bindings.sort_by_key(|binding| (binding.set, binding.binding));
    it.out.specialization_constants.sort_by_key(|constant| constant.id);
    Ok(it.out)
}

impl<'a> Globals<'a> {
    pub fn new(module: &'a Module) -> Globals<'a> {
        let mut annotations: Map<Value, Vec<Annotation>> = Map::default();
        module.annotations.iter().for_each(|&(value, one)| annotations.entry(value).or_default().push(one));
        Globals { module, annotations, mentions: Map::default() }
    }

    /// What an entry point's code refers to at any remove, as [`Globals::mentioned`] tells it.
    pub fn reachable(&mut self, entry: &halfshade_ir::EntryPoint) -> BTreeSet<Value> {
        let (mut all, mut open) = (BTreeSet::new(), vec![entry.function]);
        open.extend(entry.workgroup_size);
        while let Some(start) = open.pop() {
            if !self.mentions.contains_key(&start) {
                self.mentions.insert(start, self.mentioned(start));
            }
            let new = self.mentions[&start].iter().filter(|&&value| all.insert(value));
            open.extend(new.filter(|&&value| self.module[value].op == Op::Function));
        }
        all
    }

    /// The functions, global variables, decorated values and dereferences in a function or a constant.
    fn mentioned(&self, start: Value) -> Vec<Value> {
        let (module, mut seen, mut open, mut found) = (self.module, Map::default(), vec![start], Vec::new());
        while let Some(value) = open.pop() {
            if seen.insert(value, ()).is_some() {
                continue;
            }
            let (op, is_global) = (module[value].op, self.class(value).is_some_and(|it| it != StorageClass::Function));
            if is_global || matches!(op, Op::Function | Op::Dereference) || self.annotations.contains_key(&value) {
                found.push(value);
            }
            open.extend(module.operands(value).iter().filter_map(|operand| operand.as_value()));
            open.extend(if op == Op::Function && value == start { module.body(value) } else { &[] });
        }
        found
    }

    fn decoration(&self, value: Value, decoration: Decoration) -> Option<u32> {
        shape::find(self.module, self.annotations.get(&value)?, decoration)
    }

    /// Whether a variable has a decoration, itself or on every member of its block.
    fn is_all(&self, value: Value, decoration: Decoration) -> bool {
        let types = &self.module.types;
        let has = |member| shape::find(self.module, types.annotations(member), decoration).is_some();
        let block = types.as_struct(types.without_arrays(self.module[value].ty));
        self.decoration(value, decoration).is_some() || block.is_some_and(|id| types.members(id).iter().all(has))
    }

    fn class(&self, value: Value) -> Option<StorageClass> {
        self.module[value].class().filter(|_| self.module[value].op == Op::Variable)
    }

    /// Whether a value is a descriptor through which its declaration lets the shader write.
    pub fn is_writable(&self, value: Value) -> bool {
        let types = &self.module.types;
        let kind = self
            .class(value)
            .map(|class| descriptor_type(class, types.kind(types.without_arrays(self.module[value].ty))));
        kind.is_some_and(|kind| kind.starts_with("storage") || kind == "tensor")
            && self.decoration(value, Decoration::Binding).is_some()
            && !self.is_all(value, Decoration::NonWritable)
    }
}

impl Describer<'_> {
    fn variable(&mut self, value: Value) -> Variable {
        let (name, ty) = (self.names.get(&value).copied().unwrap_or_default(), self.module[value].ty);
        let annotations = self.globals.annotations.get(&value).map_or(&[][..], Vec::as_slice);
        let mut variable = self.shapes.variable(name, ty, None, annotations);
        if name.is_empty() && !variable.members.is_empty() {
            variable.name.clone_from(&variable.type_name);
        }
        variable
    }

    /// A block as it lies in memory.
    fn block(&mut self, ty: Type, name: &str) -> Variable {
        let types = &self.module.types;
        let rule = types.as_struct(ty).and_then(|id| types.get_struct(id).block?.rule).unwrap_or(Rule::Std430);
        let mut block = self.shapes.variable(name, ty, Some(Layout::new(rule)), &[]);
        if name.is_empty() {
            block.name.clone_from(&block.type_name);
        }
        block
    }

    fn entry_point(&mut self, entry: &halfshade_ir::EntryPoint, values: BTreeSet<Value>) {
        let module = self.module;
        let size = entry.workgroup_size.and_then(|size| <[_; 3]>::try_from(module.operands(size)).ok());
        let size = size.map(|parts| parts.map(|part| part.value()));
        let [inputs, outputs] = [StorageClass::Input, StorageClass::Output].map(|class| {
            let own: Vec<_> =
                values.iter().copied().filter(|&value| self.globals.class(value) == Some(class)).collect();
            own.into_iter().map(|value| self.variable(value)).collect()
        });
        self.out.entry_points.push(EntryPoint {
            name: module.text(entry.name).into(),
            stage: stage_of_model(entry.model).map_or("unknown", Stage::name),
            workgroup_size: size.map(|size| size.map(|part| module.default_integer(part).map_or(1, |it| it as u32))),
            workgroup_size_ids: size.map(|size| size.map(|part| self.specialization_id(part))),
            inputs,
            outputs,
        });
    }

    /// The id of a constant, which may have been converted to another integer type on the way.
    fn specialization_id(&self, value: Value) -> Option<u32> {
        match (self.module[value].op, self.module.operands(value)) {
            (Op::Bitcast | Op::UConvert | Op::SConvert, [operand]) => self.specialization_id(operand.as_value()?),
            _ => self.globals.decoration(value, Decoration::SpecId),
        }
    }

    fn global(&mut self, value: Value, used: bool) {
        let (module, name) = (self.module, self.names.get(&value).copied().unwrap_or_default());
        let ty = module[value].ty;
        if let (Some(id), Some(bits), Some(scalar)) =
            (self.globals.decoration(value, Decoration::SpecId), module.default_bits(value), ty.scalar())
        {
            let default = match scalar {
                Scalar::Bool => Number::Bool(bits != 0),
                _ if scalar.is_integer() => Number::Integer(scalar.to_i128(bits)),
                _ => Number::Float(scalar.decode(bits)),
            };
            let (name, type_name, size) = (name.into(), shape::scalar_name(scalar), scalar.bits().div_ceil(8));
            self.out.specialization_constants.push(SpecializationConstant { id, name, type_name, size, default });
        } else if self.globals.class(value) == Some(StorageClass::PushConstant) {
            let block = self.block(ty, name);
            self.out.push_constants.push(block);
        } else if let (Some(binding), Some(class)) =
            (self.globals.decoration(value, Decoration::Binding), self.globals.class(value))
        {
            let element = module.types.without_arrays(ty);
            let descriptor_type = descriptor_type(class, module.types.kind(element));
            let variable = if let Some(id) = module.types.as_struct(element) {
                // WGSL's buffer is the struct itself, and the block around it only SPIR-V's.
                let element = match module.types.members(id) {
                    [only] if module.source_language.0 == WGSL && module.types.as_struct(only.ty).is_some() => only.ty,
                    _ => element,
                };
                Variable { array: self.shapes.dimensions(ty, None).0, ..self.block(element, name) }
            } else {
                self.variable(value)
            };
            self.out.bindings.push(Binding {
                set: self.globals.decoration(value, Decoration::DescriptorSet).unwrap_or(0),
                binding,
                descriptor_type,
                count: variable.array.iter().try_fold(1u64, |count, it| Some(count.saturating_mul(it.length?))),
                used,
                readable: !self.globals.is_all(value, Decoration::NonReadable),
                writable: self.globals.is_writable(value),
                variable,
            });
        }
    }
}

fn descriptor_type(class: StorageClass, kind: TypeKind) -> &'static str {
    match kind {
        TypeKind::Struct(_) if class == StorageClass::Uniform => "uniform_buffer",
        TypeKind::Struct(_) => "storage_buffer",
        TypeKind::Image(image) | TypeKind::SampledImage(image) if image.dim == Dim::Buffer => {
            if image.storage {
                "storage_texel_buffer"
            } else {
                "uniform_texel_buffer"
            }
        }
        TypeKind::Image(image) if image.dim == Dim::SubpassData => "input_attachment",
        TypeKind::Image(image) if image.storage => "storage_image",
        TypeKind::Image(_) => "sampled_image",
        TypeKind::SampledImage(_) => "combined_image_sampler",
        TypeKind::Sampler { .. } => "sampler",
        TypeKind::Opaque { op: Op::TypeAccelerationStructureKHR, .. } => "acceleration_structure",
        TypeKind::Opaque { op: Op::TypeTensorARM, .. } => "tensor",
        _ => "other",
    }
}
