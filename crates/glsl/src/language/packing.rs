//! The functions that pack, unpack and reinterpret bits (GLSL 4.60 §8.3 and §8.4, and those of the sized types).

use halfshade_ir::Scalar::{self, *};
use halfshade_ir::spv::{Op, Std450};

use crate::extension::Ext::*;
use crate::parse::Precision;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER};

const BITS: FunctionRow =
    family(&Gate::since(330, 0).or(&[ARB_shader_bit_encoding, ARB_gpu_shader5, NV_gpu_shader5])).highp();
const PACK: FunctionRow =
    family(&Gate::since(400, 0).or(&[ARB_shading_language_packing, ARB_gpu_shader5, NV_gpu_shader5])).highp();
const MEDIUM: FunctionRow = PACK.precision(ResultPrecision::Fixed(Precision::Medium));
/// The sized types' own extensions guard these, since no argument can be made without them.
const SIZED: FunctionRow = family(&Gate::since(400, 310));
const DOUBLE: FunctionRow = family(&Gate::since(400, NEVER).or(&[ARB_gpu_shader_fp64]));
const CAST: Recipe = op(Op::Bitcast);

pub const fn cast(family: FunctionRow, name: &'static str, from: Scalar, to: Scalar) -> FunctionRow {
    family.only(from).row(name, like(to), &[T], CAST)
}

/// One `to` of the bits of `count` components of `from`.
const fn pack(name: &'static str, from: Scalar, count: u32, to: Scalar) -> FunctionRow {
    SIZED.only(from).shapes(Shapes::from_bits_retain(1 << (count - 1))).row(name, vector(to, 1), &[T], CAST)
}

const fn unpack(name: &'static str, from: Scalar, count: u32, to: Scalar) -> FunctionRow {
    SIZED.only(from).shapes(Shapes::SCALAR).row(name, vector(to, count), &[T], CAST)
}

pub const TABLE: Table = Table {
    functions: &[
        cast(BITS, "floatBitsToInt", F32, I32),
        cast(BITS, "floatBitsToUint", F32, U32),
        cast(BITS, "intBitsToFloat", I32, F32),
        cast(BITS, "uintBitsToFloat", U32, F32),
        cast(SIZED, "doubleBitsToInt64", F64, I64),
        cast(SIZED, "doubleBitsToUint64", F64, U64),
        cast(SIZED, "int64BitsToDouble", I64, F64),
        cast(SIZED, "uint64BitsToDouble", U64, F64),
        cast(SIZED, "float16BitsToInt16", F16, I16),
        cast(SIZED, "float16BitsToUint16", F16, U16),
        cast(SIZED, "int16BitsToFloat16", I16, F16),
        cast(SIZED, "uint16BitsToFloat16", U16, F16),
        cast(SIZED, "halfBitsToInt16", F16, I16),
        cast(SIZED, "halfBitsToUint16", F16, U16),
        cast(SIZED, "int16BitsToHalf", I16, F16),
        cast(SIZED, "uint16BitsToHalf", U16, F16),
        PACK.row("packUnorm2x16", UINT, &[vector(F32, 2)], std450(Std450::PackUnorm2x16)),
        PACK.row("packSnorm2x16", UINT, &[vector(F32, 2)], std450(Std450::PackSnorm2x16)),
        PACK.row("packUnorm4x8", UINT, &[vector(F32, 4)], std450(Std450::PackUnorm4x8)),
        PACK.row("packSnorm4x8", UINT, &[vector(F32, 4)], std450(Std450::PackSnorm4x8)),
        PACK.row("packHalf2x16", UINT, &[vector(F32, 2)], std450(Std450::PackHalf2x16)),
        PACK.row("unpackUnorm2x16", vector(F32, 2), &[UINT], std450(Std450::UnpackUnorm2x16)),
        PACK.row("unpackSnorm2x16", vector(F32, 2), &[UINT], std450(Std450::UnpackSnorm2x16)),
        MEDIUM.row("unpackUnorm4x8", vector(F32, 4), &[UINT], std450(Std450::UnpackUnorm4x8)),
        MEDIUM.row("unpackSnorm4x8", vector(F32, 4), &[UINT], std450(Std450::UnpackSnorm4x8)),
        MEDIUM.row("unpackHalf2x16", vector(F32, 2), &[UINT], std450(Std450::UnpackHalf2x16)),
        DOUBLE.row("packDouble2x32", vector(F64, 1), &[vector(U32, 2)], std450(Std450::PackDouble2x32)),
        DOUBLE.row("unpackDouble2x32", vector(U32, 2), &[vector(F64, 1)], std450(Std450::UnpackDouble2x32)),
        pack("packFloat2x16", F16, 2, U32),
        pack("packInt2x16", I16, 2, I32),
        pack("packUint2x16", U16, 2, U32),
        pack("packInt4x16", I16, 4, I64),
        pack("packUint4x16", U16, 4, U64),
        pack("packInt2x32", I32, 2, I64),
        pack("packUint2x32", U32, 2, U64),
        pack("pack16", I8, 2, I16),
        pack("pack16", U8, 2, U16),
        pack("pack32", I8, 4, I32),
        pack("pack32", U8, 4, U32),
        pack("pack32", I16, 2, I32),
        pack("pack32", U16, 2, U32),
        pack("pack64", I16, 4, I64),
        pack("pack64", U16, 4, U64),
        pack("pack64", I32, 2, I64),
        pack("pack64", U32, 2, U64),
        unpack("unpackFloat2x16", U32, 2, F16),
        unpack("unpackInt2x16", I32, 2, I16),
        unpack("unpackUint2x16", U32, 2, U16),
        unpack("unpackInt4x16", I64, 4, I16),
        unpack("unpackUint4x16", U64, 4, U16),
        unpack("unpackInt2x32", I64, 2, I32),
        unpack("unpackUint2x32", U64, 2, U32),
        unpack("unpack8", I16, 2, I8),
        unpack("unpack8", U16, 2, U8),
        unpack("unpack8", I32, 4, I8),
        unpack("unpack8", U32, 4, U8),
        unpack("unpack16", I32, 2, I16),
        unpack("unpack16", U32, 2, U16),
        unpack("unpack16", I64, 4, I16),
        unpack("unpack16", U64, 4, U16),
        unpack("unpack32", I64, 2, I32),
        unpack("unpack32", U64, 2, U32),
    ],
    ..Table::EMPTY
};
