//! Descriptor heaps.

use crate::table::Table;

pub const TABLES: &[&Table] = &[];
