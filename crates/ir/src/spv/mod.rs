//! The IR's vocabulary. Operations, storage classes, decorations and the like carry SPIR-V's names and numbers, so
//! that an extension needs no new enum variant. The operations that SPIR-V lacks are defined here.
#![allow(non_upper_case_globals)]

mod numbers;

use std::fmt;

pub use numbers::{image_operand, memory_access, scope, semantics};

macro_rules! vocabulary {
    ($kind:ident: $($name:ident $(| $alias:ident)* = $value:literal,)*) => {
        #[doc = concat!("SPIR-V's `", stringify!($kind), "` numbers.")]
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $kind(pub u16);

        impl $kind {
            $(pub const $name: Self = Self($value); $(pub const $alias: Self = Self($value);)*)*

            /// The name in Khronos's grammar.
            pub fn grammar_name(self) -> Option<&'static str> {
                match self.0 {
                    $($value => Some(stringify!($name)),)*
                    _ => None,
                }
            }
        }
    };
}

include!("generated.rs");

macro_rules! debug_by_name {
    ($($kind:ident)*) => {$(
        impl fmt::Debug for $kind {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match self.grammar_name() {
                    Some(name) => f.write_str(name),
                    None => write!(f, "{}", self.0),
                }
            }
        }
    )*};
}

debug_by_name!(BuiltIn Capability Decoration Dim ExecutionMode ExecutionModel ImageFormat Std450 StorageClass);

const FIRST_STD450: u16 = 0xe000;
const FIRST_OWN: u16 = 0xf000;

macro_rules! own_operations {
    ($($(#[$doc:meta])* $name:ident = $index:literal,)*) => {
        impl Op {
            $($(#[$doc])* pub const $name: Self = Self(FIRST_OWN + $index);)*

            fn own_name(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => Some(stringify!($name)),)*
                    _ => None,
                }
            }
        }
    };
}

// A body is flat: markers open and close its structures, so no pass recurses on nesting.
//
// Front ends put a `Phi` only after `EndIf`. The optimizer also puts them after the markers below, with an operand for
// each edge that code can reach, in this order:
//
//   Loop        the entry, the back edge
//   Continuing  each `Continue`, the end of the body
//   EndLoop     each `While` and `Break`, the marker's own condition
//   Case        the selector, the end of the case before
//   EndSwitch   the selector if there is no default, each `Break`, the end of the last case
own_operations! {
    /// `[condition, selection control]`. Runs to its `Else` or `EndIf`.
    If = 0,
    Else = 1,
    /// May be followed by `Phi [then value, else value]`. Without an `Else`, the else value predates the `If`.
    EndIf = 2,
    /// `[loop control, its parameters...]`. A loop is `Loop`, body, `Continuing`, step, `EndLoop`.
    Loop = 3,
    /// `[condition]`: leaves the loop when false. It stands directly in a loop's body.
    While = 4,
    /// Where `Continue` goes. Every loop has one.
    Continuing = 5,
    /// `[]` repeats always, and `[condition]` while it is true.
    EndLoop = 6,
    /// `[selector, selection control, the value of each of its Case markers...]`.
    BeginSwitch = 7,
    /// `[constants...]`, with a literal 0 among them for `default`. A case that does not end in a jump falls through.
    Case = 8,
    EndSwitch = 9,
    /// Leaves the innermost loop or switch.
    Break = 10,
    Continue = 11,
    /// `[buffer reference]`: the pointer to the block that it refers to.
    /// `[pointer into a heap, stride?]`: in class `UniformConstant`, that place as another type, whose descriptors
    /// are `stride` apart unless that is 0; in another class, the block of the buffer whose descriptor is there.
    /// A heap is a `UniformConstant` variable of type `void`.
    Dereference = 12,
    /// `[site]`, a literal index into the debug tables: where the instructions that follow come from.
    Locate = 13,
    /// `[local, value]`: the local with this index in the debug tables is this value, or what this pointer leads to.
    Declare = 14,
}

impl Std450 {
    /// This instruction of GLSL.std.450 as an IR operation.
    pub const fn op(self) -> Op {
        Op(FIRST_STD450 + self.0)
    }
}

impl Op {
    pub const fn std450(self) -> Option<Std450> {
        if self.0 >= FIRST_STD450 && self.0 < FIRST_OWN { Some(Std450(self.0 - FIRST_STD450)) } else { None }
    }

    /// Whether nothing after this operation runs, up to the next marker of its structure.
    pub fn is_jump(self) -> bool {
        matches!(
            self,
            Op::Break
                | Op::Continue
                | Op::Return
                | Op::ReturnValue
                | Op::Kill
                | Op::Unreachable
                | Op::TerminateInvocation
                | Op::IgnoreIntersectionKHR
                | Op::TerminateRayKHR
                | Op::EmitMeshTasksEXT
                | Op::AbortKHR
        )
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.std450(), self.grammar_name().or(self.own_name())) {
            (Some(instruction), _) => instruction.fmt(f),
            (None, Some(name)) => f.write_str(name),
            (None, None) => write!(f, "Op{}", self.0),
        }
    }
}
