//! The settings of a compilation.

use std::hash::BuildHasher;

use crate::{BindingShift, DebugInfo, Language, Limit, Limits, SpirvVersion, Stage, Target, Version};

/// What the optimizer aims at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimization {
    /// The module follows the source.
    #[default]
    None,
    /// A small module.
    Size,
    /// A fast module.
    Performance,
}

/// What becomes of warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warnings {
    /// They are reported.
    #[default]
    Report,
    /// They are dropped.
    Ignore,
    /// They are errors.
    Deny,
}

/// The settings of a compilation. The default is Vulkan 1.0 with glslang's resource limits, and Vulkan 1.1 for WGSL.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) glsl: halfshade_glsl::Options,
    pub(crate) hlsl: halfshade_hlsl::Options,
    pub(crate) warnings: Warnings,
    pub(crate) optimization: Optimization,
    pub(crate) overrides: Vec<(String, String)>,
    pub(crate) keep_uncalled: bool,
    pub(crate) strip_names: bool,
    pub(crate) optimization_strips_names: bool,
    pub(crate) max_id_bound: Option<u32>,
    pub(crate) invert_y: bool,
    pub(crate) nan_clamp: bool,
    has_target: bool,
    spirv_version: Option<SpirvVersion>,
    /// A bit for the hash of each name that [`Options::define`] has seen, so that few need an `#undef` first.
    defined: [u128; 16],
}

/// Setters that only store their argument.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($type:ty) => $($field:ident).+;)*) => {$(
        $(#[$doc])*
        pub fn $name(&mut self, value: $type) -> &mut Options {
            self.$($field).+ = value.into();
            self
        }
    )*};
}

impl Options {
    /// The default settings.
    pub fn new() -> Options {
        Options::default()
    }

    /// The default settings of glslc and libshaderc: their resource limits, `#include` without an `#extension` line,
    /// and no names in an optimized module that has no debug information.
    pub fn shaderc() -> Options {
        let mut options = Options { optimization_strips_names: true, ..Options::default() };
        options.limits(Limits::shaderc()).include_by_default(true);
        options
    }

    /// Sets the client API, and the SPIR-V version unless [`Options::spirv_version`] sets it.
    pub fn target(&mut self, target: Target) -> &mut Options {
        self.glsl.target = Target { spirv: self.spirv_version.unwrap_or(target.spirv), ..target };
        self.has_target = true;
        self
    }

    /// Sets the SPIR-V version, in place of the target's.
    pub fn spirv_version(&mut self, version: SpirvVersion) -> &mut Options {
        self.spirv_version = Some(version);
        self.glsl.target.spirv = version;
        self
    }

    pub(crate) fn target_for(&self, language: Language) -> Target {
        let default = Target::vulkan(1);
        match language {
            Language::Wgsl if !self.has_target => {
                Target { spirv: self.spirv_version.unwrap_or(default.spirv), ..default }
            }
            _ => self.glsl.target,
        }
    }

    /// Fixes a specialization constant of GLSL or an `override` of WGSL, given by its name or its id, to a number,
    /// `true` or `false`. The others stay specialization constants.
    ///
    /// For GLSL the optimizer then runs, at least as for [`Optimization::Size`], so that branches on it fold away.
    pub fn override_value(&mut self, name: &str, value: impl ToString) -> &mut Options {
        self.overrides.push((name.into(), value.to_string()));
        self
    }

    /// Defines a macro, in place of any that an earlier call gave this name. `name` may have parameters.
    ///
    /// ```
    /// let mut options = halfshade::Options::new();
    /// options.define("sfp", "float16_t").define("psc(x)", "(x == 0 ? p.x : x)");
    /// ```
    pub fn define(&mut self, name: &str, value: &str) -> &mut Options {
        let name = name.trim_ascii();
        let bare = &name[..name.bytes().position(|byte| matches!(byte, b'(' | b' ')).unwrap_or(name.len())];
        let hash = foldhash::fast::FixedState::default().hash_one(bare) as usize;
        let (word, bit) = (&mut self.defined[hash / 128 % 16], 1 << (hash % 128));
        if std::mem::replace(word, *word | bit) & bit != 0 {
            self.undefine(bare);
        }
        self.directive(["#define ", name, " ", value])
    }

    /// Defines a macro from `NAME=VALUE`, as `-D` does. `NAME` alone gets an empty value.
    pub fn define_argument(&mut self, definition: &str) -> &mut Options {
        let (name, value) = definition.split_once('=').unwrap_or((definition, ""));
        self.define(name, value)
    }

    /// Removes a macro that an earlier call defined.
    pub fn undefine(&mut self, name: &str) -> &mut Options {
        self.directive(["#undef ", name])
    }

    /// Appends one line to the preamble, whatever line breaks the parts hold.
    fn directive<const N: usize>(&mut self, parts: [&str; N]) -> &mut Options {
        let preamble = &mut self.glsl.preamble;
        if preamble.capacity() == 0 {
            preamble.reserve(4096);
        }
        let start = preamble.len();
        for part in parts {
            preamble.push_str(part);
        }
        if memchr::memchr3(b'\n', b'\r', b'\\', &preamble.as_bytes()[start..]).is_some() {
            let line = preamble.split_off(start).replace("\r\n", "\n").replace("\\\n", "").replace(['\n', '\r'], " ");
            preamble.push_str(&line);
            // A backslash at the end must not join the next line to this one.
            preamble.push_str(" //");
        }
        preamble.push('\n');
        self
    }

    /// Adds lines that are read after the `#version` line, in order with the definitions.
    pub fn preamble(&mut self, text: &str) -> &mut Options {
        self.glsl.preamble.extend([text, "\n"]);
        self
    }

    /// Sets the name that the entry point has in the module. The default is `main`.
    pub fn entry_point(&mut self, name: &str) -> &mut Options {
        self.glsl.entry_name = Some(name.into());
        self
    }

    /// Sets the function of the source that is the entry point. The default is `main` in GLSL, and all in WGSL.
    pub fn source_entry_point(&mut self, name: &str) -> &mut Options {
        self.glsl.source_entry = Some(name.into());
        self
    }

    /// Changes one resource limit.
    pub fn limit(&mut self, limit: Limit, value: i32) -> &mut Options {
        self.glsl.limits.set(limit, value);
        self
    }

    /// Moves the bindings of a class of resources. A shift for one set goes before one for all, and else the last counts.
    pub fn shift_bindings(&mut self, shift: BindingShift) -> &mut Options {
        self.glsl.binding_shifts.push(shift);
        self
    }

    /// Sets the descriptor set of resources that name none, in one stage or in all.
    pub fn default_set(&mut self, stage: Option<Stage>, set: u32) -> &mut Options {
        self.glsl.default_sets.push((stage, set));
        self
    }

    /// Gives one of OpenGL's plain uniforms a location, in place of an automatic one.
    pub fn uniform_location(&mut self, name: &str, location: u32) -> &mut Options {
        self.glsl.uniform_locations.push((name.into(), location));
        self
    }

    setters! {
        /// Takes the place of the `#version` line, which may then be missing.
        force_version(Version) => glsl.forced_version;
        /// Allows `#include` without `#extension GL_GOOGLE_include_directive`.
        include_by_default(bool) => glsl.include_by_default;
        /// Sets what becomes of warnings.
        warnings(Warnings) => warnings;
        /// Sets what the optimizer aims at.
        optimization(Optimization) => optimization;
        /// Sets the greatest id bound that an optimized module may have.
        max_id_bound(u32) => max_id_bound;
        /// Sets how much the module tells a debugger.
        debug_info(DebugInfo) => glsl.debug_info;
        /// Leaves names and the other debug instructions out of the module.
        strip_names(bool) => strip_names;
        /// Also writes the functions that the entry point never calls.
        keep_uncalled(bool) => keep_uncalled;
        /// Replaces every resource limit.
        limits(Limits) => glsl.limits;
        /// Numbers the resources that have no `binding`.
        auto_map_bindings(bool) => glsl.auto_map_bindings;
        /// Lets each [`crate::ResourceClass`] count its automatic bindings by itself.
        bindings_per_class(bool) => glsl.bindings_per_class;
        /// Numbers the inputs, outputs and plain uniforms that have no `location`.
        auto_map_locations(bool) => glsl.auto_map_locations;
        /// Sets the first automatic location of OpenGL's plain uniforms.
        uniform_location_base(u32) => glsl.uniform_location_base;
        /// Removes the samplers, and makes each texture a combined image sampler.
        auto_sampled_textures(bool) => glsl.auto_sampled_textures;
        /// Negates the y of `gl_Position`.
        invert_y(bool) => invert_y;
        /// Lets `min`, `max` and `clamp` prefer the operand that is not a NaN.
        nan_clamp(bool) => nan_clamp;
        /// Makes warnings of the errors that drivers commonly let pass.
        relaxed_errors(bool) => glsl.relaxed_errors;
        /// Lets `discard` end the invocation in SPIR-V 1.6 too, where it would else demote it to a helper.
        discard_is_terminate(bool) => glsl.discard_is_terminate;
        /// Packs block members by HLSL's rules.
        hlsl_offsets(bool) => glsl.hlsl_offsets;
        /// Allows `set` and `binding` numbers of any size.
        relax_set_binding_limits(bool) => glsl.relax_set_binding_limits;
        /// Exports the functions for a SPIR-V linker, and needs no entry point.
        no_link(bool) => glsl.no_link;
        /// Lets the [`crate::Compiler`] keep the tokens of recent GLSL files, so that their variants need not lex them.
        share_tokens(bool) => glsl.share_tokens;
    }
}
