//! The layout qualifiers of the core language (GLSL 4.60 §4.4).

use halfshade_ir::Scalar;
use halfshade_ir::layout::Rule;
use halfshade_ir::spv::{Decoration, ExecutionMode, ImageFormat};

use crate::extension::Ext::*;
use crate::table::Table;
use crate::table::gate::{Gate, NEVER, Stages};
use crate::table::layout::Effect::{self, Decorate};
use crate::table::layout::{LayoutRow, ModeGroup, Places, layout, places};

const ALWAYS: &Gate = &Gate::ALWAYS;
const DESKTOP: &Gate = &Gate::DESKTOP;
const VULKAN: &Gate = &Gate::ALWAYS.vulkan();
const IMAGE_INT64: &Gate = &Gate::extension(&[EXT_shader_image_int64]);
const ENHANCED: Gate = Gate::since(440, NEVER).or(&[ARB_enhanced_layouts]);
const CAPTURE: &Gate = &ENHANCED.stages(Stages::VERTEX_PIPELINE);
const BINDING: &Gate = &Gate::since(420, 310).or(&[ARB_shading_language_420pack]);
const WORKGROUP: &Gate = &Gate::since(430, 310).or(&[ARB_compute_shader]).stages(Stages::WORKGROUP);
const GEOMETRY: &Gate = &Gate::ALWAYS.stages(Stages::GEOMETRY);
const EVALUATION: &Gate = &Gate::ALWAYS.stages(Stages::TESS_EVALUATION);
const MESH_TOO: &Gate = &Gate::ALWAYS.stages(Stages::GEOMETRY.union(Stages::MESH));
const COORDINATES: &Gate = &Gate::since(150, NEVER).or(&[ARB_fragment_coord_conventions]).stages(Stages::FRAGMENT);
const DEPTH: &Gate =
    &Gate::since(420, NEVER).or(&[ARB_conservative_depth, EXT_conservative_depth]).stages(Stages::FRAGMENT);

const IN_MEMORY: Places = places!(UNIFORM | BUFFER | SHARED | BLOCK | DEFAULT);
const ANY_OUTPUT: Places = places!(OUT | VARIABLE | BLOCK | MEMBER | DEFAULT);

const fn format(name: &'static str, format: ImageFormat, scalar: Scalar, gate: &'static Gate) -> LayoutRow {
    layout(name, Effect::Format(format, scalar), places!(UNIFORM | VARIABLE), gate)
}

/// `layout(name) in;`
pub const fn input_mode(name: &'static str, mode: ExecutionMode, group: ModeGroup, gate: &'static Gate) -> LayoutRow {
    layout(name, Effect::Mode(mode, group), places!(IN | DEFAULT), gate)
}

/// `layout(name) out;`
pub const fn output_mode(name: &'static str, mode: ExecutionMode, group: ModeGroup, gate: &'static Gate) -> LayoutRow {
    layout(name, Effect::Mode(mode, group), places!(OUT | DEFAULT), gate)
}

const fn depth(name: &'static str, mode: ExecutionMode) -> LayoutRow {
    layout(name, Effect::Mode(mode, ModeGroup::Depth), places!(OUT | VARIABLE), DEPTH)
}

pub const TABLE: Table = Table {
    layouts: &[
        layout("std140", Effect::Rule(Rule::Std140), IN_MEMORY, ALWAYS),
        layout(
            "std430",
            Effect::Rule(Rule::Std430),
            IN_MEMORY,
            &Gate::since(430, 310).or(&[EXT_scalar_block_layout, ARB_shader_storage_buffer_object]),
        ),
        layout("scalar", Effect::Rule(Rule::Scalar), IN_MEMORY, &Gate::extension(&[EXT_scalar_block_layout])),
        layout("row_major", Effect::RowMajor(true), IN_MEMORY.union(Places::MEMBER), ALWAYS),
        layout("column_major", Effect::RowMajor(false), IN_MEMORY.union(Places::MEMBER), ALWAYS),
        layout("offset", Effect::Offset, places!(UNIFORM | BUFFER | SHARED | MEMBER | VARIABLE), ALWAYS).number(),
        layout("align", Effect::Align, places!(UNIFORM | BUFFER | SHARED | MEMBER | BLOCK), ALWAYS).number(),
        layout("binding", Decorate(Decoration::Binding), places!(UNIFORM | BUFFER | VARIABLE | BLOCK), BINDING)
            .number(),
        layout("set", Decorate(Decoration::DescriptorSet), places!(UNIFORM | BUFFER | VARIABLE | BLOCK), ALWAYS)
            .number(),
        layout("push_constant", Effect::PushConstant, places!(UNIFORM | BLOCK), VULKAN),
        layout("constant_id", Effect::ConstantId, places!(CONST | VARIABLE), ALWAYS).number(),
        layout(
            "input_attachment_index",
            Decorate(Decoration::InputAttachmentIndex),
            places!(UNIFORM | VARIABLE),
            VULKAN,
        )
        .number(),
        layout(
            "location",
            Decorate(Decoration::Location),
            places!(IN | OUT | OTHER | VARIABLE | BLOCK | MEMBER),
            ALWAYS,
        )
        .range(0, 4094),
        layout(
            "location",
            Decorate(Decoration::Location),
            places!(UNIFORM | VARIABLE),
            &Gate::since(430, 310).or(&[ARB_explicit_uniform_location]),
        )
        .range(0, 4094),
        layout("component", Decorate(Decoration::Component), places!(IN | OUT | VARIABLE | MEMBER), &ENHANCED)
            .range(0, 3),
        layout(
            "index",
            Decorate(Decoration::Index),
            places!(OUT | VARIABLE),
            &Gate::DESKTOP.or(&[EXT_blend_func_extended]).stages(Stages::FRAGMENT),
        )
        .range(0, 1),
        layout("xfb_buffer", Decorate(Decoration::XfbBuffer), ANY_OUTPUT, CAPTURE).number(),
        layout("xfb_stride", Decorate(Decoration::XfbStride), ANY_OUTPUT, CAPTURE).number(),
        layout("xfb_offset", Decorate(Decoration::Offset), ANY_OUTPUT.difference(Places::DEFAULT), CAPTURE).number(),
        layout("stream", Decorate(Decoration::Stream), ANY_OUTPUT, &Gate::DESKTOP.stages(Stages::GEOMETRY)).number(),
        layout("local_size_x", Effect::LocalSize(0), places!(IN | DEFAULT), WORKGROUP).range(1, i32::MAX as u32),
        layout("local_size_y", Effect::LocalSize(1), places!(IN | DEFAULT), WORKGROUP).range(1, i32::MAX as u32),
        layout("local_size_z", Effect::LocalSize(2), places!(IN | DEFAULT), WORKGROUP).range(1, i32::MAX as u32),
        layout("local_size_x_id", Effect::LocalSizeId(0), places!(IN | DEFAULT), WORKGROUP).number(),
        layout("local_size_y_id", Effect::LocalSizeId(1), places!(IN | DEFAULT), WORKGROUP).number(),
        layout("local_size_z_id", Effect::LocalSizeId(2), places!(IN | DEFAULT), WORKGROUP).number(),
        output_mode(
            "vertices",
            ExecutionMode::OutputVertices,
            ModeGroup::Alone,
            &Gate::ALWAYS.stages(Stages::TESS_CONTROL),
        )
        .range(1, i32::MAX as u32),
        input_mode(
            "triangles",
            ExecutionMode::Triangles,
            ModeGroup::InputPrimitive,
            &Gate::ALWAYS.stages(Stages::GEOMETRY.union(Stages::TESS_EVALUATION)),
        ),
        input_mode("quads", ExecutionMode::Quads, ModeGroup::InputPrimitive, EVALUATION),
        input_mode("isolines", ExecutionMode::Isolines, ModeGroup::InputPrimitive, EVALUATION),
        input_mode("equal_spacing", ExecutionMode::SpacingEqual, ModeGroup::Spacing, EVALUATION),
        input_mode("fractional_even_spacing", ExecutionMode::SpacingFractionalEven, ModeGroup::Spacing, EVALUATION),
        input_mode("fractional_odd_spacing", ExecutionMode::SpacingFractionalOdd, ModeGroup::Spacing, EVALUATION),
        input_mode("cw", ExecutionMode::VertexOrderCw, ModeGroup::VertexOrder, EVALUATION),
        input_mode("ccw", ExecutionMode::VertexOrderCcw, ModeGroup::VertexOrder, EVALUATION),
        input_mode("point_mode", ExecutionMode::PointMode, ModeGroup::Alone, EVALUATION),
        input_mode("points", ExecutionMode::InputPoints, ModeGroup::InputPrimitive, GEOMETRY),
        input_mode("lines", ExecutionMode::InputLines, ModeGroup::InputPrimitive, GEOMETRY),
        input_mode("lines_adjacency", ExecutionMode::InputLinesAdjacency, ModeGroup::InputPrimitive, GEOMETRY),
        input_mode("triangles_adjacency", ExecutionMode::InputTrianglesAdjacency, ModeGroup::InputPrimitive, GEOMETRY),
        input_mode(
            "invocations",
            ExecutionMode::Invocations,
            ModeGroup::Alone,
            &Gate::since(400, 0).or(&[ARB_gpu_shader5, NV_gpu_shader5]).stages(Stages::GEOMETRY),
        )
        .range(1, i32::MAX as u32),
        output_mode("points", ExecutionMode::OutputPoints, ModeGroup::OutputPrimitive, MESH_TOO),
        output_mode("line_strip", ExecutionMode::OutputLineStrip, ModeGroup::OutputPrimitive, GEOMETRY),
        output_mode("triangle_strip", ExecutionMode::OutputTriangleStrip, ModeGroup::OutputPrimitive, GEOMETRY),
        output_mode("max_vertices", ExecutionMode::OutputVertices, ModeGroup::Alone, MESH_TOO).number(),
        input_mode(
            "early_fragment_tests",
            ExecutionMode::EarlyFragmentTests,
            ModeGroup::Alone,
            &Gate::ALWAYS.stages(Stages::FRAGMENT),
        ),
        layout(
            "origin_upper_left",
            Effect::Mode(ExecutionMode::OriginUpperLeft, ModeGroup::Named("origin")),
            places!(IN | VARIABLE),
            COORDINATES,
        ),
        layout(
            "pixel_center_integer",
            Effect::Mode(ExecutionMode::PixelCenterInteger, ModeGroup::Alone),
            places!(IN | VARIABLE),
            &const { COORDINATES.opengl() },
        ),
        depth("depth_any", ExecutionMode::DepthReplacing),
        depth("depth_greater", ExecutionMode::DepthGreater),
        depth("depth_less", ExecutionMode::DepthLess),
        depth("depth_unchanged", ExecutionMode::DepthUnchanged),
        format("rgba32f", ImageFormat::Rgba32f, Scalar::F32, ALWAYS),
        format("rgba16f", ImageFormat::Rgba16f, Scalar::F32, ALWAYS),
        format("r32f", ImageFormat::R32f, Scalar::F32, ALWAYS),
        format("rgba8", ImageFormat::Rgba8, Scalar::F32, ALWAYS),
        format("rgba8_snorm", ImageFormat::Rgba8Snorm, Scalar::F32, ALWAYS),
        format("rg32f", ImageFormat::Rg32f, Scalar::F32, DESKTOP),
        format("rg16f", ImageFormat::Rg16f, Scalar::F32, DESKTOP),
        format("r11f_g11f_b10f", ImageFormat::R11fG11fB10f, Scalar::F32, DESKTOP),
        format("r16f", ImageFormat::R16f, Scalar::F32, DESKTOP),
        format("rgba16", ImageFormat::Rgba16, Scalar::F32, DESKTOP),
        format("rgb10_a2", ImageFormat::Rgb10A2, Scalar::F32, DESKTOP),
        format("rg16", ImageFormat::Rg16, Scalar::F32, DESKTOP),
        format("rg8", ImageFormat::Rg8, Scalar::F32, DESKTOP),
        format("r16", ImageFormat::R16, Scalar::F32, DESKTOP),
        format("r8", ImageFormat::R8, Scalar::F32, DESKTOP),
        format("rgba16_snorm", ImageFormat::Rgba16Snorm, Scalar::F32, DESKTOP),
        format("rg16_snorm", ImageFormat::Rg16Snorm, Scalar::F32, DESKTOP),
        format("rg8_snorm", ImageFormat::Rg8Snorm, Scalar::F32, DESKTOP),
        format("r16_snorm", ImageFormat::R16Snorm, Scalar::F32, DESKTOP),
        format("r8_snorm", ImageFormat::R8Snorm, Scalar::F32, DESKTOP),
        format("rgba32i", ImageFormat::Rgba32i, Scalar::I32, ALWAYS),
        format("rgba16i", ImageFormat::Rgba16i, Scalar::I32, ALWAYS),
        format("rgba8i", ImageFormat::Rgba8i, Scalar::I32, ALWAYS),
        format("r32i", ImageFormat::R32i, Scalar::I32, ALWAYS),
        format("rg32i", ImageFormat::Rg32i, Scalar::I32, DESKTOP),
        format("rg16i", ImageFormat::Rg16i, Scalar::I32, DESKTOP),
        format("rg8i", ImageFormat::Rg8i, Scalar::I32, DESKTOP),
        format("r16i", ImageFormat::R16i, Scalar::I32, DESKTOP),
        format("r8i", ImageFormat::R8i, Scalar::I32, DESKTOP),
        format("rgba32ui", ImageFormat::Rgba32ui, Scalar::U32, ALWAYS),
        format("rgba16ui", ImageFormat::Rgba16ui, Scalar::U32, ALWAYS),
        format("rgba8ui", ImageFormat::Rgba8ui, Scalar::U32, ALWAYS),
        format("r32ui", ImageFormat::R32ui, Scalar::U32, ALWAYS),
        format("rgb10_a2ui", ImageFormat::Rgb10a2ui, Scalar::U32, DESKTOP),
        format("rg32ui", ImageFormat::Rg32ui, Scalar::U32, DESKTOP),
        format("rg16ui", ImageFormat::Rg16ui, Scalar::U32, DESKTOP),
        format("rg8ui", ImageFormat::Rg8ui, Scalar::U32, DESKTOP),
        format("r16ui", ImageFormat::R16ui, Scalar::U32, DESKTOP),
        format("r8ui", ImageFormat::R8ui, Scalar::U32, DESKTOP),
        format("r64i", ImageFormat::R64i, Scalar::I64, IMAGE_INT64),
        format("r64ui", ImageFormat::R64ui, Scalar::U64, IMAGE_INT64),
    ],
    ..Table::EMPTY
};
