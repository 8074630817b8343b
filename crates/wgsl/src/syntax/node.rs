//! Nodes. A node follows those of its operands, and markers open and close the statements that hold others.

use halfshade_ir::Stage;

use super::words::Symbol;
use super::{Kind, TokenId};

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: NodeKind,
    pub token: TokenId,
    /// The expression stands where a value is due, so a reference is loaded before anything else is evaluated.
    pub load: bool,
    pub filters: Filters,
}

const _: () = assert!(size_of::<Node>() == 16);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeKind {
    Literal,
    /// A parameter or a declaration of the function, counted in the order of the source.
    Local(u32),
    /// Any other name, after its template arguments.
    Name {
        symbol: Symbol,
        templates: u8,
    },
    Call {
        symbol: Symbol,
        templates: u8,
        arguments: u16,
    },
    Unary(Kind),
    Binary(Kind),
    /// Between the operands of `&&` or `||`, whose `Binary` node follows the second.
    ShortCircuit(Kind),
    Index,
    /// The token names a member or a swizzle.
    Member,

    /// After its arguments. It belongs to the next `Declare`, `StructMember`, `Function`, `Parameter` or `Result`.
    Attribute {
        name: Attribute,
        arguments: u8,
    },
    /// After the template arguments of a `var`, the type and the initializer.
    Declare {
        binding: Binding,
        templates: u8,
        typed: bool,
        initialized: bool,
    },
    Alias,
    StructMember,
    Struct,
    Function,
    Parameter,
    Result,
    Body,
    EndFunction,
    ConstAssert,

    /// Before a statement or a condition.
    Locate,
    /// After the left side of a compound assignment, an increment or a decrement: reads it, and keeps the reference.
    Reread,
    /// With the operator of a compound assignment.
    Assign(Option<Kind>),
    Increment(Kind),
    /// Drops the value of a phony assignment.
    Phony,
    /// Drops the result of the call before it.
    CallStatement,
    Return {
        has_value: bool,
    },
    Break,
    Continue,
    Discard,
    /// After the first condition of a chain of so many conditions.
    If {
        conditions: u32,
    },
    /// Before another condition, or the last body. It and `EndIf` have the behaviors of the body before them.
    Else(Behaviors),
    /// After another condition.
    ElseIf,
    EndIf(Behaviors),
    /// After the selector.
    Switch,
    /// After the selectors of a clause other than `default`.
    Case {
        selectors: u16,
        default: bool,
    },
    EndSwitch(Behaviors),
    /// With the number of nodes up to its `EndLoop`.
    Loop {
        length: u32,
    },
    /// After the condition of a `for` or a `while`.
    While,
    Continuing,
    /// After the condition of a `break if`, if there is one.
    EndLoop {
        behaviors: Behaviors,
        break_if: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Const,
    Override,
    Let,
    Var,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Align,
    Binding,
    BlendSrc,
    Builtin,
    Group,
    Id,
    Interpolate,
    Invariant,
    Location,
    MustUse,
    Size,
    SubgroupSize,
    WorkgroupSize,
    Stage(Stage),
}

bitflags::bitflags! {
    /// The ways in which control can leave a statement (§9.7).
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Behaviors: u8 {
        const NEXT = 1;
        const BREAK = 2;
        const CONTINUE = 4;
        const RETURN = 8;
    }

    /// The enable-extensions, named as in the source.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Extensions: u8 {
        const F16 = 1;
        const CLIP_DISTANCES = 2;
        const DUAL_SOURCE_BLENDING = 4;
        const SUBGROUPS = 8;
        const PRIMITIVE_INDEX = 16;
        const SUBGROUP_SIZE_CONTROL = 32;
    }
}

/// A severity that a diagnostic filter can set, the gravest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    #[default]
    Error,
    Warning,
    Info,
    Off,
}

/// The severity of each filterable rule at one place.
#[derive(Clone, Copy, Default)]
pub struct Filters {
    pub derivative_uniformity: Level,
    pub subgroup_uniformity: Level,
}
