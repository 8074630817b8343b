//! Sampling, fetching from and querying textures (GLSL 4.60 §8.9), with their sparse and 16-bit forms. A function's
//! name says which features it has, and its parameters follow from those and from the sampler's type.

use halfshade_ir::spv::{Capability, Dim, Op};
use halfshade_ir::{Image, Module, Operand, Scalar, Type, TypeKind, Value};

use super::graphics::quads::{has_derivatives, require_derivatives};
use super::image::{self, convert_arguments, dimensions, image_of};
use crate::extension::Ext::*;
use crate::parse::{Parser, Precision};
use crate::resources::Limit;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER, Stages};

const PROJECT: u32 = 1;
const LOD: u32 = 1 << 1;
const GRAD: u32 = 1 << 2;
const OFFSET: u32 = 1 << 3;
const OFFSETS: u32 = 1 << 4;
const FETCH: u32 = 1 << 5;
const GATHER: u32 = 1 << 6;
const SPARSE: u32 = 1 << 7;
const CLAMP: u32 = 1 << 8;

/// What an argument after the sampler is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Coordinates,
    Reference,
    Lod,
    Sample,
    GradientX,
    GradientY,
    Offset,
    Offsets,
    Clamp,
    Texel,
    Component,
    Bias,
}

const ROLES: usize = Role::Bias as usize + 1;

fn sampled(module: &Module, ty: Type) -> Option<Image> {
    match module.types.kind(ty) {
        TypeKind::SampledImage(image) | TypeKind::Image(image) => (!image.storage).then_some(image),
        _ => None,
    }
}

fn has_levels(image: Image) -> bool {
    !image.multisampled && !matches!(image.dim, Dim::Rect | Dim::Buffer)
}

const SAMPLER: Parameter =
    such_that(|module, ty| matches!(module.types.kind(ty), TypeKind::SampledImage(_)), "sampler");
const TEXTURE: Parameter = such_that(|module, ty| sampled(module, ty).is_some(), "sampler or texture");
const MIPMAPPED: Parameter = such_that(|module, ty| sampled(module, ty).is_some_and(has_levels), "mipmapped sampler");
const ONE_LEVEL: Parameter =
    such_that(|module, ty| sampled(module, ty).is_some_and(|image| !has_levels(image)), "sampler without levels");
const MULTISAMPLED: Parameter =
    such_that(|module, ty| sampled(module, ty).is_some_and(|image| image.multisampled), "multisampled sampler");
const LATE: Parameter = REST.mode(Mode::Unevaluated);

const ALWAYS: &Gate = &Gate::ALWAYS;
const GATHERS: &Gate = &Gate::since(400, 310).or(&[ARB_texture_gather, ARB_gpu_shader5, NV_gpu_shader5]);
const GPU_SHADER5: &Gate =
    &Gate::since(400, 320).or(&[EXT_gpu_shader5, OES_gpu_shader5, ARB_gpu_shader5, NV_gpu_shader5]);
const SPARSE2: &Gate = &Gate::extension(&[ARB_sparse_texture2]);
const CLAMPED: &Gate = &Gate::extension(&[ARB_sparse_texture_clamp]);
const GATHER_LOD: &Gate = &Gate::extension(&[AMD_texture_gather_bias_lod]);
const SHADOW_LOD: &Gate = &Gate::extension(&[EXT_texture_shadow_lod]);
const QUERY: FunctionRow = family(ALWAYS).highp().check(check_query);
const QUERY_LOD: FunctionRow =
    family(ALWAYS).highp().row("", VOID, &[SAMPLER, REST], op(Op::ImageQueryLod)).check(check_query_lod);

const fn read(name: &'static str, features: u32, gate: &'static Gate) -> FunctionRow {
    let parameters: &[Parameter] = if features & FETCH != 0 { &[TEXTURE, LATE] } else { &[SAMPLER, LATE] };
    family(gate)
        .row(name, VOID, parameters, Recipe::Custom(emit_read))
        .data(features)
        .precision(ResultPrecision::FirstArgument)
        .check(check_read)
}

const fn query(name: &'static str, parameters: &'static [Parameter], op: Op) -> FunctionRow {
    QUERY.row(name, INT, parameters, Recipe::Custom(emit_query)).data(op.0 as u32)
}

pub const TABLE: Table = Table {
    functions: &[
        read("texture", 0, ALWAYS),
        read("textureProj", PROJECT, ALWAYS),
        read("textureLod", LOD, ALWAYS),
        read("textureOffset", OFFSET, ALWAYS),
        read("textureProjOffset", PROJECT | OFFSET, ALWAYS),
        read("textureLodOffset", LOD | OFFSET, ALWAYS),
        read("textureProjLod", PROJECT | LOD, ALWAYS),
        read("textureProjLodOffset", PROJECT | LOD | OFFSET, ALWAYS),
        read("textureGrad", GRAD, ALWAYS),
        read("textureGradOffset", GRAD | OFFSET, ALWAYS),
        read("textureProjGrad", PROJECT | GRAD, ALWAYS),
        read("textureProjGradOffset", PROJECT | GRAD | OFFSET, ALWAYS),
        read("texelFetch", FETCH, ALWAYS),
        read("texelFetchOffset", FETCH | OFFSET, ALWAYS),
        read("textureGather", GATHER, GATHERS),
        read("textureGatherOffset", GATHER | OFFSET, GATHERS),
        read("textureGatherOffsets", GATHER | OFFSETS, GPU_SHADER5),
        read("sparseTextureARB", SPARSE, SPARSE2),
        read("sparseTextureLodARB", SPARSE | LOD, SPARSE2),
        read("sparseTextureOffsetARB", SPARSE | OFFSET, SPARSE2),
        read("sparseTextureLodOffsetARB", SPARSE | LOD | OFFSET, SPARSE2),
        read("sparseTextureGradARB", SPARSE | GRAD, SPARSE2),
        read("sparseTextureGradOffsetARB", SPARSE | GRAD | OFFSET, SPARSE2),
        read("sparseTexelFetchARB", SPARSE | FETCH, SPARSE2),
        read("sparseTexelFetchOffsetARB", SPARSE | FETCH | OFFSET, SPARSE2),
        read("sparseTextureGatherARB", SPARSE | GATHER, SPARSE2),
        read("sparseTextureGatherOffsetARB", SPARSE | GATHER | OFFSET, SPARSE2),
        read("sparseTextureGatherOffsetsARB", SPARSE | GATHER | OFFSETS, SPARSE2),
        read("textureClampARB", CLAMP, CLAMPED),
        read("textureOffsetClampARB", CLAMP | OFFSET, CLAMPED),
        read("textureGradClampARB", CLAMP | GRAD, CLAMPED),
        read("textureGradOffsetClampARB", CLAMP | GRAD | OFFSET, CLAMPED),
        read("sparseTextureClampARB", SPARSE | CLAMP, CLAMPED),
        read("sparseTextureOffsetClampARB", SPARSE | CLAMP | OFFSET, CLAMPED),
        read("sparseTextureGradClampARB", SPARSE | CLAMP | GRAD, CLAMPED),
        read("sparseTextureGradOffsetClampARB", SPARSE | CLAMP | GRAD | OFFSET, CLAMPED),
        read("textureGatherLodAMD", GATHER | LOD, GATHER_LOD),
        read("textureGatherLodOffsetAMD", GATHER | LOD | OFFSET, GATHER_LOD),
        read("textureGatherLodOffsetsAMD", GATHER | LOD | OFFSETS, GATHER_LOD),
        read("sparseTextureGatherLodAMD", SPARSE | GATHER | LOD, GATHER_LOD),
        read("sparseTextureGatherLodOffsetAMD", SPARSE | GATHER | LOD | OFFSET, GATHER_LOD),
        read("sparseTextureGatherLodOffsetsAMD", SPARSE | GATHER | LOD | OFFSETS, GATHER_LOD),
        family(SPARSE2).row("sparseTexelsResidentARB", BOOL, &[INT], op(Op::ImageSparseTexelsResident)),
        query("textureSize", &[MIPMAPPED, INT], Op::ImageQuerySizeLod),
        query("textureSize", &[ONE_LEVEL], Op::ImageQuerySize),
        query("textureQueryLevels", &[MIPMAPPED], Op::ImageQueryLevels).gate(&Gate::since(430, NEVER)),
        query("textureSamples", &[MULTISAMPLED], Op::ImageQuerySamples)
            .gate(&Gate::since(450, NEVER).or(&[ARB_shader_texture_image_samples])),
        QUERY_LOD.named("textureQueryLod", op(Op::ImageQueryLod)).gate(
            &Gate::since(400, NEVER).or(&[ARB_texture_query_lod]).stages(Stages::FRAGMENT.union(Stages::WORKGROUP)),
        ),
        QUERY_LOD
            .named("textureQueryLOD", op(Op::ImageQueryLod))
            .gate(&Gate::extension(&[ARB_texture_query_lod]).stages(Stages::FRAGMENT)),
    ],
    ..Table::EMPTY
};

/// Whether any function with these features takes this kind of sampler.
fn exists(features: u32, image: Image) -> bool {
    let has = |feature| features & feature != 0;
    let is_cube = image.dim == Dim::Cube;
    let is_filtered = !image.multisampled && image.dim != Dim::Buffer;
    let excluded = [
        !is_filtered && features & !SPARSE != FETCH,
        has(FETCH) && (image.depth || is_cube),
        has(GATHER) && (!matches!(image.dim, Dim::Dim2D | Dim::Cube | Dim::Rect) || (has(LOD) && image.depth)),
        has(PROJECT) && (is_cube || image.arrayed),
        has(OFFSET | OFFSETS) && is_cube,
        has(LOD | CLAMP) && image.dim == Dim::Rect,
        has(GRAD) && is_cube && image.arrayed && image.depth,
        has(SPARSE) && matches!(image.dim, Dim::Dim1D | Dim::Buffer),
    ];
    !excluded.contains(&true)
}

/// The roles and types of the arguments after the sampler.
fn signature(parser: &mut Parser, call: &Call, image: Image) -> ([(Role, Type); ROLES], usize) {
    let (given, features) = (call.arguments.len as usize - 1, call.row.data);
    let has = |feature| features & feature != 0;
    let first = if given > 0 { parser.argument_type(call.arguments, 1) } else { Type::VOID };
    // GL_AMD_gpu_shader_half_float_fetch lets a 16-bit sampler take 16-bit coordinates.
    let float = if image.sampled_type == Scalar::F16 && first.scalar() == Some(Scalar::F16) {
        Scalar::F16
    } else {
        Scalar::F32
    };
    let (spatial, mut size) = (dimensions(image), dimensions(image) + u32::from(image.arrayed));
    let separate_reference = image.depth && (has(GATHER) || size == 4 || float == Scalar::F16);
    if image.depth && !separate_reference {
        size = (size + 1).max(3);
    }
    if has(PROJECT) {
        size = if first.rows() == 4 || (image.depth && !separate_reference) { 4 } else { size + 1 };
    }
    let texel = Type::vector(image.sampled_type, if image.depth && !has(GATHER) { 1 } else { 4 });
    let offsets = if has(OFFSETS) { parser.instantiate(Pattern::Array(super::IVEC2, 4), call) } else { None };
    let parts = [
        (true, Role::Coordinates, Type::vector(if has(FETCH) { Scalar::I32 } else { float }, size)),
        (separate_reference, Role::Reference, Type::F32),
        (has(LOD), Role::Lod, Type::of(float)),
        (has(FETCH) && has_levels(image), Role::Lod, Type::I32),
        (image.multisampled, Role::Sample, Type::I32),
        (has(GRAD), Role::GradientX, Type::vector(float, spatial)),
        (has(GRAD), Role::GradientY, Type::vector(float, spatial)),
        (has(OFFSET), Role::Offset, Type::vector(Scalar::I32, spatial)),
        (has(OFFSETS), Role::Offsets, offsets.unwrap_or(Type::VOID)),
        (has(CLAMP), Role::Clamp, Type::of(float)),
        (has(SPARSE), Role::Texel, texel),
    ];
    let optional = [
        (has(GATHER) && !image.depth, Role::Component, Type::I32),
        (
            !has(LOD | GRAD | FETCH) && image.dim != Dim::Rect && !(has(GATHER) && image.depth),
            Role::Bias,
            Type::of(float),
        ),
    ];
    let (mut roles, mut count) = ([(Role::Coordinates, texel); ROLES], 0);
    for (index, (is_present, role, ty)) in parts.into_iter().chain(optional).enumerate() {
        if is_present && (index < parts.len() || count < given) {
            roles[count] = (role, ty);
            count += 1;
        }
    }
    (roles, count)
}

fn require_samplerless(parser: &mut Parser, call: &Call) {
    if matches!(parser.ir.types.kind(parser.argument_type(call.arguments, 0)), TypeKind::Image(_)) {
        parser.require(
            &const { Gate::extension(&[EXT_samplerless_texture_functions]) },
            call.token,
            "using a texture without a sampler",
        );
    }
}

fn check_read(parser: &mut Parser, call: &mut Call) {
    let (image, features) = (image_of(parser, call), call.row.data);
    if !exists(features, image) {
        return parser.error_about(
            call.token,
            format!("cannot take a `{}`", parser.spell(parser.argument_type(call.arguments, 0))),
        );
    }
    if image.dim != Dim::Buffer {
        require_samplerless(parser, call);
    }
    let (roles, count) = signature(parser, call, image);
    if !convert_arguments(parser, call, &roles.map(|role| role.1)[..count]) {
        return;
    }
    let is_layered_shadow = image.depth && image.arrayed && image.dim != Dim::Dim1D;
    for (index, &(role, _)) in roles[..count].iter().enumerate() {
        let argument = parser.argument(call.arguments, index + 1);
        match role {
            Role::Texel => _ = parser.check_writable(argument, call.token),
            Role::Offset | Role::Offsets => check_offset(parser, call, argument, role),
            Role::Component => check_component(parser, argument, call.token),
            Role::Lod if is_layered_shadow || (image.depth && image.dim == Dim::Cube) => {
                parser.require(SHADOW_LOD, call.token, "a level of detail for this sampler");
            }
            Role::Bias => {
                require_derivatives(parser, call.token);
                if parser.names_extension(NV_compute_shader_derivatives) {
                    parser.ensure(
                        has_derivatives(parser),
                        call.token,
                        "a bias needs a `derivative_group` layout qualifier",
                    );
                }
                let gate = if features & GATHER != 0 {
                    GATHER_LOD
                } else if is_layered_shadow {
                    SHADOW_LOD
                } else {
                    ALWAYS
                };
                parser.require(gate, call.token, "a bias here");
            }
            _ => {}
        }
    }
    let is_scalar = image.depth && features & GATHER == 0;
    call.result = if features & SPARSE != 0 {
        Type::I32
    } else {
        Type::vector(image.sampled_type, if is_scalar { 1 } else { 4 })
    };
    if features & SPARSE != 0 {
        parser.node_mut(parser.argument(call.arguments, 0)).precision = Precision::High;
    }
}

pub fn check_component(parser: &mut Parser, argument: crate::expression::NodeId, token: crate::parse::TokenId) {
    let component =
        parser.static_integer(argument, "the component to gather").and_then(|value| parser.ir.integer(value));
    let exists = component.is_none_or(|component| (0..4).contains(&component));
    parser.ensure(exists, token, "the component to gather must be 0, 1, 2 or 3");
}

fn check_offset(parser: &mut Parser, call: &Call, argument: crate::expression::NodeId, role: Role) {
    let is_gather = call.row.data & GATHER != 0;
    let Some(offset) = parser.static_value(argument) else {
        let gate = if is_gather {
            GPU_SHADER5
        } else {
            &const { Gate::extension(&[EXT_texture_offset_non_const, NV_gpu_shader5]) }
        };
        let may_vary = role == Role::Offset || parser.dialect.has(NV_gpu_shader5);
        if parser.ensure(may_vary, call.token, "the offsets must be a constant expression") {
            parser.require(gate, call.token, "an offset that is not constant");
        }
        return;
    };
    let (least, most) =
        (parser.limits.get(Limit::MinProgramTexelOffset), parser.limits.get(Limit::MaxProgramTexelOffset));
    let parts = parser.ir.operands(offset).iter().filter_map(|part| part.as_value()).chain([offset]);
    let is_outside = parser.ir[offset].is_constant()
        && parts.filter_map(|part| parser.ir.integer(part)).any(|part| part < least.into() || part > most.into());
    if is_outside && !is_gather {
        parser.error(call.token, format!("a texel offset must be within the limits of {least} and {most}"));
    }
}

/// The image of a sampler, or the texture itself.
pub fn without_sampler(parser: &mut Parser, call: &Call, value: Value) -> Value {
    let TypeKind::SampledImage(image) = parser.ir.types.kind(parser.ir[value].ty) else { return value };
    let ty = parser.ir.types.intern(TypeKind::Image(image));
    let image = parser.ir.emit(Op::Image, ty, &[value.into()]);
    parser.ir[image].flags = parser.node(parser.argument(call.arguments, 0)).flags() & halfshade_ir::Flags::NON_UNIFORM;
    image
}

fn read_op(features: u32, compares: bool, is_explicit: bool) -> Op {
    let [plain, sparse] = match (features & (FETCH | GATHER | PROJECT), compares, is_explicit) {
        (FETCH, ..) => [Op::ImageFetch, Op::ImageSparseFetch],
        (GATHER, false, _) => [Op::ImageGather, Op::ImageSparseGather],
        (GATHER, true, _) => [Op::ImageDrefGather, Op::ImageSparseDrefGather],
        (PROJECT, false, false) => [Op::ImageSampleProjImplicitLod; 2],
        (PROJECT, false, true) => [Op::ImageSampleProjExplicitLod; 2],
        (PROJECT, true, false) => [Op::ImageSampleProjDrefImplicitLod; 2],
        (PROJECT, true, true) => [Op::ImageSampleProjDrefExplicitLod; 2],
        (_, false, false) => [Op::ImageSampleImplicitLod, Op::ImageSparseSampleImplicitLod],
        (_, false, true) => [Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod],
        (_, true, false) => [Op::ImageSampleDrefImplicitLod, Op::ImageSparseSampleDrefImplicitLod],
        (_, true, true) => [Op::ImageSampleDrefExplicitLod, Op::ImageSparseSampleDrefExplicitLod],
    };
    if features & SPARSE != 0 { sparse } else { plain }
}

fn emit_read(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let (image, features) = (image_of(parser, call), call.row.data);
    let (roles, count) = signature(parser, call, image);
    let (mut given, mut texel) = ([None; ROLES], None);
    for (index, &(role, _)) in roles[..count].iter().enumerate() {
        let argument = parser.argument(call.arguments, index + 1);
        if role == Role::Texel {
            texel = Some(argument)
        } else {
            given[role as usize] = Some(parser.late_value(argument))
        }
    }
    // What is derived from the coordinates keeps their precision, not the texel's.
    let flags = std::mem::take(&mut parser.ir.flags);
    let mut coordinates = given[Role::Coordinates as usize].unwrap_or(values[0]);
    let size = parser.ir[coordinates].ty.rows();
    let packed_reference = if features & PROJECT != 0 { 2 } else { size - 1 };
    let reference = given[Role::Reference as usize]
        .or_else(|| image.depth.then(|| parser.ir.extract(coordinates, packed_reference)));
    if features & PROJECT != 0 {
        // The divisor must follow the coordinates directly.
        let mut components = [0, 1, 2, 3];
        components[dimensions(image) as usize] = size as u8 - 1;
        coordinates = parser.shuffle(coordinates, &components[..=dimensions(image) as usize]);
    }
    if features & (LOD | GRAD | FETCH | GATHER) == 0 && !has_derivatives(parser) {
        // Without derivatives the level is the first, or the clamp's.
        given[Role::Lod as usize] =
            Some(given[Role::Clamp as usize].take().unwrap_or_else(|| parser.ir.number(Scalar::F32, 0.0)));
    }
    let get = |role: Role| given[role as usize];
    let component =
        (features & GATHER != 0 && !image.depth).then(|| get(Role::Component).unwrap_or_else(|| parser.ir.i32(0)));
    if features & GATHER != 0 && get(Role::Lod).or(get(Role::Bias)).is_some() {
        parser.ir.require(Capability::ImageGatherBiasLodAMD);
    }
    let source = if features & FETCH != 0 { without_sampler(parser, call, values[0]) } else { values[0] };
    let is_constant = get(Role::Offset).or(get(Role::Offsets)).is_some_and(|offset| parser.ir[offset].is_static());
    let optional = [
        (image::BIAS, Role::Bias),
        (image::LOD, Role::Lod),
        (image::GRAD, Role::GradientX),
        (image::GRAD, Role::GradientY),
        (if is_constant { image::CONST_OFFSET } else { image::OFFSET }, Role::Offset),
        // No other operand of a gather lies between these two bits.
        (if is_constant { image::CONST_OFFSETS } else { image::OFFSETS }, Role::Offsets),
        (image::SAMPLE, Role::Sample),
        (image::MIN_LOD, Role::Clamp),
    ];
    let mask = optional.iter().filter(|operand| get(operand.1).is_some()).fold(0, |mask, operand| mask | operand.0);
    let start = parser.operand_stack.len();
    parser.operand_stack.extend([source, coordinates].into_iter().chain(reference).chain(component).map(Operand::from));
    parser.operand_stack.extend((mask != 0).then_some(Operand::literal(mask)));
    parser.operand_stack.extend(optional.iter().filter_map(|operand| get(operand.1)).map(Operand::from));
    parser.ir.flags = flags;
    let op = read_op(features, image.depth, mask & (image::LOD | image::GRAD) != 0);
    match texel {
        Some(texel) => image::sparse_result(parser, op, start, texel),
        None => parser.emit_from_stack(op, call.result, start),
    }
}

fn check_query(parser: &mut Parser, call: &mut Call) {
    require_samplerless(parser, call);
    if matches!(Op(call.row.data as u16), Op::ImageQuerySize | Op::ImageQuerySizeLod) {
        call.result = image::size_type(image_of(parser, call));
    }
}

fn emit_query(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let operands = [without_sampler(parser, call, values[0]).into(), values[values.len() - 1].into()];
    parser.ir.emit(Op(call.row.data as u16), call.result, &operands[..values.len()])
}

fn check_query_lod(parser: &mut Parser, call: &mut Call) {
    let image = image_of(parser, call);
    require_derivatives(parser, call.token);
    parser.ensure(has_levels(image), call.token, "this sampler has no levels of detail");
    let is_half = image.sampled_type == Scalar::F16
        && call.arguments.len > 1
        && parser.argument_type(call.arguments, 1).scalar() == Some(Scalar::F16);
    convert_arguments(
        parser,
        call,
        &[Type::vector(if is_half { Scalar::F16 } else { Scalar::F32 }, dimensions(image))],
    );
    call.result = super::VEC2;
}
