//! The native commands that do more than compile one file.

mod dis;

use clap::Subcommand;
use halfshade::Compiler;

use crate::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Print a SPIR-V module as text
    Dis(dis::Dis),
}

impl Command {
    pub fn run(self, _compiler: &mut Compiler) -> Outcome {
        match self {
            Command::Dis(command) => command.run(),
        }
    }
}
