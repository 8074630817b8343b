//! The instructions for unary and binary operators.

use halfshade_ir::layout::{Layout, Rule};
use halfshade_ir::spv::Op;
use halfshade_ir::{Operand, Scalar, Type, TypeKind, Value};

use crate::expression::{Binary, Unary};
use crate::parse::Parser;
use crate::table::function::ByKind;

/// The instruction that applies an operator to each component.
pub const fn scalar_op(operator: Binary) -> ByKind<Op> {
    ByKind(match operator {
        Binary::Add => [Op::FAdd, Op::IAdd, Op::IAdd, Op::Nop],
        Binary::Subtract => [Op::FSub, Op::ISub, Op::ISub, Op::Nop],
        Binary::Multiply => [Op::FMul, Op::IMul, Op::IMul, Op::Nop],
        Binary::Divide => [Op::FDiv, Op::SDiv, Op::UDiv, Op::Nop],
        Binary::Remainder => [Op::FMod, Op::SMod, Op::UMod, Op::Nop],
        Binary::BitAnd => [Op::BitwiseAnd; 4],
        Binary::BitOr => [Op::BitwiseOr; 4],
        Binary::BitXor => [Op::BitwiseXor; 4],
        Binary::ShiftLeft => [Op::ShiftLeftLogical; 4],
        Binary::ShiftRight => [Op::Nop, Op::ShiftRightArithmetic, Op::ShiftRightLogical, Op::Nop],
        Binary::Less => [Op::FOrdLessThan, Op::SLessThan, Op::ULessThan, Op::Nop],
        Binary::Greater => [Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan, Op::Nop],
        Binary::LessEqual => [Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual, Op::Nop],
        Binary::GreaterEqual => [Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual, Op::Nop],
        Binary::Equal => [Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual],
        Binary::NotEqual | Binary::Xor => [Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual],
        Binary::And => [Op::LogicalAnd; 4],
        Binary::Or => [Op::LogicalOr; 4],
        Binary::Comma => [Op::Nop; 4],
    })
}

impl Parser {
    /// The matrix whose columns `column` makes.
    pub fn by_columns(&mut self, ty: Type, mut column: impl FnMut(&mut Parser, u32) -> Value) -> Value {
        let mut columns = [Operand::literal(0); 4];
        for index in 0..ty.columns() {
            columns[index as usize] = column(self, index).into();
        }
        self.ir.op(Op::CompositeConstruct, ty, &columns[..ty.columns() as usize])
    }

    pub(super) fn unary_operation(&mut self, operator: Unary, operand: Value) -> Value {
        let ty = self.ir[operand].ty;
        let op = match operator {
            Unary::Plus => return operand,
            Unary::Negate if ty.is_matrix() => {
                return self.by_columns(ty, |parser, index| {
                    let column = parser.ir.extract(operand, index);
                    parser.unary_operation(operator, column)
                });
            }
            Unary::Negate if self.ir.types.component(ty).is_some_and(Scalar::is_float) => Op::FNegate,
            Unary::Negate => Op::SNegate,
            Unary::Not => Op::LogicalNot,
            Unary::Complement => Op::Not,
        };
        self.ir.unary(op, ty, operand)
    }

    /// The operands have the types that the operator's typing gave them.
    #[inline]
    pub fn binary_operation(&mut self, operator: Binary, left: Value, right: Value, result: Type) -> Value {
        let (a, b) = (self.ir[left].ty, self.ir[right].ty);
        match a.scalar() {
            Some(scalar) if a.is_scalar() && b.is_scalar() => {
                self.ir.binary(scalar_op(operator).pick(scalar), result, left, right)
            }
            _ => self.composite_operation(operator, left, right, result),
        }
    }

    fn composite_operation(&mut self, operator: Binary, left: Value, right: Value, result: Type) -> Value {
        if matches!(operator, Binary::Equal | Binary::NotEqual) {
            return self.compare(operator, left, right);
        }
        let (a, b) = (self.ir[left].ty, self.ir[right].ty);
        let (Some(scalar), Some(_)) = (self.ir.types.component(a), self.ir.types.component(b)) else {
            return self.reference_operation(operator, left, right, result);
        };
        if operator == Binary::Multiply {
            let is_matrix = result.is_matrix() || matches!(self.ir.types.kind(result), TypeKind::CooperativeMatrix(_));
            let (shaped, factor) = if a.is_scalar() { (right, left) } else { (left, right) };
            match (a.is_scalar() || b.is_scalar(), a.is_matrix(), b.is_matrix()) {
                (true, ..) if is_matrix => return self.ir.binary(Op::MatrixTimesScalar, result, shaped, factor),
                (true, ..) if scalar.is_float() => {
                    return self.ir.binary(Op::VectorTimesScalar, result, shaped, factor);
                }
                (false, true, true) => return self.ir.binary(Op::MatrixTimesMatrix, result, left, right),
                (false, true, false) => return self.ir.binary(Op::MatrixTimesVector, result, left, right),
                (false, false, true) => return self.ir.binary(Op::VectorTimesMatrix, result, left, right),
                _ => {}
            }
        }
        self.component_wise(scalar_op(operator).pick(scalar), left, right, result)
    }

    /// Applies `op` to each pair of components. A scalar operand goes with every component of the other.
    pub fn component_wise(&mut self, op: Op, left: Value, right: Value, result: Type) -> Value {
        let shape = if result.is_matrix() { result.part() } else { result };
        let [left, right] = [left, right].map(|operand| match self.ir[operand].ty.scalar() {
            Some(scalar) if self.ir[operand].ty.is_scalar() => {
                let ty = self.ir.types.with_component(shape, scalar);
                self.ir.splat(ty, operand)
            }
            _ => operand,
        });
        if !result.is_matrix() {
            return self.ir.binary(op, result, left, right);
        }
        self.by_columns(result, |parser, index| {
            let [a, b] = [left, right].map(|operand| {
                if parser.ir[operand].ty.is_matrix() { parser.ir.extract(operand, index) } else { operand }
            });
            parser.ir.binary(op, shape, a, b)
        })
    }

    /// `==` or `!=` on whole values.
    fn compare(&mut self, operator: Binary, left: Value, right: Value) -> Value {
        let ty = self.ir[left].ty;
        let (reduce, join) =
            if operator == Binary::Equal { (Op::All, Op::LogicalAnd) } else { (Op::Any, Op::LogicalOr) };
        let count = match (self.ir.types.kind(ty), self.ir.types.component(ty)) {
            (_, Some(scalar)) if !ty.is_matrix() => {
                let each = self.ir.types.with_component(ty, Scalar::Bool);
                let each = self.ir.binary(scalar_op(operator).pick(scalar), each, left, right);
                return if ty.is_scalar() { each } else { self.ir.unary(reduce, Type::BOOL, each) };
            }
            (TypeKind::Struct(id), _) => self.structs.members(id).len() as u32,
            _ if ty.is_matrix() => ty.columns(),
            // What is no array either is a member whose type was an error.
            _ => self.array_length(ty).unwrap_or(0),
        };
        let mut result = None;
        for index in 0..count {
            if !self.has_room() {
                return self.ir.emit(Op::Undef, Type::BOOL, &[]);
            }
            let (a, b) = (self.ir.extract(left, index), self.ir.extract(right, index));
            self.folded_parts += usize::from(self.ir[a].is_constant());
            let part = self.compare(operator, a, b);
            result = Some(result.map_or(part, |so_far| self.ir.binary(join, Type::BOOL, so_far, part)));
        }
        result.unwrap_or_else(|| self.ir.emit(Op::Undef, Type::BOOL, &[]))
    }

    /// A buffer reference as a number. That of one made of a number is this number, so `uint64_t(T(0ul) + 1)` is constant.
    pub(super) fn address(&mut self, reference: Value) -> Value {
        let mut source = reference;
        while self.ir[source].op == Op::Bitcast {
            source = self.ir.operands(source)[0].value();
        }
        if self.ir[source].op == Op::ConvertUToPtr {
            self.ir.operands(source)[0].value()
        } else {
            self.ir.unary(Op::ConvertPtrToU, Type::of(Scalar::U64), reference)
        }
    }

    /// Arithmetic on buffer references counts in blocks, each rounded up to the block's alignment.
    fn reference_operation(&mut self, operator: Binary, left: Value, right: Value, result: Type) -> Value {
        const U64: Type = Type::of(Scalar::U64);
        let (reference, other) = if self.ir[left].ty.is_scalar() { (right, left) } else { (left, right) };
        let TypeKind::Reference(id) = self.ir.types.kind(self.ir[reference].ty) else { return left };
        let definition = *self.ir.types.get_struct(id);
        let block = definition.block.unwrap_or_default();
        let layout = Layout::new(block.rule.unwrap_or(Rule::Std430));
        let last = self.ir.types.members(id).last().copied();
        let last_size =
            last.map_or(0, |member| self.layouts.extent(&self.ir, member.ty, layout.of_member(&member)).size);
        let size =
            self.layouts.offsets(&self.ir, id, layout).last().map_or(0, |offset| offset.saturating_add(last_size));
        let size = size.min(u32::MAX.into()).next_multiple_of(block.reference_align.max(1).into());
        let size = self.ir.constant(Scalar::I64, size);
        let address = self.address(reference);
        if result.is_scalar() {
            let other = self.address(other);
            let bytes = self.ir.binary(Op::ISub, U64, address, other);
            let bytes = self.ir.convert(bytes, Scalar::I64);
            return self.ir.binary(Op::SDiv, result, bytes, size);
        }
        let bytes = self.ir.binary(Op::IMul, Type::of(Scalar::I64), other, size);
        let bytes = self.ir.convert(bytes, Scalar::U64);
        let address = self.ir.binary(scalar_op(operator).pick(Scalar::U64), U64, address, bytes);
        self.ir.unary(Op::ConvertUToPtr, result, address)
    }
}
