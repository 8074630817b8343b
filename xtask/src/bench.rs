//! Builds the product and the benchmark for release, and runs the benchmark.

use std::path::PathBuf;
use std::process::Command;

use crate::{Result, root};

fn cargo(arguments: &[&str], manifest: &str, rest: &[&str]) -> Result {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments).args(["--quiet", "--release", "--manifest-path"]).arg(root().join(manifest)).args(rest);
    if command.status()?.success() { Ok(()) } else { Err("the benchmark failed".into()) }
}

pub fn run(arguments: &[&str]) -> Result {
    cargo(&["build"], "Cargo.toml", &[])?;
    let build = std::env::var_os("CARGO_TARGET_DIR").map_or(root().join("target"), PathBuf::from).join("release");
    cargo(&["run"], "bench/Cargo.toml", &[&["--", &build.to_string_lossy()], arguments].concat())
}
