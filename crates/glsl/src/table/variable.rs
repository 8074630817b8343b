//! Rows for built-in variables and constants.

use halfshade_ir::spv::BuiltIn;
use halfshade_ir::{Type, Value};

use super::gate::Gate;
use crate::expression::NodeId;
use crate::parse::{Marks, Parser, Precision, Storage, TokenId};
use crate::resources::Limit;

#[derive(Clone, Copy)]
pub enum Origin {
    Variable(Storage, BuiltIn),
    /// A variable that SPIR-V has no built-in for.
    Plain(Storage),
    /// A member of a built-in block, in the block's own list of members.
    Member(BuiltIn),
    /// A built-in block's instance, or a member of one that has no instance name.
    Block(&'static BlockRow),
    Constant(i64),
    /// A resource limit, or a vector of three.
    Limit(&'static [Limit]),
    Custom(fn(&mut Parser, TokenId) -> NodeId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    NotAnArray,
    Fixed(u32),
    Limit(Limit),
    /// Sized by a redeclaration or by the indices used, up to a limit.
    Implicit(Option<Limit>),
}

/// Rows of one name differ in their gates; the first that is open counts.
#[derive(Clone, Copy)]
pub struct VariableRow {
    pub name: &'static str,
    pub ty: Type,
    pub length: Length,
    pub origin: Origin,
    pub marks: Marks,
    pub desktop_precision: Precision,
    pub es_precision: Precision,
    pub gate: &'static Gate,
    /// Runs when the name is first used, with the variable's pointer.
    pub on_declare: Option<fn(&mut Parser, Value, TokenId)>,
}

/// A built-in interface block such as `gl_PerVertex`. It is declared on first use, unless the shader redeclares it.
pub struct BlockRow {
    pub name: &'static str,
    /// A block with an instance name is an array, with one element for each vertex or primitive.
    pub instance: Option<&'static str>,
    pub storage: Storage,
    pub marks: Marks,
    pub members: &'static [VariableRow],
}

pub const fn variable(name: &'static str, ty: Type, origin: Origin, gate: &'static Gate) -> VariableRow {
    VariableRow {
        name,
        ty,
        length: Length::NotAnArray,
        origin,
        marks: Marks::empty(),
        desktop_precision: Precision::High,
        es_precision: Precision::High,
        gate,
        on_declare: None,
    }
}

pub const fn input(name: &'static str, ty: Type, builtin: BuiltIn, gate: &'static Gate) -> VariableRow {
    variable(name, ty, Origin::Variable(Storage::In, builtin), gate)
}

pub const fn output(name: &'static str, ty: Type, builtin: BuiltIn, gate: &'static Gate) -> VariableRow {
    variable(name, ty, Origin::Variable(Storage::Out, builtin), gate)
}

pub const fn member(name: &'static str, ty: Type, builtin: BuiltIn, gate: &'static Gate) -> VariableRow {
    variable(name, ty, Origin::Member(builtin), gate)
}

/// A name that leads to a built-in block: its block name, its instance name or a member of it.
pub const fn in_block(name: &'static str, block: &'static BlockRow, gate: &'static Gate) -> VariableRow {
    variable(name, Type::VOID, Origin::Block(block), gate)
}

pub const fn constant(name: &'static str, ty: Type, value: i64, gate: &'static Gate) -> VariableRow {
    variable(name, ty, Origin::Constant(value), gate)
}

impl VariableRow {
    /// Whether a shader may declare it again, to give it a size or a qualifier.
    pub fn is_redeclarable(&self) -> bool {
        use BuiltIn as B;
        let (Origin::Variable(_, builtin) | Origin::Member(builtin)) = self.origin else { return false };
        matches!(self.length, Length::Implicit(_))
            || matches!(builtin, B::Position | B::PointSize | B::Layer | B::PrimitiveShadingRateKHR)
            || matches!(builtin, B::FragCoord | B::FragDepth | B::FragStencilRefEXT | B::ShadingRateKHR)
    }

    pub const fn array(self, length: Length) -> VariableRow {
        VariableRow { length, ..self }
    }

    pub const fn marks(self, marks: Marks) -> VariableRow {
        VariableRow { marks, ..self }
    }

    pub const fn on_declare(self, routine: fn(&mut Parser, Value, TokenId)) -> VariableRow {
        VariableRow { on_declare: Some(routine), ..self }
    }

    pub const fn es_precision(self, es_precision: Precision) -> VariableRow {
        VariableRow { es_precision, ..self }
    }

    pub const fn mediump(self) -> VariableRow {
        VariableRow { desktop_precision: Precision::Medium, es_precision: Precision::Medium, ..self }
    }
}
