//! GL_EXT_integer_dot_product.

use halfshade_ir::spv::Op;
use halfshade_ir::{Operand, Scalar, ScalarSet, Type, Value};

use crate::extension::Ext::EXT_integer_dot_product;
use crate::parse::Parser;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::Gate;

const SIGNED: Parameter = Parameter::of(Pattern::Signed);
const PRODUCT: Recipe = Recipe::Custom(product);

const PACKED: FunctionRow = family(&Gate::extension(&[EXT_integer_dot_product])).highp();
const ALIKE: FunctionRow = PACKED.over(ScalarSet::INTEGERS).shapes(Shapes::SHORT_VECTORS).check(widen);
const MIXED: FunctionRow = ALIKE.over(ScalarSet::UNSIGNED);

pub const TABLE: Table = Table {
    functions: &[
        ALIKE.row("dotEXT", S, &[T, T], PRODUCT),
        MIXED.row("dotEXT", S, &[SIGNED, T], PRODUCT),
        MIXED.row("dotEXT", S, &[T, SIGNED], PRODUCT),
        ALIKE.row("dotAccSatEXT", S, &[T, T, INTEGER], PRODUCT),
        MIXED.row("dotAccSatEXT", S, &[SIGNED, T, INTEGER], PRODUCT),
        MIXED.row("dotAccSatEXT", S, &[T, SIGNED, INTEGER], PRODUCT),
        PACKED.row("dotPacked4x8EXT", INT, &[INT, INT], PRODUCT),
        PACKED.row("dotPacked4x8EXT", INT, &[INT, UINT], PRODUCT),
        PACKED.row("dotPacked4x8EXT", INT, &[UINT, INT], PRODUCT),
        PACKED.row("dotPacked4x8EXT", UINT, &[UINT, UINT], PRODUCT),
        PACKED.row("dotPacked4x8AccSatEXT", INT, &[INT, INT, INT], PRODUCT),
        PACKED.row("dotPacked4x8AccSatEXT", INT, &[INT, UINT, INT], PRODUCT),
        PACKED.row("dotPacked4x8AccSatEXT", INT, &[UINT, INT, INT], PRODUCT),
        PACKED.row("dotPacked4x8AccSatEXT", UINT, &[UINT, UINT, UINT], PRODUCT),
    ],
    ..Table::EMPTY
};

fn signs(parser: &Parser, call: &Call) -> [bool; 2] {
    [0, 1].map(|index| call.type_of(parser, index).scalar().is_some_and(Scalar::is_signed))
}

/// The result and the accumulator have at least 32 bits, and a sign if either vector has.
fn widen(parser: &mut Parser, call: &mut Call) {
    call.result = Type::of(Scalar::integer(call.scalar.bits().max(32), signs(parser, call).contains(&true)));
    if call.arguments.len == 3 {
        call.coerce(parser, 2, call.result);
    }
}

fn product(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    const PACKED_4X8: u32 = 0;
    let signs = signs(parser, call);
    let ops = match signs {
        [true, true] => [Op::SDot, Op::SDotAccSat],
        [false, false] => [Op::UDot, Op::UDotAccSat],
        _ => [Op::SUDot, Op::SUDotAccSat],
    };
    let start = parser.operand_stack.len();
    parser.operand_stack.extend(values.iter().map(|&value| Operand::from(value)));
    if signs == [false, true] {
        parser.operand_stack.swap(start, start + 1);
    }
    if parser.ir[values[0]].ty.is_scalar() {
        parser.operand_stack.push(Operand::literal(PACKED_4X8));
    }
    parser.emit_from_stack(ops[values.len() - 2], call.result, start)
}
