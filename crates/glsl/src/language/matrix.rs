//! The matrix functions (GLSL 4.60 §8.6).

use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{ScalarSet, Type};

use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::Gate;

const MATRIX: FunctionRow = family(&Gate::ALWAYS).over(ScalarSet::FLOATS).shapes(Shapes::MATRICES);
const SQUARE: FunctionRow = MATRIX.shapes(Shapes::SQUARE_MATRIX);
const OUTER: FunctionRow = MATRIX.shapes(Shapes::SHORT_VECTORS).check(|parser, call| {
    call.result = Type::matrix(call.scalar, parser.argument_type(call.arguments, 1).rows(), call.generic.rows());
});

pub const TABLE: Table = Table {
    functions: &[
        MATRIX.row(
            "matrixCompMult",
            T,
            &[T, T],
            Recipe::Custom(|parser, call, values| parser.component_wise(Op::FMul, values[0], values[1], call.result)),
        ),
        OUTER.row("outerProduct", T, &[T, Parameter::of(Pattern::Vector(2))], op(Op::OuterProduct)),
        OUTER.row("outerProduct", T, &[T, Parameter::of(Pattern::Vector(3))], op(Op::OuterProduct)),
        OUTER.row("outerProduct", T, &[T, Parameter::of(Pattern::Vector(4))], op(Op::OuterProduct)),
        MATRIX.row("transpose", T, &[T], op(Op::Transpose)).check(|_, call| {
            call.result = Type::matrix(call.scalar, call.generic.rows(), call.generic.columns());
        }),
        SQUARE.gate(&Gate::since(150, 0)).row("determinant", S, &[T], std450(Std450::Determinant)),
        SQUARE.row("inverse", T, &[T], std450(Std450::MatrixInverse)),
    ],
    ..Table::EMPTY
};
