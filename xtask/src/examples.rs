//! Builds the two example programs as their users would, and runs them on the Vulkan device.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::process::output;
use crate::{Result, root};

/// The features that a run does without, and the variant that it must then pick on a device that has them all.
const RUNS: [(&[&str], &str); 4] = [
    (&[], "fp16sa"),
    (&["shaderFloat16"], "fp16s"),
    (&["storageBuffer16BitAccess"], "fp16pa"),
    (&["shaderFloat16", "storageBuffer16BitAccess"], "fp16p"),
];

pub fn run() -> Result {
    // The whole workspace, so that the features are those of the tests and nothing is compiled twice.
    let arguments = ["build", "--workspace", "--all-targets", "--message-format=json-render-diagnostics"];
    let messages = output(Command::new(env!("CARGO")).current_dir(root()).args(arguments))?;
    let program = |name: &str| {
        let mut messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let path = |it: Value| {
            let is_meant = it["target"]["name"] == name && it["profile"]["test"] == false;
            it["executable"].as_str().filter(|_| is_meant).map(PathBuf::from)
        };
        messages.find_map(path).ok_or(format!("cargo did not build {name}"))
    };
    let halfshade = program("halfshade")?;
    let folder = halfshade.with_file_name("example-c");
    let definition = format!("-DHALFSHADE_EXECUTABLE={}", halfshade.display());
    output(Command::new("cmake").arg("-S").arg(root().join("examples/c")).arg("-B").arg(&folder).arg(definition))?;
    output(Command::new("cmake").arg("--build").arg(&folder))?;
    [program("halfshade-example")?, folder.join("square")].iter().try_for_each(|example| check(example))
}

fn check(example: &Path) -> Result {
    // The system's loader may be missing where the tools bring their own.
    let prefixes = std::env::var_os("CMAKE_PREFIX_PATH").unwrap_or_default();
    let known = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let folders =
        std::env::split_paths(&known).chain(std::env::split_paths(&prefixes).map(|prefix| prefix.join("lib")));
    let libraries = std::env::join_paths(folders.filter(|folder| folder.is_absolute()))?;
    for (without, variant) in RUNS {
        let said = output(Command::new(example).args(without).env("LD_LIBRARY_PATH", &libraries))?;
        print!("{} without {without:?}: {said}", example.file_name().unwrap_or_default().display());
        if said.trim_end() != format!("{variant}: the squares are right") {
            return Err(format!("{} should have picked {variant}", example.display()).into());
        }
    }
    Ok(())
}
