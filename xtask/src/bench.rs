//! Builds the product and the benchmark for release, and runs the benchmark.

use std::path::PathBuf;
use std::process::Command;

use crate::{Result, process, root};

pub fn run(arguments: &[&str]) -> Result {
    process::run(process::cargo("build").args(["--quiet", "--release"]))?;
    let build = std::env::var_os("CARGO_TARGET_DIR").map_or(root().join("target"), PathBuf::from).join("release");
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--quiet", "--release", "--manifest-path"]).arg(root().join("bench/Cargo.toml"));
    process::run(command.arg("--").arg(build).args(arguments))
}
