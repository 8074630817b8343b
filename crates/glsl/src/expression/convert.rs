//! Implicit conversions (GLSL 4.60 §4.1.10, GL_EXT_shader_explicit_arithmetic_types).

use halfshade_ir::{Scalar, ScalarSet, Type, TypeKind};

use super::{NodeId, NodeKind};
use crate::extension::Ext::*;
use crate::extension::ExtSet;
use crate::parse::{Parser, TokenId};
use crate::table::gate::{Gate, NEVER};

/// Any of these brings the conversions of all the sized types, those that the shader can only store included.
const EXPLICIT_TYPES: ExtSet = ExtSet::of(&[
    EXT_shader_explicit_arithmetic_types_int8,
    EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_explicit_arithmetic_types_int32,
    EXT_shader_explicit_arithmetic_types_int64,
    EXT_shader_explicit_arithmetic_types_float16,
    EXT_shader_explicit_arithmetic_types_float32,
    EXT_shader_explicit_arithmetic_types_float64,
    NV_gpu_shader5,
]);
const CONVERSIONS: Gate = Gate::DESKTOP.or(&[EXT_shader_implicit_conversions]);
const TO_UNSIGNED: Gate = Gate::since(400, NEVER).or(&[ARB_gpu_shader5, EXT_shader_implicit_conversions]);

/// How well an argument suits a parameter, from best to worst (GLSL 4.60 §6.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// To `int` from a narrower integer, or to the next wider floating-point type.
    Promotion,
    /// Among integers, or among floating-point types.
    Widening,
    IntegerToFloat,
    IntegerToDouble,
}

impl Parser {
    pub fn has_explicit_types(&self) -> bool {
        self.dialect.extensions.intersects(EXPLICIT_TYPES)
    }

    /// How a scalar converts implicitly, if it does.
    pub fn scalar_fit(&self, from: Scalar, to: Scalar) -> Option<Fit> {
        if from == to {
            return Some(Fit::Exact);
        }
        let fit = match (from, to) {
            (Scalar::Bool, _) | (_, Scalar::Bool) => return None,
            (Scalar::UE8M0, _) | (Scalar::E2M3, Scalar::E5M2) => return None,
            _ if ScalarSet::MICROSCALING.has(to) => return None,
            _ if ScalarSet::ENCODED.has(from) => {
                // `float` is the best home, since every built-in function takes it.
                let fit = if to == Scalar::F32 { Fit::Promotion } else { Fit::Widening };
                return (to.is_float() && to.bits() > from.bits()).then_some(fit);
            }
            _ if ScalarSet::ENCODED.has(to) => return None,
            (Scalar::F16, Scalar::F32) | (Scalar::F32, Scalar::F64) => Fit::Promotion,
            (Scalar::F16, Scalar::F64) => Fit::Widening,
            _ if from.is_float() || to.bits() < from.bits() => return None,
            (_, Scalar::F64) => Fit::IntegerToDouble,
            _ if to.is_float() => Fit::IntegerToFloat,
            _ if to.bits() == from.bits() && to.is_signed() => return None,
            (_, Scalar::I32) => Fit::Promotion,
            _ => Fit::Widening,
        };
        let in_core = CONVERSIONS.in_language(&self.dialect)
            && !self.ir.storage_only.has(from)
            && !self.ir.storage_only.has(to)
            && ((from, to) != (Scalar::I32, Scalar::U32) || TO_UNSIGNED.in_language(&self.dialect));
        (in_core || self.has_explicit_types()).then_some(fit)
    }

    /// How a value of one type converts implicitly to another, if it does.
    #[inline]
    pub fn fit(&mut self, from: Type, to: Type) -> Option<Fit> {
        if from == to {
            return Some(Fit::Exact);
        }
        let (source, target) = (self.ir.types.component(from)?, self.ir.types.component(to)?);
        if self.ir.types.contents(from).cooperative || !self.same_shape(from, to) {
            return None;
        }
        self.scalar_fit(source, target)
    }

    /// Whether two types differ at most by their component type. A specialized length may turn out to be any other.
    pub fn same_shape(&mut self, a: Type, b: Type) -> bool {
        match (self.ir.types.kind(a), self.ir.types.kind(b)) {
            (TypeKind::Numeric, TypeKind::Numeric) => a.with_scalar(Scalar::Bool) == b.with_scalar(Scalar::Bool),
            _ => self.ir.types.with_component(a, Scalar::F32) == self.ir.types.with_component(b, Scalar::F32),
        }
    }

    /// The type that two operands are brought to.
    #[inline]
    pub fn common_scalar(&self, a: Scalar, b: Scalar) -> Option<Scalar> {
        if a == b || self.scalar_fit(a, b).is_some() { Some(b) } else { self.scalar_fit(b, a).map(|_| a) }
    }

    /// The node with another component type. The caller has decided that it may be converted.
    #[inline]
    pub fn convert(&mut self, id: NodeId, to: Scalar) -> NodeId {
        let node = *self.node(id);
        if self.ir.types.component(node.ty).is_none_or(|from| from == to) {
            return id;
        }
        let ty = self.ir.types.with_component(node.ty, to);
        self.add_node(self.derived(NodeKind::Convert(id), ty, node.token, &[id]))
    }

    /// The node as a `ty`, converted implicitly. If it cannot be, the error says that it cannot `action` it.
    #[inline]
    pub fn coerce(&mut self, id: NodeId, ty: Type, token: TokenId, action: &str) -> NodeId {
        if self.node(id).ty == ty { id } else { self.coerce_other(id, ty, token, action) }
    }

    fn coerce_other(&mut self, id: NodeId, ty: Type, token: TokenId, action: &str) -> NodeId {
        let from = self.node(id).ty;
        if let (Some(_), Some(scalar)) = (self.fit(from, ty), self.ir.types.component(ty)) {
            return self.convert(id, scalar);
        }
        if from != Type::ERROR && ty != Type::ERROR {
            let (found, wanted) = (self.spell(from), self.spell(ty));
            let message = match action {
                "initialize" => format!("cannot initialize a `{wanted}` with a `{found}`"),
                "assign" => format!("cannot assign a `{found}` to a `{wanted}`"),
                _ => format!("cannot {action} a `{found}` as a `{wanted}`"),
            };
            if from.is_numeric() && ty.is_numeric() {
                self.error_with_hint(token, message, format!("convert it explicitly: `{wanted}(...)`"));
            } else {
                self.error(token, message);
            }
        }
        self.poison(token)
    }

    /// The node, if it is a scalar `bool`.
    #[inline]
    pub fn boolean(&mut self, id: NodeId) -> NodeId {
        match *self.node(id) {
            super::Node { ty: Type::BOOL | Type::ERROR, .. } => id,
            node => self.fail(node.token, format!("a condition must be a `bool`, not a `{}`", self.spell(node.ty))),
        }
    }
}
