//! `halfshade compile`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use halfshade::dis::bytes_of;
use halfshade::{Compiler, DebugInfo, Optimization, Output};

use super::misuse;
use crate::Outcome;
use crate::output::{self, Destination};
use crate::registers::HlslOptions;
use crate::shader::{Shader, show};

#[derive(Args)]
pub struct Compile {
    /// The shader, or - for standard input
    file: PathBuf,
    /// The file to write, or - for standard output [default: the shader's name and .spv or .hlsl, in this folder]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Product::Spirv)]
    to: Product,
    /// Optimize the module; -Os optimizes for size
    #[arg(short = 'O')]
    optimize: bool,
    /// The second letter of -Os
    #[arg(short = 's', requires = "optimize", hide = true)]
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

/// To the parser `-Os` is `-O -s`, and `-O0` is `-O -0`. Tells what is wrong with any such form but `-O` and `-Os`.
pub fn level_fault(words: &[OsString]) -> Option<String> {
    let mut options = words.iter().map_while(|word| (word != "--").then(|| word.to_string_lossy()));
    let is_level = |rest: &str| rest.starts_with(|first: char| first.is_ascii_digit() || "dz".contains(first));
    let wrong = options.find(|word| word == "-s" || word.strip_prefix("-O").is_some_and(is_level))?;
    Some(format!("unexpected argument '{wrong}': write -O to optimize for speed, -Os for size, or neither"))
}

/// The bytes of a result, and the files that went into it. Shows its warnings.
fn accept<'a, T: ?Sized>(made: &Output<'a, T>, bytes: Vec<u8>, name: &str) -> (Vec<u8>, Vec<&'a str>) {
    show(made.warnings(), name);
    (bytes, made.included_files())
}

impl Compile {
    pub fn run(self, compiler: &mut Compiler) -> Outcome {
        let (mut options, mut includer) = self.shader.settings();
        if self.optimize {
            options.optimization(if self.for_size { Optimization::Size } else { Optimization::Performance });
        }
        options.debug_info(if self.debug { DebugInfo::Lines } else { DebugInfo::None });
        let is_hlsl = self.to == Product::Hlsl;
        if is_hlsl && self.debug {
            return misuse("-g is for SPIR-V; give DXC -Zi for the lines of the HLSL");
        }
        if !is_hlsl && self.hlsl.is_given() {
            return misuse("--shader-model and --register need --to hlsl");
        }
        self.hlsl.apply(&mut options);
        let file = self.shader.read(&self.file)?;
        let input = self.shader.input(&file, &mut includer);
        let name = &file.name;
        let result = match self.to {
            Product::Spirv => compiler.compile(input, &options).map(|made| accept(&made, bytes_of(made.words()), name)),
            Product::Hlsl => compiler.compile_hlsl(input, &options).map(|made| accept(&made, made.text().into(), name)),
            Product::Ir => compiler.dump_ir(input, &options).map(|made| accept(&made, made.text().into(), name)),
        };
        let Ok((bytes, included)) = result.inspect_err(|error| show(error.diagnostics(), name)) else { return Ok(1) };
        let destination = match self.output {
            Some(path) => Destination::of(&path),
            None if self.to == Product::Ir || self.file == Path::new("-") => Destination::StandardOutput,
            None => {
                let suffix = if is_hlsl { ".hlsl" } else { ".spv" };
                Destination::File(output::with_suffix(self.file.file_name().unwrap_or_default(), suffix))
            }
        };
        let inputs: Vec<_> = included.into_iter().map(Path::new).chain([&*self.file]).collect();
        output::save(&[(destination, bytes)], &inputs).map(|()| 0)
    }
}
