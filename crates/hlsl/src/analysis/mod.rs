//! Everything that is decided before any text is written.

mod arguments;
mod decorations;
mod endless;
mod forms;
mod plan;
mod reach;
mod resources;
mod uses;

pub use decorations::Decorations;
pub use endless::is_endless;
pub use plan::{Form, Header, LoopForm, Plan, implied_value, is_aggregate, phis_after, splat_of};
pub use reach::{Global, MAX_ENTRY_POINTS, Reach};
pub use resources::{Placed, Resource, Resources, block_layout, is_plain_block};
