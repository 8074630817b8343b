//! The instructions for constructors.

use halfshade_ir::spv::Op;
use halfshade_ir::{List, Operand, Scalar, Type, TypeKind, Value};

use crate::expression::Node;
use crate::parse::Parser;

impl Parser {
    pub(super) fn constructor_value(&mut self, node: &Node, arguments: List) -> Value {
        let start = self.operand_stack.len();
        for index in arguments.range() {
            let value = self.value(self.arguments[index]);
            self.operand_stack.push(value.into());
        }
        let value = self.flagged(node, |parser| parser.construct_from_stack(node.ty, start));
        self.operand_stack.truncate(start);
        value
    }

    fn construct_from_stack(&mut self, ty: Type, start: usize) -> Value {
        let first = self.operand_stack[start].value();
        let (source, is_alone) = (self.ir[first].ty, self.operand_stack.len() == start + 1);
        let is_u64 = |ty: Type| ty == Type::of(Scalar::U64);
        let op = match (self.ir.types.kind(ty), self.ir.types.component(ty)) {
            _ if source == ty && is_alone => return first,
            (TypeKind::CooperativeMatrix(_), _) => {
                return crate::language::ml::cooperative_matrix::construct(self, ty, first);
            }
            (_, Some(_)) if self.ir.types.component(source).is_none() && is_u64(ty) => return self.address(first),
            (_, Some(_)) if self.ir.types.component(source).is_none() => Op::Bitcast,
            (_, Some(scalar)) if is_alone && self.same_shape(source, ty) => return self.ir.convert(first, scalar),
            (TypeKind::LongVector { length, .. }, Some(scalar)) if is_alone && self.are_twin_vectors(source, ty) => {
                // SPIR-V has one type for both, unless the long vector's length is a literal.
                let op = if self.ir[length].is_constant() { Op::Bitcast } else { Op::CopyObject };
                let converted = self.ir.convert(first, scalar);
                return self.ir.unary(op, ty, converted);
            }
            (_, Some(scalar))
                if is_alone && source.is_scalar() && self.ir.storage_only.has(scalar) && ty.is_vector() =>
            {
                let first = self.ir.convert(first, scalar.with_32_bits());
                let filled = self.ir.splat(ty.with_scalar(scalar.with_32_bits()), first);
                return self.ir.convert(filled, scalar);
            }
            (_, Some(scalar)) if is_alone && (source.is_scalar() || (source.is_matrix() && ty.is_matrix())) => {
                let first = self.ir.convert(first, scalar);
                return if ty.is_matrix() { self.matrix_from_one(ty, first) } else { self.ir.splat(ty, first) };
            }
            (_, Some(scalar)) => return self.assemble(ty, scalar, start),
            (TypeKind::SampledImage(image), _) => {
                self.compares_textures |= image.depth;
                Op::SampledImage
            }
            (TypeKind::Reference(_), _) => {
                if is_u64(source) {
                    Op::ConvertUToPtr
                } else {
                    Op::Bitcast
                }
            }
            (TypeKind::Opaque { .. }, _) => Op::ConvertUToAccelerationStructureKHR,
            _ => Op::CompositeConstruct,
        };
        self.emit_from_stack(op, ty, start)
    }

    /// A matrix with a scalar on its diagonal, or with another matrix in its upper left and else the identity.
    fn matrix_from_one(&mut self, ty: Type, source: Value) -> Value {
        let (from, scalar) = (self.ir[source].ty, ty.scalar().unwrap_or(Scalar::F32));
        let zero = self.ir.number(scalar, 0.0);
        let diagonal = if from.is_scalar() { source } else { self.ir.number(scalar, 1.0) };
        self.by_columns(ty, |parser, column| {
            let old = (from.is_matrix() && column < from.columns()).then(|| parser.ir.extract(source, column));
            if let Some(old) = old.filter(|_| from.rows() >= ty.rows()) {
                return parser.shuffle(old, &[0, 1, 2, 3][..ty.rows() as usize]);
            }
            let start = parser.operand_stack.len();
            parser.operand_stack.extend(old.map(Operand::from));
            let filled = if old.is_some() { from.rows() } else { 0 };
            parser
                .operand_stack
                .extend((filled..ty.rows()).map(|row| Operand::from(if row == column { diagonal } else { zero })));
            parser.emit_from_stack(Op::CompositeConstruct, ty.part(), start)
        })
    }

    /// A scalar, vector or matrix of the components of the values on the stack, in order.
    fn assemble(&mut self, ty: Type, scalar: Scalar, start: usize) -> Value {
        // A type that can only be stored is put together in 32 bits.
        let wide = scalar.with_32_bits();
        if self.ir.storage_only.has(scalar) {
            let wide_type = self.ir.types.with_component(ty, wide);
            let value = self.assemble(wide_type, wide, start);
            return self.ir.convert(value, scalar);
        }
        let end = self.operand_stack.len();
        let (piece_type, pieces) = if ty.is_matrix() { (ty.part(), ty.columns()) } else { (ty, 1) };
        let size = self.component_count(piece_type).unwrap_or(1);
        // Finished pieces lie from `end` to `open`, and the parts of the piece being filled after them.
        let (mut open, mut filled) = (end, 0);
        for argument in start..end {
            let value = self.operand_stack[argument].value();
            let from = self.ir[value].ty;
            if !from.is_numeric() {
                if !self.has_room() {
                    return self.ir.emit(Op::Undef, ty, &[]);
                }
                if self.ir[value].is_constant() {
                    self.folded_parts += self.component_count(from).unwrap_or(1).min(size) as usize;
                }
            }
            for column in 0..from.columns() {
                let vector = if from.is_matrix() { self.ir.extract(value, column) } else { value };
                let vector = self.ir.convert(vector, scalar);
                let (length, mut used) = (self.component_count(self.ir[vector].ty).unwrap_or(1), 0);
                while used < length && open - end < pieces as usize {
                    let count =
                        if from.is_numeric() && ty.is_numeric() { (length - used).min(size - filled) } else { 1 };
                    let part = match count {
                        _ if count == length && from.is_numeric() => vector,
                        1 => self.ir.extract(vector, used),
                        _ => self.shuffle(vector, &[0, 1, 2, 3][used as usize..(used + count) as usize]),
                    };
                    self.operand_stack.push(part.into());
                    (used, filled) = (used + count, filled + count);
                    if filled == size {
                        if self.ir[part].ty != piece_type {
                            let piece = self.emit_from_stack(Op::CompositeConstruct, piece_type, open);
                            self.operand_stack.push(piece.into());
                        }
                        (open, filled) = (open + 1, 0);
                    }
                }
            }
        }
        if ty.is_matrix() {
            self.emit_from_stack(Op::CompositeConstruct, ty, end)
        } else {
            self.operand_stack[end].value()
        }
    }
}
