//! The native commands that do more than compile one file.

mod build;
mod dis;
mod reflect;

use clap::Subcommand;
use halfshade::Compiler;

use crate::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Build every variant of the shaders that a manifest lists
    Build(build::Build),
    /// Print a shader's interface and what it needs of a device, as JSON
    Reflect(reflect::Reflect),
    /// Print a SPIR-V module as text
    Dis(dis::Dis),
}

impl Command {
    pub fn run(self, compiler: &mut Compiler) -> Outcome {
        match self {
            Command::Build(command) => command.run(),
            Command::Reflect(command) => command.run(compiler),
            Command::Dis(command) => command.run(),
        }
    }
}
