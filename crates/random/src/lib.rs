//! Random compute shaders in GLSL and WGSL. An interpreter makes sure that each is well defined, and tells what it
//! must compute. `docs/testing.md` describes the runs.

mod generate;
mod interpret;
mod memory;
mod operations;
mod print;
mod program;
mod route;
mod sample;
mod shrink;

pub use route::{Difference, Route, Stage, run_peer};
pub use sample::Sample;
