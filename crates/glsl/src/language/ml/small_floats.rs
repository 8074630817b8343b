//! The functions of the floating-point types without arithmetic: GL_EXT_bfloat16, the 8-bit types, and the
//! microscaling types of 4, 6 and 8 bits.

use halfshade_ir::Scalar::{self, *};
use halfshade_ir::spv::{Decoration, Op};
use halfshade_ir::{ScalarSet, Type, Value};

use super::cooperative_matrix::{constructor_fault, matrix};
use super::matrix_operations::change_use;
use crate::extension::Ext::*;
use crate::language::packing::cast;
use crate::parse::Parser;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::Gate;

const BFLOAT: FunctionRow = family(&Gate::extension(&[EXT_bfloat16])).only(BF16);
const FE4M3: FunctionRow = family(&Gate::extension(&[EXT_float_e4m3]));
const FE5M2: FunctionRow = family(&Gate::extension(&[EXT_float_e5m2]));
const FE2M1: FunctionRow = family(&Gate::extension(&[EXT_float_e2m1]));
const FE2M3: FunctionRow = family(&Gate::extension(&[EXT_float_e2m3]));
const FE3M2: FunctionRow = family(&Gate::extension(&[EXT_float_e3m2]));
const SCALE: FunctionRow = family(&Gate::extension(&[EXT_float_ue8m0]));
const FIXED: FunctionRow = family(&Gate::extension(&[EXT_float_mxint8]));

/// The functions between `$count` components of `$scalar` and the `$packed` that has their bits.
macro_rules! packing {
    (pack $family:ident $name:literal, $scalar:ident x $count:literal, $packed:expr) => {
        $family.row($name, $packed, &[Parameter::of(Pattern::Long($scalar, $count))], op(Op::Bitcast))
    };
    (unpack $family:ident $name:literal, $scalar:ident x $count:literal, $packed:expr) => {
        $family.row($name, Parameter::of(Pattern::Long($scalar, $count)), &[$packed], op(Op::Bitcast))
    };
}

const fn extract(family: FunctionRow, name: &'static str, to: Scalar) -> FunctionRow {
    family.only(U8).row(name, like(to), &[T, UINT], op(Op::BitcastExtractEXT))
}

pub const TABLE: Table = Table {
    functions: &[
        BFLOAT.shapes(Shapes::VECTORS).row("dot", S, &[T, T], op(Op::Dot)),
        BFLOAT.shapes(Shapes::SCALAR).row("dot", S, &[T, T], Recipe::Custom(scalar_product)),
        cast(BFLOAT, "bfloat16BitsToIntEXT", BF16, I16),
        cast(BFLOAT, "bfloat16BitsToUintEXT", BF16, U16),
        cast(BFLOAT, "intBitsToBFloat16EXT", I16, BF16),
        cast(BFLOAT, "uintBitsToBFloat16EXT", U16, BF16),
        cast(FE4M3, "floate4m3BitsToIntEXT", E4M3, I8),
        cast(FE4M3, "floate4m3BitsToUintEXT", E4M3, U8),
        cast(FE4M3, "intBitsToFloate4m3EXT", I8, E4M3),
        cast(FE4M3, "uintBitsToFloate4m3EXT", U8, E4M3),
        cast(FE5M2, "floate5m2BitsToIntEXT", E5M2, I8),
        cast(FE5M2, "floate5m2BitsToUintEXT", E5M2, U8),
        cast(FE5M2, "intBitsToFloate5m2EXT", I8, E5M2),
        cast(FE5M2, "uintBitsToFloate5m2EXT", U8, E5M2),
        cast(SCALE, "floatue8m0BitsToIntEXT", UE8M0, I8),
        cast(SCALE, "floatue8m0BitsToUintEXT", UE8M0, U8),
        cast(SCALE, "intBitsToFloatue8m0EXT", I8, UE8M0),
        cast(SCALE, "uintBitsToFloatue8m0EXT", U8, UE8M0),
        cast(FIXED, "floatmxint8BitsToIntEXT", MXInt8, I8),
        cast(FIXED, "floatmxint8BitsToUintEXT", MXInt8, U8),
        cast(FIXED, "intBitsToFloatmxint8EXT", I8, MXInt8),
        cast(FIXED, "uintBitsToFloatmxint8EXT", U8, MXInt8),
        extract(FE2M1, "bitcastExtractfe2m1EXT", E2M1),
        extract(FE2M3, "bitcastExtractfe2m3EXT", E2M3),
        extract(FE3M2, "bitcastExtractfe3m2EXT", E3M2),
        packing!(pack FE2M1 "packFloat2xfe2m1EXT", E2M1 x 2, vector(U8, 1)),
        packing!(pack FE2M1 "packFloat4xfe2m1EXT", E2M1 x 4, vector(U16, 1)),
        packing!(pack FE2M1 "packFloat8xfe2m1EXT", E2M1 x 8, vector(U32, 1)),
        packing!(pack FE2M1 "packFloat16xfe2m1EXT", E2M1 x 16, vector(U32, 2)),
        packing!(unpack FE2M1 "unpackFloat2xfe2m1EXT", E2M1 x 2, vector(U8, 1)),
        packing!(unpack FE2M1 "unpackFloat4xfe2m1EXT", E2M1 x 4, vector(U16, 1)),
        packing!(unpack FE2M1 "unpackFloat8xfe2m1EXT", E2M1 x 8, vector(U32, 1)),
        packing!(unpack FE2M1 "unpackFloat16xfe2m1EXT", E2M1 x 16, vector(U32, 2)),
        packing!(pack FE2M3 "packFloat4xfe2m3EXT", E2M3 x 4, vector(U8, 3)),
        packing!(pack FE2M3 "packFloat8xfe2m3EXT", E2M3 x 8, vector(U16, 3)),
        packing!(pack FE2M3 "packFloat16xfe2m3EXT", E2M3 x 16, vector(U32, 3)),
        packing!(unpack FE2M3 "unpackFloat4xfe2m3EXT", E2M3 x 4, vector(U8, 3)),
        packing!(unpack FE2M3 "unpackFloat8xfe2m3EXT", E2M3 x 8, vector(U16, 3)),
        packing!(unpack FE2M3 "unpackFloat16xfe2m3EXT", E2M3 x 16, vector(U32, 3)),
        packing!(pack FE3M2 "packFloat4xfe3m2EXT", E3M2 x 4, vector(U8, 3)),
        packing!(pack FE3M2 "packFloat8xfe3m2EXT", E3M2 x 8, vector(U16, 3)),
        packing!(pack FE3M2 "packFloat16xfe3m2EXT", E3M2 x 16, vector(U32, 3)),
        packing!(unpack FE3M2 "unpackFloat4xfe3m2EXT", E3M2 x 4, vector(U8, 3)),
        packing!(unpack FE3M2 "unpackFloat8xfe3m2EXT", E3M2 x 8, vector(U16, 3)),
        packing!(unpack FE3M2 "unpackFloat16xfe3m2EXT", E3M2 x 16, vector(U32, 3)),
        family(&Gate::extension(&[EXT_float_e4m3, EXT_float_e5m2]))
            .row("saturatedConvertEXT", VOID, &[ANY.mode(Mode::Result), ANY], Recipe::Custom(saturate))
            .check(check_saturation),
    ],
    ..Table::EMPTY
};

/// A `float` holds the product of two `bfloat16_t` exactly, so it is rounded once.
fn scalar_product(parser: &mut Parser, _: &Call, values: &[Value]) -> Value {
    let (a, b) = (parser.ir.convert(values[0], F32), parser.ir.convert(values[1], F32));
    let product = parser.ir.binary(Op::FMul, Type::F32, a, b);
    parser.ir.convert(product, BF16)
}

fn check_saturation(parser: &mut Parser, call: &mut Call) {
    const BYTES: ScalarSet = ScalarSet::of(&[E4M3, E5M2]);
    let (to, from) = (call.type_of(parser, 0), call.type_of(parser, 1));
    let [target, source] = [to, from].map(|ty| parser.ir.types.component(ty).unwrap_or(Bool));
    let has_shape = match matrix(&parser.ir, to) {
        Some(_) => !from.is_scalar() && constructor_fault(parser, to, from).is_none(),
        None => parser.same_shape(to, from),
    };
    let _ = call.ensure(parser, BYTES.has(target), "takes a result of `floate4m3_t` or `floate5m2_t`")
        && call.ensure(parser, source != Bool && source != target, "converts from another type of number")
        && call.ensure(parser, has_shape, "takes a result and a value of one shape");
}

fn saturate(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let source = parser.ir[values[1]].ty;
    let [target, from] = [call.result, source].map(|ty| parser.ir.types.component(ty).unwrap_or(F32));
    let op = ByKind([Op::FConvert, Op::ConvertSToF, Op::ConvertUToF, Op::Nop]).pick(from);
    let ty = parser.ir.types.with_component(source, target);
    // The folder would not saturate.
    let converted = parser.ir.emit(op, ty, &[values[1].into()]);
    parser.ir.decorate(converted, Decoration::SaturatedToLargestFloat8NormalConversionEXT, &[]);
    if ty == call.result { converted } else { change_use(parser, call.result, values[1], converted) }
}
