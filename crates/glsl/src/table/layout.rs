//! Rows for the names inside `layout(...)`.

use halfshade_ir::Scalar;
use halfshade_ir::layout::Rule;
use halfshade_ir::spv::{BuiltIn, Decoration, ExecutionMode, ImageFormat};

use super::gate::Gate;

bitflags::bitflags! {
    /// Where a layout qualifier may stand: with which storage, on which form of declaration.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Places: u16 {
        const IN = 1;
        const OUT = 1 << 1;
        const UNIFORM = 1 << 2;
        const BUFFER = 1 << 3;
        const SHARED = 1 << 4;
        const CONST = 1 << 5;
        /// The storage classes of extensions, such as a ray payload.
        const OTHER = 1 << 6;

        const VARIABLE = 1 << 8;
        const BLOCK = 1 << 9;
        const MEMBER = 1 << 10;
        /// A declaration of the qualifiers alone, such as `layout(triangles) in;`.
        const DEFAULT = 1 << 11;
    }
}

/// The union of some [`Places`], in a constant.
macro_rules! places {
    ($($place:ident)|*) => { $crate::table::layout::Places::empty()$(.union($crate::table::layout::Places::$place))* };
}
pub(crate) use places;

/// Execution modes of one group exclude each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeGroup {
    Alone,
    InputPrimitive,
    OutputPrimitive,
    Spacing,
    VertexOrder,
    Depth,
    Stencil { back: bool },
    Named(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Decorates the variable or member, with the value if there is one.
    Decorate(Decoration),
    /// Sets an execution mode, with the value if there is one.
    Mode(ExecutionMode, ModeGroup),
    Rule(Rule),
    RowMajor(bool),
    /// An image format, with the component type of the images that may have it.
    Format(ImageFormat, Scalar),
    Offset,
    Align,
    PushConstant,
    ConstantId,
    /// The workgroup's size along an axis, and the specialization id of that size.
    LocalSize(usize),
    LocalSizeId(usize),
    BufferReference,
    BufferReferenceAlign,
    /// What only its extension's own code looks for.
    Named(&'static str),
}

impl Effect {
    /// The built-in whose redeclaration is the only variable that the qualifier can stand on.
    pub fn builtin(self) -> Option<BuiltIn> {
        Some(match self {
            Effect::Mode(_, ModeGroup::Depth) => BuiltIn::FragDepth,
            Effect::Mode(_, ModeGroup::Stencil { .. }) => BuiltIn::FragStencilRefEXT,
            Effect::Mode(ExecutionMode::OriginUpperLeft | ExecutionMode::PixelCenterInteger, _) => BuiltIn::FragCoord,
            Effect::Decorate(Decoration::OverrideCoverageNV) => BuiltIn::SampleMask,
            Effect::Decorate(Decoration::ViewportRelativeNV | Decoration::SecondaryViewportRelativeNV) => {
                BuiltIn::Layer
            }
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    None,
    /// `= N`, in this range.
    Integer(u32, u32),
}

pub struct LayoutRow {
    pub name: &'static str,
    pub effect: Effect,
    pub argument: Argument,
    pub places: Places,
    pub gate: &'static Gate,
}

pub const fn layout(name: &'static str, effect: Effect, places: Places, gate: &'static Gate) -> LayoutRow {
    LayoutRow { name, effect, argument: Argument::None, places, gate }
}

impl LayoutRow {
    pub const fn range(self, least: u32, most: u32) -> LayoutRow {
        LayoutRow { argument: Argument::Integer(least, most), ..self }
    }

    pub const fn number(self) -> LayoutRow {
        self.range(0, i32::MAX as u32)
    }
}
