//! Ray tracing and ray queries.

use crate::table::Table;

pub const TABLES: &[&Table] = &[];
