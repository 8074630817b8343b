//! Writes an IR module as SPIR-V.

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::{Module, Target};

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
pub struct Writer {}

impl Writer {
    /// Replaces the contents of `words` by the module's. It fails where the target or SPIR-V's limits forbid it.
    pub fn write(&mut self, _module: &Module, _options: &Options, _words: &mut Vec<u32>) -> Result<(), Diagnostic> {
        Err(Diagnostic::error(None, "the writer is not written yet"))
    }
}
