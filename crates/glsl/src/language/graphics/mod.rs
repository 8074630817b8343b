//! Mesh shading, and the extensions of the graphics stages and of vendors.

use crate::table::Table;

pub const TABLES: &[&Table] = &[];

/// The checks that need the whole shader.
pub fn finish(_: &mut crate::parse::Parser) {}
