//! Turns typed expressions into IR. Operands are evaluated from left to right.

mod call;
mod construct;
mod operator;
mod place;

use halfshade_ir::spv::Op;
use halfshade_ir::{Flags, Operand, Scalar, Type, TypeKind, Value};

pub use self::operator::scalar_op;
pub use self::place::Place;
use crate::expression::{Binary, Node, NodeId, NodeKind};
use crate::parse::Parser;

impl Parser {
    /// Runs a routine whose instructions get the node's precision and uniformity. It must evaluate no other node.
    #[inline]
    pub fn flagged<T>(&mut self, node: &Node, routine: impl FnOnce(&mut Parser) -> T) -> T {
        self.ir.flags = node.flags();
        let result = routine(self);
        self.ir.flags = Flags::empty();
        result
    }

    /// Appends an instruction whose operands are on the operand stack from `start` on, and takes them off.
    #[inline]
    pub fn emit_from_stack(&mut self, op: Op, ty: Type, start: usize) -> Value {
        let value = if ty == Type::VOID {
            self.ir.effect(op, &self.operand_stack[start..])
        } else {
            self.ir.op(op, ty, &self.operand_stack[start..])
        };
        self.operand_stack.truncate(start);
        value
    }

    /// Evaluates a node for its effects alone.
    pub fn evaluate(&mut self, id: NodeId) {
        let node = *self.node(id);
        match node.kind {
            NodeKind::Variable(_) | NodeKind::Value(_) => {}
            NodeKind::Function(_) => self.error_about(node.token, "is a function, so `(` must follow it"),
            NodeKind::Part(..) | NodeKind::Index(..) if node.class.is_some() => _ = self.pointer(id),
            _ => _ = self.value(id),
        }
    }

    /// The value of a node. That of a `void` one is not to be used.
    #[inline]
    pub fn value(&mut self, id: NodeId) -> Value {
        if let NodeKind::Value(value) = self.node(id).kind { value } else { self.computed_value(id) }
    }

    fn computed_value(&mut self, id: NodeId) -> Value {
        let node = *self.node(id);
        if !self.has_room_for_code() {
            return self.ir.emit(Op::Undef, node.ty, &[]);
        }
        if node.class.is_some() {
            // Real shaders update `writeonly` memory with `|=`, so only a plain read of it is an error.
            if node.marks.contains(crate::parse::Marks::WRITE_ONLY)
                && !self.ir.types.contents(node.ty).opaque
                && !matches!(node.kind, NodeKind::Variable(_))
            {
                self.error(node.token, "`writeonly` memory cannot be read");
            }
            let place = self.place(id);
            return self.load(&place);
        }
        match node.kind {
            NodeKind::Value(value) => value,
            NodeKind::Variable(variable) => self.variable(variable).value,
            NodeKind::Function(function) => self.functions.get(function).value,
            NodeKind::Part(base, index) => {
                self.with_operand(&node, base, |parser, base| parser.ir.extract(base, index))
            }
            NodeKind::Swizzle(base, swizzle) => {
                self.with_operand(&node, base, |parser, base| parser.shuffle(base, swizzle.components()))
            }
            NodeKind::Index(base, index) => {
                let (base, index) = (self.value(base), self.value(index));
                self.flagged(&node, |parser| parser.ir.binary(Op::VectorExtractDynamic, node.ty, base, index))
            }
            NodeKind::Length(array) => self.run_time_length(array, node.ty.scalar().unwrap_or(Scalar::I32)),
            NodeKind::Convert(operand) => {
                let scalar = self.ir.types.component(node.ty).unwrap_or(Scalar::F32);
                self.with_operand(&node, operand, |parser, operand| parser.ir.convert(operand, scalar))
            }
            NodeKind::NonUniform(operand) => self.with_operand(&node, operand, |parser, operand| {
                parser.ir.emit(Op::CopyObject, node.ty, &[operand.into()])
            }),
            NodeKind::Unary(operator, operand) => {
                self.with_operand(&node, operand, |parser, operand| parser.unary_operation(operator, operand))
            }
            NodeKind::Binary(..) => self.binary_chain(id),
            NodeKind::Conditional(condition, accepted, rejected) => {
                self.conditional_value(&node, condition, accepted, rejected)
            }
            NodeKind::Assign(operator, target, value) => self.assignment_value(&node, operator, target, value),
            NodeKind::Increment { target, step, postfix } => self.increment_value(&node, target, step, postfix),
            NodeKind::Construct(arguments) => self.constructor_value(&node, arguments),
            NodeKind::Call(function, arguments) => self.call_value(&node, function, arguments),
            NodeKind::Builtin(call) => self.builtin_value(&node, self.calls[call as usize]),
            NodeKind::Poison | NodeKind::Dereference(_) | NodeKind::Spill(_) => self.ir.emit(Op::Undef, node.ty, &[]),
        }
    }

    #[inline]
    fn with_operand(
        &mut self,
        node: &Node,
        operand: NodeId,
        routine: impl FnOnce(&mut Parser, Value) -> Value,
    ) -> Value {
        let operand = self.value(operand);
        self.flagged(node, |parser| routine(parser, operand))
    }

    fn assignment_value(&mut self, node: &Node, operator: Option<Binary>, target: NodeId, value: NodeId) -> Value {
        let place = self.place(target);
        let mut value = self.value(value);
        if let Some(operator) = operator {
            let old = self.load(&place);
            value = match self.stand_in(node.ty).zip(node.ty.scalar()) {
                Some((wide, small)) => {
                    let old = self.ir.convert(old, wide);
                    let ty = self.ir[old].ty;
                    let result = self.flagged(node, |parser| parser.binary_operation(operator, old, value, ty));
                    self.ir.convert(result, small)
                }
                None => self.flagged(node, |parser| parser.binary_operation(operator, old, value, node.ty)),
            };
        }
        self.store(&place, value);
        value
    }

    fn increment_value(&mut self, node: &Node, target: NodeId, step: Binary, postfix: bool) -> Value {
        let place = self.place(target);
        let old = self.load(&place);
        let scalar = self.ir.types.component(node.ty).unwrap_or(Scalar::I32);
        let one = self.ir.number(scalar, 1.0);
        let new = self.flagged(node, |parser| parser.binary_operation(step, old, one, node.ty));
        self.store(&place, new);
        if postfix { old } else { new }
    }

    /// The binary operators down the left side of a node, in a loop: a generated sum may have thousands of terms.
    fn binary_chain(&mut self, mut id: NodeId) -> Value {
        let start = self.node_stack.len();
        while let NodeKind::Binary(_, left, _) = self.node(id).kind {
            self.node_stack.push(id);
            id = left;
        }
        let mut value = self.value(id);
        while self.node_stack.len() > start {
            let node = self.nodes[self.node_stack.pop().unwrap_or(id).index()];
            let NodeKind::Binary(operator, _, right) = node.kind else { continue };
            value = match operator {
                _ if !self.has_room_for_code() => self.ir.emit(Op::Undef, node.ty, &[]),
                Binary::Comma => self.value(right),
                Binary::And | Binary::Or if !self.node(right).cheap => self.short_circuit(operator, value, right),
                _ => self.with_operand(&node, right, |parser, right| {
                    parser.binary_operation(operator, value, right, node.ty)
                }),
            };
        }
        value
    }

    fn short_circuit(&mut self, operator: Binary, left: Value, right: NodeId) -> Value {
        let condition = if operator == Binary::And { left } else { self.ir.unary(Op::LogicalNot, Type::BOOL, left) };
        self.ir.effect(Op::If, &[condition.into(), Operand::literal(0)]);
        let right = self.value(right);
        self.ir.effect(Op::EndIf, &[]);
        self.ir.emit(Op::Phi, Type::BOOL, &[right.into(), left.into()])
    }

    fn conditional_value(&mut self, node: &Node, condition: NodeId, accepted: NodeId, rejected: NodeId) -> Value {
        let condition = self.value(condition);
        if let Some(known) = self
            .ir
            .bits(condition)
            .filter(|_| self.is_constant_expression(accepted) && self.is_constant_expression(rejected))
        {
            return self.value(if known != 0 { accepted } else { rejected });
        }
        if (node.ty.is_scalar() || node.ty.is_vector()) && self.node(accepted).cheap && self.node(rejected).cheap {
            let (a, b) = (self.value(accepted), self.value(rejected));
            return self
                .flagged(node, |parser| parser.ir.op(Op::Select, node.ty, &[condition.into(), a.into(), b.into()]));
        }
        self.ir.effect(Op::If, &[condition.into(), Operand::literal(0)]);
        let a = self.value(accepted);
        self.ir.effect(Op::Else, &[]);
        let b = self.value(rejected);
        let end = self.ir.effect(Op::EndIf, &[]);
        if node.ty == Type::VOID {
            end
        } else {
            self.flagged(node, |parser| parser.ir.emit(Op::Phi, node.ty, &[a.into(), b.into()]))
        }
    }

    fn run_time_length(&mut self, array: NodeId, scalar: Scalar) -> Value {
        let node = *self.node(array);
        let length = match (self.ir.types.kind(node.ty), node.kind) {
            (TypeKind::CooperativeMatrix(matrix), _) => {
                let op =
                    if matrix.usage.is_some() { Op::CooperativeMatrixLengthKHR } else { Op::CooperativeMatrixLengthNV };
                self.ir.op(op, Type::U32, &[node.ty.into()])
            }
            (_, NodeKind::Part(block, member)) => {
                let block = self.pointer(block);
                self.ir.emit(
                    Op::ArrayLength,
                    Type::of(Scalar::integer(scalar.bits(), false)),
                    &[block.into(), Operand::literal(member)],
                )
            }
            _ => self.ir.emit(Op::Undef, Type::U32, &[]),
        };
        self.ir.convert(length, scalar)
    }
}
