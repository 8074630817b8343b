//! Typed expressions. A full expression is typed into a postorder buffer before it is emitted, because overloads,
//! `out` arguments, `?:` and precision all depend on what comes later. Constant parts are folded as they are made.

mod access;
mod assign;
mod builtin;
mod call;
mod construct;
mod convert;
mod grammar;
mod operator;

use halfshade_ir::spv::StorageClass;
use halfshade_ir::{Flags, List, Type, Value};

pub use self::access::Swizzle;
pub use self::call::Choice;
pub use self::operator::{Binary, Unary};
use crate::parse::{FunctionId, MAX_NESTING, Marks, Parser, Precision, TokenId, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
pub enum NodeKind {
    /// An expression whose error has been reported. What is made of it is poisoned too, without another report.
    Poison,
    /// A constant, a specialization constant or a string.
    Value(Value),
    Variable(VariableId),
    /// A function's name, as the argument of a built-in that calls it.
    Function(FunctionId),
    /// A member, or an element or component at a constant index.
    Part(NodeId, u32),
    Index(NodeId, NodeId),
    /// Two or more components. The operand is never another swizzle.
    Swizzle(NodeId, Swizzle),
    Dereference(NodeId),
    /// A value, put in memory so that it can be indexed at run time.
    Spill(NodeId),
    /// `.length()` where it is not a constant expression.
    Length(NodeId),
    /// To the node's component type.
    Convert(NodeId),
    NonUniform(NodeId),
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    Conditional(NodeId, NodeId, NodeId),
    Assign(Option<Binary>, NodeId, NodeId),
    Increment {
        target: NodeId,
        step: Binary,
        postfix: bool,
    },
    Construct(List),
    Call(FunctionId, List),
    /// An index into the parser's `calls`.
    Builtin(u32),
}

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: NodeKind,
    pub ty: Type,
    pub token: TokenId,
    /// Those of the variable and the members that it is part of. `nonuniformEXT` also spreads through operators.
    pub marks: Marks,
    /// The storage class, if it is in memory.
    pub class: Option<StorageClass>,
    pub precision: Precision,
    /// How deeply emitting it recurses.
    depth: u16,
    /// Whether it is made of constants alone, though perhaps by operations that must wait for run time.
    constant: bool,
    /// Whether it is so small and harmless that evaluating it needlessly beats branching around it.
    pub cheap: bool,
}

impl Node {
    #[inline]
    pub fn flags(&self) -> Flags {
        self.precision.flags()
            | if self.marks.contains(Marks::NON_UNIFORM) { Flags::NON_UNIFORM } else { Flags::empty() }
    }
}

/// How long the node buffers were at some point.
#[derive(Clone, Copy, Default)]
pub struct NodeMark(usize, usize, usize);

impl Parser {
    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    #[inline]
    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }

    #[inline]
    pub fn node_mark(&self) -> NodeMark {
        NodeMark(self.nodes.len(), self.arguments.len(), self.calls.len())
    }

    #[inline]
    pub fn forget_nodes(&mut self, mark: NodeMark) {
        self.nodes.truncate(mark.0);
        self.arguments.truncate(mark.1);
        self.calls.truncate(mark.2);
    }

    #[inline]
    fn push_node(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    #[inline]
    fn leaf(kind: NodeKind, ty: Type, token: TokenId) -> Node {
        Node {
            kind,
            ty,
            token,
            marks: Marks::empty(),
            class: None,
            precision: Precision::None,
            depth: 0,
            constant: false,
            cheap: false,
        }
    }

    pub fn poison(&mut self, token: TokenId) -> NodeId {
        self.push_node(Parser::leaf(NodeKind::Poison, Type::ERROR, token))
    }

    /// Reports an error, and returns the node that stands for the faulty expression.
    #[cold]
    pub fn fail(&mut self, token: TokenId, message: impl Into<String>) -> NodeId {
        self.error(token, message);
        self.poison(token)
    }

    #[inline]
    pub fn value_node(&mut self, value: Value, token: TokenId) -> NodeId {
        self.push_node(Node {
            constant: true,
            cheap: true,
            ..Parser::leaf(NodeKind::Value(value), self.ir[value].ty, token)
        })
    }

    #[inline]
    pub fn variable_node(&mut self, id: VariableId, token: TokenId) -> NodeId {
        let variable = self.variable_mut(id);
        variable.used = true;
        let crate::parse::Variable { value, marks, precision, .. } = *variable;
        let instruction = self.ir[value];
        let (class, is_static) = (instruction.class(), instruction.is_static());
        let kind = if is_static { NodeKind::Value(value) } else { NodeKind::Variable(id) };
        let constant = is_static || (marks.contains(Marks::CONST) && class == Some(StorageClass::Private));
        let is_shared =
            matches!(class, Some(StorageClass::StorageBuffer | StorageClass::Workgroup | StorageClass::Uniform));
        let cheap = !is_shared && !marks.contains(Marks::VOLATILE);
        self.push_node(Node { kind, ty: instruction.ty, token, marks, class, precision, depth: 0, constant, cheap })
    }

    /// A node that is computed from `operands`, with the highest of their precisions. It is not folded.
    #[inline]
    fn derived(&self, kind: NodeKind, ty: Type, token: TokenId, operands: &[NodeId]) -> Node {
        let mut node = Node { constant: true, cheap: true, ..Parser::leaf(kind, ty, token) };
        for &operand in operands {
            let operand = self.node(operand);
            node.precision = node.precision.max(operand.precision);
            node.marks |= operand.marks & Marks::NON_UNIFORM;
            node.depth = node.depth.max(operand.depth + 1);
            node.constant &= operand.constant;
            node.cheap &= operand.cheap;
        }
        if node.precision != Precision::None && self.precision_key(ty).is_none() {
            node.precision = Precision::None;
        }
        node
    }

    /// Adds a node, which becomes a constant if its operands are and its operation can be folded.
    #[inline]
    fn add_node(&mut self, node: Node) -> NodeId {
        if node.depth > MAX_NESTING {
            self.too_deep(node.token);
            return self.poison(node.token);
        }
        let id = self.push_node(node);
        // Deeper operands are no constants by now, except addresses, which are known only as numbers.
        let is_address = matches!(node.kind, NodeKind::Construct(_)) && node.ty == Type::of(halfshade_ir::Scalar::U64);
        if node.constant && (node.depth == 1 || is_address) {
            self.fold(id);
        }
        id
    }

    /// Folding is emitting: the builder turns operations on constants into constants, and any code is taken back.
    fn fold(&mut self, id: NodeId) {
        let length = self.ir.code.len();
        let value = self.value(id);
        self.ir.code.truncate(length);
        if self.ir[value].is_static() {
            let node = self.node_mut(id);
            *node = Node { kind: NodeKind::Value(value), depth: 0, cheap: true, class: None, ..*node };
        }
    }

    /// Moves the nodes from `start` on off the node stack, as an argument list.
    #[inline]
    pub fn take_arguments(&mut self, start: usize) -> List {
        let first = self.arguments.len();
        self.arguments.extend_from_slice(&self.node_stack[start..]);
        self.node_stack.truncate(start);
        List::since(first, &self.arguments)
    }

    #[inline]
    pub fn argument(&self, list: List, index: usize) -> NodeId {
        self.arguments[list.range()][index]
    }

    #[inline]
    pub fn argument_type(&self, list: List, index: usize) -> Type {
        self.node(self.argument(list, index)).ty
    }

    pub fn set_argument(&mut self, list: List, index: usize, node: NodeId) {
        self.arguments[list.range()][index] = node;
    }

    #[inline]
    fn any_poison(&self, list: List) -> bool {
        self.arguments[list.range()].iter().any(|&node| self.node(node).ty == Type::ERROR)
    }

    /// The constant or specialization constant that a node is.
    #[inline]
    pub fn static_value(&self, id: NodeId) -> Option<Value> {
        if let NodeKind::Value(value) = self.node(id).kind {
            Some(value).filter(|&value| self.ir[value].is_static())
        } else {
            None
        }
    }

    pub fn is_constant_expression(&self, id: NodeId) -> bool {
        self.node(id).constant
    }

    pub fn is_integer_scalar(&self, ty: Type) -> bool {
        ty.is_scalar() && ty.scalar().is_some_and(|scalar| scalar.is_integer())
    }

    /// An integer that may depend on specialization constants. Anything else is reported as unfit for `what`.
    pub fn static_integer(&mut self, id: NodeId, what: &str) -> Option<Value> {
        let Node { ty, token, .. } = *self.node(id);
        let value = self.specialized_value(id).filter(|_| self.is_integer_scalar(ty));
        if value.is_none() && ty != Type::ERROR {
            self.error(token, format!("{what} must be a constant integer expression"));
        }
        value
    }

    /// An integer that is known now. Anything else is reported as unfit for `what`.
    pub fn constant_integer(&mut self, id: NodeId, what: &str) -> Option<i128> {
        let value = self.static_integer(id, what)?;
        let integer = self.ir.integer(value);
        if integer.is_none() {
            self.error(self.node(id).token, format!("{what} cannot depend on a specialization constant"));
        }
        integer
    }

    /// Gives the precision of its consumer to an operation whose operands have none (ESSL 3.20 §4.7.3).
    #[inline]
    pub fn propagate_precision(&mut self, id: NodeId, precision: Precision) {
        if !precision.flags().is_empty() && self.node(id).precision == Precision::None {
            self.inherit_precision(id, precision);
        }
    }

    fn inherit_precision(&mut self, mut id: NodeId, precision: Precision) {
        while self.node(id).precision == Precision::None && self.precision_key(self.node(id).ty).is_some() {
            let (next, other) = match self.node(id).kind {
                NodeKind::Unary(_, operand) | NodeKind::Convert(operand) => (operand, None),
                NodeKind::Binary(_, left, right) | NodeKind::Conditional(_, left, right) => (left, Some(right)),
                NodeKind::Construct(arguments) => (self.argument(arguments, 0), None),
                _ => return,
            };
            self.node_mut(id).precision = precision;
            if let Some(other) = other {
                self.inherit_precision(other, precision);
            }
            id = next;
        }
    }
}
