//! GL_QCOM_cooperative_matrix_conversion: between arrays, and between arrays and cooperative matrices.

use halfshade_ir::Scalar::{self, *};
use halfshade_ir::spv::Op;
use halfshade_ir::{Module, ScalarSet, Type};

use super::arguments::may_be;
use super::cooperative_matrix::{ACCUMULATOR, MATRIX, RESULT, USE_B, matrix};
use crate::extension::Ext::QCOM_cooperative_matrix_conversion;
use crate::language::barrier::SUBGROUP;
use crate::parse::Parser;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::Gate;

const ARRAY_ELEMENTS: ScalarSet = ScalarSet::of(&[I32, U32, F32, F16]);
const FACTOR_ELEMENTS: ScalarSet = ScalarSet::of(&[I8, U8, F32, F16]);

/// The bits in a row of an A matrix, or in a column of a B matrix.
const FACTOR_BITS: u64 = 256;

const ARRAY: Parameter =
    such_that(|module, ty| array(module, ty).is_some_and(|array| ARRAY_ELEMENTS.has(array.0)), "numbers[N]");
const LINE: Parameter = such_that(|module, ty| array(module, ty).is_some(), "numbers[N]");
const ROW: FunctionRow = family(&Gate::extension(&[QCOM_cooperative_matrix_conversion])).operands(&[Slot::Argument(0)]);

pub const TABLE: Table = Table {
    functions: &[
        ROW.row("bitcastQCOM", VOID, &[ARRAY, ARRAY.mode(Mode::Result)], op(Op::BitCastArrayQCOM)).check(check_bitcast),
        ROW.row("extractSubArrayQCOM", VOID, &[ARRAY, UINT, ARRAY.mode(Mode::Result)], op(Op::ExtractSubArrayQCOM))
            .operands(&[Slot::Argument(0), Slot::Argument(1)])
            .check(check_extraction),
        ROW.row("vectorToCoopmatQCOM", VOID, &[LINE, RESULT], op(Op::CompositeConstructCoopMatQCOM))
            .check(|parser, call| check_line(parser, call, 0, 1)),
        ROW.row("coopmatToVectorQCOM", VOID, &[MATRIX, LINE.mode(Mode::Result)], op(Op::CompositeExtractCoopMatQCOM))
            .check(|parser, call| check_line(parser, call, 1, 0)),
    ],
    ..Table::EMPTY
};

/// The element type of a sized array of scalars, and its length unless that is specialized.
fn array(module: &Module, ty: Type) -> Option<(Scalar, Option<u64>)> {
    let (element, length) = module.types.as_array(ty)?;
    Some((element.scalar().filter(|_| element.is_scalar())?, module.bits(length?)))
}

fn bits((element, length): (Scalar, Option<u64>)) -> Option<u64> {
    Some(length? * u64::from(element.bits()))
}

fn may_agree(a: Option<u64>, b: Option<u64>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

fn check_bitcast(parser: &mut Parser, call: &mut Call) {
    let [from, to] = [0, 1].map(|index| array(&parser.ir, call.type_of(parser, index)).and_then(bits));
    call.ensure(parser, may_agree(from, to), "takes two arrays of the same size in bytes");
}

fn check_extraction(parser: &mut Parser, call: &mut Call) {
    let [Some(whole), Some(part)] = [0, 2].map(|index| array(&parser.ir, call.type_of(parser, index))) else { return };
    let start = call.bits_of(parser, 1).unwrap_or(0);
    call.ensure(parser, whole.0 == part.0, "takes two arrays of one element type");
    let fits = whole.1.zip(part.1).is_none_or(|(whole, part)| start + part <= whole);
    call.ensure(parser, fits, "would read past the end of the array");
}

/// Checks that an array can hold one row of a matrix, or one column if its use is B.
fn check_line(parser: &mut Parser, call: &Call, line: usize, whole: usize) {
    let module = &parser.ir.module;
    let (Some(line), Some(whole)) =
        (array(module, call.type_of(parser, line)), matrix(module, call.type_of(parser, whole)))
    else {
        return;
    };
    let usage = whole.usage.and_then(|usage| module.bits(usage)).map(|usage| usage as u32);
    let length = usage.and_then(|usage| module.bits(if usage == USE_B { whole.rows } else { whole.columns }));
    let wanted = bits((whole.component, length));
    let (suits, rule) = match usage {
        Some(ACCUMULATOR) => {
            (ARRAY_ELEMENTS.has(whole.component), "takes an accumulator of `int`, `uint`, `float` or `float16_t`")
        }
        _ => (
            usage.is_none() || (FACTOR_ELEMENTS.has(whole.component) && may_agree(wanted, Some(FACTOR_BITS))),
            "takes A and B matrices of `float`, `float16_t`, `int8_t` or `uint8_t`, with 32 bytes along K",
        ),
    };
    let has_scope = may_be(module, whole.scope, SUBGROUP);
    let holds_line = (line.0 == whole.component || line.0 == U32) && may_agree(bits(line), wanted);
    call.ensure(parser, suits, rule);
    call.ensure(parser, has_scope, "takes a matrix of subgroup scope");
    call.ensure(
        parser,
        holds_line,
        "takes an array of `uint` or of the matrix's component type, as large as a row (for B, a column)",
    );
}
