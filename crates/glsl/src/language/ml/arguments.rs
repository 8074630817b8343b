//! The arguments of parameterized types, as in `coopmat<float, scope, 16, 16, use>`, and of the functions over them.

use std::ops::RangeInclusive;

use halfshade_ir::spv::Op;
use halfshade_ir::{Module, Operand, OperandKind, Scalar, ScalarSet, Type, TypeKind, Value};

use crate::expression::NodeId;
use crate::parse::{Parse, Parser, TokenId, Word};
use crate::token::Kind;

/// The most values that any type takes: those of a view of five dimensions.
const MAX_VALUES: usize = 7;

/// The component types that no cooperative type has.
pub const NOT_COOPERATIVE: ScalarSet = ScalarSet::MICROSCALING.or(ScalarSet::one(Scalar::Bool));

/// What stands between a type's angle brackets.
pub struct Form {
    /// Whether a component type comes first.
    pub has_component: bool,
    pub values: RangeInclusive<usize>,
    /// How it is written, for messages.
    pub usage: &'static str,
}

pub struct TypeArguments {
    /// The type's keyword.
    pub token: TokenId,
    /// `F32` for a form that has none.
    pub component: Scalar,
    nodes: [Option<NodeId>; MAX_VALUES],
}

impl TypeArguments {
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.nodes.into_iter().flatten()
    }

    /// Reports a component type that is one of `scalars`.
    pub fn refuse(&self, parser: &mut Parser, scalars: ScalarSet) -> Option<()> {
        if scalars.has(self.component) {
            parser.error_about(self.token, format!("cannot hold a `{}`", parser.spell(Type::of(self.component))));
            return None;
        }
        Some(())
    }
}

/// Reads the arguments after a type's keyword, and makes the type of them. `make` reports why if it makes none.
pub fn parameterized(
    parser: &mut Parser,
    form: &Form,
    make: impl FnOnce(&mut Parser, &TypeArguments) -> Option<Type>,
) -> Parse<Type> {
    let (token, errors) = (parser.position - 1, parser.errors);
    let mut arguments = TypeArguments { token, component: Scalar::F32, nodes: [None; MAX_VALUES] };
    let (mut component, mut count, mut in_order) = (None, 0, true);
    if parser.eat(Kind::Less) {
        loop {
            if starts_type(parser) {
                in_order &= component.is_none() && count == 0;
                component = Some(parser.type_specifier()?);
            } else {
                arguments.nodes[count.min(MAX_VALUES - 1)] = Some(parser.type_argument()?);
                count += 1;
            }
            if !parser.eat(Kind::Comma) {
                break;
            }
        }
        parser.expect(Kind::Greater)?;
    }
    if parser.errors > errors || component == Some(Type::ERROR) {
        return Ok(Type::ERROR);
    }
    if !in_order || component.is_some() != form.has_component || !form.values.contains(&count) {
        parser.error_about(token, format!("takes its parameters as `{}`", form.usage));
        return Ok(Type::ERROR);
    }
    if let Some(ty) = component {
        let Some(scalar) = scalar_of(&parser.ir, ty) else {
            parser.error_about(token, format!("holds scalars, and cannot hold a `{}`", parser.spell(ty)));
            return Ok(Type::ERROR);
        };
        // A shader that spells the type as an instruction has declared its capability.
        if !ty.is_scalar() {
            parser.ir.storage_only = parser.ir.storage_only.without(ScalarSet::one(scalar));
        }
        arguments.component = scalar;
    }
    Ok(make(parser, &arguments).unwrap_or(Type::ERROR))
}

/// Whether a type comes next, and not an expression such as `uint(N)`.
fn starts_type(parser: &mut Parser) -> bool {
    parser.peek() == Kind::Identifier
        && parser.is_type(parser.position)
        && !(matches!(parser.word(parser.position), Word::Numeric(_)) && parser.peek_at(1) == Kind::LeftParen)
}

/// The scalar that a type is, which GL_EXT_spirv_intrinsics may spell as its instruction.
fn scalar_of(module: &Module, ty: Type) -> Option<Scalar> {
    let TypeKind::Opaque { op, operands } = module.types.kind(ty) else {
        return ty.scalar().filter(|_| ty.is_scalar());
    };
    let words: Option<Vec<u32>> = module.types.operands(operands).iter().map(|&one| module.literal_word(one)).collect();
    match (op, &words?[..]) {
        (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), signed]) => Some(Scalar::integer(bits, signed != 0)),
        (Op::TypeFloat, [16]) => Some(Scalar::F16),
        (Op::TypeFloat, [32]) => Some(Scalar::F32),
        (Op::TypeFloat, [64]) => Some(Scalar::F64),
        (Op::TypeFloat, [16, 0]) => Some(Scalar::BF16),
        (Op::TypeFloat, [8, 4214]) => Some(Scalar::E4M3),
        (Op::TypeFloat, [8, 4215]) => Some(Scalar::E5M2),
        _ => None,
    }
}

/// The operands of a type that the instruction `op` declares.
pub fn opaque_operands(module: &Module, ty: Type, op: Op) -> Option<&[Operand]> {
    match module.types.kind(ty) {
        TypeKind::Opaque { op: own, operands } if own == op => Some(module.types.operands(operands)),
        _ => None,
    }
}

/// The integer that an operand of a type is when nothing is specialized.
pub fn default_count(module: &Module, operand: Operand) -> Option<usize> {
    let OperandKind::Value(value) = operand.kind() else { return None };
    module.default_integer(value)?.try_into().ok()
}

/// Whether two parameters are the same, or may become so by specialization.
pub fn may_equal(module: &Module, a: Value, b: Value) -> bool {
    module.bits(a).zip(module.bits(b)).is_none_or(|(a, b)| a == b)
}

/// Whether a parameter is this number, or may become it by specialization.
pub fn may_be(module: &Module, value: Value, number: u32) -> bool {
    module.bits(value).is_none_or(|bits| bits == number.into())
}
