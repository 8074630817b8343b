//! Where a feature of the language exists: in which versions, stages and clients, or with which extensions.

use halfshade_ir::{SpirvVersion, Stage, Target};

use crate::extension::{Ext, ExtSet};
use crate::{Profile, Version};

bitflags::bitflags! {
    /// A set of stages, in the order of [`Stage`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Stages: u16 {
        const VERTEX = 1;
        const TESS_CONTROL = 1 << 1;
        const TESS_EVALUATION = 1 << 2;
        const GEOMETRY = 1 << 3;
        const FRAGMENT = 1 << 4;
        const COMPUTE = 1 << 5;
        const TASK = 1 << 6;
        const MESH = 1 << 7;
        const RAY_GENERATION = 1 << 8;
        const INTERSECTION = 1 << 9;
        const ANY_HIT = 1 << 10;
        const CLOSEST_HIT = 1 << 11;
        const MISS = 1 << 12;
        const CALLABLE = 1 << 13;

        const TESSELLATION = 0b110;
        /// The stages that work on vertices: vertex, tessellation and geometry.
        const VERTEX_PIPELINE = 0b1111;
        /// The stages that run in workgroups: compute, task and mesh.
        const WORKGROUP = 0b111 << 5;
        const RAY_TRACING = 0b11_1111 << 8;
    }
}

impl Stages {
    pub const fn has(self, stage: Stage) -> bool {
        self.bits() >> stage as u16 & 1 != 0
    }
}

/// What a shader is written in and for, at some point in its text.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub version: Version,
    pub stage: Stage,
    pub target: Target,
    pub extensions: ExtSet,
}

impl Default for Dialect {
    fn default() -> Dialect {
        Dialect {
            version: Version::default(),
            stage: Stage::Compute,
            target: Target::default(),
            extensions: ExtSet::EMPTY,
        }
    }
}

impl Dialect {
    pub fn is_es(&self) -> bool {
        self.version.profile == Profile::Es
    }

    pub fn has(&self, extension: Ext) -> bool {
        self.extensions.has(extension)
    }
}

/// The version of a feature that is not part of any.
pub const NEVER: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Clients {
    Both,
    Vulkan,
    OpenGl,
}

#[derive(Clone, Copy, Debug)]
pub struct Gate {
    desktop: u16,
    es: u16,
    /// Any one of these brings the feature to the other versions.
    pub extensions: &'static [Ext],
    pub stages: Stages,
    clients: Clients,
    spirv: SpirvVersion,
}

impl Gate {
    pub const ALWAYS: Gate = Gate::since(0, 0);
    pub const DESKTOP: Gate = Gate::since(0, NEVER);

    pub const fn since(desktop: u16, es: u16) -> Gate {
        Gate { desktop, es, extensions: &[], stages: Stages::all(), clients: Clients::Both, spirv: SpirvVersion::V1_0 }
    }

    pub const fn extension(extensions: &'static [Ext]) -> Gate {
        Gate::since(NEVER, NEVER).or(extensions)
    }

    pub const fn or(self, extensions: &'static [Ext]) -> Gate {
        Gate { extensions, ..self }
    }

    pub const fn stages(self, stages: Stages) -> Gate {
        Gate { stages, ..self }
    }

    pub const fn vulkan(self) -> Gate {
        Gate { clients: Clients::Vulkan, ..self }
    }

    pub const fn opengl(self) -> Gate {
        Gate { clients: Clients::OpenGl, ..self }
    }

    pub const fn spirv(self, spirv: SpirvVersion) -> Gate {
        Gate { spirv, ..self }
    }

    fn version(&self, dialect: &Dialect) -> u16 {
        if dialect.is_es() { self.es } else { self.desktop }
    }

    /// Whether the version or an extension has the feature, whatever the stage and the target.
    #[inline]
    pub fn in_language(&self, dialect: &Dialect) -> bool {
        dialect.version.number >= self.version(dialect) || self.extensions.iter().any(|&one| dialect.has(one))
    }

    pub fn in_client(&self, dialect: &Dialect) -> bool {
        self.clients == Clients::Both || (self.clients == Clients::Vulkan) == dialect.target.is_vulkan()
    }

    #[inline]
    pub fn is_open(&self, dialect: &Dialect) -> bool {
        self.stages.has(dialect.stage)
            && self.in_language(dialect)
            && self.in_client(dialect)
            && dialect.target.spirv >= self.spirv
    }

    /// Why the gate is closed, as the rest of a sentence about the feature, and how to open it.
    pub fn explain(&self, dialect: &Dialect) -> (String, Option<String>) {
        if !self.stages.has(dialect.stage) {
            return (format!("is not available in {} shaders", dialect.stage.name()), None);
        }
        if !self.in_client(dialect) {
            let client = if dialect.target.is_vulkan() { "Vulkan" } else { "OpenGL" };
            return (format!("is not available when compiling for {client}"), None);
        }
        if self.in_language(dialect) {
            let hint = "choose a newer target with `--target-env`".to_owned();
            return (format!("needs SPIR-V 1.{}", self.spirv as u8), Some(hint));
        }
        let suffix = if dialect.is_es() { " es" } else { "" };
        let extension = self.extensions.first().map(|extension| extension.name());
        let add = extension.map(|name| format!("add `#extension {name} : require` after `#version`"));
        match (self.version(dialect), extension) {
            (NEVER, None) if dialect.is_es() => ("is not available in ESSL".to_owned(), None),
            (NEVER, None) => ("is available only in ESSL".to_owned(), None),
            (NEVER, Some(name)) => (format!("needs `#extension {name}`"), add),
            (version, _) => (format!("needs `#version {version}{suffix}`"), add.map(|add| format!("or {add}"))),
        }
    }
}
