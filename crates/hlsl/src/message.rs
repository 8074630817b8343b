//! Errors and warnings, and where in the source they are.

use halfshade_ir::debug::Position;
use halfshade_ir::{Module, Value};

#[derive(Clone, Debug)]
pub struct Message {
    pub text: String,
    /// How to mend it.
    pub hint: Option<String>,
    /// In the module's debug tables, if it has any.
    pub position: Option<Position>,
}

impl Message {
    pub(crate) fn new(position: Option<Position>, text: impl Into<String>) -> Message {
        Message { text: text.into(), hint: None, position }
    }
}

/// Where a `Locate` marker points.
pub fn position_of(module: &Module, marker: Value) -> Option<Position> {
    let site = module.literal_word(module.operands(marker)[0])?;
    Some(module.debug.as_ref()?.sites.get(site as usize)?.position)
}
