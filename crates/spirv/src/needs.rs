//! Collects the capabilities and extensions that a module needs, and settles the choices among them.

use std::fmt::Debug;

use halfshade_ir::spv::{Capability, ExecutionModel, Op};
use halfshade_ir::{Scalar, ScalarSet, SpirvVersion};

use crate::grammar::{self, Row};

pub const BYTES: ScalarSet = ScalarSet::of(&[Scalar::I8, Scalar::U8]);
const SHORTS: ScalarSet = ScalarSet::of(&[Scalar::I16, Scalar::U16]);
pub const HALF_WORDS: ScalarSet = SHORTS.or(ScalarSet::one(Scalar::F16));

const BYTE_STORAGE: [Capability; 4] = [
    Capability::StorageBuffer8BitAccess,
    Capability::UniformAndStorageBuffer8BitAccess,
    Capability::StoragePushConstant8,
    Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
];
const HALF_WORD_STORAGE: [Capability; 5] = [
    Capability::StorageBuffer16BitAccess,
    Capability::UniformAndStorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];
const ARITHMETIC: [(ScalarSet, Capability); 3] =
    [(BYTES, Capability::Int8), (SHORTS, Capability::Int16), (ScalarSet::one(Scalar::F16), Capability::Float16)];

/// The version that an extension builds on, which its text gives and the grammar does not.
fn base_version(extension: &str) -> SpirvVersion {
    match extension {
        "SPV_KHR_workgroup_memory_explicit_layout"
        | "SPV_EXT_mesh_shader"
        | "SPV_NV_shader_invocation_reorder"
        | "SPV_KHR_opacity_micromap"
        | "SPV_NV_cluster_acceleration_structure"
        | "SPV_NV_linear_swept_spheres"
        | "SPV_EXT_shader_invocation_reorder" => SpirvVersion::V1_4,
        "SPV_KHR_vulkan_memory_model" => SpirvVersion::V1_3,
        _ => SpirvVersion::V1_0,
    }
}

#[derive(Default)]
pub struct Needs {
    version: SpirvVersion,
    pub capabilities: Vec<Capability>,
    /// One a line.
    pub extensions: String,
    /// The items whose capability and extension are chosen once all else is known.
    open: Vec<&'static Row>,
    /// The 8- and 16-bit types that are declared and, so far, only stored and converted.
    pub limited: ScalarSet,
    computed: ScalarSet,
    /// Whether some memory operation has the device as its scope.
    pub device_scope: bool,
    /// Whether there is a decoration that the Vulkan memory model forbids.
    pub coherent_decoration: bool,
    /// The first thing that the target cannot have.
    pub error: Option<String>,
}

impl Needs {
    pub fn reset(&mut self, version: SpirvVersion) {
        self.capabilities.clear();
        self.capabilities.push(Capability::Shader);
        self.extensions.clear();
        self.open.clear();
        (self.version, self.limited, self.computed) = (version, ScalarSet::EMPTY, ScalarSet::EMPTY);
        (self.device_scope, self.coherent_decoration, self.error) = (false, false, None);
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    pub fn require(&mut self, capability: Capability) {
        if !self.has(capability) {
            self.capabilities.push(capability);
        }
    }

    fn has_extension(&self, name: &str) -> bool {
        self.extensions.lines().any(|line| line == name)
    }

    pub fn require_extension(&mut self, name: &str) {
        if !self.has_extension(name) {
            self.require_version(base_version(name), &name);
            self.extensions.extend([name, "\n"]);
        }
    }

    fn require_version(&mut self, version: SpirvVersion, what: &dyn Debug) {
        if self.version < version && self.error.is_none() {
            let (needed, target) = (version as u8, self.version as u8);
            self.error = Some(format!("{what:?} needs SPIR-V 1.{needed}, but the target is SPIR-V 1.{target}"));
        }
    }

    /// Notes the use of an enumerant. `what` names it in an error.
    pub fn item(&mut self, table: &'static [Row], key: impl Into<u32>, what: &dyn Debug) {
        if let Some(row) = grammar::find(table, key.into()) {
            self.row(row, what);
        }
    }

    /// Notes the use of each bit of a mask.
    pub fn mask(&mut self, table: &'static [Row], mut mask: u32, what: &str) {
        while mask != 0 {
            let bit = mask.trailing_zeros();
            self.item(table, bit, &format_args!("{what} {:#x}", 1u32 << bit));
            mask &= mask - 1;
        }
    }

    pub fn op(&mut self, op: Op) {
        let Some(row) = grammar::find(&grammar::OPCODES, op.0.into()) else { return };
        if row.capabilities().len() == 1 {
            row.capabilities().for_each(|capability| self.require(capability));
        }
        self.row(row, &format_args!("Op{op:?}"));
    }

    fn row(&mut self, row: &'static Row, what: &dyn Debug) {
        if row.capabilities().len() == 0 && row.extensions().len() == 0 {
            self.require_version(row.version().unwrap_or_default(), what);
        } else if !self.open.iter().any(|&known| std::ptr::eq(known, row)) {
            self.open.push(row);
        }
    }

    pub fn declare(&mut self, scalar: Scalar) {
        self.limited = self.limited.or(ScalarSet::one(scalar).and(ScalarSet::SMALL).without(self.computed));
    }

    /// Notes that these types are used in a way that the storage capabilities do not allow.
    #[inline]
    pub fn compute_with(&mut self, scalars: ScalarSet) {
        if scalars.and(ScalarSet::SMALL).without(self.computed).is_empty() {
            return;
        }
        for (types, capability) in ARITHMETIC {
            if !scalars.and(types).is_empty() {
                self.require(capability);
                self.computed = self.computed.or(types);
                self.limited = self.limited.without(types);
            }
        }
    }

    /// Whether a capability is declared or implied. One from an extension must be declared, to bring that along.
    fn allows(&self, wanted: Capability) -> bool {
        fn implies(capability: Capability, wanted: Capability) -> bool {
            capability == wanted
                || grammar::of_capability(capability).is_some_and(|row| row.capabilities().any(|c| implies(c, wanted)))
        }
        let is_core = || grammar::of_capability(wanted).is_none_or(|row| row.is_core(self.version));
        self.has(wanted) || (is_core() && self.capabilities.iter().any(|&capability| implies(capability, wanted)))
    }

    /// How poor a choice a capability is. Ties go to the first in the grammar.
    fn cost(&self, capability: Capability, model: ExecutionModel) -> u8 {
        let traces_rays = (ExecutionModel::RayGenerationKHR..=ExecutionModel::CallableKHR).contains(&model);
        let Some(row) = grammar::of_capability(capability) else {
            return if matches!(capability, Capability::Kernel | Capability::Addresses) { 9 } else { 1 };
        };
        match row.extensions().next() {
            _ if row.extensions().any(|name| self.has_extension(name)) => 0,
            _ if row.is_core(self.version) => 1,
            _ if capability == Capability::RayTracingKHR && !traces_rays => 3,
            Some(name) if name.starts_with("SPV_KHR_") || name.starts_with("SPV_EXT_") => 2,
            Some(_) => 4,
            None => 5,
        }
    }

    /// Makes sure of an extension for an item that is not core, if it has as many to choose from as `turn` says.
    fn extend_for(&mut self, row: &Row, turn: Turn) {
        if !row.is_core(self.version)
            && turn.takes(row.extensions().len())
            && !row.extensions().any(|name| self.has_extension(name))
            && let Some(name) = row.extensions().next()
        {
            self.require_extension(name);
        }
    }

    /// Settles what is still open.
    pub fn finish(&mut self, model: ExecutionModel) {
        for (types, storage) in [(BYTES, &BYTE_STORAGE[..]), (HALF_WORDS, &HALF_WORD_STORAGE[..])] {
            if !storage.iter().any(|&capability| self.has(capability)) {
                self.compute_with(self.limited.and(types));
            }
        }
        for turn in [Turn::Forced, Turn::Choice] {
            for index in 0..self.open.len() {
                let choices = self.open[index].capabilities();
                if turn.takes(choices.len())
                    && !choices.clone().any(|capability| self.allows(capability))
                    && let Some(best) = choices.min_by_key(|&capability| self.cost(capability, model))
                {
                    self.require(best);
                }
            }
        }
        if self.device_scope && self.has(Capability::VulkanMemoryModel) {
            self.require(Capability::VulkanMemoryModelDeviceScope);
        }
        for turn in [Turn::Forced, Turn::Choice] {
            for index in 0..self.capabilities.len() {
                let capability = self.capabilities[index];
                let Some(row) = grammar::of_capability(capability) else { continue };
                self.extend_for(row, turn);
                if row.extensions().len() == 0 {
                    self.require_version(row.version().unwrap_or_default(), &format_args!("capability {capability:?}"));
                }
            }
        }
        for index in 0..self.open.len() {
            self.extend_for(self.open[index], Turn::Choice);
        }
        // Every other stage has a capability of its own, which implies `Shader`.
        if !matches!(model, ExecutionModel::Vertex | ExecutionModel::Fragment | ExecutionModel::GLCompute) {
            self.capabilities.retain(|&capability| capability != Capability::Shader);
        }
    }
}

/// What leaves no choice is settled first, so that the choices can lean on it.
#[derive(Clone, Copy)]
enum Turn {
    Forced,
    Choice,
}

impl Turn {
    fn takes(self, alternatives: usize) -> bool {
        matches!(self, Turn::Choice) || alternatives == 1
    }
}
