//! Turns each texture into a combined image sampler, and removes the samplers.

use halfshade_ir::Module;
use halfshade_ir::diagnostic::Diagnostic;

pub(super) fn run(_module: &mut Module) -> Result<(), Diagnostic> {
    Err(Diagnostic::error(None, "making textures into combined image samplers is not supported"))
}
