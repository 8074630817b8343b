//! What Khronos's grammar says about opcodes and enumerants. The tables hold no pointers, so they need no relocation.

use halfshade_ir::SpirvVersion;
use halfshade_ir::spv::{Capability, Op};

/// What one item requires. Items that every shader may use have no row, apart from the opcodes beyond the dense table.
pub struct Row {
    key: u16,
    /// Where its capabilities, and then its extensions, are in `LISTS`.
    start: u16,
    capabilities: u8,
    extensions: u8,
    /// The minor version that made it core; 255 for none.
    version: u8,
    traits: u8,
}

const fn row(key: u16, start: u16, capabilities: u8, extensions: u8, version: u8, traits: u8) -> Row {
    Row { key, start, capabilities, extensions, version, traits }
}

include!("generated.rs");

pub fn find(table: &'static [Row], key: u32) -> Option<&'static Row> {
    table.binary_search_by_key(&key, |row| row.key.into()).ok().map(|index| &table[index])
}

pub fn of_capability(capability: Capability) -> Option<&'static Row> {
    find(&CAPABILITIES, capability.0.into())
}

impl Row {
    /// Any one of these allows the item. For a capability: those that it implies.
    pub fn capabilities(&self) -> impl ExactSizeIterator<Item = Capability> + Clone + use<> {
        LISTS[self.start.into()..][..self.capabilities.into()].iter().map(|&number| Capability(number))
    }

    /// Any one of these brings the item to a version that lacks it. KHR comes first, then EXT.
    pub fn extensions(&self) -> impl ExactSizeIterator<Item = &'static str> + use<> {
        let list = &LISTS[usize::from(self.start) + usize::from(self.capabilities)..][..self.extensions.into()];
        list.iter().map(|&index| {
            let index = usize::from(index);
            &EXTENSION_NAMES[EXTENSION_STARTS[index].into()..EXTENSION_STARTS[index + 1].into()]
        })
    }

    pub fn version(&self) -> Option<SpirvVersion> {
        SpirvVersion::from_minor(self.version.into())
    }

    pub fn is_core(&self, version: SpirvVersion) -> bool {
        self.version <= version as u8
    }
}

/// The shape of an instruction.
#[derive(Clone, Copy)]
pub struct Traits(u8);

impl Traits {
    /// `has_value` decides the shape of an opcode that the grammar lacks.
    #[inline]
    pub fn of(op: Op, has_value: bool) -> Traits {
        let known = match DENSE_TRAITS.get(usize::from(op.0)) {
            Some(&traits) => traits,
            None => find(&OPCODES, op.0.into()).map_or(0, |row| row.traits),
        };
        Traits(if known == 0 && has_value { 2 | 4 } else { known })
    }

    pub fn has_result(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn has_type(self) -> bool {
        self.0 & 4 != 0
    }

    pub fn is_arithmetic(self) -> bool {
        self.0 & 8 != 0
    }

    /// Whether it, or some of its operands, may need a capability, an extension or a later version.
    pub fn is_demanding(self) -> bool {
        self.0 & 16 != 0
    }
}
