//! Walks a module's entry points and global variables, and sorts what it finds into a [`Reflection`].

use std::collections::BTreeSet;

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::layout::{Layout, Rule};
use halfshade_ir::spv::{Decoration, Dim, Op, StorageClass};
use halfshade_ir::{Annotation, Map, Module, Scalar, Stage, Type, TypeKind, Value};

use super::shape::{self, MAX_MEMBERS, Shapes};
use super::{Binding, EntryPoint, Number, Reflection, Requirements, SpecializationConstant, Variable};

/// SPIR-V's number for the language. Its unused declarations are no part of the module's interface, and its uniform
/// buffers are rewritten to need no feature.
const WGSL: u32 = 10;

struct Describer<'a> {
    module: &'a Module,
    shapes: Shapes<'a>,
    names: Map<Value, &'a str>,
    annotations: Map<Value, Vec<Annotation>>,
    out: Reflection,
}

/// `words` are the module as SPIR-V, which alone tells its capabilities.
pub fn describe(module: &Module, words: &[u32]) -> Result<Reflection, Diagnostic> {
    let mut annotations: Map<Value, Vec<Annotation>> = Map::default();
    module.annotations.iter().for_each(|&(value, one)| annotations.entry(value).or_default().push(one));
    let names = module.names.iter().map(|&(value, name)| (value, module.text(name))).collect();
    let out = Reflection { requirements: Requirements::of(words), ..Reflection::default() };
    let mut it = Describer { module, shapes: Shapes::new(module), names, annotations, out };
    let mut used = BTreeSet::new();
    for entry in &module.entry_points {
        let reached = reachable(module, entry);
        let declared = entry.variables.as_ref().unwrap_or(&module.interface);
        it.entry_point(entry, reached.iter().chain(declared).copied().collect());
        if reached.iter().any(|&value| it.is_writable(value)) {
            it.require_stores(entry);
        }
        used.extend(reached);
    }
    let mut all: BTreeSet<Value> = used.iter().chain(&module.interface).copied().collect();
    if module.source_language.0 == WGSL {
        all.extend(it.annotations.keys());
    }
    all.iter().for_each(|value| it.global(*value, used.contains(value)));
    while let Some(&id) = it.shapes.referenced.get(it.out.referenced_blocks.len()) {
        let block = it.block(module.types.get_struct(id).ty, "", false);
        it.out.referenced_blocks.push(block);
    }
    if it.shapes.members > MAX_MEMBERS {
        return Err(Diagnostic::error(None, format!("the interface has more members than the limit of {MAX_MEMBERS}")));
    }
    it.out.bindings.sort_by_key(|binding| (binding.set, binding.binding));
    it.out.specialization_constants.sort_by_key(|constant| constant.id);
    Ok(it.out)
}

/// The values that an entry point's code refers to, at any remove.
fn reachable(module: &Module, entry: &halfshade_ir::EntryPoint) -> BTreeSet<Value> {
    let (mut seen, mut open) = (BTreeSet::new(), vec![entry.function]);
    open.extend(entry.workgroup_size);
    while let Some(value) = open.pop() {
        if seen.insert(value) {
            open.extend(module.operands(value).iter().filter_map(|operand| operand.as_value()));
            open.extend(if module[value].op == Op::Function { module.body(value) } else { &[] });
        }
    }
    seen
}

impl Describer<'_> {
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

    fn variable(&mut self, value: Value) -> Variable {
        let (name, ty) = (self.names.get(&value).copied().unwrap_or_default(), self.module[value].ty);
        let annotations = self.annotations.get(&value).map_or(&[][..], Vec::as_slice);
        let mut variable = self.shapes.variable(name, ty, None, annotations);
        if name.is_empty() && !variable.members.is_empty() {
            variable.name.clone_from(&variable.type_name);
        }
        variable
    }

    /// A block as it lies in memory. One that the usual rule would lay out otherwise needs a feature for that.
    fn block(&mut self, ty: Type, name: &str, is_uniform: bool) -> Variable {
        let types = &self.module.types;
        let rule = types.as_struct(ty).and_then(|id| types.get_struct(id).block?.rule).unwrap_or(Rule::Std430);
        let mut by_rule = |rule| self.shapes.variable(name, ty, Some(Layout::new(rule)), &[]);
        let mut block = by_rule(rule);
        let mut differs = |other| other != rule && !is_placed_alike(&by_rule(other), &block);
        if rule == Rule::Scalar && differs(Rule::Std430) {
            self.out.requirements.add_feature("scalarBlockLayout", "VK_EXT_scalar_block_layout", 2);
        } else if is_uniform && self.module.source_language.0 != WGSL && differs(Rule::Std140) {
            self.out.requirements.add_feature(
                "uniformBufferStandardLayout",
                "VK_KHR_uniform_buffer_standard_layout",
                2,
            );
        }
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
            let own: Vec<_> = values.iter().copied().filter(|&value| self.class(value) == Some(class)).collect();
            own.into_iter().map(|value| self.variable(value)).collect()
        });
        // SPV_NV_mesh_shader has models of its own for the two stages.
        let model = format!("{:?}", entry.model).replace("NV", "EXT");
        let stage = Stage::all().find(|stage| format!("{:?}", stage.execution_model()) == model);
        self.out.entry_points.push(EntryPoint {
            name: module.text(entry.name).into(),
            stage: stage.map_or("unknown", Stage::name),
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
            _ => self.decoration(value, Decoration::SpecId),
        }
    }

    fn global(&mut self, value: Value, used: bool) {
        let (module, name) = (self.module, self.names.get(&value).copied().unwrap_or_default());
        let ty = module[value].ty;
        if let (Some(id), Some(bits), Some(scalar)) =
            (self.decoration(value, Decoration::SpecId), module.default_bits(value), ty.scalar())
        {
            let default = match scalar {
                Scalar::Bool => Number::Bool(bits != 0),
                _ if scalar.is_integer() => Number::Integer(scalar.to_i128(bits)),
                _ => Number::Float(scalar.decode(bits)),
            };
            let (name, type_name, size) = (name.into(), shape::scalar_name(scalar), scalar.bits().div_ceil(8));
            self.out.specialization_constants.push(SpecializationConstant { id, name, type_name, size, default });
        } else if self.class(value) == Some(StorageClass::PushConstant) {
            let block = self.block(ty, name, false);
            self.out.push_constants.push(block);
        } else if let (Some(binding), Some(class)) = (self.decoration(value, Decoration::Binding), self.class(value)) {
            let element = module.types.without_arrays(ty);
            let descriptor_type = descriptor_type(class, module.types.kind(element));
            let mut variable = self.variable(value);
            if let Some(id) = module.types.as_struct(element) {
                // WGSL's buffer is the struct itself, and the block around it only SPIR-V's.
                let element = match module.types.members(id) {
                    [only] if module.source_language.0 == WGSL && module.types.as_struct(only.ty).is_some() => only.ty,
                    _ => element,
                };
                variable =
                    Variable { array: variable.array, ..self.block(element, name, class == StorageClass::Uniform) };
            }
            self.out.bindings.push(Binding {
                set: self.decoration(value, Decoration::DescriptorSet).unwrap_or(0),
                binding,
                descriptor_type,
                count: variable.array.iter().try_fold(1u64, |count, it| Some(count.saturating_mul(it.length?))),
                used,
                readable: !self.is_all(value, Decoration::NonReadable),
                writable: self.is_writable(value),
                variable,
            });
        }
    }

    /// Vulkan has features for writing memory from the stages that draw.
    fn require_stores(&mut self, entry: &halfshade_ir::EntryPoint) {
        let is_one_of = |stages: &[Stage]| stages.iter().any(|stage| stage.execution_model() == entry.model);
        if is_one_of(&[Stage::Fragment]) {
            self.out.requirements.add_feature("fragmentStoresAndAtomics", "", 0);
        } else if is_one_of(&[Stage::Vertex, Stage::TessControl, Stage::TessEvaluation, Stage::Geometry]) {
            self.out.requirements.add_feature("vertexPipelineStoresAndAtomics", "", 0);
        }
    }

    /// Whether a value is a descriptor through which its declaration lets the shader write.
    fn is_writable(&self, value: Value) -> bool {
        let types = &self.module.types;
        let kind = self
            .class(value)
            .map(|class| descriptor_type(class, types.kind(types.without_arrays(self.module[value].ty))));
        kind.is_some_and(|kind| kind.starts_with("storage") || kind == "tensor")
            && self.decoration(value, Decoration::Binding).is_some()
            && !self.is_all(value, Decoration::NonWritable)
    }
}

/// Whether two descriptions of one type have the same offsets and strides.
fn is_placed_alike(a: &Variable, b: &Variable) -> bool {
    (a.offset, &a.array, a.matrix_stride) == (b.offset, &b.array, b.matrix_stride)
        && a.members.iter().zip(&b.members).all(|(a, b)| is_placed_alike(a, b))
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
