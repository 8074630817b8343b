//! Reads glslc's options.

use std::path::PathBuf;

use halfshade::{
    BindingShift, DebugInfo, FileIncluder, Limits, Optimization, Options, ResourceClass, Stage, Version, Warnings,
    stage_named,
};

use crate::arguments::{self, Arguments, invalid, refuse};
use crate::format::Format;
use crate::{VERSION, limits};

/// The release whose command line this is.
const SHADERC_VERSION: &str = "v2026.3";

/// An input file, with the options that stood before it.
#[derive(Clone, Default)]
pub struct Job {
    pub path: PathBuf,
    pub stage: Option<Stage>,
    /// It is GLSL whatever its extension.
    pub is_glsl: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dependencies {
    /// `-M`: the rule takes the place of the module.
    Only,
    /// `-MD`.
    Beside,
}

#[derive(Default)]
pub struct Command {
    pub options: Options,
    pub includer: FileIncluder,
    pub jobs: Vec<Job>,
    /// The text that an option such as `--version` asks for.
    pub answer: Option<String>,
    pub output: Option<PathBuf>,
    pub format: Format,
    pub each_file: bool,
    pub assembly: bool,
    pub dependencies: Option<Dependencies>,
    pub depfile: Option<PathBuf>,
    pub rule_target: Option<String>,
    /// The files that settings were read from.
    pub setting_files: Vec<PathBuf>,
    preprocess: bool,
    next_job: Job,
    ignore_warnings: bool,
}

pub fn parse(mut arguments: Arguments) -> Result<Command, String> {
    let mut command = Command { options: Options::shaderc(), ..Command::default() };
    while let Some(word) = arguments.next() {
        arguments::require_whole_path(&word, &["-I", "-o", "-MF", "-MT"])?;
        let text = word.to_string_lossy();
        if !text.starts_with('-') || text == "-" {
            command.jobs.push(Job { path: word.into(), ..command.next_job.clone() });
        } else if !command.attached_option(&text)? {
            command.option(&text, &mut arguments)?;
        }
        if command.answer.is_some() {
            return Ok(command);
        }
    }
    command.setting_files = arguments.files;
    command.finish()?;
    Ok(command)
}

impl Command {
    pub fn only_preprocesses(&self) -> bool {
        self.preprocess || self.dependencies == Some(Dependencies::Only)
    }

    /// Reads an option that has its value in the same word, if this is one.
    fn attached_option(&mut self, option: &str) -> Result<bool, String> {
        let (name, value) = match option.split_at_checked(2) {
            Some((_, "")) | None => return Ok(false),
            Some(parts @ ("-D" | "-I" | "-o" | "-O" | "-x", _)) => parts,
            _ if option.starts_with("-MF") || option.starts_with("-MT") => option.split_at(3),
            _ => option.split_once('=').unwrap_or_default(),
        };
        if value.is_empty() {
            return Ok(false);
        }
        self.set(name, value, option).map(|()| true)
    }

    /// Gives the option `name` a value. `option` is how it was written.
    fn set(&mut self, name: &str, value: &str, option: &str) -> Result<(), String> {
        let options = &mut self.options;
        let invalid = || invalid(value, option);
        match (name, value) {
            ("-D", _) if value.starts_with("GL_") => {
                return Err(format!("names beginning with 'GL_' cannot be defined: {option}"));
            }
            ("-D", _) => _ = options.define_argument(value),
            ("-I", _) => _ = self.includer.folder(value),
            ("-o", _) => self.output = Some(value.into()),
            ("-MF", _) => self.depfile = Some(value.into()),
            ("-MT", _) => self.rule_target = Some(value.into()),
            ("-O", "s") => _ = options.optimization(Optimization::Size),
            ("-O", "0") => _ = options.optimization(Optimization::None),
            ("-x", "glsl") => self.next_job.is_glsl = true,
            ("-x", "hlsl") => return refuse("-x hlsl", "HLSL input"),
            ("-x", _) => return Err(format!("language not recognized: '{value}'")),
            ("-fshader-stage", _) => {
                self.next_job.stage =
                    Some(stage_named(value).ok_or_else(|| format!("stage not recognized: '{value}'"))?);
            }
            ("--target-env", _) => _ = options.target(arguments::environment(value).ok_or_else(invalid)?),
            ("--target-spv", _) => {
                _ = options.spirv_version(arguments::spirv_version(value, "spv").ok_or_else(invalid)?)
            }
            ("-std", _) => _ = options.force_version(Version::parse(value).ok_or_else(invalid)?),
            ("-mfmt", "bin") => self.format = Format::Binary,
            ("-mfmt", "num") => self.format = Format::Numbers,
            ("-mfmt", "c") => self.format = Format::Initializer,
            ("-O" | "-mfmt", _) => return Err(invalid()),
            ("-flimit", _) => self.set_limits(value)?,
            ("-fmax-id-bound", _) => _ = options.max_id_bound(value.parse().map_err(|_| invalid())?),
            // As in glslc, it bears only on HLSL: the entry point of GLSL is `main`.
            ("-fentry-point", _) => {}
            _ => return Err(unknown(option)),
        }
        Ok(())
    }

    fn option(&mut self, option: &str, arguments: &mut Arguments) -> Result<(), String> {
        let options = &mut self.options;
        match option {
            "-o" => self.output = Some(arguments.path(option)?),
            "-I" => _ = self.includer.folder(arguments.path(option)?),
            "-MF" => self.depfile = Some(arguments.path(option)?),
            "-D" | "-MT" | "-x" => self.set(option, &arguments.text(option)?, option)?,
            "-c" => self.each_file = true,
            "-E" => self.preprocess = true,
            "-M" | "-MM" => self.depend(Dependencies::Only)?,
            "-MD" => self.depend(Dependencies::Beside)?,
            "-O" => _ = options.optimization(Optimization::Performance),
            "-g" => _ = options.debug_info(DebugInfo::Lines),
            "-w" => self.ignore_warnings = true,
            "-Werror" => _ = options.warnings(Warnings::Deny),
            "-fauto-bind-uniforms" => _ = options.auto_map_bindings(true),
            "-fauto-map-locations" => _ = options.auto_map_locations(true),
            "-fauto-combined-image-sampler" => _ = options.auto_sampled_textures(true),
            "-fhlsl-offsets" => _ = options.hlsl_offsets(true),
            "-finvert-y" => _ = options.invert_y(true),
            "-fnan-clamp" => _ = options.nan_clamp(true),
            // Unused bindings are always kept.
            "-fpreserve-bindings" => {}
            "-flimit-file" => {
                let path = arguments.path(option)?;
                self.set_limits(&arguments.read(&path)?)?
            }
            "-fimage-binding-base" => self.shift(ResourceClass::Image, option, arguments)?,
            "-fsampler-binding-base" => self.shift(ResourceClass::Sampler, option, arguments)?,
            "-ftexture-binding-base" => self.shift(ResourceClass::Texture, option, arguments)?,
            "-fssbo-binding-base" => self.shift(ResourceClass::StorageBuffer, option, arguments)?,
            "-fubo-binding-base" | "-fcbuffer-binding-base" => {
                self.shift(ResourceClass::UniformBuffer, option, arguments)?
            }
            "-h" | "--help" => self.answer = Some(include_str!("help.txt").into()),
            "--show-limits" => self.answer = Some(limits::list(&Limits::shaderc())),
            "--version" => {
                let identity = format!("This is halfshade {VERSION}, with that glslc's command line.");
                self.answer = Some(format!("shaderc {SHADERC_VERSION}\n{identity}\n\nTarget: SPIR-V 1.0\n"));
            }
            "-S" => (self.assembly, self.each_file) = (true, true),
            "-fuav-binding-base" | "-fresource-set-binding" => return refuse(option, "HLSL input"),
            _ if option.starts_with("-fhlsl") => return refuse(option, "HLSL input"),
            _ => return Err(unknown(option)),
        }
        Ok(())
    }

    fn depend(&mut self, kind: Dependencies) -> Result<(), String> {
        match self.dependencies.replace(kind) {
            Some(other) if other != kind => Err("-M (or -MM) and -MD cannot be used together".into()),
            _ => Ok(()),
        }
    }

    fn shift(&mut self, class: ResourceClass, option: &str, arguments: &mut Arguments) -> Result<(), String> {
        let stage = arguments.optional(stage_named);
        self.options.shift_bindings(BindingShift { class, stage, set: None, amount: arguments.number(option)? });
        Ok(())
    }

    fn set_limits(&mut self, text: &str) -> Result<(), String> {
        let unknown = limits::apply(text, &mut self.options)?;
        unknown.first().map_or(Ok(()), |name| Err(format!("invalid resource limit: {name}")))
    }

    /// Settles the options that depend on one another.
    fn finish(&mut self) -> Result<(), String> {
        if self.ignore_warnings || self.dependencies == Some(Dependencies::Only) {
            self.options.warnings(Warnings::Ignore);
        }
        let (several, names_rule) = (self.jobs.len() > 1, self.depfile.is_some() || self.rule_target.is_some());
        let faults = [
            (self.jobs.is_empty(), "no input files"),
            (
                several && !self.each_file && !self.only_preprocesses(),
                "several files need -c, which compiles each by itself",
            ),
            (several && self.output.is_some(), "cannot specify -o when generating multiple output files"),
            (several && names_rule, "-MF and -MT allow only one input file"),
            (names_rule && self.dependencies.is_none(), "-MF and -MT need -M, -MM or -MD"),
            (self.format != Format::Binary && self.only_preprocesses(), "-mfmt cannot be used when only preprocessing"),
            (self.format != Format::Binary && self.assembly, "-mfmt cannot be used with -S"),
        ];
        faults.iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(fault.1.into()))
    }
}

fn unknown(option: &str) -> String {
    format!("{}: '{option}'", if option.starts_with("--") { "unsupported option" } else { "unknown argument" })
}
