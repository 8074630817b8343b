//! Drawing to several views, viewports and layers at once: GL_EXT_multiview, GL_OVR_multiview, and NVIDIA's viewport
//! masks, stereo views, per-view attributes and passthrough geometry shaders.

use halfshade_ir::Type;
use halfshade_ir::spv::{BuiltIn, Decoration, ExecutionMode};

use crate::extension::Ext::*;
use crate::language::VEC4;
use crate::parse::{Parser, Qualifiers};
use crate::table::Table;
use crate::table::gate::{Gate, Stages};
use crate::table::layout::{Effect, ModeGroup, layout, places};
use crate::table::variable::{Length, Origin, VariableRow, input, member};

pub const COUNT: &str = "num_views";
pub const PASSTHROUGH: Effect = Effect::Decorate(Decoration::PassthroughNV);

const OVR: Gate = Gate::extension(&[OVR_multiview, OVR_multiview2]);
const MASKS: Gate = Gate::extension(&[NV_viewport_array2]).stages(Stages::VERTEX_PIPELINE);
const STEREO: Gate = Gate::extension(&[NV_stereo_view_rendering]).stages(Stages::VERTEX_PIPELINE);
const PER_VIEW: Gate = Gate::extension(&[NVX_multiview_per_view_attributes]).stages(Stages::VERTEX_PIPELINE);
const ONE_VERTEX: Stages = Stages::VERTEX_PIPELINE.difference(Stages::TESS_CONTROL);
const OPEN: Length = Length::Implicit(None);

/// These are members of `gl_in` and `gl_out`, but variables of their own where a stage writes one vertex.
pub const VIEWPORT_MASK: VariableRow =
    member("gl_ViewportMask", Type::I32, BuiltIn::ViewportMaskNV, &MASKS).array(OPEN);
pub const SECONDARY_POSITION: VariableRow =
    member("gl_SecondaryPositionNV", VEC4, BuiltIn::SecondaryPositionNV, &STEREO);
pub const SECONDARY_MASK: VariableRow =
    member("gl_SecondaryViewportMaskNV", Type::I32, BuiltIn::SecondaryViewportMaskNV, &STEREO).array(OPEN);
pub const POSITION_PER_VIEW: VariableRow =
    member("gl_PositionPerViewNV", VEC4, BuiltIn::PositionPerViewNV, &PER_VIEW).array(OPEN);
pub const MASK_PER_VIEW: VariableRow =
    member("gl_ViewportMaskPerViewNV", Type::I32, BuiltIn::ViewportMaskPerViewNV, &PER_VIEW).array(OPEN);

const fn alone(row: VariableRow, gate: &'static Gate) -> VariableRow {
    let Origin::Member(builtin) = row.origin else { return row };
    VariableRow { origin: Origin::Variable(crate::parse::Storage::Out, builtin), gate, ..row }
}

pub const TABLE: Table = Table {
    layouts: &[
        layout(COUNT, Effect::Named(COUNT), places!(IN | DEFAULT), &OVR.stages(Stages::VERTEX))
            .range(1, i32::MAX as u32),
        layout("viewport_relative", Effect::Decorate(Decoration::ViewportRelativeNV), places!(OUT | VARIABLE), &MASKS),
        layout(
            "secondary_view_offset",
            Effect::Decorate(Decoration::SecondaryViewportRelativeNV),
            places!(OUT | VARIABLE),
            &STEREO,
        )
        .number(),
        layout(
            "passthrough",
            PASSTHROUGH,
            places!(IN | VARIABLE | BLOCK | MEMBER),
            &Gate::extension(&[NV_geometry_shader_passthrough]).stages(Stages::GEOMETRY),
        ),
    ],
    variables: &[
        input(
            "gl_ViewIndex",
            Type::I32,
            BuiltIn::ViewIndex,
            &Gate::extension(&[EXT_multiview])
                .stages(Stages::VERTEX_PIPELINE.union(Stages::FRAGMENT).union(Stages::MESH)),
        ),
        input("gl_ViewID_OVR", Type::U32, BuiltIn::ViewIndex, &OVR.stages(Stages::VERTEX.union(Stages::FRAGMENT))),
        alone(VIEWPORT_MASK, &MASKS.stages(ONE_VERTEX)),
        alone(SECONDARY_POSITION, &STEREO.stages(ONE_VERTEX)),
        alone(SECONDARY_MASK, &STEREO.stages(ONE_VERTEX)),
        alone(POSITION_PER_VIEW, &PER_VIEW.stages(ONE_VERTEX)),
        alone(MASK_PER_VIEW, &PER_VIEW.stages(ONE_VERTEX)),
    ],
    ..Table::EMPTY
};

/// Takes note of a stage input or output, or of a member of a block of them.
pub fn declare(parser: &mut Parser, qualifiers: &Qualifiers) {
    parser.interface.graphics.passes_through |= parser.layout_item(qualifiers, PASSTHROUGH).is_some();
}

/// GL_NV_viewport_array2 lets a tessellation control shader declare these outputs, but Vulkan lets it use neither.
pub fn finish_control(parser: &mut Parser) {
    for index in 0..parser.interface.builtins.len() {
        let variable = *parser.variable(parser.interface.builtins[index]);
        let origin = variable.builtin.map(|row| row.origin);
        let is_layer = matches!(origin, Some(Origin::Variable(_, BuiltIn::Layer | BuiltIn::ViewportIndex)));
        if is_layer && variable.used && parser.dialect.target.is_vulkan() {
            parser.error_about(
                variable.token,
                "has no place in Vulkan's tessellation control stage: set it in a later one",
            );
        }
    }
}

/// A passthrough geometry shader puts out the primitive that it takes in.
pub fn finish_passthrough(parser: &mut Parser) {
    if !parser.interface.graphics.passes_through {
        return;
    }
    let (primitive, vertices) = match parser.modes.of_group(ModeGroup::InputPrimitive) {
        Some(ExecutionMode::InputPoints) => (ExecutionMode::OutputPoints, 1),
        Some(ExecutionMode::InputLines) => (ExecutionMode::OutputLineStrip, 2),
        Some(ExecutionMode::Triangles) => (ExecutionMode::OutputTriangleStrip, 3),
        _ => return,
    };
    parser.modes.set_default(primitive, ModeGroup::OutputPrimitive, None);
    parser.modes.set_default(ExecutionMode::OutputVertices, ModeGroup::Alone, Some(vertices));
}
