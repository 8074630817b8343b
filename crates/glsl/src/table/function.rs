//! Rows for built-in functions. A row is a generic signature and a recipe, and stands for all its overloads.

use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{List, Module, Scalar, ScalarSet, Type, Value};

use super::gate::Gate;
use crate::parse::{Parser, Precision, TokenId};

bitflags::bitflags! {
    /// The shapes that a row's generic type `T` takes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Shapes: u8 {
        const SCALAR = 1;
        const VEC2 = 1 << 1;
        const VEC3 = 1 << 2;
        const VEC4 = 1 << 3;
        const SQUARE_MATRIX = 1 << 4;
        const OBLONG_MATRIX = 1 << 5;
        const LONG_VECTOR = 1 << 6;
        const COOPERATIVE_VECTOR = 1 << 7;

        const SHORT_VECTORS = 0b1110;
        const VECTORS = 0b100_1110;
        const MATRICES = 0b11_0000;
        /// Scalars and vectors of up to four components.
        const SHORT = 0b1111;
        /// The specification's `genType`.
        const GENERAL = 0b100_1111;
    }
}

/// The type of a parameter or a result, in terms of the row's generic type `T` and its component type `S`.
#[derive(Clone, Copy)]
pub enum Pattern {
    Fixed(Type),
    T,
    /// A scalar (for 1) or vector of `S`.
    Vector(u8),
    /// `T`'s shape with this component type.
    Like(Scalar),
    /// `T`'s shape with signed integers as wide as `S`.
    Signed,
    /// A vector of any number of components.
    Long(Scalar, u32),
    /// An array of this many elements.
    Array(Type, u32),
    /// The opaque type that this SPIR-V instruction declares without operands.
    Opaque(Op),
    /// Any type that passes the test, without conversion. The text describes such types in messages.
    Where(fn(&Module, Type) -> bool, &'static str),
    /// The type of an earlier argument.
    Same(u8),
    /// Any number of further arguments, which the row's check looks at.
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    In,
    /// A scalar, which is repeated to fill `T`.
    Splat,
    /// A constant expression, which may depend on specialization constants.
    Constant,
    /// A constant that SPIR-V takes as a literal.
    Literal,
    /// Passed as a pointer to a temporary, which is copied to the argument afterwards.
    Out,
    InOut,
    /// An `out` argument that takes the value of the recipe, which sees its type as the call's result.
    Result,
    /// A [`Mode::Result`] whose old value the recipe gets.
    Updated,
    /// Passed as a pointer to the argument itself.
    Pointer,
    /// Not evaluated: the row's own code looks at the argument's node.
    Unevaluated,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub pattern: Pattern,
    pub mode: Mode,
}

impl Parameter {
    pub const fn of(pattern: Pattern) -> Parameter {
        Parameter { pattern, mode: Mode::In }
    }

    pub const fn mode(self, mode: Mode) -> Parameter {
        Parameter { mode, ..self }
    }
}

pub const fn fixed(ty: Type) -> Parameter {
    Parameter::of(Pattern::Fixed(ty))
}

pub const fn vector(scalar: Scalar, size: u32) -> Parameter {
    fixed(Type::vector(scalar, size))
}

pub const fn like(scalar: Scalar) -> Parameter {
    Parameter::of(Pattern::Like(scalar))
}

pub const fn such_that(test: fn(&Module, Type) -> bool, description: &'static str) -> Parameter {
    Parameter::of(Pattern::Where(test, description))
}

pub const T: Parameter = Parameter::of(Pattern::T);
pub const S: Parameter = Parameter::of(Pattern::Vector(1));
pub const SPLAT: Parameter = S.mode(Mode::Splat);
pub const REST: Parameter = Parameter::of(Pattern::Rest);
pub const ANY: Parameter = such_that(|_, _| true, "any");
pub const INTEGER: Parameter =
    such_that(|_, ty| ty.is_scalar() && ty.scalar().is_some_and(Scalar::is_integer), "integer");
pub const VOID: Parameter = fixed(Type::VOID);
pub const BOOL: Parameter = fixed(Type::BOOL);
pub const INT: Parameter = fixed(Type::I32);
pub const UINT: Parameter = fixed(Type::U32);
pub const FLOAT: Parameter = fixed(Type::F32);

/// One operand of the instruction that a call becomes.
#[derive(Clone, Copy)]
pub enum Slot {
    Argument(u8),
    /// The arguments from this one on.
    From(u8),
    /// A `uint` constant, such as a scope.
    Constant(u32),
    Literal(u32),
    /// The scope of the whole device: `QueueFamily` under the Vulkan memory model, and `Device` otherwise.
    DeviceScope,
    /// Whatever the function pushes on the operand stack.
    With(fn(&mut Parser, &Call, &[Value])),
}

/// The operation for floating-point, signed, unsigned and Boolean `S`.
#[derive(Clone, Copy)]
pub struct ByKind<T>(pub [T; 4]);

impl<T: Copy> ByKind<T> {
    pub fn pick(&self, scalar: Scalar) -> T {
        self.0[match scalar {
            Scalar::Bool => 3,
            _ if scalar.is_float() => 0,
            _ if scalar.is_signed() => 1,
            _ => 2,
        }]
    }
}

#[derive(Clone, Copy)]
pub enum Recipe {
    Op(ByKind<Op>),
    /// An instruction of an extended set other than GLSL.std.450.
    Extended(&'static str, ByKind<u16>),
    /// Appends the code and returns the result, or any value if the function is `void`. It reports no errors.
    Custom(fn(&mut Parser, &Call, &[Value]) -> Value),
}

pub const fn op(op: Op) -> Recipe {
    Recipe::Op(ByKind([op; 4]))
}

pub const fn ops(float: Op, signed: Op, unsigned: Op, boolean: Op) -> Recipe {
    Recipe::Op(ByKind([float, signed, unsigned, boolean]))
}

pub const fn std450(instruction: Std450) -> Recipe {
    op(instruction.op())
}

/// A call of a built-in function whose overload is chosen.
#[derive(Clone, Copy)]
pub struct Call {
    pub row: &'static FunctionRow,
    pub token: TokenId,
    /// See [`Parser::argument`].
    pub arguments: List,
    /// `T`, or [`Type::VOID`] if the row is not generic.
    pub generic: Type,
    /// `S`.
    pub scalar: Scalar,
    pub result: Type,
}

/// Where the precision of a result comes from.
#[derive(Clone, Copy)]
pub enum ResultPrecision {
    Arguments,
    FirstArgument,
    Fixed(Precision),
}

#[derive(Clone, Copy)]
pub struct FunctionRow {
    pub name: &'static str,
    pub result: Pattern,
    pub parameters: &'static [Parameter],
    pub recipe: Recipe,
    pub operands: &'static [Slot],
    pub scalars: ScalarSet,
    pub shapes: Shapes,
    pub precision: ResultPrecision,
    /// Whether it takes the 8- and 16-bit types of a shader that can only store them.
    pub takes_storage_types: bool,
    /// What rows that share a custom recipe or a check tell it.
    pub data: u32,
    pub gate: &'static Gate,
    /// Reports what the signature cannot express. It may convert arguments and set the result type.
    pub check: Option<fn(&mut Parser, &mut Call)>,
}

/// The pattern for a family of rows, which [`FunctionRow::row`] completes.
pub const fn family(gate: &'static Gate) -> FunctionRow {
    FunctionRow {
        name: "",
        result: Pattern::Fixed(Type::VOID),
        parameters: &[],
        recipe: op(Op::Nop),
        operands: &[Slot::From(0)],
        scalars: ScalarSet::one(Scalar::F32),
        shapes: Shapes::GENERAL,
        precision: ResultPrecision::Arguments,
        takes_storage_types: false,
        data: 0,
        gate,
        check: None,
    }
}

impl FunctionRow {
    pub const fn row(
        self,
        name: &'static str,
        result: Parameter,
        parameters: &'static [Parameter],
        recipe: Recipe,
    ) -> Self {
        FunctionRow { name, result: result.pattern, parameters, recipe, ..self }
    }

    /// Another row that differs from this one by its name and its recipe.
    pub const fn named(self, name: &'static str, recipe: Recipe) -> Self {
        FunctionRow { name, recipe, ..self }
    }

    pub const fn over(self, scalars: ScalarSet) -> Self {
        FunctionRow { scalars, ..self }
    }

    pub const fn only(self, scalar: Scalar) -> Self {
        self.over(ScalarSet::one(scalar))
    }

    pub const fn shapes(self, shapes: Shapes) -> Self {
        FunctionRow { shapes, ..self }
    }

    pub const fn operands(self, operands: &'static [Slot]) -> Self {
        FunctionRow { operands, ..self }
    }

    pub const fn precision(self, precision: ResultPrecision) -> Self {
        FunctionRow { precision, ..self }
    }

    pub const fn highp(self) -> Self {
        self.precision(ResultPrecision::Fixed(Precision::High))
    }

    pub const fn takes_storage_types(self) -> Self {
        FunctionRow { takes_storage_types: true, ..self }
    }

    pub const fn data(self, data: u32) -> Self {
        FunctionRow { data, ..self }
    }

    pub const fn gate(self, gate: &'static Gate) -> Self {
        FunctionRow { gate, ..self }
    }

    pub const fn check(self, check: fn(&mut Parser, &mut Call)) -> Self {
        FunctionRow { check: Some(check), ..self }
    }

    /// The parameter that takes argument `index`.
    pub fn parameter(&self, index: usize) -> Parameter {
        self.parameters[index.min(self.parameters.len() - 1)]
    }
}
