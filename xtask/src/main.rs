//! Project chores: `cargo xtask TASK`.

mod bench;
mod conformance;
mod examples;
mod fuzz;
mod requirements;
mod syntax;
mod vocabulary;
mod vulkan;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: cargo xtask TASK
  bench [FOLDER]         time halfshade beside its peers, on its own shaders or those in FOLDER; --chart FILE.svg first draws it
  conformance [FILTER]   run the tests that need spirv-val, glslang and a Vulkan device
  examples               build and run the two example programs, as an unfiltered conformance run also does
  fuzz TARGET SECONDS [FOLDER]...
                         fuzz preprocessor, glsl, wgsl, spirv or manifest, from the project's files and those in the folders
  grammar DIR            regenerate the SPIR-V tables from the folder that holds Khronos's spirv.core.grammar.json
  random LANGUAGE COUNT  check random shaders in glsl or wgsl on the device; --help lists the options
  vulkan FILE            regenerate reflection's table of device features from Khronos's vk.xml";

/// The root of the checkout.
fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Runs Cargo on the workspace, from the caller's folder.
fn cargo(arguments: &[&str], rest: &[&str]) -> Result {
    let mut command = Command::new(env!("CARGO"));
    command.arg(arguments[0]).arg("--manifest-path").arg(root().join("Cargo.toml")).args(&arguments[1..]).args(rest);
    if command.status()?.success() { Ok(()) } else { Err(format!("`cargo {}` failed", arguments.join(" ")).into()) }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bench", ref rest @ ..] => bench::run(rest),
        ["conformance"] => conformance::run(None),
        ["conformance", filter] => conformance::run(Some(filter)),
        ["examples"] => examples::run(),
        ["fuzz", target, seconds, ref folders @ ..] => fuzz::run(target, seconds, folders),
        ["grammar", folder] => {
            let generators = [vocabulary::generate, requirements::generate, syntax::generate];
            generators.iter().try_for_each(|generate| generate(Path::new(folder)))
        }
        ["random", ref rest @ ..] => {
            cargo(&["run", "--quiet", "--profile=quick", "--package=halfshade-random", "--"], rest)
        }
        ["vulkan", registry] => vulkan::generate(Path::new(registry)),
        _ => Err(USAGE.into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
