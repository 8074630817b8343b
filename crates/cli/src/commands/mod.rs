//! halfshade's own commands.

mod build;
mod check;
mod compile;
mod dis;
mod link_names;
mod reflect;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use halfshade::Compiler;

use crate::{Outcome, output};

const WRONG_COMMAND_LINE: i32 = 2;

/// A fast shader compiler: GLSL and WGSL in, SPIR-V and HLSL out
#[derive(Parser)]
#[command(name = "halfshade", version, after_help = COMPATIBLE_COMMANDS)]
enum Command {
    /// Compile a shader
    Compile(compile::Compile),
    /// Report the errors and warnings of shaders, and write nothing
    Check(check::Check),
    /// Build every variant of the shaders that a manifest lists
    Build(build::Build),
    /// Print a shader's interface and what it needs of a device, as JSON
    Reflect(reflect::Reflect),
    /// Print a SPIR-V module as text
    Dis(dis::Dis),
    /// Give the program the names glslc, glslang and glslangValidator
    LinkNames(link_names::LinkNames),
    /// Print the script with which a shell completes these commands
    Completions { shell: Shell },
}

const COMPATIBLE_COMMANDS: &str = "\
In place of other compilers:
  glslang  Take glslang's arguments; also when run as glslang or glslangValidator
  glslc    Take glslc's arguments; also when run as glslc";

pub fn run(compiler: &mut Compiler, words: Vec<OsString>) -> Outcome {
    if words.get(1).is_some_and(|name| name == "compile")
        && let Some(message) = compile::level_fault(&words)
    {
        return misuse(&message);
    }
    match Command::try_parse_from(words) {
        Ok(Command::Compile(command)) => command.run(compiler),
        Ok(Command::Check(command)) => command.run(compiler),
        Ok(Command::Build(command)) => command.run(),
        Ok(Command::Reflect(command)) => command.run(compiler),
        Ok(Command::Dis(command)) => command.run(),
        Ok(Command::LinkNames(command)) => command.run(),
        Ok(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "halfshade", &mut script);
            output::print(script).map(|()| 0)
        }
        Err(fault) if fault.use_stderr() => {
            output::report(&fault.to_string());
            Ok(WRONG_COMMAND_LINE)
        }
        Err(answer) => output::print(answer.to_string()).map(|()| 0),
    }
}

/// Reports a wrong command line that the parser cannot tell from a right one.
fn misuse(message: &str) -> Outcome {
    output::report(&format!("error: {message}\n"));
    Ok(WRONG_COMMAND_LINE)
}
