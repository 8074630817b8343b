//! The types of unary, binary and conditional expressions (GLSL 4.60 §5.9).

use halfshade_ir::{Scalar, ScalarSet, Type, TypeKind};

use super::{Node, NodeId, NodeKind};
use crate::extension::Ext;
use crate::parse::{Marks, Parser, TokenId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Plus,
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Xor,
    Comma,
}

/// How many operators deep an expression may be and still count as cheap.
const CHEAP_DEPTH: u16 = 4;

/// The component types that the two operands are converted to, if they are, and the type of the result.
pub(super) type Typing = (Option<Scalar>, Option<Scalar>, Type);

impl Parser {
    /// The component type of a type that the shader can compute with.
    #[inline]
    pub(super) fn operand_scalar(&self, ty: Type) -> Option<Scalar> {
        self.ir.types.component(ty).filter(|&scalar| !self.ir.storage_only.or(ScalarSet::ENCODED).has(scalar))
    }

    /// glslang allows a few operations on a type that can only be stored. They are done in this component type, which
    /// gives the same result and asks no more of the device.
    #[inline]
    pub fn stand_in(&self, ty: Type) -> Option<Scalar> {
        ty.scalar().filter(|&scalar| self.ir.storage_only.has(scalar)).map(Scalar::with_32_bits)
    }

    pub(super) fn unary(&mut self, operator: Unary, operand: NodeId, token: TokenId) -> NodeId {
        let ty = self.node(operand).ty;
        let fits = self.operand_scalar(ty).is_some_and(|scalar| match operator {
            Unary::Plus | Unary::Negate => scalar != Scalar::Bool,
            Unary::Not => ty == Type::BOOL,
            Unary::Complement => {
                scalar.is_integer() && !matches!(self.ir.types.kind(ty), TypeKind::CooperativeMatrix(_))
            }
        });
        if !fits {
            return self.no_operator(token, &[ty]);
        }
        self.add_node(self.derived(NodeKind::Unary(operator, operand), ty, token, &[operand]))
    }

    #[cold]
    pub(super) fn no_operator(&mut self, token: TokenId, types: &[Type]) -> NodeId {
        let operator = format!("`{}` on a", self.spelling(token));
        if !types.contains(&Type::ERROR) && types.iter().all(|&ty| self.require_arithmetic(ty, token, &operator)) {
            let names: Vec<String> = types.iter().map(|&ty| format!("a `{}`", self.spell(ty))).collect();
            let message = format!("`{}` cannot take {}", self.spelling(token), names.join(" and "));
            match *types {
                [a, b] if a.is_numeric() && b.is_numeric() && a.scalar() != b.scalar() => {
                    self.error_with_hint(token, message, "convert one operand to the other's type with a constructor");
                }
                _ if types.iter().any(|&ty| self.is_incomplete(ty)) => {
                    self.error_with_hint(token, message, "declare the buffer reference's members before this use");
                }
                _ => self.error(token, message),
            }
        }
        self.poison(token)
    }

    /// The shape of the result of an arithmetic operator, as a type whose component type is still open.
    fn result_shape(&mut self, operator: Binary, left: Type, right: Type) -> Option<Type> {
        if operator == Binary::Multiply
            && (left.is_matrix() || right.is_matrix())
            && !left.is_scalar()
            && !right.is_scalar()
        {
            let (rows, inner) = if left.is_matrix() { (left.rows(), left.columns()) } else { (1, left.rows()) };
            let (columns, rows) = if rows == 1 { (1, right.columns()) } else { (right.columns(), rows) };
            return (inner == right.rows()).then(|| Type::matrix(Scalar::F32, columns, rows));
        }
        let shaped = if left.is_scalar() { right } else { left };
        let with_scalar = left.is_scalar() || right.is_scalar();
        let allowed = match self.ir.types.kind(shaped) {
            TypeKind::CooperativeMatrix(_) if with_scalar => operator == Binary::Multiply,
            TypeKind::CooperativeMatrix(matrix) => {
                operator <= Binary::Divide && (operator != Binary::Multiply || matrix.usage.is_some())
            }
            TypeKind::LongVector { cooperative: true, .. } => !with_scalar || operator == Binary::Multiply,
            _ => true,
        };
        (allowed && (with_scalar || self.same_shape(left, right))).then_some(shaped)
    }

    /// Whether a type is a buffer reference that has no members so far, and so no size.
    fn is_incomplete(&self, ty: Type) -> bool {
        matches!(self.ir.types.kind(ty), TypeKind::Reference(id) if self.structs.members(id).is_empty())
    }

    /// `ref + n`, `ref - n` and `ref - ref` (GL_EXT_buffer_reference2).
    fn reference_typing(&self, operator: Binary, left: Type, right: Type) -> Option<Typing> {
        let is_reference = |ty| match self.ir.types.kind(ty) {
            TypeKind::Reference(id) => {
                !self.is_incomplete(ty) && !self.ir.types.contents(self.ir.types.get_struct(id).ty).runtime_array
            }
            _ => false,
        };
        match operator {
            _ if !self.dialect.has(Ext::EXT_buffer_reference2) => None,
            Binary::Add | Binary::Subtract if is_reference(left) && self.is_integer_scalar(right) => {
                Some((None, Some(Scalar::I64), left))
            }
            Binary::Add if is_reference(right) && self.is_integer_scalar(left) => {
                Some((Some(Scalar::I64), None, right))
            }
            Binary::Subtract if is_reference(left) && left == right => Some((None, None, Type::of(Scalar::I64))),
            _ => None,
        }
    }

    pub(super) fn binary_typing(&mut self, operator: Binary, left: Type, right: Type) -> Option<Typing> {
        if matches!(operator, Binary::Equal | Binary::NotEqual) && left == right && !left.is_numeric() {
            return self.is_comparable(left).then_some((None, None, Type::BOOL));
        }
        let [Some(a), Some(b)] =
            [left, right].map(|ty| self.ir.types.component(ty).filter(|&scalar| !self.ir.storage_only.has(scalar)))
        else {
            return self.reference_typing(operator, left, right);
        };
        if matches!(operator, Binary::ShiftLeft | Binary::ShiftRight) {
            let fits = a.is_integer() && b.is_integer() && (right.is_scalar() || self.same_shape(left, right));
            return (fits && !matches!(self.ir.types.kind(left), TypeKind::CooperativeMatrix(_)))
                .then_some((None, None, left));
        }
        let scalar = self.common_scalar(a, b).filter(|&scalar| !ScalarSet::ENCODED.has(scalar))?;
        let is_converted = |ty: Type, own: Scalar| own != scalar && self.ir.types.contents(ty).cooperative;
        if is_converted(left, a) || is_converted(right, b) {
            return None;
        }
        let result = match operator {
            Binary::And | Binary::Or | Binary::Xor => {
                (left == Type::BOOL && right == Type::BOOL).then_some(Type::BOOL)?
            }
            Binary::Equal | Binary::NotEqual => self.same_shape(left, right).then_some(Type::BOOL)?,
            _ if scalar == Scalar::Bool => return None,
            _ if operator >= Binary::Less => (left.is_scalar() && right.is_scalar()).then_some(Type::BOOL)?,
            _ if operator >= Binary::Remainder && !scalar.is_integer() => return None,
            _ => {
                let shape = self.result_shape(operator, left, right)?;
                self.ir.types.with_component(shape, scalar)
            }
        };
        Some((Some(scalar), Some(scalar), result))
    }

    fn is_comparable(&self, ty: Type) -> bool {
        let contents = self.ir.types.contents(ty);
        let computable = contents.scalars.and(self.ir.storage_only.or(ScalarSet::ENCODED)).is_empty();
        let whole = !(contents.opaque
            || contents.reference
            || contents.runtime_array
            || contents.specialized_array
            || contents.cooperative);
        computable && whole && !matches!(ty, Type::VOID | Type::ERROR)
    }

    #[inline]
    pub(super) fn convert_to(&mut self, id: NodeId, scalar: Option<Scalar>) -> NodeId {
        scalar.map_or(id, |scalar| self.convert(id, scalar))
    }

    pub(super) fn binary(&mut self, operator: Binary, mut left: NodeId, mut right: NodeId, token: TokenId) -> NodeId {
        let (a, b) = (self.node(left).ty, self.node(right).ty);
        let ty = match operator {
            Binary::Add | Binary::Subtract | Binary::Multiply
                if a == b && matches!(a, Type::I32 | Type::U32 | Type::F32) =>
            {
                a
            }
            Binary::Comma if a == Type::ERROR || b == Type::ERROR => return self.poison(token),
            Binary::Comma => b,
            _ => {
                let Some((to_left, to_right, ty)) =
                    self.binary_typing(operator, a, b).filter(|typing| !self.converts_factor(typing.2, a, b))
                else {
                    return self.no_operator(token, &[a, b]);
                };
                (left, right) = (self.convert_to(left, to_left), self.convert_to(right, to_right));
                if !a.is_numeric()
                    && matches!(operator, Binary::Equal | Binary::NotEqual)
                    && !self.check_comparison_size(a, token)
                {
                    return self.poison(token);
                }
                ty
            }
        };
        let mut node = self.derived(NodeKind::Binary(operator, left, right), ty, token, &[left, right]);
        let (first, second) = (*self.node(left), *self.node(right));
        if first.ty == Type::ERROR || second.ty == Type::ERROR {
            return self.poison(token);
        }
        node.cheap &=
            node.depth <= CHEAP_DEPTH && !matches!(operator, Binary::Divide | Binary::Remainder) && a.is_numeric();
        // A chain that leans to the left is emitted in a loop, so its length is no depth.
        if matches!(first.kind, NodeKind::Binary(..)) {
            node.depth = first.depth.max(second.depth + 1).max(2);
        }
        match operator {
            Binary::ShiftLeft | Binary::ShiftRight => node.precision = first.precision,
            Binary::Comma => (node.precision, node.constant, node.cheap) = (second.precision, false, false),
            _ => {
                let precision = first.precision.max(second.precision);
                self.propagate_precision(left, precision);
                self.propagate_precision(right, precision);
            }
        }
        self.add_node(node)
    }

    /// The scalar that multiplies a cooperative matrix is converted only by `*=`.
    #[inline]
    fn converts_factor(&self, result: Type, a: Type, b: Type) -> bool {
        let types = &self.ir.types;
        !result.is_numeric()
            && matches!(types.kind(result), TypeKind::CooperativeMatrix(_))
            && types.component(a) != types.component(b)
    }

    /// Comparing arrays and structs takes code for each part.
    fn check_comparison_size(&mut self, ty: Type, token: TokenId) -> bool {
        const MAX_COMPARED_BYTES: u64 = 1 << 18;
        let layout = halfshade_ir::layout::Layout::new(halfshade_ir::layout::Rule::Scalar);
        let fits = self.layouts.extent(&self.ir, ty, layout).size <= MAX_COMPARED_BYTES;
        if !fits {
            self.error(
                token,
                format!("these values are larger than the limit of {MAX_COMPARED_BYTES} bytes for a comparison"),
            );
        }
        fits
    }

    /// `condition ? accepted : rejected`.
    pub(super) fn selection(
        &mut self,
        condition: NodeId,
        accepted: NodeId,
        rejected: NodeId,
        token: TokenId,
    ) -> NodeId {
        let condition = self.boolean(condition);
        let (a, b) = (self.node(accepted).ty, self.node(rejected).ty);
        let ty = if self.fit(a, b).is_some() { b } else { a };
        let contents = self.ir.types.contents(ty);
        let is_string = |parser: &Parser, id| {
            ty == Type::VOID && matches!(parser.node(id).kind, NodeKind::Value(_) | NodeKind::Function(_))
        };
        if self.fit(b, ty).is_none()
            || self.holds_descriptors(ty)
            || self.is_stateful(ty)
            || contents.runtime_array
            || is_string(self, accepted)
            || is_string(self, rejected)
        {
            return self.no_operator(token, &[a, b]);
        }
        if let Some(wide) = self.stand_in(ty) {
            let (accepted, rejected) = (self.convert(accepted, wide), self.convert(rejected, wide));
            let chosen = self.selection(condition, accepted, rejected, token);
            return self.convert_to(chosen, ty.scalar());
        }
        if self.node(condition).ty == Type::ERROR
            || ty == Type::ERROR
            || !self.require_arithmetic(ty, token, "`?:` on a")
        {
            return self.poison(token);
        }
        let (accepted, rejected) =
            (self.coerce(accepted, ty, token, "select"), self.coerce(rejected, ty, token, "select"));
        let mut node = self.derived(
            NodeKind::Conditional(condition, accepted, rejected),
            ty,
            token,
            &[condition, accepted, rejected],
        );
        node.cheap &= node.depth <= CHEAP_DEPTH;
        self.add_node(node)
    }

    /// `nonuniformEXT(operand)`.
    pub(super) fn non_uniform(&mut self, operand: NodeId, token: TokenId) -> NodeId {
        let inner = *self.node(operand);
        if inner.ty == Type::ERROR {
            return operand;
        }
        if inner.ty == Type::VOID {
            return self.fail(token, "`nonuniformEXT` needs a value");
        }
        // A descriptor stays in memory, since a function or an atomic may need its pointer.
        if inner.class.is_some() && self.holds_descriptors(inner.ty) {
            return self.push_node(Node { marks: inner.marks | Marks::NON_UNIFORM, ..inner });
        }
        let node = self.derived(NodeKind::NonUniform(operand), inner.ty, token, &[operand]);
        self.add_node(Node { marks: Marks::NON_UNIFORM, constant: false, ..node })
    }
}
