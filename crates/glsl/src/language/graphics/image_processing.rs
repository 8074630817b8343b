//! GL_QCOM_image_processing, 2 and 3: weighted sampling, box filters, block matching and more ways to gather.

use halfshade_ir::spv::{Capability, Decoration, Dim, Op};
use halfshade_ir::{Image, Map, Module, Operand, Scalar, SpirvVersion, Type, TypeKind, Value};

use crate::extension::Ext::*;
use crate::language::image::{CONST_OFFSET, OFFSET, convert_arguments, image_of};
use crate::language::texture::check_component;
use crate::language::{IVEC2, VEC2, VEC4};
use crate::parse::{Parser, TokenId};
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::Gate;

const FIRST: FunctionRow = family(&Gate::extension(&[QCOM_image_processing]).spirv(SpirvVersion::V1_4))
    .precision(ResultPrecision::FirstArgument);
const SECOND: FunctionRow = FIRST.gate(&Gate::extension(&[QCOM_image_processing2]).spirv(SpirvVersion::V1_4));
const THIRD: FunctionRow = FIRST.gate(&Gate::extension(&[QCOM_image_processing3]));

fn sampler(module: &Module, ty: Type) -> Option<Image> {
    let TypeKind::SampledImage(image) = module.types.kind(ty) else { return None };
    (!image.depth && !image.multisampled && image.sampled_type.bits() == 32).then_some(image)
}

fn float_shape(module: &Module, ty: Type) -> Option<(Dim, bool)> {
    sampler(module, ty).filter(|image| image.sampled_type == Scalar::F32).map(|image| (image.dim, image.arrayed))
}

const SAMPLER: Parameter = such_that(|module, ty| float_shape(module, ty) == Some((Dim::Dim2D, false)), "sampler2D");
const WEIGHTS: Parameter = such_that(
    |module, ty| matches!(float_shape(module, ty), Some((Dim::Dim1D | Dim::Dim2D, true))),
    "sampler2DArray or sampler1DArray",
);
const GATHERED: Parameter =
    such_that(|module, ty| sampler(module, ty).is_some_and(|image| image.dim == Dim::Dim2D), "2D sampler");
const TEXELS: Parameter = vector(Scalar::U32, 2);

const fn block_match(family: FunctionRow, name: &'static str, op: Op) -> FunctionRow {
    let parameters = &[SAMPLER, TEXELS, SAMPLER, TEXELS, TEXELS];
    family.row(name, fixed(VEC4), parameters, Recipe::Custom(process)).data(op.0 as u32)
}

/// A gather's `data` is SPIR-V's gather mode, and this bit.
const HAS_OFFSET: u32 = 4;
const LINEAR: u32 = 0;
const DIAGONAL: u32 = 1;
const HORIZONTAL: u32 = 2;
const VERTICAL: u32 = 3;

const fn gather(name: &'static str, data: u32) -> FunctionRow {
    THIRD.row(name, VOID, &[GATHERED, REST], Recipe::Custom(emit_gather)).data(data).check(check_gather)
}

pub const TABLE: Table = Table {
    functions: &[
        FIRST
            .row("textureWeightedQCOM", fixed(VEC4), &[SAMPLER, fixed(VEC2), WEIGHTS], Recipe::Custom(process))
            .data(Op::ImageSampleWeightedQCOM.0 as u32),
        FIRST.row(
            "textureBoxFilterQCOM",
            fixed(VEC4),
            &[SAMPLER, fixed(VEC2), fixed(VEC2)],
            op(Op::ImageBoxFilterQCOM),
        ),
        block_match(FIRST, "textureBlockMatchSADQCOM", Op::ImageBlockMatchSADQCOM),
        block_match(FIRST, "textureBlockMatchSSDQCOM", Op::ImageBlockMatchSSDQCOM),
        block_match(SECOND, "textureBlockMatchWindowSADQCOM", Op::ImageBlockMatchWindowSADQCOM),
        block_match(SECOND, "textureBlockMatchWindowSSDQCOM", Op::ImageBlockMatchWindowSSDQCOM),
        block_match(SECOND, "textureBlockMatchGatherSADQCOM", Op::ImageBlockMatchGatherSADQCOM),
        block_match(SECOND, "textureBlockMatchGatherSSDQCOM", Op::ImageBlockMatchGatherSSDQCOM),
        gather("textureGather4x1QCOM", LINEAR),
        gather("textureGatherDQCOM", DIAGONAL),
        gather("textureGatherH2QCOM", HORIZONTAL),
        gather("textureGatherV2QCOM", VERTICAL),
        gather("textureGather4x1OffsetQCOM", LINEAR | HAS_OFFSET),
        gather("textureGatherDOffsetQCOM", DIAGONAL | HAS_OFFSET),
        gather("textureGatherH2OffsetQCOM", HORIZONTAL | HAS_OFFSET),
        gather("textureGatherV2OffsetQCOM", VERTICAL | HAS_OFFSET),
    ],
    ..Table::EMPTY
};

/// The pointer that a combined sampler's texture (part 0) or sampler (part 1) was loaded from.
fn source(module: &Module, mut value: Value, part: usize) -> Option<Value> {
    loop {
        let operand = |index: usize| module.operands(value).get(index)?.as_value();
        value = match module[value].op {
            Op::Load => return operand(0),
            Op::SampledImage => operand(part)?,
            Op::CopyObject | Op::Image => operand(0)?,
            _ => return None,
        };
    }
}

/// Marks where a part of a combined sampler comes from, so that the driver can expect its special descriptor.
fn reserve(parser: &mut Parser, value: Value, decoration: Decoration, token: TokenId) {
    let is_sampler = decoration == Decoration::BlockMatchSamplerQCOM;
    let Some(pointer) = source(&parser.ir, value, is_sampler.into()) else { return };
    if parser.interface.graphics.reservations.insert((pointer, decoration.0), ()).is_none() {
        parser.ir.decorate(pointer, decoration, &[]);
        parser.interface.graphics.reserved_textures.extend((!is_sampler).then_some((pointer, token)));
    }
}

fn process(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let op = Op(call.row.data as u16);
    if op == Op::ImageSampleWeightedQCOM {
        reserve(parser, values[2], Decoration::WeightTextureQCOM, call.token);
    } else {
        parser.ir.require(Capability::TextureBlockMatchQCOM);
        for sampler in [values[0], values[2]] {
            reserve(parser, sampler, Decoration::BlockMatchTextureQCOM, call.token);
            if matches!(op, Op::ImageBlockMatchWindowSADQCOM | Op::ImageBlockMatchWindowSSDQCOM) {
                reserve(parser, sampler, Decoration::BlockMatchSamplerQCOM, call.token);
            }
        }
    }
    parser.follow_recipe(crate::table::function::op(op), call, values)
}

fn check_gather(parser: &mut Parser, call: &mut Call) {
    let image = image_of(parser, call);
    let mut wanted = vec![Type::vector(Scalar::F32, 2 + u32::from(image.arrayed))];
    wanted.extend((call.row.data & HAS_OFFSET != 0).then_some(IVEC2));
    let has_component = call.arguments.len as usize > wanted.len() + 1;
    wanted.extend(has_component.then_some(Type::I32));
    if convert_arguments(parser, call, &wanted) && has_component {
        check_component(parser, parser.argument(call.arguments, wanted.len()), call.token);
    }
    call.result = Type::vector(image.sampled_type, 4);
}

fn emit_gather(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let (mode, offset) = (call.row.data & !HAS_OFFSET, (call.row.data & HAS_OFFSET != 0).then(|| values[2]));
    let linear = mode == LINEAR;
    parser.ir.require(if linear {
        Capability::ImageGatherLinearQCOM
    } else {
        Capability::ImageGatherExtendedModesQCOM
    });
    let component = values.get(2 + usize::from(offset.is_some())).copied().unwrap_or_else(|| parser.ir.i32(0));
    let (mode, start) = (parser.ir.i32(mode as i32), parser.operand_stack.len());
    parser.operand_stack.extend([values[0], values[1], component, mode].map(Operand::from));
    if let Some(offset) = offset {
        let mask = if parser.ir[offset].is_static() { CONST_OFFSET } else { OFFSET };
        parser.operand_stack.extend([Operand::literal(mask), offset.into()]);
    }
    parser.emit_from_stack(Op::ImageGatherQCOM, call.result, start)
}

/// A texture of weights or of blocks to match can be used for nothing else.
pub fn finish(parser: &mut Parser) {
    let (reserved, module) = (std::mem::take(&mut parser.interface.graphics.reserved_textures), &parser.ir.module);
    if reserved.is_empty() {
        return;
    }
    let other_use = |&value: &Value| {
        let is_allowed = matches!(module[value].op, Op::SampledImage | Op::CopyObject | Op::Image)
            || (Op::ImageSampleWeightedQCOM..=Op::ImageBlockMatchGatherSADQCOM).contains(&module[value].op);
        let texture = module.operands(value).first().filter(|_| !is_allowed)?.as_value()?;
        Some((source(module, texture, 0)?, ()))
    };
    let code = module.functions.iter().flat_map(|function| module.body(function.value));
    let used: Map<Value, ()> = code.filter_map(other_use).collect();
    for (pointer, token) in reserved {
        parser.ensure(
            !used.contains_key(&pointer),
            token,
            "a texture that this function takes cannot also be used in another way",
        );
    }
}
