//! What an operation may do beside computing its result. One that is not listed here may do anything, so an
//! extension's operations are safe without an entry.

use halfshade_ir::spv::{Decoration, ExecutionModel, Op, Std450, StorageClass};
use halfshade_ir::{Module, TypeKind, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Its result depends on its operands alone.
    Pure,
    /// It changes nothing, but its result depends on memory, on other invocations or on where it stands.
    Observes,
    Unknown,
}

#[inline]
pub fn effect_of(op: Op) -> Effect {
    let within = |first: Op, last: Op| (first.0..=last.0).contains(&op.0);
    match op {
        Op::AccessChain | Op::Dereference | Op::ArrayLength => Effect::Pure,
        _ if within(Op::ConvertFToU, Op::BitCount) || within(Op::VectorExtractDynamic, Op::Transpose) => Effect::Pure,
        Op::Phi | Op::Undef | Op::Variable | Op::ImageTexelPointer => Effect::Observes,
        Op::ImageWrite => Effect::Unknown,
        _ if within(Op::SampledImage, Op::ImageQuerySamples) || within(Op::DPdx, Op::FwidthCoarse) => Effect::Observes,
        _ if within(Op::SDot, Op::SUDotAccSat) => Effect::Pure,
        Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV => Effect::Pure,
        _ => match op.std450() {
            Some(Std450::Modf | Std450::Frexp) | None => Effect::Unknown,
            Some(Std450::InterpolateAtCentroid | Std450::InterpolateAtSample | Std450::InterpolateAtOffset) => {
                Effect::Observes
            }
            Some(_) => Effect::Pure,
        },
    }
}

/// Whether an instruction is a load or a store of the plain form: through a pointer, with no memory operands.
#[inline]
pub fn is_plain_access(module: &Module, value: Value) -> bool {
    let (op, operands) = (module[value].op, module.operands(value));
    let count = if op == Op::Store { 2 } else { 1 };
    matches!(op, Op::Load | Op::Store)
        && operands.len() == count
        && operands[0].as_value().is_some_and(|pointer| module[pointer].class().is_some())
}

/// How far the module lets reads of memory be trusted.
#[derive(Clone, Copy)]
pub struct MemoryRules {
    /// Something is `coherent` or `volatile`, so another invocation's write may show between any two reads.
    pub is_watched: bool,
    /// A ray tracing stage's inputs change when it calls another shader.
    inputs_change: bool,
}

impl MemoryRules {
    pub fn of(module: &Module) -> MemoryRules {
        let watches = |decoration| matches!(decoration, Decoration::Coherent | Decoration::Volatile);
        let types = &module.types;
        let on_members = types
            .all()
            .filter_map(|ty| types.as_struct(ty))
            .flat_map(|id| types.members(id))
            .flat_map(|member| types.annotations(member));
        let is_watched = module
            .annotations
            .iter()
            .map(|(_, annotation)| annotation)
            .chain(on_members)
            .any(|one| watches(one.decoration));
        let traces = |model| (ExecutionModel::RayGenerationKHR..=ExecutionModel::CallableKHR).contains(&model);
        MemoryRules { is_watched, inputs_change: module.entry_points.iter().any(|entry| traces(entry.model)) }
    }

    /// Whether what a pointer points to stays the same while the shader runs.
    pub fn is_immutable(&self, module: &Module, pointer: Value) -> bool {
        match module[pointer].class() {
            Some(StorageClass::PushConstant | StorageClass::Uniform | StorageClass::UniformConstant) => true,
            Some(StorageClass::Input) => !self.is_watched && !self.inputs_change,
            _ => false,
        }
    }
}

/// Whether values of an instruction's type can be passed around freely. A sampled image, for one, cannot leave its block.
#[inline]
pub fn is_plain_data(module: &Module, value: Value) -> bool {
    let ty = module[value].ty;
    ty.is_numeric()
        || !module.types.contents(ty).opaque
        || matches!(module.types.kind(ty), TypeKind::Opaque { op: Op::TypeTensorLayoutNV | Op::TypeTensorViewNV, .. })
}
