//! Two budgets for what can grow faster than the source: the IR, and the work of the analyses.

use super::Checker;
use crate::Result;

/// In values and operands.
const MAX_SIZE: usize = 1 << 23;
/// A step takes a few nanoseconds, and at most about 16 bytes.
pub const MAX_STEPS: usize = 1 << 24;
/// The steps that an entry in a hash table counts for.
pub const ENTRY_STEPS: usize = 8;
/// So many bytes of a name count for one value.
const NAME_BYTES: usize = 8;

#[derive(Default)]
pub struct Budget {
    /// What counts towards the size beside the IR itself: names, and the nodes of instances.
    pub extra_size: usize,
    /// Of the analyses of aliasing, of uniformity and of what entry points access.
    pub steps: usize,
}

impl Budget {
    pub fn add_name(&mut self, name: &str) {
        self.extra_size += name.len() / NAME_BYTES;
    }
}

impl Checker {
    #[inline]
    pub(super) fn is_over_budget(&mut self) -> bool {
        // An empty list starts at the end of the pool of operands.
        let operands = self.ir.add_list(&[]).start as usize;
        self.ir.value_count() + operands + self.budget.extra_size > MAX_SIZE || self.budget.steps > MAX_STEPS
    }

    #[inline]
    pub(super) fn check_budget(&mut self) -> Result {
        if self.is_over_budget() { Err(self.over_budget(self.budget.steps)) } else { Ok(()) }
    }

    #[cold]
    pub fn over_budget(&self, steps: usize) -> Box<halfshade_ir::diagnostic::Diagnostic> {
        let message = if steps > MAX_STEPS {
            format!("analyzing the shader exceeds the limit of {MAX_STEPS} steps")
        } else {
            format!("the shader exceeds the limit of {MAX_SIZE} values and operands")
        };
        self.error(self.syntax.declarations[self.declaration as usize].token, message)
    }
}
