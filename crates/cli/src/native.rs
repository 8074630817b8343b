//! halfshade's own commands.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, ValueEnum};
use halfshade::{
    Compiler, DebugInfo, Diagnostic, FileIncluder, Input, Language, Location, Optimization, Options, Precision, Stage,
    Target,
};
use serde_json::{Value, json};

use crate::format::Format;
use crate::input::{self, File};
use crate::output::{self, Destination};
use crate::registers::HlslOptions;
use crate::{Outcome, arguments, commands};

/// A fast shader compiler: GLSL and WGSL in, SPIR-V and HLSL out
#[derive(Parser)]
#[command(name = "halfshade", version, after_help = COMPATIBLE_COMMANDS)]
enum Command {
    /// Compile a shader
    Compile(Compile),
    /// Report the errors and warnings of shaders, and write nothing
    Check(Check),
    #[command(flatten)]
    Other(commands::Command),
}

const COMPATIBLE_COMMANDS: &str = "\
In place of other compilers:
  glslang  Take glslang's arguments; also when run as glslang or glslangValidator
  glslc    Take glslc's arguments; also when run as glslc";

#[derive(Args)]
struct Compile {
    /// The shader, or - for standard input
    file: PathBuf,
    /// The file to write, or - for standard output [default: the shader's name and .spv or .hlsl, in this folder]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Product::Spirv)]
    to: Product,
    /// Optimize the module
    #[arg(short = 'O')]
    optimize: bool,
    /// With -O, as -Os: optimize for size
    #[arg(short = 's', requires = "optimize")]
    for_size: bool,
    /// Add source lines for debuggers
    #[arg(short = 'g')]
    debug: bool,
    #[command(flatten)]
    hlsl: HlslOptions,
    #[command(flatten)]
    shader: Shader,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Product {
    /// A SPIR-V module
    Spirv,
    /// HLSL, for DXC
    Hlsl,
    /// The compiler's intermediate representation, as text; to standard output by default
    Ir,
}

#[derive(Args)]
struct Check {
    /// The shaders, each by itself; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// How to report
    #[arg(long, value_enum, default_value_t = MessageFormat::Human)]
    message_format: MessageFormat,
    #[command(flatten)]
    shader: Shader,
}

#[derive(Clone, Copy, ValueEnum)]
enum MessageFormat {
    /// With source lines, on standard error
    Human,
    /// One object a line, on standard output
    Json,
}

#[derive(Args)]
pub struct Shader {
    /// The function that is the entry point [default: main in GLSL, all of them in WGSL]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// vert, frag, comp and so on [default: from #pragma shader_stage or the file's extension]
    #[arg(long, value_parser = |name: &str| halfshade::stage_named(name).ok_or("it is not a stage"))]
    stage: Option<Stage>,
    /// glsl or wgsl [default: wgsl for a .wgsl file, else glsl]
    #[arg(long, value_parser = language)]
    language: Option<Language>,
    /// vulkan1.0 to vulkan1.4, or opengl [default: vulkan1.0 for GLSL, vulkan1.1 for WGSL]
    #[arg(long, value_name = "ENV")]
    #[arg(value_parser = |name: &str| arguments::environment(name).ok_or("it is not a target environment"))]
    target_env: Option<Target>,
    /// Fix a specialization constant or a WGSL override to a number, true or false; NAME may be its id
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = override_value)]
    overrides: Vec<(String, String)>,
    /// Define the macros of a precision variant: fp32, fp16p, fp16pa, fp16s, fp16sa, image, image_fp16p and so on
    #[arg(long, value_name = "VARIANT")]
    precision: Option<Precision>,
    /// Define a macro, which may have parameters
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    folders: Vec<PathBuf>,
}

fn language(name: &str) -> Result<Language, &'static str> {
    match name {
        "glsl" => Ok(Language::Glsl),
        "wgsl" => Ok(Language::Wgsl),
        _ => Err("it is not glsl or wgsl"),
    }
}

fn override_value(argument: &str) -> Result<(String, String), &'static str> {
    argument.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("it is not NAME=VALUE")
}

impl Shader {
    pub fn input<'a>(&self, file: &'a File, includer: &'a mut FileIncluder) -> Input<'a> {
        file.input().language(self.language).stage(self.stage).includer(includer)
    }

    pub fn settings(&self) -> (Options, FileIncluder) {
        let (mut options, mut includer) = (Options::new(), FileIncluder::new());
        options.include_by_default(true);
        self.target_env.iter().for_each(|&target| _ = options.target(target));
        self.overrides.iter().for_each(|(name, value)| _ = options.override_value(name, value));
        if let Some(entry) = &self.entry {
            options.source_entry_point(entry).entry_point(entry);
        }
        self.precision.iter().for_each(|&precision| _ = options.precision(precision));
        self.defines.iter().for_each(|definition| _ = options.define_argument(definition));
        self.folders.iter().for_each(|folder| _ = includer.folder(folder));
        (options, includer)
    }
}

pub fn run(compiler: &mut Compiler, words: Vec<OsString>) -> Outcome {
    match Command::parse_from(words) {
        Command::Compile(command) => compile(compiler, command),
        Command::Check(command) => check(compiler, command),
        Command::Other(command) => command.run(compiler),
    }
}

pub fn read(path: &Path) -> Result<File, String> {
    if path.extension().is_none_or(|extension| extension != "wgsl") {
        input::require_glsl(path)?;
    }
    File::read_or_standard_input(path)
}

fn compile(compiler: &mut Compiler, command: Compile) -> Outcome {
    let (mut options, mut includer) = command.shader.settings();
    if command.optimize {
        options.optimization(if command.for_size { Optimization::Size } else { Optimization::Performance });
    }
    options.debug_info(if command.debug { DebugInfo::Lines } else { DebugInfo::None });
    let is_hlsl = command.to == Product::Hlsl;
    if is_hlsl && command.debug {
        return Err("-g is for SPIR-V; give DXC -Zi for the lines of the HLSL".into());
    }
    command.hlsl.apply(&mut options, is_hlsl)?;
    let file = read(&command.file)?;
    let input = command.shader.input(&file, &mut includer);
    let result = match command.to {
        Product::Spirv => {
            compiler.compile(input, &options).map(|made| (Format::Binary.encode(made.words()), made.warnings()))
        }
        Product::Hlsl => compiler.compile_hlsl(input, &options).map(|made| (made.text().into(), made.warnings())),
        Product::Ir => compiler.dump_ir(input, &options).map(|made| (made.text().into(), made.warnings())),
    };
    show(result.as_ref().map_or_else(|error| error.diagnostics(), |made| made.1), &file.name);
    let Ok((bytes, _)) = result else { return Ok(1) };
    let destination = match command.output {
        Some(path) => Destination::of(&path),
        None if command.to == Product::Ir || command.file == Path::new("-") => Destination::StandardOutput,
        None => {
            let suffix = if is_hlsl { ".hlsl" } else { ".spv" };
            Destination::File(output::with_suffix(command.file.file_name().unwrap_or_default(), suffix))
        }
    };
    output::save(&[(destination, bytes)]).map(|()| 0)
}

fn check(compiler: &mut Compiler, command: Check) -> Outcome {
    let (options, mut includer) = command.shader.settings();
    let mut status = 0;
    for path in &command.files {
        let file = read(path).map_err(|message| halfshade::Error::new(halfshade::ErrorKind::Source, message));
        let name = file.as_ref().map_or_else(|_| path.to_string_lossy().into_owned(), |file| file.name.clone());
        let result = file.and_then(|file| compiler.check(command.shader.input(&file, &mut includer), &options));
        status |= i32::from(result.is_err());
        let diagnostics = result.as_ref().map_or_else(|error| error.diagnostics(), |made| made.warnings());
        match command.message_format {
            MessageFormat::Human => show(diagnostics, &name),
            MessageFormat::Json => {
                output::print(diagnostics.iter().map(|one| format!("{}\n", to_json(one, &name))).collect::<String>())?
            }
        }
    }
    Ok(status)
}

pub fn show(diagnostics: &[Diagnostic], file: &str) {
    for diagnostic in diagnostics {
        let color = output::has_color();
        let text = if diagnostic.location.is_some() { diagnostic.render(color) } else { diagnostic.line(file) };
        output::report(&(text + "\n\n"));
    }
}

fn to_json(diagnostic: &Diagnostic, file: &str) -> Value {
    let located = |message: &str, at: Option<&Location>| {
        json!({
            "message": message,
            "file": at.map_or(file, |at| &at.file),
            "line": at.map(|at| at.line),
            "column": at.map(|at| at.column),
            "length": at.map(|at| at.length),
        })
    };
    let mut object = located(&diagnostic.message, diagnostic.location.as_ref());
    object["severity"] = diagnostic.severity_name().into();
    object["hint"] = diagnostic.hint.clone().into();
    object["notes"] = diagnostic.notes.iter().map(|note| located(&note.message, Some(&note.location))).collect();
    object["rendered"] = diagnostic.render(false).into();
    object
}
