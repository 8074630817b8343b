//! What a shader is compiled for: its stage, the client API and the SPIR-V version.

use crate::spv::ExecutionModel;

/// A pipeline stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

/// Each stage's file extension, name and execution model.
const STAGES: [(Stage, &str, &str, ExecutionModel); 14] = [
    (Stage::Vertex, "vert", "vertex", ExecutionModel::Vertex),
    (Stage::TessControl, "tesc", "tessellation control", ExecutionModel::TessellationControl),
    (Stage::TessEvaluation, "tese", "tessellation evaluation", ExecutionModel::TessellationEvaluation),
    (Stage::Geometry, "geom", "geometry", ExecutionModel::Geometry),
    (Stage::Fragment, "frag", "fragment", ExecutionModel::Fragment),
    (Stage::Compute, "comp", "compute", ExecutionModel::GLCompute),
    (Stage::Task, "task", "task", ExecutionModel::TaskEXT),
    (Stage::Mesh, "mesh", "mesh", ExecutionModel::MeshEXT),
    (Stage::RayGeneration, "rgen", "ray generation", ExecutionModel::RayGenerationKHR),
    (Stage::Intersection, "rint", "intersection", ExecutionModel::IntersectionKHR),
    (Stage::AnyHit, "rahit", "any-hit", ExecutionModel::AnyHitKHR),
    (Stage::ClosestHit, "rchit", "closest-hit", ExecutionModel::ClosestHitKHR),
    (Stage::Miss, "rmiss", "miss", ExecutionModel::MissKHR),
    (Stage::Callable, "rcall", "callable", ExecutionModel::CallableKHR),
];

impl Stage {
    /// Every stage, in pipeline order.
    pub fn all() -> impl Iterator<Item = Stage> {
        STAGES.iter().map(|row| row.0)
    }

    /// The stage that a file extension such as `comp` stands for.
    pub fn from_extension(extension: &str) -> Option<Stage> {
        Stage::all().find(|stage| stage.extension() == extension)
    }

    /// The usual file extension, without its dot.
    pub fn extension(self) -> &'static str {
        STAGES[self as usize].1
    }

    /// The name in messages.
    pub fn name(self) -> &'static str {
        STAGES[self as usize].2
    }

    #[doc(hidden)]
    pub fn execution_model(self) -> ExecutionModel {
        STAGES[self as usize].3
    }
}

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SpirvVersion {
    #[default]
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    V1_4,
    V1_5,
    V1_6,
}

impl SpirvVersion {
    /// SPIR-V 1.`minor`, if there is one.
    pub fn from_minor(minor: u32) -> Option<SpirvVersion> {
        use SpirvVersion::*;
        [V1_0, V1_1, V1_2, V1_3, V1_4, V1_5, V1_6].get(minor as usize).copied()
    }
}

/// The API that consumes the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Client {
    /// Vulkan 1.`minor`.
    Vulkan { minor: u8 },
    /// OpenGL 4.5 with GL_ARB_gl_spirv.
    OpenGl,
}

/// A client API and a SPIR-V version. The default is Vulkan 1.0 with SPIR-V 1.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub client: Client,
    pub spirv: SpirvVersion,
}

impl Target {
    /// OpenGL with SPIR-V 1.0.
    pub const OPENGL: Target = Target { client: Client::OpenGl, spirv: SpirvVersion::V1_0 };

    /// Vulkan 1.`minor` with the newest SPIR-V that it guarantees.
    pub const fn vulkan(minor: u8) -> Target {
        let spirv = match minor {
            0 => SpirvVersion::V1_0,
            1 => SpirvVersion::V1_3,
            2 => SpirvVersion::V1_5,
            _ => SpirvVersion::V1_6,
        };
        Target { client: Client::Vulkan { minor }, spirv }
    }

    pub fn is_vulkan(self) -> bool {
        self.client != Client::OpenGl
    }
}

impl Default for Target {
    fn default() -> Target {
        Target::vulkan(0)
    }
}
