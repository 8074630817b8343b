//! Everything that is decided before any text is written.

mod arguments;
mod decorations;
mod forms;
mod plan;
mod reach;
mod resources;
mod uses;

pub use decorations::Decorations;
pub use plan::{Form, LoopForm, Plan, implied_value, is_aggregate, phis_after, splat_of};
pub use reach::{Global, Reach};
pub use resources::{Placed, Resource, Resources, is_plain_block};
