//! GL_EXT_expect_assume.

use halfshade_ir::spv::Op;
use halfshade_ir::{Scalar, ScalarSet};

use crate::extension::Ext::EXT_expect_assume;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::Gate;

const HINT: FunctionRow =
    family(&Gate::extension(&[EXT_expect_assume])).over(ScalarSet::INTEGERS.or(ScalarSet::one(Scalar::Bool)));

pub const TABLE: Table = Table {
    functions: &[
        HINT.row("assumeEXT", VOID, &[BOOL], op(Op::AssumeTrueKHR)),
        HINT.row("expectEXT", T, &[T, T], op(Op::ExpectKHR)),
    ],
    ..Table::EMPTY
};
