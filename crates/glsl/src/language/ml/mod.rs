//! The extensions for machine learning.

pub mod cooperative_matrix;

use crate::table::Table;

pub const TABLES: &[&Table] = &[&cooperative_matrix::TABLE];
