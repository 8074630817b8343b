//! The meaning of the numbers in shaderc.h's enumerations. They arrive as integers, since C may pass any.

use std::ffi::c_int;

use halfshade::{ErrorKind, Optimization, ResourceClass, SpirvVersion, Stage, Target};

/// `shaderc_profile`, as each is written behind a version number.
pub const PROFILES: [&str; 4] = ["", "core", "compatibility", "es"];

pub const OPTIMIZATIONS: [Optimization; 3] = [Optimization::None, Optimization::Size, Optimization::Performance];

/// `shaderc_uniform_kind`. The last one, the unordered access view, exists only in HLSL.
pub const UNIFORM_KINDS: [Option<ResourceClass>; 6] = [
    Some(ResourceClass::Image),
    Some(ResourceClass::Sampler),
    Some(ResourceClass::Texture),
    Some(ResourceClass::UniformBuffer),
    Some(ResourceClass::StorageBuffer),
    None,
];

pub fn entry<T: Copy>(table: &[T], number: c_int) -> Option<T> {
    table.get(usize::try_from(number).ok()?).copied()
}

/// `shaderc_shader_kind`.
pub enum Kind {
    Forced(Stage),
    /// From `#pragma shader_stage`, or else this one.
    Inferred(Option<Stage>),
    Assembly,
}

pub fn kind(number: c_int) -> Option<Kind> {
    use Stage::*;
    const CLASSIC: [Stage; 6] = [Vertex, Fragment, Compute, Geometry, TessControl, TessEvaluation];
    const RAYS: [Stage; 6] = [RayGeneration, AnyHit, ClosestHit, Miss, Intersection, Callable];
    Some(match number {
        ..6 => Kind::Forced(entry(&CLASSIC, number)?),
        6 => Kind::Inferred(None),
        7..13 => Kind::Inferred(entry(&CLASSIC, number - 7)),
        13 => Kind::Assembly,
        14..20 => Kind::Forced(entry(&RAYS, number - 14)?),
        20..26 => Kind::Inferred(entry(&RAYS, number - 20)),
        26..28 => Kind::Forced(entry(&[Task, Mesh], number - 26)?),
        28.. => Kind::Inferred(Some(entry(&[Task, Mesh], number - 28)?)),
    })
}

/// `shaderc_target_env` with `shaderc_env_version`.
pub fn environment(client: c_int, version: u32) -> Option<Target> {
    match (client, version >> 22, version >> 12 & 0x3ff) {
        (0, 0, 0) if version == 0 => Some(Target::vulkan(0)),
        (0, 1, minor @ ..=4) => Some(Target::vulkan(minor as u8)),
        (1, ..) => Some(Target::OPENGL),
        _ => None,
    }
}

/// `shaderc_spirv_version`.
pub fn spirv_version(number: u32) -> Option<SpirvVersion> {
    SpirvVersion::from_minor(number >> 8 & 0xff).filter(|_| number >> 16 == 1)
}

pub const SUCCESS: c_int = 0;
pub const NULL_RESULT_OBJECT: c_int = 4;

/// `shaderc_compilation_status`.
pub fn status(kind: ErrorKind) -> c_int {
    match kind {
        ErrorKind::Stage => 1,
        ErrorKind::Source => 2,
        ErrorKind::Unsupported => 8,
        _ => 3,
    }
}
