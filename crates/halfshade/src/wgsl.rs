//! What only WGSL input needs: the settings that apply to it, and the steps between its front end and SPIR-V.

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::{ExecutionMode, ExecutionModel};
use halfshade_ir::{Module, SpirvVersion, Stage, Target};

use crate::input::stage_of_model;
use crate::{Error, ErrorKind, Input, Options};

pub(crate) fn front_end_options(options: &Options) -> halfshade_wgsl::Options<'_> {
    let (entry, debug_info) = (options.glsl.source_entry.as_deref(), options.glsl.debug_info);
    halfshade_wgsl::Options { entry, overrides: &options.overrides, debug_info }
}

/// Refuses the settings that WGSL would otherwise ignore.
pub(crate) fn check_settings(input: &Input, options: &Options) -> Result<(), Error> {
    let glsl = &options.glsl;
    let settings = [
        (input.files.as_slice().len() > 1, "linking files"),
        (!glsl.target.is_vulkan(), "the OpenGL target"),
        (!glsl.preamble.is_empty(), "a macro or a preamble"),
        (glsl.forced_version.is_some(), "a forced version"),
        (!glsl.binding_shifts.is_empty(), "shifting bindings"),
        (glsl.auto_sampled_textures, "combining textures with samplers"),
        (glsl.hlsl_offsets, "packing by HLSL's rules"),
        (glsl.no_link, "exporting functions"),
    ];
    match settings.iter().find(|setting| setting.0) {
        Some((_, what)) => Err(Error::new(ErrorKind::Unsupported, format!("{what} is for GLSL, and this is WGSL"))),
        None => Ok(()),
    }
}

/// The stage of the first entry point. If a stage is given, all must be of it. The one that was picked gets its new name.
pub(crate) fn settle_entry_points(
    module: &mut Module,
    given: Option<Stage>,
    options: &Options,
) -> Result<Stage, Diagnostic> {
    if let Some(stage) = given
        && let Some(other) = module.entry_points.iter().find(|entry| entry.model != stage.execution_model())
    {
        let message = format!("`{}` is not a {} shader", module.text(other.name), stage.name());
        return Err(
            Diagnostic::error(None, message).with_hint("WGSL states its own stages; pick an entry point by name")
        );
    }
    if let Some(name) = options.glsl.entry_name.as_ref().filter(|_| !module.entry_points.is_empty()) {
        if module.entry_points.len() > 1 {
            return Err(Diagnostic::error(None, "several entry points cannot take one name; pick one of them"));
        }
        module.entry_points[0].name = module.add_name(name);
    }
    Ok(module.entry_points.first().and_then(|entry| stage_of_model(entry.model)).unwrap_or(Stage::Compute))
}

/// In SPIR-V each entry point lists the module's variables, so the two multiply.
const MAX_ENTRY_POINTS: usize = 256;

pub(crate) fn require_entry_point(module: &Module) -> Result<(), Diagnostic> {
    if module.entry_points.len() > MAX_ENTRY_POINTS {
        let error = Diagnostic::error(None, format!("the module exceeds the limit of {MAX_ENTRY_POINTS} entry points"));
        return Err(error.with_hint("pick one by name"));
    } else if !module.entry_points.is_empty() {
        return Ok(());
    }
    let error = Diagnostic::error(None, "the shader has no entry point");
    Err(error.with_hint("mark a function with `@compute`, `@vertex` or `@fragment`"))
}

/// Adapts the execution modes to what Vulkan's SPIR-V can say.
pub(crate) fn adapt_modes(
    module: &mut Module,
    target: Target,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let sizes = || {
        module
            .entry_points
            .iter()
            .filter(|entry| entry.model == ExecutionModel::GLCompute)
            .filter_map(|entry| entry.workgroup_size)
    };
    if target.spirv < SpirvVersion::V1_6 && sizes().count() > 1 && sizes().any(|size| !module[size].is_constant()) {
        let message = "before SPIR-V 1.6, a workgroup size that depends on an override applies to all compute shaders of the module";
        return Err(Diagnostic::error(None, message)
            .with_hint("pick one entry point, give the override a value, or target vulkan1.3"));
    }
    for index in 0..module.entry_points.len() {
        let modes = &mut module.entry_points[index].modes;
        if let Some(position) = modes.iter().position(|mode| mode.0 == ExecutionMode::SubgroupSize) {
            let size = modes.remove(position).1;
            let (name, size) =
                (module.text(module.entry_points[index].name), module.literal_word(module.list(size)[0]).unwrap_or(0));
            let warning =
                Diagnostic::warning(None, format!("SPIR-V for Vulkan cannot state the `@subgroup_size` of `{name}`"));
            warnings.push(warning.with_hint(format!("create its pipeline with a `requiredSubgroupSize` of {size}")));
        }
    }
    Ok(())
}
