//! `shaderc_compile_options_t`. Its setters cannot fail, so a value that cannot be honoured fails the compilation.

use std::ffi::{c_char, c_int, c_void};

use halfshade::{BindingShift, DebugInfo, Limit, Options, Stage, Version, Warnings};

use crate::enums::{self, Kind};
use crate::include::Callbacks;
use crate::{Release, Resolve, counted_text};

#[derive(Clone)]
pub struct CompileOptions {
    pub(crate) options: Options,
    pub(crate) callbacks: Option<Callbacks>,
    suppress_warnings: bool,
    hlsl: bool,
    relaxed_rules: bool,
    /// The settings whose latest value was not known.
    unknown: Vec<&'static str>,
    /// The kind of key that a setter got and did not know. No later call takes its place.
    unknown_key: Option<&'static str>,
}

impl CompileOptions {
    pub(crate) fn new() -> CompileOptions {
        CompileOptions {
            options: Options::shaderc(),
            callbacks: None,
            suppress_warnings: false,
            hlsl: false,
            relaxed_rules: false,
            unknown: Vec::new(),
            unknown_key: None,
        }
    }

    /// Why nothing can be compiled with these options.
    pub(crate) fn refusal(&self) -> Option<String> {
        match self.unknown.first().copied().or(self.unknown_key) {
            Some(what) => Some(format!("the options have an unsupported {what}")),
            None if self.hlsl => Some("HLSL input is not supported".into()),
            None => self.relaxed_rules.then(|| "relaxed Vulkan rules are not supported".into()),
        }
    }

    fn set_known<T>(&mut self, what: &'static str, value: Option<T>, set: impl FnOnce(&mut CompileOptions, T)) {
        self.unknown.retain(|&other| other != what);
        match value {
            Some(value) => set(self, value),
            None => self.unknown.push(what),
        }
    }

    fn shift(&mut self, stage: Option<Stage>, kind: c_int, amount: u32) {
        match enums::entry(&enums::UNIFORM_KINDS, kind) {
            Some(Some(class)) => _ = self.options.shift_bindings(BindingShift { class, stage, set: None, amount }),
            Some(None) => {}
            None => self.unknown_key = Some("uniform kind"),
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_initialize() -> Box<CompileOptions> {
    Box::new(CompileOptions::new())
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_clone(options: Option<&CompileOptions>) -> Box<CompileOptions> {
    Box::new(options.map_or_else(CompileOptions::new, CompileOptions::clone))
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_release(_options: Option<Box<CompileOptions>>) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_add_macro_definition(
    options: Option<&mut CompileOptions>,
    name: *const c_char,
    name_length: usize,
    value: *const c_char,
    value_length: usize,
) {
    if let Some(this) = options {
        // SAFETY: the caller's texts have these lengths.
        unsafe { this.options.define(&counted_text(name, name_length), &counted_text(value, value_length)) };
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_include_callbacks(
    options: Option<&mut CompileOptions>,
    resolve: Option<Resolve>,
    release: Option<Release>,
    user_data: *mut c_void,
) {
    if let Some(this) = options {
        this.callbacks = resolve.map(|resolve| Callbacks { resolve, release, user_data });
    }
}

/// Setters that take plain values, and do nothing to a null handle.
macro_rules! setters {
    ($($name:ident($this:ident $(, $parameter:ident: $type:ty)*) => $effect:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(options: Option<&mut CompileOptions> $(, $parameter: $type)*) {
            if let Some($this) = options {
                $effect;
            }
        }
    )*};
}

setters! {
    shaderc_compile_options_set_source_language(this, language: c_int) =>
        this.set_known("source language", enums::entry(&[false, true], language), |this, hlsl| this.hlsl = hlsl);
    shaderc_compile_options_set_generate_debug_info(this) => this.options.debug_info(DebugInfo::Lines);
    shaderc_compile_options_set_optimization_level(this, level: c_int) =>
        this.set_known("optimization level", enums::entry(&enums::OPTIMIZATIONS, level), |this, level| {
            this.options.optimization(level);
        });
    shaderc_compile_options_set_forced_version_profile(this, number: c_int, profile: c_int) => {
        let version = enums::entry(&enums::PROFILES, profile).and_then(|name| Version::parse(&format!("{number}{name}")));
        this.set_known("version or profile", version, |this, version| _ = this.options.force_version(version));
    };
    shaderc_compile_options_set_suppress_warnings(this) => {
        this.suppress_warnings = true;
        this.options.warnings(Warnings::Ignore);
    };
    shaderc_compile_options_set_warnings_as_errors(this) =>
        this.options.warnings(if this.suppress_warnings { Warnings::Ignore } else { Warnings::Deny });
    shaderc_compile_options_set_target_env(this, client: c_int, version: u32) =>
        this.set_known("target environment", enums::environment(client, version), |this, environment| {
            this.options.target(environment);
        });
    shaderc_compile_options_set_target_spirv(this, version: u32) =>
        this.set_known("SPIR-V version", enums::spirv_version(version), |this, version| {
            this.options.spirv_version(version);
        });
    shaderc_compile_options_set_limit(this, limit: c_int, value: c_int) =>
        match Limit::all().nth(limit as usize) {
            Some(limit) => _ = this.options.limit(limit, value),
            None => this.unknown_key = Some("limit"),
        };
    shaderc_compile_options_set_binding_base(this, kind: c_int, base: u32) => this.shift(None, kind, base);
    shaderc_compile_options_set_binding_base_for_stage(this, shader: c_int, kind: c_int, base: u32) =>
        match enums::kind(shader) {
            Some(Kind::Forced(stage) | Kind::Inferred(Some(stage))) => this.shift(Some(stage), kind, base),
            _ => this.unknown_key = Some("shader kind"),
        };
    shaderc_compile_options_set_auto_bind_uniforms(this, on: bool) => this.options.auto_map_bindings(on);
    shaderc_compile_options_set_auto_map_locations(this, on: bool) => this.options.auto_map_locations(on);
    shaderc_compile_options_set_auto_combined_image_sampler(this, on: bool) => this.options.auto_sampled_textures(on);
    shaderc_compile_options_set_hlsl_offsets(this, on: bool) => this.options.hlsl_offsets(on);
    shaderc_compile_options_set_max_id_bound(this, bound: u32) => this.options.max_id_bound(bound);
    shaderc_compile_options_set_vulkan_rules_relaxed(this, on: bool) => this.relaxed_rules = on;
    shaderc_compile_options_set_invert_y(this, on: bool) => this.options.invert_y(on);
    shaderc_compile_options_set_nan_clamp(this, on: bool) => this.options.nan_clamp(on);
    // Unused bindings are always kept.
    shaderc_compile_options_set_preserve_bindings(_this, _on: bool) => {};
    // These bear only on HLSL input, which is refused. Programs set them whatever the language.
    shaderc_compile_options_set_hlsl_io_mapping(_this, _on: bool) => {};
    shaderc_compile_options_set_hlsl_functionality1(_this, _on: bool) => {};
    shaderc_compile_options_set_hlsl_16bit_types(_this, _on: bool) => {};
    shaderc_compile_options_set_hlsl_register_set_and_binding(
        _this, _register: *const c_char, _set: *const c_char, _binding: *const c_char
    ) => {};
    shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
        _this, _shader: c_int, _register: *const c_char, _set: *const c_char, _binding: *const c_char
    ) => {};
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_value_takes_the_place_of_an_unknown_one() {
        let mut options = CompileOptions::new();
        shaderc_compile_options_set_target_env(Some(&mut options), 9, 0);
        shaderc_compile_options_set_optimization_level(Some(&mut options), 9);
        shaderc_compile_options_set_target_env(Some(&mut options), 0, 1 << 22);
        assert!(options.refusal().unwrap().contains("optimization level"));
        shaderc_compile_options_set_optimization_level(Some(&mut options), 0);
        assert_eq!(options.refusal(), None);
    }
}
