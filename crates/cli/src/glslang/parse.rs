//! Reads glslang's options.

use std::path::PathBuf;

use halfshade::dis::Style;
use halfshade::{
    BindingShift, DebugInfo, FileIncluder, Optimization, Options, ResourceClass, Stage, Target, Version, Warnings,
};

use crate::arguments::{self, Arguments, invalid, refuse};
use crate::format::Format;
use crate::{limits, output};

#[derive(Clone, Copy)]
pub enum Question {
    Help,
    Limits,
    Version,
    BareVersion,
}

#[derive(Default)]
pub struct Command {
    pub options: Options,
    pub includer: FileIncluder,
    pub paths: Vec<PathBuf>,
    pub standard_input: bool,
    pub stage: Option<Stage>,
    pub output: Option<PathBuf>,
    pub depfile: Option<PathBuf>,
    pub format: Format,
    /// Also print the module as text.
    pub disassembly: Option<Style>,
    pub question: Option<Question>,
    pub preprocess: bool,
    pub maps_automatically: bool,
    pub silent: bool,
    pub quiet: bool,
    pub columns: bool,
    pub absolute_paths: bool,
    /// The files that settings were read from.
    pub setting_files: Vec<PathBuf>,
    /// From `-V`, `-G` or `--client`, which yield to `--target-env`.
    client: Option<Target>,
    environment: Option<Target>,
    entry: Option<String>,
    source_entry: Option<String>,
}

pub fn parse(mut arguments: Arguments) -> Result<Command, String> {
    let mut command = Command::default();
    command.includer.search_outer_files(true);
    while let Some(word) = arguments.next() {
        arguments::require_whole_path(&word, &["-I"])?;
        let text = word.to_string_lossy();
        if text.starts_with("--") {
            command.long_option(&text, &mut arguments)?;
        } else if text.starts_with('-') {
            command.short_option(&text, &mut arguments)?;
        } else if text.ends_with(".conf") {
            command.read_limits(&arguments.read(word.as_ref())?)?;
        } else {
            command.paths.push(word.into());
        }
    }
    command.setting_files = arguments.files;
    command.finish()?;
    Ok(command)
}

impl Command {
    fn short_option(&mut self, option: &str, arguments: &mut Arguments) -> Result<(), String> {
        let options = &mut self.options;
        match option.split_at_checked(2).unwrap_or((option, "")) {
            ("-D", "") => return refuse(option, "HLSL input"),
            ("-I" | "-P" | "-U", "") => return Err(format!("the value of {option} must follow it without a space")),
            ("-D", definition) => _ = options.define_argument(definition),
            ("-U", name) => _ = options.undefine(name),
            ("-P", text) => _ = options.preamble(text),
            ("-I", folder) => _ = self.includer.folder(folder),
            ("-V", "" | "100") => self.client = Some(Target::vulkan(0)),
            ("-G", "" | "100") => self.client = Some(Target::OPENGL),
            ("-V" | "-G", version) => return Err(invalid(version, option)),
            ("-E", "") => self.preprocess = true,
            ("-S", "") => {
                let name = arguments.text(option)?;
                self.stage = Some(Stage::from_extension(&name).ok_or_else(|| invalid(&name, option))?);
            }
            ("-o", "") => self.output = Some(arguments.path(option)?),
            ("-x", "") if self.format == Format::Binary => self.format = Format::Hex,
            ("-x", "") => {}
            ("-e", "") => self.entry = Some(arguments.text(option)?),
            ("-O", "") => _ = options.optimization(Optimization::Performance),
            ("-O", "s") => _ = options.optimization(Optimization::Size),
            ("-O", "d") => _ = options.optimization(Optimization::None),
            ("-g", "") => _ = options.debug_info(DebugInfo::Lines).strip_names(false),
            ("-g", "V") => _ = options.debug_info(DebugInfo::NonSemantic).strip_names(false),
            ("-g", "VS") => _ = options.debug_info(DebugInfo::NonSemanticWithSource).strip_names(false),
            ("-g", "0") => _ = options.debug_info(DebugInfo::None).strip_names(true),
            ("-r", "") => _ = options.relaxed_errors(true),
            ("-s", "") => self.silent = true,
            ("-w", "") => _ = options.warnings(Warnings::Ignore),
            ("-u", value) => {
                let parts = value.split_once(':').and_then(|(name, location)| Some((name, location.parse().ok()?)));
                let (name, location) = parts.ok_or_else(|| invalid(value, option))?;
                options.uniform_location(name, location);
            }
            ("-h", "") => self.question = Some(Question::Help),
            ("-c", "") => self.question = Some(Question::Limits),
            ("-v", "") => self.question = Some(Question::Version),
            ("-d", "umpversion" | "umpfullversion") => self.question = Some(Question::BareVersion),
            // Errors always cascade and files always link. Threads, and the version of a file without `#version`,
            // make no difference to SPIR-V: neither default is new enough for it.
            ("-C" | "-l" | "-t" | "-d", "") => {}
            ("-H", "") => {
                self.disassembly.get_or_insert(Style::Glslang);
                self.client.get_or_insert(Target::vulkan(0));
            }
            ("-R", "") => return refuse(option, "relaxed Vulkan rules"),
            ("-i", "") => return refuse(option, "dumps of glslang's syntax tree"),
            ("-m", "") => return refuse(option, "tests for memory leaks"),
            ("-q", "") => return refuse(option, "glslang's reflection"),
            ("-f", "hlsl_functionality1") => return refuse(option, "HLSL input"),
            _ => return Err(unrecognized(option)),
        }
        Ok(())
    }

    fn long_option(&mut self, option: &str, arguments: &mut Arguments) -> Result<(), String> {
        let options = &mut self.options;
        let name = option[2..].to_ascii_lowercase();
        match name.as_str() {
            "target-env" => {
                let value = arguments.text(option)?;
                match arguments::spirv_version(&value, "spirv") {
                    Some(version) => _ = options.spirv_version(version),
                    None => {
                        self.environment = Some(arguments::environment(&value).ok_or_else(|| invalid(&value, option))?)
                    }
                }
            }
            "client" => match arguments.text(option)?.as_str() {
                "vulkan100" => self.client = Some(Target::vulkan(0)),
                "opengl100" => self.client = Some(Target::OPENGL),
                value => return Err(invalid(value, option)),
            },
            "glsl-version" => {
                let value = arguments.text(option)?;
                options.force_version(Version::parse(&value).ok_or_else(|| invalid(&value, option))?);
            }
            "d" | "define-macro" => _ = options.define_argument(&arguments.text(option)?),
            "u" | "undef-macro" => _ = options.undefine(&arguments.text(option)?),
            "p" | "preamble-text" => _ = options.preamble(&arguments.text(option)?),
            "entry-point" => self.entry = Some(arguments.text(option)?),
            "sep" | "source-entrypoint" => self.source_entry = Some(arguments.text(option)?),
            "spirv-dis" => self.disassembly = Some(Style::SpirvDis),
            "stdin" => self.standard_input = true,
            "depfile" => self.depfile = Some(arguments.path(option)?),
            "vn" | "variable-name" => self.format = Format::header(arguments.text(option)?)?,
            "amb" | "auto-map-binding" | "auto-map-bindings" => {
                options.auto_map_bindings(true);
                self.maps_automatically = true;
            }
            "aml" | "auto-map-locations" => {
                options.auto_map_locations(true);
                self.maps_automatically = true;
            }
            "rsb" | "resource-set-binding" | "resource-set-bindings" => {
                let stage = arguments.optional(Stage::from_extension);
                match arguments.optional(|word| word.parse().ok()) {
                    Some(set) => _ = options.default_set(stage, set),
                    None => {
                        return Err(format!("{option} takes [STAGE] SET; its form with register names is for HLSL"));
                    }
                }
            }
            "uniform-base" => _ = options.uniform_location_base(arguments.number(option)?),
            "bindings-per-resource-type" => _ = options.bindings_per_class(true),
            "relax-set-binding-limits" => _ = options.relax_set_binding_limits(true),
            "auto-sampled-textures" => _ = options.auto_sampled_textures(true),
            "discard-is-terminate" => _ = options.discard_is_terminate(true),
            "hlsl-offsets" => _ = options.hlsl_offsets(true),
            "iy" | "invert-y" => _ = options.invert_y(true),
            "ku" | "keep-uncalled" => _ = options.keep_uncalled(true),
            "nan-clamp" => _ = options.nan_clamp(true),
            "no-link" => _ = options.no_link(true),
            "relaxed-errors" => _ = options.relaxed_errors(true),
            "suppress-warnings" => _ = options.warnings(Warnings::Ignore),
            "quiet" => self.quiet = true,
            "error-column" => self.columns = true,
            "absolute-path" => self.absolute_paths = true,
            // There is one form of message, and it is in the shader's terms.
            "enhanced-msgs" => {}
            "help" => self.question = Some(Question::Help),
            "version" => self.question = Some(Question::Version),
            name => match (shifted_class(name), foreign_purpose(name)) {
                (Some(class), _) => self.shift(class, option, arguments)?,
                (None, Some(purpose)) => return refuse(option, purpose),
                (None, None) => return Err(unrecognized(option)),
            },
        }
        Ok(())
    }

    /// Reads `[STAGE] AMOUNT`, or `[STAGE] AMOUNT SET [AMOUNT SET]...`.
    fn shift(&mut self, class: ResourceClass, option: &str, arguments: &mut Arguments) -> Result<(), String> {
        let stage = arguments.optional(Stage::from_extension);
        let mut numbers = vec![arguments.number(option)?];
        numbers.extend(std::iter::from_fn(|| arguments.optional(|word| word.parse::<u32>().ok())));
        if numbers.len() > 1 && numbers.len() % 2 == 1 {
            return Err(format!("{option} takes one number, or pairs of a number and a set"));
        }
        for pair in numbers.chunks(2) {
            self.options.shift_bindings(BindingShift { class, stage, set: pair.get(1).copied(), amount: pair[0] });
        }
        Ok(())
    }

    fn read_limits(&mut self, text: &str) -> Result<(), String> {
        for name in limits::apply(text, &mut self.options)? {
            output::print(format!("Warning: unrecognized limit ({name}) in configuration file.\n"))?;
        }
        Ok(())
    }

    fn warn(&self, message: &str) {
        if !self.silent {
            output::report(&format!("WARNING: {message}\n"));
        }
    }

    /// Settles the options that depend on one another.
    fn finish(&mut self) -> Result<(), String> {
        let environment = self.environment.or(self.client);
        let has_input = self.standard_input || !self.paths.is_empty();
        if self.preprocess && (self.output.is_some() || self.depfile.is_some() || self.disassembly.is_some()) {
            return Err("-E writes to standard output, and takes no -o, --depfile, -H or --spirv-dis".into());
        }
        if self.preprocess && self.format != Format::Binary {
            // glslang takes these only where there is no target.
            if environment.is_some() {
                return Err("-E makes no module, and takes no -x or --vn".into());
            }
            self.warn("-x and --vn have no effect with -E");
        }
        if self.standard_input && self.paths.len() > 1 {
            self.warn("with --stdin no file is compiled: the first only lends its name to messages");
        }
        if has_input && environment.is_none() && !self.preprocess {
            return Err(
                "no binary generation requested: halfshade needs -V, -G or a --target-env that names an API".into()
            );
        }
        self.options.target(environment.unwrap_or(Target::OPENGL));
        match (&self.entry, &self.source_entry) {
            (Some(entry), Some(source)) => _ = self.options.entry_point(entry).source_entry_point(source),
            (None, Some(_)) => return Err("--source-entrypoint needs -e to name the entry point".into()),
            // glslang leaves the name as it is, and hosts that were written against it ask for `main`.
            (Some(entry), None) if entry != "main" => {
                self.warn("the entry point stays `main`: -e needs --source-entrypoint to rename it");
            }
            _ => {}
        }
        Ok(())
    }
}

fn unrecognized(option: &str) -> String {
    format!("{option}: unrecognized command-line option (use -h for usage)")
}

/// The part between `shift-` and `-binding`, or else the whole name.
fn shift_kind(name: &str) -> &str {
    let kind = || name.strip_suffix('s').unwrap_or(name).strip_suffix("-binding")?.strip_prefix("shift");
    kind().unwrap_or(name)
}

fn shifted_class(name: &str) -> Option<ResourceClass> {
    Some(match shift_kind(name) {
        "ssb" | "-sampler" => ResourceClass::Sampler,
        "stb" | "-texture" => ResourceClass::Texture,
        "scsb" | "-combined-sampler" => ResourceClass::CombinedSampler,
        "sib" | "-image" => ResourceClass::Image,
        "sub" | "-ubo" | "scb" | "-cbuffer" => ResourceClass::UniformBuffer,
        "sbb" | "-ssbo" => ResourceClass::StorageBuffer,
        "sab" | "-as" => ResourceClass::AccelerationStructure,
        _ => return None,
    })
}

/// What a long option of glslang is for, if that is not compiling GLSL to SPIR-V.
fn foreign_purpose(name: &str) -> Option<&'static str> {
    Some(match shift_kind(name) {
        "suavb" | "-uav" | "nsf" | "no-storage-format" | "fua" | "flatten-uniform-array" | "flatten-uniform-arrays" => {
            "HLSL input"
        }
        "sacb" | "set-atomic-counter-block" | "sdub" | "set-default-uniform-block" | "set-block-backing" => {
            "relaxed Vulkan rules"
        }
        "spirv-val" => "validation by SPIRV-Tools",
        "lto" | "validate-io" => "linking across stages",
        "dump-builtin-symbols" => "dumps of glslang's symbol table",
        _ if name.starts_with("hlsl-") => "HLSL input",
        _ if name.starts_with("reflect-") => "glslang's reflection",
        _ => return None,
    })
}
