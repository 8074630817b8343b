//! Assignments, increments, and what can be written (GLSL 4.60 §5.8).

use halfshade_ir::spv::{BuiltIn, ExecutionMode, StorageClass};
use halfshade_ir::{Scalar, Stage, Type, TypeKind};

use super::{Binary, Node, NodeId, NodeKind};
use crate::extension::Ext;
use crate::parse::{Marks, Parser, TokenId, VariableId};
use crate::table::gate::Gate;
use crate::table::layout::ModeGroup;
use crate::table::variable::Origin;
use crate::token::Kind;

const SPECIALIZED_COPIES: Gate = Gate::extension(&[Ext::EXT_spec_constant_composites]);

impl Parser {
    /// The node from which a node in memory is reached by members, indices and swizzles, and the step after it.
    pub fn access_root(&self, mut id: NodeId) -> (NodeId, Option<NodeId>) {
        let mut step = None;
        while let NodeKind::Part(base, _) | NodeKind::Index(base, _) | NodeKind::Swizzle(base, _) = self.node(id).kind {
            (step, id) = (Some(id), base);
        }
        (id, step)
    }

    /// The variable that a node is part of.
    pub fn root_variable(&self, id: NodeId) -> Option<VariableId> {
        if let NodeKind::Variable(variable) = self.node(self.access_root(id).0).kind { Some(variable) } else { None }
    }

    /// The built-in that a node is part of, if it is a variable of its own.
    pub fn root_builtin(&self, id: NodeId) -> Option<BuiltIn> {
        match self.variable(self.root_variable(id)?).builtin?.origin {
            Origin::Variable(_, builtin) => Some(builtin),
            _ => None,
        }
    }

    /// Whether a node can be written. If not, that is reported.
    #[inline]
    pub fn check_writable(&mut self, id: NodeId, token: TokenId) -> bool {
        let node = self.node(id);
        let is_plain = node.class == Some(StorageClass::Function) && node.marks.is_empty() && node.ty.is_numeric();
        (is_plain && !matches!(node.kind, NodeKind::Swizzle(..))) || self.check_other_target(id, token)
    }

    fn check_other_target(&mut self, id: NodeId, token: TokenId) -> bool {
        let node = *self.node(id);
        let fault = match node.class {
            _ if node.ty == Type::ERROR => return false,
            _ if node.marks.contains(Marks::CONST) => "a `const` variable cannot be written",
            None => "this expression is no variable, so it cannot be written",
            _ if node.marks.contains(Marks::READ_ONLY) => "`readonly` memory cannot be written",
            Some(StorageClass::Input) => "a stage input cannot be written",
            Some(
                StorageClass::Uniform
                | StorageClass::UniformConstant
                | StorageClass::PushConstant
                | StorageClass::AtomicCounter,
            ) => "a uniform cannot be written",
            Some(StorageClass::ShaderRecordBufferKHR) => "a shader record cannot be written",
            Some(StorageClass::HitAttributeKHR) if self.dialect.stage != Stage::Intersection => {
                "only an intersection shader can write a hit attribute"
            }
            Some(StorageClass::TaskPayloadWorkgroupEXT) if self.dialect.stage != Stage::Task => {
                "only a task shader can write the task payload"
            }
            _ if matches!(node.kind, NodeKind::Swizzle(_, swizzle) if swizzle.repeats()) => {
                "a swizzle that repeats a component cannot be written"
            }
            Some(StorageClass::Output) => return self.check_output_target(id, token),
            _ => return true,
        };
        self.error(token, fault);
        false
    }

    fn check_output_target(&mut self, id: NodeId, token: TokenId) -> bool {
        match self.root_builtin(id) {
            Some(BuiltIn::FragDepth) if self.dialect.is_es() && self.modes.has(ExecutionMode::EarlyFragmentTests) => {
                self.error(token, "`gl_FragDepth` cannot be written with `early_fragment_tests`");
            }
            Some(BuiltIn::FragDepth) => self.modes.set_default(ExecutionMode::DepthReplacing, ModeGroup::Alone, None),
            Some(BuiltIn::FragStencilRefEXT) => {
                self.modes.set_default(ExecutionMode::StencilRefReplacingEXT, ModeGroup::Alone, None)
            }
            _ => {}
        }
        let (root, step) = self.access_root(id);
        if self.dialect.stage != Stage::TessControl
            || self.node(root).marks.contains(Marks::PATCH)
            || self.ir.types.as_array(self.node(root).ty).is_none()
        {
            return true;
        }
        let is_own = match step.map(|step| self.node(step).kind) {
            Some(NodeKind::Index(_, index)) => self.root_builtin(index) == Some(BuiltIn::InvocationId),
            Some(_) => false,
            None => true,
        };
        self.ensure(is_own, token, "a tessellation control shader can write only its own vertex, at `gl_InvocationID`")
    }

    /// Whether values of a type can be copied as a whole. If not, that is reported.
    #[inline]
    pub fn check_copy(&mut self, ty: Type, token: TokenId) -> bool {
        ty.is_numeric()
            || (self.ensure(!self.is_stateful(ty), token, "an object of this type cannot be assigned")
                && (!self.ir.types.contents(ty).specialized_array
                    || self.require(&SPECIALIZED_COPIES, token, "copying an array of a specialized size")))
    }

    pub(super) fn assignment(
        &mut self,
        operator: Option<Binary>,
        target: NodeId,
        value: NodeId,
        token: TokenId,
    ) -> NodeId {
        let left = *self.node(target);
        if !self.check_writable(target, token)
            || !(left.ty.is_numeric() || (self.require_sized(left.ty, token) && self.check_copy(left.ty, token)))
        {
            return self.poison(token);
        }
        let value = match operator {
            None => self.coerce(value, left.ty, token, "assign"),
            Some(operator) => {
                let right = self.node(value).ty;
                let (a, b) = self.stand_ins(operator, left.ty, right).unwrap_or((left.ty, right));
                match self.binary_typing(operator, a, b) {
                    Some((_, to_right, ty)) if ty == a => self.convert_to(value, to_right.or(b.scalar())),
                    _ => self.no_operator(token, &[left.ty, right]),
                }
            }
        };
        if self.node(value).ty == Type::ERROR {
            return value;
        }
        self.propagate_precision(value, left.precision);
        let node = self.derived(NodeKind::Assign(operator, target, value), left.ty, token, &[target, value]);
        self.add_node(Node { constant: false, cheap: false, ..node })
    }

    /// The types in which `+=` and its kin compute, if an operand can only be stored.
    #[inline]
    fn stand_ins(&self, operator: Binary, left: Type, right: Type) -> Option<(Type, Type)> {
        let (wide_left, wide_right) = (self.stand_in(left), self.stand_in(right));
        let (to, from) = wide_left.or(wide_right).and(left.scalar().zip(right.scalar()))?;
        let (a, is_shift) = (wide_left.unwrap_or(to), matches!(operator, Binary::ShiftLeft | Binary::ShiftRight));
        let b = if is_shift { wide_right.unwrap_or(from) } else { a };
        (is_shift || from == to || self.scalar_fit(from, to).is_some())
            .then(|| (left.with_scalar(a), right.with_scalar(b)))
    }

    /// `++` or `--`, which is the token.
    pub(super) fn increment(&mut self, target: NodeId, token: TokenId, postfix: bool) -> NodeId {
        let ty = self.node(target).ty;
        let is_cooperative = matches!(self.ir.types.kind(ty), TypeKind::CooperativeMatrix(_));
        if self.operand_scalar(ty).is_none_or(|scalar| scalar == Scalar::Bool) || is_cooperative {
            return self.no_operator(token, &[ty]);
        }
        if !self.check_writable(target, token) {
            return self.poison(token);
        }
        let step = if self.token(token).kind == Kind::PlusPlus { Binary::Add } else { Binary::Subtract };
        let node = self.derived(NodeKind::Increment { target, step, postfix }, ty, token, &[target]);
        self.add_node(Node { constant: false, cheap: false, ..node })
    }
}
