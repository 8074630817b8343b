//! Reductions, per-element operations, transposition and changes of use: GL_NV_cooperative_matrix2 and
//! GL_EXT_cooperative_matrix_maintenance1.

use halfshade_ir::spv::{Decoration, Op};
use halfshade_ir::{CooperativeMatrix, Scalar, Type, Value};

use super::arguments::may_equal;
use super::callback::{self, FUNCTION};
use super::cooperative_matrix::{ACCUMULATOR, MATRIX, RESULT, USE_A, USE_B, matrix, may_have_use};
use crate::extension::Ext::{EXT_cooperative_matrix_maintenance1, NV_cooperative_matrix2};
use crate::parse::Parser;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER};
use crate::table::variable::constant;

const CONSTANTS: &Gate = &Gate::since(450, NEVER).or(&[NV_cooperative_matrix2, EXT_cooperative_matrix_maintenance1]);
/// A row's `data` indexes these: the two extensions share their instructions and capabilities.
const SPIRV_EXTENSIONS: [&str; 2] = ["SPV_NV_cooperative_matrix2", "SPV_EXT_cooperative_matrix_maintenance1"];
const NV: FunctionRow = family(&Gate::extension(&[NV_cooperative_matrix2])).operands(&[Slot::From(1), EXTENSION]);
const EXT: FunctionRow = NV.gate(&Gate::extension(&[EXT_cooperative_matrix_maintenance1])).data(1);
const EXTENSION: Slot =
    Slot::With(|parser, call, _| parser.ir.require_extension(SPIRV_EXTENSIONS[call.row.data as usize]));

const ROW: u64 = 1;
const COLUMN: u64 = 2;
const BOTH: u64 = ROW | COLUMN;
const SQUARES: u64 = 4;

const fn reduce(family: FunctionRow, name: &'static str) -> FunctionRow {
    const PARAMETERS: &[Parameter] = &[RESULT, MATRIX, INT.mode(Mode::Literal), FUNCTION];
    family.row(name, VOID, PARAMETERS, op(Op::CooperativeMatrixReduceEXT)).check(check_reduction)
}

const fn per_element(family: FunctionRow, name: &'static str) -> FunctionRow {
    let recipe = op(Op::CooperativeMatrixPerElementOpEXT);
    family.row(name, VOID, &[RESULT, MATRIX, FUNCTION, REST], recipe).check(check_per_element)
}

pub const TABLE: Table = Table {
    variables: &[
        constant("gl_CooperativeMatrixReduceRowNV", Type::I32, ROW as i64, CONSTANTS),
        constant("gl_CooperativeMatrixReduceColumnNV", Type::I32, COLUMN as i64, CONSTANTS),
        constant("gl_CooperativeMatrixReduceRowAndColumnNV", Type::I32, BOTH as i64, CONSTANTS),
        constant("gl_CooperativeMatrixReduce2x2NV", Type::I32, SQUARES as i64, CONSTANTS),
        constant("gl_CooperativeMatrixReduceRowEXT", Type::I32, ROW as i64, CONSTANTS),
        constant("gl_CooperativeMatrixReduceColumnEXT", Type::I32, COLUMN as i64, CONSTANTS),
        constant("gl_CooperativeMatrixReduceRowAndColumnEXT", Type::I32, BOTH as i64, CONSTANTS),
        constant("gl_CooperativeMatrixReduce2x2EXT", Type::I32, SQUARES as i64, CONSTANTS),
    ],
    functions: &[
        reduce(NV, "coopMatReduceNV"),
        reduce(EXT, "coopMatReduceEXT"),
        per_element(NV, "coopMatPerElementNV"),
        per_element(EXT, "coopMatPerElementEXT"),
        NV.row("coopMatTransposeNV", VOID, &[RESULT, MATRIX], op(Op::CooperativeMatrixTransposeNV)).check(
            |parser, call| check_transposition(parser, call, &[USE_B], "makes a matrix of use B of an accumulator"),
        ),
        EXT.row("coopMatTransposeEXT", VOID, &[RESULT, MATRIX], Recipe::Custom(transpose)).check(|parser, call| {
            check_transposition(parser, call, &[USE_A, USE_B], "makes a matrix of use A or B of an accumulator")
        }),
        EXT.row(
            "coopMatGetCoordinateEXT",
            vector(Scalar::U32, 2),
            &[MATRIX, UINT],
            op(Op::CooperativeMatrixGetCoordinateEXT),
        )
        .operands(&[Slot::From(0)]),
    ],
    ..Table::EMPTY
};

/// Whether the enabled extensions convert between the uses of two matrices.
pub fn may_change_use(parser: &Parser, from: CooperativeMatrix, to: CooperativeMatrix) -> bool {
    let is_accumulator = |matrix| may_have_use(&parser.ir, matrix, ACCUMULATOR);
    let has_ext = parser.dialect.has(EXT_cooperative_matrix_maintenance1);
    (is_accumulator(from) && (has_ext || parser.dialect.has(NV_cooperative_matrix2))) || (is_accumulator(to) && has_ext)
}

/// `converted`, which is `source` with the component type of `ty`, as a `ty`.
pub fn change_use(parser: &mut Parser, ty: Type, source: Value, converted: Value) -> Value {
    let has_ext = parser.dialect.has(EXT_cooperative_matrix_maintenance1);
    parser.ir.require_extension(SPIRV_EXTENSIONS[usize::from(has_ext)]);
    if converted == source {
        return parser.ir.emit(Op::CooperativeMatrixConvertUseEXT, ty, &[source.into()]);
    }
    // One instruction does both, since the device may lack the type in between.
    let instruction = &mut parser.ir[converted];
    instruction.ty = ty;
    if instruction.op == Op::Bitcast {
        instruction.op = Op::CooperativeMatrixConvertUseEXT;
    }
    converted
}

fn transpose(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let component = parser.ir.types.component(call.result).unwrap_or(Scalar::F32);
    let converted = parser.ir.convert(values[1], component);
    let result = change_use(parser, call.result, values[1], converted);
    parser.ir.decorate(result, Decoration::CooperativeMatrixTransposeEXT, &[]);
    result
}

/// The matrices that are the first two arguments, if they have one scope. If not, that is reported.
fn result_and_source(parser: &mut Parser, call: &Call) -> Option<(CooperativeMatrix, CooperativeMatrix)> {
    let (result, source) = (matrix(&parser.ir, call.type_of(parser, 0))?, matrix(&parser.ir, call.type_of(parser, 1))?);
    let has_scope = may_equal(&parser.ir, result.scope, source.scope);
    call.ensure(parser, has_scope, "takes matrices of one scope").then_some((result, source))
}

fn check_transposition(parser: &mut Parser, call: &Call, uses: &[u32], rule: &str) {
    let Some((result, source)) = result_and_source(parser, call) else { return };
    let module = &parser.ir.module;
    let has_uses =
        may_have_use(module, source, ACCUMULATOR) && uses.iter().any(|&one| may_have_use(module, result, one));
    let has_sizes = may_equal(module, result.rows, source.columns) && may_equal(module, result.columns, source.rows);
    call.ensure(parser, has_uses, rule);
    call.ensure(parser, has_sizes, "makes an N×M matrix of an M×N one");
}

fn check_reduction(parser: &mut Parser, call: &mut Call) {
    let Some((result, source)) = result_and_source(parser, call) else { return };
    let module = &parser.ir.module;
    let is_half = |half, whole| module.bits(half).zip(module.bits(whole)).is_none_or(|(half, whole)| half * 2 == whole);
    let (has_sizes, rule) = match call.bits_of(parser, 2) {
        Some(ROW) => (may_equal(module, result.rows, source.rows), "keeps the number of rows when it reduces each row"),
        Some(COLUMN) => (
            may_equal(module, result.columns, source.columns),
            "keeps the number of columns when it reduces each column",
        ),
        Some(SQUARES) => (
            is_half(result.rows, source.rows) && is_half(result.columns, source.columns),
            "halves the rows and the columns when it reduces 2×2 squares",
        ),
        mask => (mask == Some(BOTH), "reduces rows, columns, both, or 2×2 squares"),
    };
    let has_uses = [result, source].iter().all(|&one| may_have_use(module, one, ACCUMULATOR));
    call.ensure(parser, has_sizes, rule);
    call.ensure(parser, has_uses && result.component == source.component, "takes accumulators of one component type");
    let scalar = Type::of(source.component);
    callback::choose(
        parser,
        call,
        3,
        |_, result, parameters| result == scalar && parameters.iter().map(|one| one.ty).eq([scalar; 2]),
        |parser| format!("{0}(const in {0}, const in {0})", parser.spell(scalar)),
    );
}

fn check_per_element(parser: &mut Parser, call: &mut Call) {
    let (ty, count) = (call.type_of(parser, 1), call.arguments.len as usize);
    let scalar = parser.ir.types.part(ty, 0).unwrap_or(Type::ERROR);
    if !call.ensure(parser, call.type_of(parser, 0) == ty, "takes a result of the same type as its matrix") {
        return;
    }
    let Some(function) = callback::choose(
        parser,
        call,
        2,
        |_, result, parameters| {
            let is_coordinate = |one: &crate::parse::Parameter| one.ty == Type::U32;
            result == scalar
                && parameters.len() == count
                && parameters[..2].iter().all(is_coordinate)
                && parameters[2].ty == scalar
        },
        |parser| {
            let others = ", const in ...".repeat(count - 3);
            format!("{0}(const in uint, const in uint, const in {0}{others})", parser.spell(scalar))
        },
    ) else {
        return;
    };
    for index in 3..count {
        let (given, wanted) = (call.type_of(parser, index), parser.functions.parameters(function)[index].ty);
        if matrix(&parser.ir, given).is_some() {
            let rule = "takes further matrices of the type of the first, for parameters of their component type";
            call.ensure(parser, given == ty && wanted == scalar, rule);
        } else {
            call.coerce(parser, index, wanted);
        }
    }
}
