//! The features that no capability tells: those for the layouts of buffers, and for writing memory while drawing.

use halfshade_ir::layout::{Layout, Layouts, Rule};
use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Map, Module, Stage, StructId, Type, TypeKind};

use super::Requirements;
use super::describe::{Globals, WGSL};
use crate::input::stage_of_model;

/// All that a module needs of a device. `words` are the module as SPIR-V, which alone tells its capabilities.
pub fn requirements(module: &Module, words: &[u32]) -> Requirements {
    let mut all = Requirements::of(words);
    let has_references = all.capabilities.iter().any(|name| name.starts_with("PhysicalStorageBufferAddresses"));
    let (mut values, mut globals) = (module.interface.clone(), None);
    for entry in &module.entry_points {
        let stores = match stage_of_model(entry.model) {
            Some(Stage::Fragment) => Some("fragmentStoresAndAtomics"),
            Some(Stage::Vertex | Stage::TessControl | Stage::TessEvaluation | Stage::Geometry) => {
                Some("vertexPipelineStoresAndAtomics")
            }
            _ => None,
        };
        let stores = stores.filter(|feature| !all.features.contains(feature));
        if stores.is_none() && !has_references {
            continue;
        }
        let globals = globals.get_or_insert_with(|| Globals::new(module));
        let reached = globals.reachable(entry);
        if let Some(feature) = stores.filter(|_| reached.iter().any(|&value| globals.is_writable(value))) {
            all.add_feature(feature, "", 0);
        }
        values.extend(reached.into_iter().filter(|&value| module[value].op == Op::Dereference));
    }
    // WGSL has no scalar layout, and its uniform buffers are rewritten to need no feature.
    if module.source_language.0 != WGSL {
        let mut blocks = Blocks { module, layouts: Layouts::default(), compared: Map::default() };
        let roots = values.iter().filter_map(|&value| Some((module[value].ty, module[value].class()?)));
        blocks.require(roots.collect(), &mut all);
    }
    all
}

struct Blocks<'a> {
    module: &'a Module,
    layouts: Layouts,
    compared: Map<(StructId, Layout, Rule), bool>,
}

impl Blocks<'_> {
    /// A block that the usual rule would lay out otherwise needs a feature, and so may those that it refers to.
    fn require(&mut self, mut open: Vec<(Type, StorageClass)>, all: &mut Requirements) {
        let (types, mut seen) = (&self.module.types, Map::default());
        while let Some((ty, class)) = open.pop() {
            let (id, class) = match types.kind(types.without_arrays(ty)) {
                TypeKind::Struct(id) => (id, class),
                TypeKind::Reference(id) => (id, StorageClass::PhysicalStorageBuffer),
                _ => continue,
            };
            if seen.insert(id, ()).is_some() {
                continue;
            }
            open.extend(types.members(id).iter().map(|member| (member.ty, class)));
            let Some(rule) = types.get_struct(id).block.and_then(|block| block.rule) else { continue };
            let mut differs = |usual| usual != rule && self.differs(types.get_struct(id).ty, Layout::new(rule), usual);
            if rule == Rule::Scalar && differs(Rule::Std430) {
                all.add_feature("scalarBlockLayout", "VK_EXT_scalar_block_layout", 2);
            } else if class == StorageClass::Uniform && differs(Rule::Std140) {
                all.add_feature("uniformBufferStandardLayout", "VK_KHR_uniform_buffer_standard_layout", 2);
            }
        }
    }

    /// Whether another rule would give a type other offsets or strides.
    fn differs(&mut self, ty: Type, own: Layout, rule: Rule) -> bool {
        let (module, other) = (self.module, Layout { rule, ..own });
        let Some(id) = module.types.as_struct(ty) else {
            let element = module.types.as_array(ty).map(|array| array.0);
            let mut stride = |layout| self.layouts.extent(module, ty, layout).stride;
            return ((element.is_some() || ty.is_matrix()) && stride(own) != stride(other))
                || element.is_some_and(|element| self.differs(element, own, rule));
        };
        if let Some(&known) = self.compared.get(&(id, own, rule)) {
            return known;
        }
        let offsets = self.layouts.offsets(module, id, own).to_vec();
        let differs = offsets != self.layouts.offsets(module, id, other)
            || module.types.members(id).iter().any(|member| self.differs(member.ty, own.of_member(member), rule));
        self.compared.insert((id, own, rule), differs);
        differs
    }
}
