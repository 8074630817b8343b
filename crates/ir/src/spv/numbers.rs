//! The numbers that SPIR-V's instructions take as operands, and that the IR's take likewise.

pub mod scope {
    pub const DEVICE: u32 = 1;
    pub const WORKGROUP: u32 = 2;
    pub const SUBGROUP: u32 = 3;
    pub const INVOCATION: u32 = 4;
    pub const QUEUE_FAMILY: u32 = 5;
    pub const SHADER_CALL: u32 = 6;
}

/// The bits of memory semantics.
pub mod semantics {
    pub const ACQUIRE: u32 = 0x2;
    pub const RELEASE: u32 = 0x4;
    pub const ACQUIRE_RELEASE: u32 = 0x8;
    pub const BUFFER_MEMORY: u32 = 0x40;
    pub const SHARED_MEMORY: u32 = 0x100;
    pub const COUNTER_MEMORY: u32 = 0x400;
    pub const IMAGE_MEMORY: u32 = 0x800;
    pub const OUTPUT_MEMORY: u32 = 0x1000;
    pub const MAKE_AVAILABLE: u32 = 0x2000;
    pub const MAKE_VISIBLE: u32 = 0x4000;
    pub const VOLATILE: u32 = 0x8000;
}

/// The bits of a load's or a store's mask of memory operands.
pub mod memory_access {
    pub const VOLATILE: u32 = 0x1;
    pub const ALIGNED: u32 = 0x2;
    pub const NONTEMPORAL: u32 = 0x4;
    pub const MAKE_AVAILABLE: u32 = 0x8;
    pub const MAKE_VISIBLE: u32 = 0x10;
    pub const NON_PRIVATE: u32 = 0x20;
}

/// The bits of an image operation's mask of operands.
pub mod image_operand {
    pub const BIAS: u32 = 0x1;
    pub const LOD: u32 = 0x2;
    pub const GRAD: u32 = 0x4;
    pub const CONST_OFFSET: u32 = 0x8;
    pub const OFFSET: u32 = 0x10;
    pub const CONST_OFFSETS: u32 = 0x20;
    pub const SAMPLE: u32 = 0x40;
    pub const MIN_LOD: u32 = 0x80;
    pub const MAKE_AVAILABLE: u32 = 0x100;
    pub const MAKE_VISIBLE: u32 = 0x200;
    pub const NON_PRIVATE: u32 = 0x400;
    pub const VOLATILE: u32 = 0x800;
    pub const NONTEMPORAL: u32 = 0x4000;
    pub const OFFSETS: u32 = 0x1_0000;
}
