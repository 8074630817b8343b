//! A shader compiler: GLSL and WGSL in, SPIR-V and HLSL out.
//!
//! For one shader, [`compile`] is enough:
//!
//! ```
//! let words = halfshade::compile("empty.comp", "#version 450\nvoid main() {}")?;
//! assert_eq!(words[0], 0x0723_0203);
//! # Ok::<(), halfshade::Error>(())
//! ```
//!
//! For many, keep a [`Compiler`], which reuses its memory:
//!
//! ```
//! use halfshade::{Compiler, Input, Options, Target};
//!
//! let text = "#version 450\nlayout(binding = 0) buffer Data { REAL x; };\nvoid main() { x *= x; }";
//! let mut compiler = Compiler::new();
//! for real in ["float", "double"] {
//!     let mut options = Options::new();
//!     options.target(Target::vulkan(2)).define("REAL", real);
//!     let output = compiler.compile(Input::new("square.comp", text), &options)?;
//!     assert_eq!(output.words()[1], 0x0001_0500);
//! }
//! # Ok::<(), halfshade::Error>(())
//! ```
//!
//! The library reads no file unless an [`Input`] is given an [`Includer`] that does. The one that it offers is behind
//! the default feature `fs`.

#![deny(missing_docs)]

#[cfg(feature = "fs")]
mod cache;
mod compiler;
mod diagnostic;
#[cfg(feature = "fs")]
mod fs;
mod input;
mod options;
mod passes;
mod pragma;
mod precision;
pub mod reflect;
mod render;
mod wgsl;

/// What compiling to HLSL takes and gives.
pub mod hlsl {
    pub use halfshade_hlsl::{Binding, Register, RegisterClass, ShaderModel, Slot};

    pub use crate::compiler::hlsl::Hlsl;
}

#[cfg(feature = "fs")]
pub use cache::FileCache;
pub use compiler::{Compiler, Output};
pub use diagnostic::{Diagnostic, Error, ErrorKind, Location, Note};
#[cfg(feature = "fs")]
pub use fs::{FileIncluder, MAX_FILE_SIZE, read, read_bytes, read_file};
pub use halfshade_dis as dis;
pub use halfshade_glsl::preprocess::TokenCache;
pub use halfshade_glsl::{
    BindingShift, DebugInfo, IncludeRequest, Includer, Limit, Limits, Profile, ResourceClass, Source, Version,
};
pub use halfshade_ir::diagnostic::Severity;
pub use halfshade_ir::{Client, SpirvVersion, Stage, Target};
pub use input::{Input, Language, decode, stage_of_file, target_named};
pub use options::{Optimization, Options, Warnings};
pub use pragma::stage_named;
pub use precision::Precision;

/// Compiles one shader with the default [`Options`], and drops its warnings. The language and the stage come from `name`,
/// as in [`Input::new`].
///
/// ```
/// let error = halfshade::compile("bad.frag", "#version 450\nvoid main() { x = 1; }").unwrap_err();
/// assert_eq!(error.diagnostics()[0].location.as_ref().unwrap().line, 2);
/// ```
pub fn compile(name: &str, text: &str) -> Result<Vec<u32>, Error> {
    Ok(Compiler::new().compile(Input::new(name, text), &Options::new())?.words().to_vec())
}
