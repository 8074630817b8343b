//! Project chores: `cargo xtask TASK`.

mod bench;
mod conformance;
mod examples;
mod fuzz;
mod installation;
mod library;
mod process;
mod requirements;
mod syntax;
mod vocabulary;
mod vulkan;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: cargo xtask TASK
  bench [FOLDER]         time halfshade beside its peers, on its own shaders or those in FOLDER; --chart FILE.svg first draws it
  conformance [FILTER]   run the tests that need spirv-val, glslang and a Vulkan device
  examples               build and run the two example programs, as an unfiltered conformance run also does
  fuzz TARGET SECONDS [FOLDER]...
                         fuzz preprocessor, glsl, wgsl, spirv or manifest, from the project's files and those in the folders
  grammar DIR            regenerate the SPIR-V tables from the folder that holds Khronos's spirv.core.grammar.json
  install-c PREFIX       build the C library, and install it into PREFIX/lib with a pkg-config file
  installation [PROFILE] install from the packages, from git and as a C library into a temporary folder, and use each
  random LANGUAGE COUNT  check random shaders in glsl or wgsl on the device; --help lists the options
  vulkan FILE            regenerate reflection's table of device features from Khronos's vk.xml";

/// The root of the checkout.
fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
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
        ["install-c", prefix] => library::install(Path::new(prefix), "release"),
        ["installation"] => installation::check("release"),
        ["installation", profile] => installation::check(profile),
        ["random", ref rest @ ..] => process::run(
            process::cargo("run").args(["--quiet", "--profile=quick", "--package=halfshade-random", "--"]).args(rest),
        ),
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
