//! Reading, writing and querying images and subpass inputs (GLSL 4.60 §8.12 and §8.18).

pub use halfshade_ir::spv::image_operand::{
    BIAS, CONST_OFFSET, CONST_OFFSETS, GRAD, LOD, MIN_LOD, OFFSET, OFFSETS, SAMPLE,
};
use halfshade_ir::spv::image_operand::{MAKE_AVAILABLE, MAKE_VISIBLE, NON_PRIVATE, NONTEMPORAL, VOLATILE};
use halfshade_ir::spv::{Dim, ImageFormat, Op};
use halfshade_ir::{Image, Module, Operand, Scalar, Type, TypeKind, Value};

use crate::extension::Ext::*;
use crate::parse::{Marks, Parser};
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER, Stages};

/// What a row's `data` says.
const WRITES: u32 = 1;
const HAS_LOD: u32 = 2;
const IS_SPARSE: u32 = 4;

fn is_image(module: &Module, ty: Type) -> bool {
    matches!(module.types.kind(ty), TypeKind::Image(image) if image.storage && !matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT))
}

pub const IMAGE: Parameter = such_that(is_image, "image");
const SUBPASS: Parameter = such_that(
    |module, ty| matches!(module.types.kind(ty), TypeKind::Image(Image { dim: Dim::SubpassData, .. })),
    "subpassInput",
);
const MULTISAMPLED: Parameter = such_that(
    |module, ty| is_image(module, ty) && matches!(module.types.kind(ty), TypeKind::Image(image) if image.multisampled),
    "multisampled image",
);
const WITH_LOD: &Gate = &Gate::extension(&[AMD_shader_image_load_store_lod]);

const fn access(name: &'static str, data: u32, gate: &'static Gate) -> FunctionRow {
    let parameters = const { &[IMAGE, REST.mode(Mode::Unevaluated)] };
    family(gate)
        .row(name, VOID, parameters, Recipe::Custom(read_or_write))
        .data(data)
        .precision(ResultPrecision::FirstArgument)
        .check(check_access)
}

pub const TABLE: Table = Table {
    functions: &[
        access("imageLoad", 0, &Gate::ALWAYS),
        access("imageStore", WRITES, &Gate::ALWAYS),
        access("sparseImageLoadARB", IS_SPARSE, &Gate::extension(&[ARB_sparse_texture2])),
        access("imageLoadLodAMD", HAS_LOD, WITH_LOD),
        access("imageStoreLodAMD", HAS_LOD | WRITES, WITH_LOD),
        access("sparseImageLoadLodAMD", HAS_LOD | IS_SPARSE, WITH_LOD),
        FunctionRow {
            parameters: &[SUBPASS, REST.mode(Mode::Unevaluated)],
            ..access("subpassLoad", 0, &Gate::ALWAYS.stages(Stages::FRAGMENT).vulkan())
        },
        family(&Gate::since(420, 310).or(&[ARB_shader_image_size]))
            .highp()
            .row("imageSize", INT, &[IMAGE], op(Op::ImageQuerySize))
            .check(|parser, call| {
                call.result = size_type(image_of(parser, call));
            }),
        family(&Gate::since(450, NEVER).or(&[ARB_shader_texture_image_samples])).highp().row(
            "imageSamples",
            INT,
            &[MULTISAMPLED],
            op(Op::ImageQuerySamples),
        ),
    ],
    ..Table::EMPTY
};

/// The image, texture or sampler that is the first argument.
pub fn image_of(parser: &Parser, call: &Call) -> Image {
    match parser.ir.types.kind(parser.argument_type(call.arguments, 0)) {
        TypeKind::Image(image) | TypeKind::SampledImage(image) => image,
        _ => Image {
            sampled_type: Scalar::F32,
            dim: Dim::Dim2D,
            depth: false,
            arrayed: false,
            multisampled: false,
            storage: false,
            format: ImageFormat::Unknown,
        },
    }
}

/// How many coordinates address a texel within one layer.
pub fn dimensions(image: Image) -> u32 {
    match image.dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim3D | Dim::Cube => 3,
        _ => 2,
    }
}

pub fn size_type(image: Image) -> Type {
    Type::vector(Scalar::I32, dimensions(image) - u32::from(image.dim == Dim::Cube) + u32::from(image.arrayed))
}

/// The types of the arguments that pick a texel: its coordinates, and its sample.
pub fn address_types(image: Image) -> Vec<Type> {
    let coordinates = Type::vector(Scalar::I32, (dimensions(image) + u32::from(image.arrayed)).min(3));
    (image.dim != Dim::SubpassData)
        .then_some(coordinates)
        .into_iter()
        .chain(image.multisampled.then_some(Type::I32))
        .collect()
}

/// Converts the arguments after the first to the types that the image calls for. If they cannot be, that is reported.
pub fn convert_arguments(parser: &mut Parser, call: &Call, wanted: &[Type]) -> bool {
    let fits = wanted.len() + 1 == call.arguments.len as usize
        && wanted
            .iter()
            .enumerate()
            .all(|(index, &ty)| parser.fit(parser.argument_type(call.arguments, index + 1), ty).is_some());
    if !fits {
        let types: Vec<String> =
            [parser.argument_type(call.arguments, 0)].iter().chain(wanted).map(|&ty| parser.spell(ty)).collect();
        let message = format!("no overload suits the call `{}`", parser.spell_call(call.token, call.arguments));
        parser.error_with_hint(call.token, message, format!("it takes ({})", types.join(", ")));
        return false;
    }
    for (index, &ty) in wanted.iter().enumerate() {
        let argument = parser.coerce(parser.argument(call.arguments, index + 1), ty, call.token, "pass");
        parser.set_argument(call.arguments, index + 1, argument);
    }
    true
}

fn check_access(parser: &mut Parser, call: &mut Call) {
    let (image, data, marks) =
        (image_of(parser, call), call.row.data, parser.node(parser.argument(call.arguments, 0)).marks);
    let texel = Type::vector(image.sampled_type, 4);
    let lacks_levels = image.multisampled || matches!(image.dim, Dim::Rect | Dim::Buffer);
    if (data & HAS_LOD != 0 && lacks_levels) || (data & IS_SPARSE != 0 && matches!(image.dim, Dim::Dim1D | Dim::Buffer))
    {
        return parser.error_about(call.token, "cannot take an image of this kind");
    }
    let mut wanted = address_types(image);
    wanted.extend((data & HAS_LOD != 0).then_some(Type::I32));
    wanted.extend((data & (WRITES | IS_SPARSE) != 0).then_some(texel));
    if convert_arguments(parser, call, &wanted) && data & IS_SPARSE != 0 {
        parser.check_writable(parser.argument(call.arguments, wanted.len()), call.token);
    }
    if data & WRITES != 0 {
        parser.ensure(!marks.contains(Marks::READ_ONLY), call.token, "a `readonly` image cannot be written");
    } else {
        parser.ensure(!marks.contains(Marks::WRITE_ONLY), call.token, "a `writeonly` image cannot be read");
        call.result = if data & IS_SPARSE != 0 { Type::I32 } else { texel };
    }
}

/// The image operands that the image's memory qualifiers call for, and the scope that goes with them.
fn memory_operands(parser: &mut Parser, marks: Marks, writes: bool) -> (u32, Option<Value>) {
    let is_nontemporal =
        marks.contains(Marks::NONTEMPORAL) && parser.dialect.target.spirv >= halfshade_ir::SpirvVersion::V1_6;
    let mask = if is_nontemporal { NONTEMPORAL } else { 0 };
    if !parser.ir.vulkan_memory_model {
        return (mask, None);
    }
    let (bits, scope) =
        parser.model_operands(marks, [VOLATILE, NON_PRIVATE, if writes { MAKE_AVAILABLE } else { MAKE_VISIBLE }]);
    (mask | bits, scope)
}

fn read_or_write(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let (image, data) = (image_of(parser, call), call.row.data);
    let mut arguments = 1..;
    let mut next =
        |parser: &mut Parser| parser.late_value(parser.argument(call.arguments, arguments.next().unwrap_or(0)));
    let coordinates =
        if image.dim == Dim::SubpassData { parser.ir.splat_number(super::IVEC2, 0.0) } else { next(parser) };
    let level = (image.multisampled || data & HAS_LOD != 0).then(|| next(parser));
    let texel = (data & WRITES != 0).then(|| next(parser));
    let (mut mask, scope) =
        memory_operands(parser, parser.node(parser.argument(call.arguments, 0)).marks, texel.is_some());
    mask |= level.map_or(0, |_| if image.multisampled { SAMPLE } else { LOD });
    if data & HAS_LOD != 0 {
        parser.ir.require(halfshade_ir::spv::Capability::ImageReadWriteLodAMD);
    }
    let start = parser.operand_stack.len();
    parser.operand_stack.extend([values[0], coordinates].into_iter().chain(texel).map(Operand::from));
    parser.operand_stack.extend((mask != 0).then_some(Operand::literal(mask)));
    parser.operand_stack.extend(level.into_iter().chain(scope).map(Operand::from));
    match data & (WRITES | IS_SPARSE) {
        WRITES => parser.emit_from_stack(Op::ImageWrite, Type::VOID, start),
        IS_SPARSE => sparse_result(
            parser,
            Op::ImageSparseRead,
            start,
            parser.argument(call.arguments, call.arguments.len as usize - 1),
        ),
        _ => parser.emit_from_stack(Op::ImageRead, call.result, start),
    }
}

/// Appends a sparse read, stores its texel in the argument `texel`, and returns its residency code.
pub fn sparse_result(parser: &mut Parser, op: Op, start: usize, texel: crate::expression::NodeId) -> Value {
    let pair = parser.pair_type(Type::I32, parser.node(texel).ty);
    let both = parser.emit_from_stack(op, pair, start);
    let value = parser.ir.extract(both, 1);
    parser.late_store(texel, value);
    parser.ir.extract(both, 0)
}
