//! Runs the tests that need outside tools and a Vulkan device.

use std::process::Command;

use crate::{Result, root};

const TOOLS: [&str; 8] = ["glslang", "glslc", "naga", "spirv-val", "spirv-as", "spirv-dis", "cpp", "valgrind"];

/// Runs every ignored test whose name contains the filter, or all of them and then the example programs.
pub fn run(filter: Option<&str>) -> Result {
    for tool in TOOLS {
        let output = Command::new(tool).arg("--version").output();
        let output = output.map_err(|error| format!("cannot run `{tool}` from PATH: {error}. See docs/testing.md."))?;
        println!("{tool}: {}", String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default());
    }
    let arguments = ["test", "--workspace", "--no-fail-fast", "--", "--ignored"];
    let status = Command::new(env!("CARGO")).current_dir(root()).args(arguments).args(filter).status()?;
    if !status.success() {
        return Err("the conformance tests failed".into());
    }
    if filter.is_none() { crate::examples::run() } else { Ok(()) }
}
