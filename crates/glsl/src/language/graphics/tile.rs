//! Reading and writing the tile being drawn: GL_EXT_shader_tile_image and GL_QCOM_tile_shading.

use halfshade_ir::spv::{BuiltIn, Capability, Decoration, Dim, ExecutionMode, Op, StorageClass};
use halfshade_ir::{Image, Module, Type, TypeKind, Value};

use crate::extension::Ext::*;
use crate::language::image::image_of;
use crate::language::layouts::input_mode;
use crate::language::{UVEC2, UVEC3};
use crate::parse::{Parser, Precision, Qualifiers, Storage, Variable, VariableId};
use crate::resources::Limit;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, Stages};
use crate::table::keyword::{Keyword, keyword};
use crate::table::layout::{Effect, LayoutRow, ModeGroup, layout, places};
use crate::table::variable::input;

const TILE_IMAGE: &Gate = &Gate::extension(&[EXT_shader_tile_image]).stages(Stages::FRAGMENT);
const TILE_SHADING: Gate = Gate::extension(&[QCOM_tile_shading]).stages(Stages::FRAGMENT.union(Stages::COMPUTE));
const STORAGE: Storage = Storage::Other(StorageClass::TileImageEXT);
const TILE_ATTACHMENT: Effect = Effect::Named("tile_attachmentqcom");
pub const RATES: [&str; 3] = ["shading_rate_xqcom", "shading_rate_yqcom", "shading_rate_zqcom"];

const ATTACHMENT: Parameter = such_that(is_tile_image, "attachmentEXT");
const COLOR: FunctionRow = family(TILE_IMAGE)
    .precision(ResultPrecision::FirstArgument)
    .check(|parser, call| call.result = Type::vector(image_of(parser, call).sampled_type, 4));
const DEPTH: FunctionRow = family(TILE_IMAGE).highp();
const STENCIL: FunctionRow = family(TILE_IMAGE).precision(ResultPrecision::Fixed(Precision::Low));

const fn non_coherent(name: &'static str, mode: ExecutionMode) -> LayoutRow {
    input_mode(name, mode, ModeGroup::Alone, TILE_IMAGE)
}

const fn rate(axis: usize) -> LayoutRow {
    layout(
        RATES[axis],
        Effect::Named(RATES[axis]),
        places!(IN | DEFAULT),
        &const { TILE_SHADING.stages(Stages::COMPUTE) },
    )
    .range(1, i32::MAX as u32)
}

pub const TABLE: Table = Table {
    keywords: &[keyword("tileImageEXT", Keyword::Storage(STORAGE), TILE_IMAGE)],
    layouts: &[
        non_coherent("non_coherent_color_attachment_readext", ExecutionMode::NonCoherentColorAttachmentReadEXT),
        non_coherent("non_coherent_depth_attachment_readext", ExecutionMode::NonCoherentDepthAttachmentReadEXT),
        non_coherent("non_coherent_stencil_attachment_readext", ExecutionMode::NonCoherentStencilAttachmentReadEXT),
        input_mode(
            "non_coherent_attachment_readqcom",
            ExecutionMode::NonCoherentTileAttachmentReadQCOM,
            ModeGroup::Alone,
            &TILE_SHADING.stages(Stages::FRAGMENT),
        ),
        layout("tile_attachmentqcom", TILE_ATTACHMENT, places!(UNIFORM | VARIABLE), &TILE_SHADING),
        rate(0),
        rate(1),
        rate(2),
    ],
    variables: &[
        input("gl_TileOffsetQCOM", UVEC2, BuiltIn::TileOffsetQCOM, &TILE_SHADING),
        input("gl_TileDimensionQCOM", UVEC3, BuiltIn::TileDimensionQCOM, &TILE_SHADING),
        input("gl_TileApronSizeQCOM", UVEC2, BuiltIn::TileApronSizeQCOM, &TILE_SHADING),
    ],
    functions: &[
        COLOR.row("colorAttachmentReadEXT", VOID, &[ATTACHMENT], op(Op::ColorAttachmentReadEXT)),
        COLOR.row("colorAttachmentReadEXT", VOID, &[ATTACHMENT, INT], op(Op::ColorAttachmentReadEXT)),
        DEPTH.row("depthAttachmentReadEXT", FLOAT, &[], op(Op::DepthAttachmentReadEXT)),
        DEPTH.row("depthAttachmentReadEXT", FLOAT, &[INT], op(Op::DepthAttachmentReadEXT)),
        STENCIL.row("stencilAttachmentReadEXT", UINT, &[], Recipe::Custom(read_stencil)),
        STENCIL.row("stencilAttachmentReadEXT", UINT, &[INT], Recipe::Custom(read_stencil)),
    ],
};

fn has_dim(module: &Module, ty: Type, dim: Dim) -> bool {
    matches!(module.types.kind(ty), TypeKind::Image(image) | TypeKind::SampledImage(image) if image.dim == dim)
}

pub fn is_tile_image(module: &Module, ty: Type) -> bool {
    has_dim(module, ty, Dim::TileImageDataEXT)
}

/// A stencil value is `lowp` in desktop GLSL too.
fn read_stencil(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    parser.ir.flags |= Precision::Low.flags();
    parser.follow_recipe(op(Op::StencilAttachmentReadEXT), call, values)
}

/// Takes note of a new uniform, or of a variable with an extension's storage.
#[inline]
pub fn declare(parser: &mut Parser, id: VariableId, qualifiers: &Qualifiers) {
    if parser.dialect.has(EXT_shader_tile_image) {
        check_tile_image(parser, id, qualifiers);
    }
    if parser.layout_item(qualifiers, TILE_ATTACHMENT).is_some() {
        declare_tile_attachment(parser, id);
    }
}

fn check_tile_image(parser: &mut Parser, id: VariableId, qualifiers: &Qualifiers) {
    let Variable { value, token, storage, .. } = *parser.variable(id);
    let ty = parser.ir[value].ty;
    let element = parser.ir.types.without_arrays(ty);
    let is_attachment = is_tile_image(&parser.ir, element);
    parser.ensure(
        is_attachment == (storage == STORAGE),
        token,
        "`tileImageEXT` and the `attachmentEXT` types go together",
    );
    if parser.names_extension(EXT_shader_tile_image) && has_dim(&parser.ir, element, Dim::SubpassData) {
        parser.error(token, "a shader that enables tile images cannot have subpass inputs");
    }
    if storage == STORAGE {
        match parser.decoration_value(qualifiers, Decoration::Location) {
            Some(first) => {
                let end = first.saturating_add(parser.array_length(ty).unwrap_or(1));
                parser.check_limit(end, Limit::MaxDrawBuffers, token);
            }
            None => parser.error(token, "a tile image needs `layout(location = N)`"),
        }
    }
}

fn declare_tile_attachment(parser: &mut Parser, id: VariableId) {
    let Variable { value, token, .. } = *parser.variable(id);
    let ty = parser.ir[value].ty;
    let is_flat = matches!(
        parser.ir.types.kind(parser.ir.types.without_arrays(ty)),
        TypeKind::Image(Image { dim: Dim::Dim2D, .. }) | TypeKind::SampledImage(Image { dim: Dim::Dim2D, .. })
    );
    parser.ensure(is_flat, token, "a tile attachment must be a 2D image, texture or sampler");
    let moved = parser.ir.global_variable(StorageClass::TileAttachmentQCOM, ty, None);
    parser.ir[moved].flags = parser.ir[value].flags;
    parser.ir[value] = parser.ir[moved];
}

pub fn finish(parser: &mut Parser) {
    let rate = parser.interface.graphics.tile_rate;
    if rate != [None; 3] {
        let operands = rate.map(|rate| parser.ir.literal(rate.unwrap_or(1)));
        let operands = parser.ir.add_list(&operands);
        parser.modes.extra.push((ExecutionMode::TileShadingRateQCOM, operands));
        parser.ir.require(Capability::TileShadingQCOM);
        // No execution mode can hold the stated size beside a rate, but `gl_WorkGroupSize` still has it.
        if parser.modes.has_workgroup_size() {
            let size = parser.workgroup_size();
            parser.ir.decorate(size, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize.0.into()]);
            parser.ir.interface.push(size);
        }
    }
}
