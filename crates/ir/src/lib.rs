//! halfshade's intermediate representation, and what front ends and back ends share: source positions,
//! diagnostics, constant folding and memory layout.

mod builder;
mod constants;
pub mod debug;
pub mod diagnostic;
mod dump;
mod fold;
mod instruction;
pub mod layout;
mod loops;
mod module;
mod scalar;
pub mod source;
pub mod spv;
mod target;
mod types;
mod verify;
pub mod words;

pub use builder::Builder;
pub use dump::dump;
pub use instruction::{Flags, Instruction, List, Operand, OperandKind, Value};
pub use module::{Annotation, EntryPoint, Function, Linkage, Module, Name};
pub use scalar::{Scalar, ScalarSet};
pub use target::{Client, SpirvVersion, Stage, Target};
pub use types::{Block, Contents, CooperativeMatrix, Image, Member, Struct, StructId, Type, TypeKind, Types};
pub use verify::{check_types, verify};

/// A hash map whose order does not vary from run to run and that needs no entropy at start-up.
pub type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;
