//! Instructions, the values that they define and their operands.

use crate::Type;
use crate::spv::{Op, StorageClass};

/// The index of an instruction in its module. Constants, variables, functions and markers are instructions too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(crate) u32);

impl Value {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// An operand in 32 bits: a tag in the top two, and a payload.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operand(u32);

/// An unpacked [`Operand`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    Value(Value),
    Literal(u32),
    /// A scalar constant or a string that SPIR-V takes as literal words and not by id.
    Inline(Value),
    Type(Type),
}

impl Operand {
    const SHIFT: u32 = 30;
    pub const MAX_LITERAL: u32 = (1 << Self::SHIFT) - 1;

    /// A literal up to [`Operand::MAX_LITERAL`]. [`crate::Module::literal`] takes any word.
    pub const fn literal(word: u32) -> Operand {
        debug_assert!(word <= Self::MAX_LITERAL);
        Operand(1 << Self::SHIFT | word)
    }

    pub const fn inline(constant: Value) -> Operand {
        Operand(2 << Self::SHIFT | constant.0)
    }

    #[inline]
    pub const fn kind(self) -> OperandKind {
        let payload = self.0 & Self::MAX_LITERAL;
        match self.0 >> Self::SHIFT {
            0 => OperandKind::Value(Value(payload)),
            1 => OperandKind::Literal(payload),
            2 => OperandKind::Inline(Value(payload)),
            _ => OperandKind::Type(Type(payload)),
        }
    }

    #[inline]
    pub const fn as_value(self) -> Option<Value> {
        if self.0 <= Self::MAX_LITERAL { Some(Value(self.0)) } else { None }
    }

    /// The value, where the operation is known to have one in this place.
    #[inline]
    pub const fn value(self) -> Value {
        debug_assert!(self.0 <= Self::MAX_LITERAL);
        Value(self.0)
    }

    /// The word, where the operation is known to have a small literal in this place.
    #[inline]
    pub const fn word(self) -> u32 {
        debug_assert!(self.0 >> Self::SHIFT == 1);
        self.0 & Self::MAX_LITERAL
    }
}

impl From<Value> for Operand {
    #[inline]
    fn from(value: Value) -> Operand {
        Operand(value.0)
    }
}

impl From<Type> for Operand {
    fn from(ty: Type) -> Operand {
        Operand(3 << Operand::SHIFT | ty.0)
    }
}

impl std::fmt::Debug for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.kind().fmt(f)
    }
}

/// A run of entries in one of a module's pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct List {
    pub start: u32,
    pub len: u32,
}

impl List {
    /// The entries that `pool` has gained since it was `start` long.
    pub fn since<T>(start: usize, pool: &[T]) -> List {
        List { start: start as u32, len: (pool.len() - start) as u32 }
    }

    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// A constant whose value is known. It stands in no body.
        const CONSTANT = 1;
        /// A specialization constant, or an operation on such constants. It stands in no body.
        const SPECIALIZATION = 1 << 1;
        /// May be computed or stored at `mediump`.
        const RELAXED = 1 << 2;
        /// Arithmetic that must not be contracted or reassociated. Other operations may carry it, to no effect.
        const PRECISE = 1 << 3;
        /// Differs between invocations where SPIR-V would assume otherwise.
        const NON_UNIFORM = 1 << 4;
    }
}

const NOT_A_POINTER: StorageClass = StorageClass(u16::MAX);

/// An operation with its result type and operands. Operations mean what they mean in SPIR-V, with its operand order,
/// except as docs/architecture.md lists.
///
/// There are no pointer types: a pointer has a storage class, and its `ty` is the type that it points to.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    pub flags: Flags,
    /// [`Type::VOID`] where there is no result.
    pub ty: Type,
    /// Where the operands start. For a scalar constant, a string or a function: its index in the pool for those.
    pub(crate) start: u32,
    pub(crate) len: u16,
    pub(crate) class: StorageClass,
}

const _: () = assert!(size_of::<Instruction>() == 16);

impl Instruction {
    /// The most operands that an instruction can have: SPIR-V's limit on its words, less the first four.
    pub const MAX_OPERANDS: usize = u16::MAX as usize - 4;

    pub(crate) fn new(op: Op, ty: Type, flags: Flags, start: usize, len: usize) -> Instruction {
        debug_assert!(len <= Self::MAX_OPERANDS);
        Instruction { op, flags, ty, start: start as u32, len: len as u16, class: NOT_A_POINTER }
    }

    /// The storage class, if this is a pointer.
    #[inline]
    pub fn class(&self) -> Option<StorageClass> {
        (self.class != NOT_A_POINTER).then_some(self.class)
    }

    #[inline]
    pub fn is_constant(&self) -> bool {
        self.flags.contains(Flags::CONSTANT)
    }

    /// Whether this is a constant or a specialization constant.
    #[inline]
    pub fn is_static(&self) -> bool {
        self.flags.intersects(Flags::CONSTANT.union(Flags::SPECIALIZATION))
    }
}
