//! GL_INTEL_shader_integer_functions2.

use halfshade_ir::spv::Op;
use halfshade_ir::{Scalar, ScalarSet};

use crate::extension::Ext::*;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::Gate;

const INTEGERS: FunctionRow = family(&Gate::extension(&[INTEL_shader_integer_functions2]))
    .over(ScalarSet::INTEGERS.without(ScalarSet::of(&[Scalar::I8, Scalar::U8])))
    .shapes(Shapes::SHORT);

const fn binary(name: &'static str, signed: Op, unsigned: Op) -> FunctionRow {
    INTEGERS.row(name, T, &[T, T], ops(Op::Nop, signed, unsigned, Op::Nop))
}

pub const TABLE: Table = Table {
    functions: &[
        INTEGERS.only(Scalar::U32).row("countLeadingZeros", T, &[T], op(Op::UCountLeadingZerosINTEL)),
        INTEGERS.only(Scalar::U32).row("countTrailingZeros", T, &[T], op(Op::UCountTrailingZerosINTEL)),
        binary("absoluteDifference", Op::AbsISubINTEL, Op::AbsUSubINTEL)
            .check(|_, call| call.result = call.result.with_scalar(Scalar::integer(call.scalar.bits(), false))),
        binary("addSaturate", Op::IAddSatINTEL, Op::UAddSatINTEL),
        binary("subtractSaturate", Op::ISubSatINTEL, Op::USubSatINTEL),
        binary("average", Op::IAverageINTEL, Op::UAverageINTEL),
        binary("averageRounded", Op::IAverageRoundedINTEL, Op::UAverageRoundedINTEL),
        binary("multiply32x16", Op::IMul32x16INTEL, Op::UMul32x16INTEL)
            .over(ScalarSet::of(&[Scalar::I32, Scalar::U32])),
    ],
    ..Table::EMPTY
};
