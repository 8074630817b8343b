//! AMD's extended instruction sets, and GL_AMD_shader_fragment_mask.

use halfshade_ir::spv::{BuiltIn, Dim, Op};
use halfshade_ir::{Module, Operand, Scalar, ScalarSet, Type, TypeKind, Value};

use super::ballot::WORDS;
use crate::extension::Ext::*;
use crate::language::derivative::{INTERPOLANT, check_interpolant, interpolate_with};
use crate::language::image::{address_types, convert_arguments, image_of};
use crate::language::texture::without_sampler;
use crate::language::{IVEC2, VEC2, VEC3};
use crate::parse::{Marks, Parser};
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, Stages};
use crate::table::keyword::{Keyword, keyword};
use crate::table::variable::{VariableRow, input};

pub const BALLOT: &Gate = &Gate::extension(&[AMD_shader_ballot]);
const GCN: &Gate = &Gate::extension(&[AMD_gcn_shader]);
const EXPLICIT: Gate = Gate::extension(&[AMD_shader_explicit_vertex_parameter]);
const EXPLICIT_INPUT: &Gate = &EXPLICIT.stages(Stages::FRAGMENT);

const BALLOT_SET: &str = "SPV_AMD_shader_ballot";
const GCN_SET: &str = "SPV_AMD_gcn_shader";
const EXPLICIT_SET: &str = "SPV_AMD_shader_explicit_vertex_parameter";

const LANES: FunctionRow =
    family(BALLOT).over(WORDS).shapes(Shapes::SHORT).precision(ResultPrecision::FirstArgument).check(require_set);
const CUBES: FunctionRow = family(GCN).check(require_set);
const MULTISAMPLED: Parameter = such_that(is_multisampled, "multisampled sampler or subpass input");
const FRAGMENT_FETCH: FunctionRow = family(&Gate::extension(&[AMD_shader_fragment_mask]))
    .row("", VOID, &[MULTISAMPLED, REST], Recipe::Custom(fetch_fragment))
    .precision(ResultPrecision::FirstArgument)
    .check(check_fragment_fetch);

const fn extended(set: &'static str, number: u16) -> Recipe {
    Recipe::Extended(set, ByKind([number; 4]))
}

/// The instructions for floats, unsigned and signed integers are numbered from `first` on.
const fn trinary(name: &'static str, first: u16) -> FunctionRow {
    let recipe = Recipe::Extended("SPV_AMD_shader_trinary_minmax", ByKind([first, first + 2, first + 1, 0]));
    family(&const { Gate::extension(&[AMD_shader_trinary_minmax]) })
        .over(WORDS.or(ScalarSet::of(&[Scalar::F16, Scalar::I16, Scalar::U16])))
        .shapes(Shapes::SHORT)
        .row(name, T, &[T, T, T], recipe)
        .check(require_set)
}

const fn barycentric(name: &'static str, builtin: BuiltIn) -> VariableRow {
    input(name, VEC2, builtin, EXPLICIT_INPUT)
}

pub const TABLE: Table = Table {
    keywords: &[keyword("__explicitInterpAMD", Keyword::Mark(Marks::EXPLICIT_INTERPOLATION), &EXPLICIT)],
    variables: &[
        barycentric("gl_BaryCoordNoPerspAMD", BuiltIn::BaryCoordNoPerspAMD),
        barycentric("gl_BaryCoordNoPerspCentroidAMD", BuiltIn::BaryCoordNoPerspCentroidAMD),
        barycentric("gl_BaryCoordNoPerspSampleAMD", BuiltIn::BaryCoordNoPerspSampleAMD),
        barycentric("gl_BaryCoordSmoothAMD", BuiltIn::BaryCoordSmoothAMD),
        barycentric("gl_BaryCoordSmoothCentroidAMD", BuiltIn::BaryCoordSmoothCentroidAMD),
        barycentric("gl_BaryCoordSmoothSampleAMD", BuiltIn::BaryCoordSmoothSampleAMD),
        input("gl_BaryCoordPullModelAMD", VEC3, BuiltIn::BaryCoordPullModelAMD, EXPLICIT_INPUT),
    ],
    functions: &[
        trinary("min3", 1),
        trinary("max3", 4),
        trinary("mid3", 7),
        LANES.row(
            "swizzleInvocationsAMD",
            T,
            &[T, vector(Scalar::U32, 4).mode(Mode::Constant)],
            extended(BALLOT_SET, 1),
        ),
        LANES.row(
            "swizzleInvocationsMaskedAMD",
            T,
            &[T, vector(Scalar::U32, 3).mode(Mode::Constant)],
            extended(BALLOT_SET, 2),
        ),
        LANES.row("writeInvocationAMD", T, &[T, T, UINT], extended(BALLOT_SET, 3)),
        LANES.row("mbcntAMD", UINT, &[vector(Scalar::U64, 1)], extended(BALLOT_SET, 4)).highp(),
        CUBES.row("cubeFaceIndexAMD", FLOAT, &[fixed(VEC3)], extended(GCN_SET, 1)),
        CUBES.row("cubeFaceCoordAMD", fixed(VEC2), &[fixed(VEC3)], extended(GCN_SET, 2)),
        CUBES.row("timeAMD", vector(Scalar::U64, 1), &[], extended(GCN_SET, 3)),
        family(EXPLICIT_INPUT)
            .over(WORDS.or(ScalarSet::one(Scalar::F16)))
            .shapes(Shapes::SHORT)
            .precision(ResultPrecision::FirstArgument)
            .row("interpolateAtVertexAMD", T, &[INTERPOLANT, UINT.mode(Mode::Constant)], Recipe::Custom(at_vertex))
            .check(check_at_vertex),
        FRAGMENT_FETCH.named("fragmentMaskFetchAMD", Recipe::Custom(fetch_fragment)).highp(),
        FRAGMENT_FETCH.named("fragmentFetchAMD", Recipe::Custom(fetch_fragment)).data(HAS_INDEX),
    ],
    ..Table::EMPTY
};

/// Each of these instruction sets has the name of the extension that brings it.
fn require_set(parser: &mut Parser, call: &mut Call) {
    if let Recipe::Extended(set, _) = call.row.recipe {
        parser.ir.require_extension(set);
    }
}

/// Vulkan has SPIR-V's `Groups` only with this extension.
pub fn require_ballot(parser: &mut Parser, _: &mut Call) {
    parser.ir.require_extension(BALLOT_SET);
}

fn check_at_vertex(parser: &mut Parser, call: &mut Call) {
    check_interpolant(parser, call);
    let is_explicit = parser.node(parser.argument(call.arguments, 0)).marks.contains(Marks::EXPLICIT_INTERPOLATION);
    parser.ensure(is_explicit, call.token, "this input must be declared `__explicitInterpAMD`");
    let vertex = call.bits_of(parser, 1);
    parser.ensure(vertex.is_none_or(|vertex| vertex < 3), call.token, "the vertex must be 0, 1 or 2");
    parser.ir.require_extension(EXPLICIT_SET);
}

fn at_vertex(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let set = parser.ir.string(EXPLICIT_SET);
    interpolate_with(parser, call, Op::ExtInst, &[set.into(), Operand::literal(1)], values)
}

/// What a row's `data` says: it fetches a fragment by its index, and not the mask.
const HAS_INDEX: u32 = 1;

fn is_multisampled(module: &Module, ty: Type) -> bool {
    match module.types.kind(ty) {
        TypeKind::SampledImage(image) => image.multisampled,
        TypeKind::Image(image) => image.multisampled && image.dim == Dim::SubpassData,
        _ => false,
    }
}

fn check_fragment_fetch(parser: &mut Parser, call: &mut Call) {
    let (image, has_index) = (image_of(parser, call), call.row.data == HAS_INDEX);
    let mut wanted = address_types(halfshade_ir::Image { multisampled: false, ..image });
    wanted.extend(has_index.then_some(Type::U32));
    convert_arguments(parser, call, &wanted);
    call.result = if has_index { Type::vector(image.sampled_type, 4) } else { Type::U32 };
}

fn fetch_fragment(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let origin = (image_of(parser, call).dim == Dim::SubpassData).then(|| parser.ir.splat_number(IVEC2, 0.0));
    let (image, start) = (without_sampler(parser, call, values[0]), parser.operand_stack.len());
    parser.operand_stack.extend([image].iter().chain(&origin).chain(&values[1..]).map(|&value| Operand::from(value)));
    let op = if call.row.data == HAS_INDEX { Op::FragmentFetchAMD } else { Op::FragmentMaskFetchAMD };
    parser.emit_from_stack(op, call.result, start)
}
