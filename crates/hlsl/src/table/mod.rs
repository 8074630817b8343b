//! How HLSL spells each operation, as table rows.
//!
//! A template holds `$0` to `$3` for operands in a list of arguments, and `%0` to `%3` for those beside an operator.
//! `$T` is the result's type and `$A` the first operand's. `$F`, `$I`, `$U` and `$V` have the shape of `$A`, with the
//! components `float`, `int`, `uint` and those of `$T`. `$L` and `$H` are the lowest and highest values of a component
//! of `$A`, and `$W` is an unsigned `$A` of at least 32 bits. In a helper function the operands are `a` to `d`.

mod core;
mod math;
pub mod semantics;
pub mod waves;

use halfshade_ir::Type;
use halfshade_ir::spv::Op;

use crate::ShaderModel;

/// How tightly an expression binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

#[derive(Clone, Copy)]
pub enum Spelling {
    Infix(&'static str, Precedence),
    Prefix(&'static str),
    Conversion,
    /// An intrinsic that takes the operands in order.
    Call(&'static str),
    /// A template that uses each operand once, and has the result's type whatever their signs.
    Template(&'static str, Precedence),
    /// The stem of the name and the body of a function, which is declared once for each set of types.
    Helper(&'static str, &'static str),
}

/// In the IR the operation decides whether integers are signed; in HLSL their types do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Any,
    Signed,
    Unsigned,
    OfResult,
    /// Unsigned, since the IR wraps around and DXC assumes that signed arithmetic never overflows.
    Wrapping,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub spelling: Spelling,
    pub sign: Sign,
    /// How many leading operands `sign` applies to.
    pub signed_operands: usize,
    /// Whether it works on `double`. Most intrinsics would silently compute in 32 bits.
    pub takes_doubles: bool,
    pub model: ShaderModel,
}

const fn row(spelling: Spelling) -> Row {
    Row { spelling, sign: Sign::Any, signed_operands: 4, takes_doubles: false, model: ShaderModel::V6_0 }
}

const fn infix(operator: &'static str, precedence: Precedence) -> Row {
    row(Spelling::Infix(operator, precedence)).doubles()
}

const fn call(name: &'static str) -> Row {
    row(Spelling::Call(name))
}

const fn template(text: &'static str) -> Row {
    row(Spelling::Template(text, Precedence::Postfix))
}

const fn helper(stem: &'static str, body: &'static str) -> Row {
    row(Spelling::Helper(stem, body))
}

impl Row {
    const fn doubles(self) -> Row {
        Row { takes_doubles: true, ..self }
    }

    const fn signed(self) -> Row {
        Row { sign: Sign::Signed, ..self }
    }

    const fn unsigned(self) -> Row {
        Row { sign: Sign::Unsigned, ..self }
    }

    const fn like_result(self) -> Row {
        Row { sign: Sign::OfResult, ..self }
    }

    const fn wrapping(self) -> Row {
        Row { sign: Sign::Wrapping, ..self }
    }

    const fn first(self, signed_operands: usize) -> Row {
        Row { signed_operands, ..self }
    }

    const fn since(self, model: ShaderModel) -> Row {
        Row { model, ..self }
    }
}

/// A function from the keys to their rows, which the compiler turns into a jump table.
macro_rules! rows {
    ($(#[$doc:meta])* $visibility:vis fn $name:ident($kind:ident) { $($($key:ident)|+ => $row:expr,)* }) => {
        $(#[$doc])*
        $visibility fn $name(key: $kind) -> Option<&'static Row> {
            Some(match key {
                $($($kind::$key)|+ => &const { $row },)*
                _ => return None,
            })
        }
    };
}
use rows;

pub use self::core::{CONSTANT_MODULO, integer_dot};

/// The row of an operation with a result of this type.
pub fn find(op: Op, ty: Type) -> Option<&'static Row> {
    math::by_size(op, ty).or_else(|| op.std450().map_or_else(|| core::row_of(op), math::row_of))
}

/// What keeps an instruction from being dropped or moved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Nothing, or, for `Load`, `Store` and `FunctionCall`, only what follows from the operands.
    None,
    /// It reads an image or involves other invocations.
    Pinned,
    Writes,
    /// A marker or a jump that stays in the function.
    Control,
}

#[inline]
pub fn effect(op: Op) -> Effect {
    const CONTROL: std::ops::RangeInclusive<Op> = Op::If..=Op::Continue;
    let within = |first: Op, last: Op| (first..=last).contains(&op);
    match op {
        Op::Load | Op::Store | Op::AccessChain | Op::Variable | Op::FunctionParameter | Op::FunctionCall => {
            Effect::None
        }
        _ if within(Op::VectorExtractDynamic, Op::SampledImage) || within(Op::ConvertFToU, Op::BitCount) => {
            Effect::None
        }
        Op::Return | Op::ReturnValue | Op::Unreachable => Effect::Control,
        _ if CONTROL.contains(&op) => Effect::Control,
        Op::Phi | Op::Undef | Op::Locate | Op::Declare | Op::Image | Op::ImageTexelPointer | Op::ArrayLength => {
            Effect::None
        }
        Op::ImageWrite => Effect::Writes,
        _ if within(Op::ImageSampleImplicitLod, Op::ImageQuerySamples) || within(Op::DPdx, Op::FwidthCoarse) => {
            Effect::Pinned
        }
        _ if waves::is_wave(op) || op == Op::IsHelperInvocationEXT => Effect::Pinned,
        _ if op.std450().is_some() || op == Op::CopyLogical || core::row_of(op).is_some() => Effect::None,
        // This keeps an unknown operation too, so that it is reported.
        _ => Effect::Writes,
    }
}

/// Whether the text of an operation has an operand more than once.
pub fn repeats_operands(op: Op) -> bool {
    matches!(op, Op::VectorShuffle | Op::ImageQueryLod)
        || (Op::ImageSampleProjImplicitLod..=Op::ImageSampleProjDrefExplicitLod).contains(&op)
}

/// Whether `precise` makes a difference to an operation.
pub fn contracts(op: Op) -> bool {
    matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FNegate | Op::FRem | Op::FMod)
        || (Op::VectorTimesScalar..=Op::Dot).contains(&op)
        || op == halfshade_ir::spv::Std450::Fma.op()
}
