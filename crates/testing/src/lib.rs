//! Runs the shaders of `tests/shaders` and holds them to the expectations in their comments. `docs/testing.md`
//! describes the format.

mod case;
mod contents;
mod execute;
mod number;
mod tools;
mod trials;
pub mod vulkan;
mod wgsl;

pub use tools::{Dxc, environment, glslang, is_without_dxc, run_tool, validate, validate_core, validate_in, words};
pub use trials::trials;

/// A failure is a message for whoever reads the test's output.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Fails with every fault, one a line, if there is any.
fn report(faults: Vec<String>) -> Result {
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}
