//! The built-in variables of the core stages (GLSL 4.60 §7.1, GL_KHR_vulkan_glsl).

use halfshade_ir::Type;
use halfshade_ir::spv::BuiltIn;

use super::graphics::views;
use super::{UVEC3, VEC2, VEC3, VEC4};
use crate::expression::NodeId;
use crate::extension::Ext::*;
use crate::parse::{Marks, Parser, Precision, Storage, TokenId};
use crate::resources::Limit;
use crate::table::Table;
use crate::table::gate::{Gate, NEVER, Stages};
use crate::table::variable::{BlockRow, Length, Origin, VariableRow, in_block, input, member, output, variable};

const fn only(stages: Stages) -> Gate {
    Gate::ALWAYS.stages(stages)
}

const VERTEX: Gate = only(Stages::VERTEX);
const FRAGMENT: &Gate = &only(Stages::FRAGMENT);
const GEOMETRY: &Gate = &only(Stages::GEOMETRY);
const CONTROL: &Gate = &only(Stages::TESS_CONTROL);
const EVALUATION: &Gate = &only(Stages::TESS_EVALUATION);
const WORKGROUP: &Gate = &only(Stages::WORKGROUP);
const DRAWING: Stages = Stages::VERTEX.union(Stages::TASK).union(Stages::MESH);
const DRAW_PARAMETERS: Gate = Gate::since(460, NEVER).stages(Stages::VERTEX);
const DRAW_PARAMETERS_ARB: Gate = Gate::extension(&[ARB_shader_draw_parameters]).stages(Stages::VERTEX);
const SAMPLES: &Gate =
    &Gate::since(400, 320).or(&[OES_sample_variables, ARB_sample_shading, ARB_gpu_shader5]).stages(Stages::FRAGMENT);
const LAYERED: &Gate = &Gate::since(0, 320).or(&[EXT_geometry_shader, OES_geometry_shader]).stages(Stages::FRAGMENT);
const EARLY_LAYER: &Gate = &Gate::extension(&[ARB_shader_viewport_layer_array, NV_viewport_array2])
    .stages(Stages::VERTEX.union(Stages::TESSELLATION));
const CULLING: Gate = Gate::since(450, NEVER);

const MASK_WORDS: Length = Length::Implicit(Some(Limit::MaxSamples));
pub const CLIP: Length = Length::Implicit(Some(Limit::MaxClipDistances));
pub const CULL: Length = Length::Implicit(Some(Limit::MaxCullDistances));

const POSITION: VariableRow = member("gl_Position", VEC4, BuiltIn::Position, &Gate::ALWAYS);
const CLIP_DISTANCE: VariableRow =
    member("gl_ClipDistance", Type::F32, BuiltIn::ClipDistance, &Gate::DESKTOP).array(CLIP);
const CULL_DISTANCE: VariableRow = member("gl_CullDistance", Type::F32, BuiltIn::CullDistance, &CULLING).array(CULL);
const GEOMETRY_SIZE: &Gate = &Gate::DESKTOP.or(&[EXT_geometry_point_size, OES_geometry_point_size]);
const TESSELLATION_SIZE: &Gate = &Gate::DESKTOP.or(&[EXT_tessellation_point_size, OES_tessellation_point_size]);

/// `gl_PerVertex`. In ESSL, its point size has an extension for each stage.
macro_rules! per_vertex {
    ($instance:expr, $storage:ident, $point_size:expr $(, $more:ident)*) => {
        &BlockRow {
            name: "gl_PerVertex",
            instance: $instance,
            storage: Storage::$storage,
            marks: Marks::empty(),
            members: &[
                POSITION,
                member("gl_PointSize", Type::F32, BuiltIn::PointSize, $point_size),
                CLIP_DISTANCE,
                CULL_DISTANCE,
                $(views::$more),*
            ],
        }
    };
}

const VERTEX_OUTPUT: &BlockRow = per_vertex!(None, Out, &Gate::ALWAYS);
const EVALUATION_OUTPUT: &BlockRow = per_vertex!(None, Out, TESSELLATION_SIZE);
const GEOMETRY_OUTPUT: &BlockRow = per_vertex!(None, Out, GEOMETRY_SIZE);
const PATCH_INPUTS: &BlockRow =
    per_vertex!(Some("gl_in"), In, TESSELLATION_SIZE, SECONDARY_POSITION, POSITION_PER_VIEW);
const GEOMETRY_INPUTS: &BlockRow = per_vertex!(Some("gl_in"), In, GEOMETRY_SIZE, SECONDARY_POSITION, POSITION_PER_VIEW);
const PATCH_OUTPUTS: &BlockRow = per_vertex!(
    Some("gl_out"),
    Out,
    TESSELLATION_SIZE,
    VIEWPORT_MASK,
    SECONDARY_POSITION,
    SECONDARY_MASK,
    POSITION_PER_VIEW,
    MASK_PER_VIEW
);

/// The names that lead to each stage's block of outputs, and then the other rows.
macro_rules! variables {
    ($($stage:ident $block:ident,)*; $($rows:expr,)*) => {
        &[
            $(
                in_block("gl_PerVertex", $block, &only(Stages::$stage)),
                in_block("gl_Position", $block, &only(Stages::$stage)),
                in_block("gl_PointSize", $block, &only(Stages::$stage)),
                in_block("gl_ClipDistance", $block, &Gate::DESKTOP.stages(Stages::$stage)),
                in_block("gl_CullDistance", $block, &CULLING.stages(Stages::$stage)),
            )*
            $($rows,)*
        ]
    };
}

pub const TABLE: Table = Table {
    variables: variables! {
        VERTEX VERTEX_OUTPUT,
        TESS_EVALUATION EVALUATION_OUTPUT,
        GEOMETRY GEOMETRY_OUTPUT,
        ;
        in_block("gl_PerVertex", PATCH_INPUTS, &only(Stages::TESSELLATION)),
        in_block("gl_in", PATCH_INPUTS, &only(Stages::TESSELLATION)),
        in_block("gl_PerVertex", GEOMETRY_INPUTS, GEOMETRY),
        in_block("gl_in", GEOMETRY_INPUTS, GEOMETRY),
        in_block("gl_PerVertex", PATCH_OUTPUTS, CONTROL),
        in_block("gl_out", PATCH_OUTPUTS, CONTROL),
        // Vertex
        input("gl_VertexIndex", Type::I32, BuiltIn::VertexIndex, &VERTEX.vulkan()),
        input("gl_InstanceIndex", Type::I32, BuiltIn::InstanceIndex, &VERTEX.vulkan()),
        input("gl_VertexID", Type::I32, BuiltIn::VertexId, &VERTEX.opengl()),
        input("gl_InstanceID", Type::I32, BuiltIn::InstanceId, &VERTEX.opengl()),
        input("gl_BaseVertex", Type::I32, BuiltIn::BaseVertex, &DRAW_PARAMETERS),
        input("gl_BaseInstance", Type::I32, BuiltIn::BaseInstance, &DRAW_PARAMETERS),
        input("gl_DrawID", Type::I32, BuiltIn::DrawIndex, &DRAW_PARAMETERS.stages(DRAWING)),
        input("gl_BaseVertexARB", Type::I32, BuiltIn::BaseVertex, &DRAW_PARAMETERS_ARB),
        input("gl_BaseInstanceARB", Type::I32, BuiltIn::BaseInstance, &DRAW_PARAMETERS_ARB),
        input("gl_DrawIDARB", Type::I32, BuiltIn::DrawIndex, &DRAW_PARAMETERS_ARB.stages(DRAWING)),
        output("gl_Layer", Type::I32, BuiltIn::Layer, EARLY_LAYER),
        output("gl_ViewportIndex", Type::I32, BuiltIn::ViewportIndex, EARLY_LAYER),
        // Tessellation
        input("gl_PatchVerticesIn", Type::I32, BuiltIn::PatchVertices, &only(Stages::TESSELLATION)),
        input("gl_PrimitiveID", Type::I32, BuiltIn::PrimitiveId, &only(Stages::TESSELLATION)),
        input("gl_InvocationID", Type::I32, BuiltIn::InvocationId, CONTROL),
        output("gl_TessLevelOuter", Type::F32, BuiltIn::TessLevelOuter, CONTROL)
            .array(Length::Fixed(4))
            .marks(Marks::PATCH),
        output("gl_TessLevelInner", Type::F32, BuiltIn::TessLevelInner, CONTROL)
            .array(Length::Fixed(2))
            .marks(Marks::PATCH),
        input("gl_TessLevelOuter", Type::F32, BuiltIn::TessLevelOuter, EVALUATION)
            .array(Length::Fixed(4))
            .marks(Marks::PATCH),
        input("gl_TessLevelInner", Type::F32, BuiltIn::TessLevelInner, EVALUATION)
            .array(Length::Fixed(2))
            .marks(Marks::PATCH),
        input("gl_TessCoord", VEC3, BuiltIn::TessCoord, EVALUATION),
        // Geometry
        input("gl_PrimitiveIDIn", Type::I32, BuiltIn::PrimitiveId, GEOMETRY),
        input(
            "gl_InvocationID",
            Type::I32,
            BuiltIn::InvocationId,
            &Gate::since(400, 0).or(&[ARB_gpu_shader5, NV_gpu_shader5]).stages(Stages::GEOMETRY),
        ),
        output("gl_PrimitiveID", Type::I32, BuiltIn::PrimitiveId, GEOMETRY),
        output("gl_Layer", Type::I32, BuiltIn::Layer, GEOMETRY),
        output(
            "gl_ViewportIndex",
            Type::I32,
            BuiltIn::ViewportIndex,
            &Gate::since(410, NEVER).or(&[ARB_viewport_array]).stages(Stages::GEOMETRY),
        ),
        // Fragment
        input("gl_FragCoord", VEC4, BuiltIn::FragCoord, FRAGMENT),
        input("gl_FrontFacing", Type::BOOL, BuiltIn::FrontFacing, FRAGMENT),
        input("gl_PointCoord", VEC2, BuiltIn::PointCoord, FRAGMENT).es_precision(Precision::Medium),
        input(
            "gl_HelperInvocation",
            Type::BOOL,
            BuiltIn::HelperInvocation,
            &Gate::since(450, 310).stages(Stages::FRAGMENT).spirv(halfshade_ir::SpirvVersion::V1_6),
        )
        .marks(Marks::VOLATILE),
        input(
            "gl_HelperInvocation",
            Type::BOOL,
            BuiltIn::HelperInvocation,
            &Gate::since(450, 310).stages(Stages::FRAGMENT),
        ),
        input("gl_ClipDistance", Type::F32, BuiltIn::ClipDistance, &Gate::DESKTOP.stages(Stages::FRAGMENT)).array(CLIP),
        input("gl_CullDistance", Type::F32, BuiltIn::CullDistance, &CULLING.stages(Stages::FRAGMENT)).array(CULL),
        input("gl_PrimitiveID", Type::I32, BuiltIn::PrimitiveId, LAYERED),
        input("gl_Layer", Type::I32, BuiltIn::Layer, LAYERED),
        input("gl_ViewportIndex", Type::I32, BuiltIn::ViewportIndex, &Gate::since(430, NEVER).stages(Stages::FRAGMENT)),
        input("gl_SampleID", Type::I32, BuiltIn::SampleId, SAMPLES).es_precision(Precision::Low),
        input("gl_SamplePosition", VEC2, BuiltIn::SamplePosition, SAMPLES).es_precision(Precision::Medium),
        input("gl_SampleMaskIn", Type::I32, BuiltIn::SampleMask, SAMPLES).array(MASK_WORDS),
        output("gl_SampleMask", Type::I32, BuiltIn::SampleMask, SAMPLES).array(MASK_WORDS),
        output("gl_FragDepth", Type::F32, BuiltIn::FragDepth, FRAGMENT),
        // Compute
        input("gl_NumWorkGroups", UVEC3, BuiltIn::NumWorkgroups, WORKGROUP),
        input("gl_WorkGroupID", UVEC3, BuiltIn::WorkgroupId, WORKGROUP),
        input("gl_LocalInvocationID", UVEC3, BuiltIn::LocalInvocationId, WORKGROUP),
        input("gl_GlobalInvocationID", UVEC3, BuiltIn::GlobalInvocationId, WORKGROUP),
        input("gl_LocalInvocationIndex", Type::U32, BuiltIn::LocalInvocationIndex, WORKGROUP),
        variable("gl_WorkGroupSize", UVEC3, Origin::Custom(workgroup_size), WORKGROUP),
    },
    ..Table::EMPTY
};

fn workgroup_size(parser: &mut Parser, token: TokenId) -> NodeId {
    if !parser.modes.has_workgroup_size() {
        let hint = "put `layout(local_size_x = N) in;` before this use";
        parser.error_with_hint(token, "`gl_WorkGroupSize` is used before the workgroup size is declared", hint);
        return parser.poison(token);
    }
    let size = parser.workgroup_size();
    let node = parser.value_node(size, token);
    parser.node_mut(node).precision = Precision::High;
    node
}
