//! GL_EXT_buffer_reference's layout qualifiers. Its blocks are read with all others, in `parse/block.rs`.

use crate::extension::Ext::EXT_buffer_reference;
use crate::table::Table;
use crate::table::gate::Gate;
use crate::table::layout::{Effect, layout, places};

const GATE: &Gate = &Gate::extension(&[EXT_buffer_reference]).vulkan();

pub const TABLE: Table = Table {
    layouts: &[
        layout("buffer_reference", Effect::BufferReference, places!(BUFFER | BLOCK), GATE),
        layout("buffer_reference_align", Effect::BufferReferenceAlign, places!(BUFFER | BLOCK), GATE).number(),
    ],
    ..Table::EMPTY
};
