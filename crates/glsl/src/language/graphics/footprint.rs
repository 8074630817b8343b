//! GL_NV_shader_texture_footprint.

use halfshade_ir::spv::{Dim, Op};
use halfshade_ir::{Image, Member, Module, Operand, Scalar, Type, TypeKind, Value};

use super::quads::{has_derivatives, require_derivatives};
use crate::extension::Ext::*;
use crate::language::image::{BIAS, GRAD, LOD, MIN_LOD, convert_arguments, dimensions, image_of};
use crate::parse::Parser;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::Gate;
use crate::table::keyword::{Keyword, keyword};

const FOOTPRINT: &Gate = &Gate::extension(&[NV_shader_texture_footprint]);
const NAMES: [&str; 2] = ["gl_TextureFootprint2DNV", "gl_TextureFootprint3DNV"];
const SAMPLER: Parameter = such_that(is_plain_sampler, "sampler2D or sampler3D");

/// `operands` are the image operands whose values come between the coordinates and the granularity.
const fn query(name: &'static str, operands: u32) -> FunctionRow {
    family(FOOTPRINT)
        .row(name, BOOL, const { &[SAMPLER, REST.mode(Mode::Unevaluated)] }, Recipe::Custom(emit))
        .data(operands)
        .check(check)
}

pub const TABLE: Table = Table {
    keywords: &[
        keyword(NAMES[0], Keyword::Type(|parser| Ok(footprint_type(parser, 2))), FOOTPRINT),
        keyword(NAMES[1], Keyword::Type(|parser| Ok(footprint_type(parser, 3))), FOOTPRINT),
    ],
    functions: &[
        query("textureFootprintNV", 0),
        query("textureFootprintClampNV", MIN_LOD),
        query("textureFootprintLodNV", LOD),
        query("textureFootprintGradNV", GRAD),
        query("textureFootprintGradClampNV", GRAD | MIN_LOD),
    ],
    ..Table::EMPTY
};

fn is_plain_sampler(module: &Module, ty: Type) -> bool {
    matches!(
        module.types.kind(ty),
        TypeKind::SampledImage(Image {
            sampled_type: Scalar::F32,
            dim: Dim::Dim2D | Dim::Dim3D,
            depth: false,
            arrayed: false,
            multisampled: false,
            ..
        })
    )
}

fn members(dimensions: u32) -> [(&'static str, Type); 5] {
    [("anchor", dimensions), ("offset", dimensions), ("mask", 2), ("lod", 1), ("granularity", 1)]
        .map(|(name, size)| (name, Type::vector(Scalar::U32, size)))
}

fn footprint_type(parser: &mut Parser, dimensions: u32) -> Type {
    let index = dimensions as usize - 2;
    let known = parser.interface.graphics.footprints[index];
    let ty = known.unwrap_or_else(|| parser.builtin_struct(NAMES[index], &members(dimensions)));
    *parser.interface.graphics.footprints[index].insert(ty)
}

/// How many arguments give the level of detail.
fn level_arguments(operands: u32) -> usize {
    (operands.count_ones() + u32::from(operands & GRAD != 0)) as usize
}

fn check(parser: &mut Parser, call: &mut Call) {
    let (size, operands) = (dimensions(image_of(parser, call)), call.row.data);
    if size == 3 && operands & GRAD != 0 {
        return parser.error_about(call.token, "cannot take a `sampler3D`");
    }
    let mut wanted = vec![Type::vector(Scalar::F32, size); if operands & GRAD != 0 { 3 } else { 1 }];
    wanted.extend((operands & (LOD | MIN_LOD) != 0).then_some(Type::F32));
    wanted.extend([Type::I32, Type::BOOL, footprint_type(parser, size)]);
    let footprint = wanted.len();
    if operands & (LOD | GRAD) == 0 && call.arguments.len as usize > footprint + 1 {
        require_derivatives(parser, call.token);
        wanted.push(Type::F32);
    }
    if convert_arguments(parser, call, &wanted) {
        parser.check_writable(parser.argument(call.arguments, footprint), call.token);
    }
}

fn emit(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let (size, mut mask) = (dimensions(image_of(parser, call)), call.row.data);
    let footprint = 4 + level_arguments(mask);
    let given: Vec<Value> = (1..values.len())
        .filter(|&index| index != footprint)
        .map(|index| parser.late_value(parser.argument(call.arguments, index)))
        .collect();
    let (levels, rest) = given[1..].split_at(level_arguments(mask));
    let (mut levels, bias) = (levels.to_vec(), rest.get(2));
    if bias.is_some() {
        mask |= BIAS;
    } else if mask & (LOD | GRAD) == 0 && !has_derivatives(parser) {
        // Without derivatives the level is the first, or the clamp's.
        levels.resize(1, parser.ir.number(Scalar::F32, 0.0));
        mask = LOD;
    }
    let start = parser.operand_stack.len();
    parser.operand_stack.extend([values[0], given[0], rest[0], rest[1]].map(Operand::from));
    parser.operand_stack.extend((mask != 0).then_some(Operand::literal(mask)));
    parser.operand_stack.extend(bias.into_iter().chain(&levels).map(|&value| Operand::from(value)));
    let id = parser.ir.types.declare_struct(Default::default(), None);
    let types = [Type::BOOL].into_iter().chain(members(size).map(|member| member.1));
    parser.ir.types.define_struct(id, types.map(|ty| Member::new(Default::default(), ty)));
    let result = parser.emit_from_stack(Op::ImageSampleFootprintNV, parser.ir.types.get_struct(id).ty, start);
    let parts = [1, 2, 3, 4, 5].map(|index| Operand::from(parser.ir.extract(result, index)));
    let ty = footprint_type(parser, size);
    let value = parser.ir.emit(Op::CompositeConstruct, ty, &parts);
    parser.late_store(parser.argument(call.arguments, footprint), value);
    parser.ir.extract(result, 0)
}
