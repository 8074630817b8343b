//! Writes an IR module as SPIR-V.
//!
//! Everything is written on first use, starting from the entry points and the interface, so a module holds only what
//! is reachable, and its capabilities follow from what it holds.

mod abort;
mod annotations;
mod composites;
mod constants;
mod context;
mod control;
mod copies;
mod debug;
mod demands;
mod functions;
mod grammar;
mod header;
mod memory;
mod needs;
mod types;
mod uniforms;

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::{Module, Target};
pub use uniforms::legalize_uniforms;

use context::{Buffers, Context};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub target: Target,
    /// Also write the functions that no entry point calls.
    pub keep_uncalled: bool,
    /// Leave out names and the other debug instructions.
    pub strip_names: bool,
}

/// Writes one module after another, and keeps its buffers between them.
#[derive(Default)]
pub struct Writer {
    buffers: Buffers,
}

impl Writer {
    /// Replaces the contents of `words` by the module's. It fails where the target or SPIR-V's limits forbid it.
    pub fn write(&mut self, module: &Module, options: &Options, words: &mut Vec<u32>) -> Result<(), Diagnostic> {
        words.clear();
        let mut context = Context::new(module, *options, std::mem::take(&mut self.buffers));
        let outcome = context.write_module(words);
        self.buffers = context.b;
        outcome
    }
}
