//! GL_KHR_cooperative_matrix with ARM's layouts, and its forerunners GL_NV_cooperative_matrix and
//! GL_NV_integer_cooperative_matrix.

use halfshade_ir::spv::{Op, scope};
use halfshade_ir::{CooperativeMatrix, Module, Operand, Scalar, Type, TypeKind, Value};

use super::arguments::{Form, NOT_COOPERATIVE, TypeArguments, may_be, may_equal, parameterized};
use super::matrix_operations::{change_use, may_change_use};
use super::memory::{self, ARRAY, Access, ELEMENT, OFFSET, READING, WRITING};
use crate::expression::NodeId;
use crate::extension::Ext::*;
use crate::parse::{POSITIVE, Parse, Parser};
use crate::table::Table;
use crate::table::function::Slot::Argument;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER, Stages};
use crate::table::keyword::{Keyword, keyword};
use crate::table::variable::constant;

const KHR: &Gate = &Gate::extension(&[KHR_cooperative_matrix]);
const NV: &Gate = &Gate::extension(&[NV_cooperative_matrix]);
const NV_INTEGER: &Gate = &Gate::extension(&[NV_integer_cooperative_matrix]);
const CONSTANTS: &Gate = &Gate::since(450, NEVER).or(&[KHR_cooperative_matrix]);

pub const USE_A: u32 = 0;
pub const USE_B: u32 = 1;
pub const ACCUMULATOR: u32 = 2;
const SATURATING: u32 = 0x10;
const ROW_BLOCKED: u64 = 4202;
const COLUMN_BLOCKED: u64 = 4203;

pub const MATRIX: Parameter = such_that(|module, ty| matrix(module, ty).is_some_and(|m| m.usage.is_some()), "coopmat");
pub const RESULT: Parameter = MATRIX.mode(Mode::Result);
const NV_MATRIX: Parameter = such_that(|module, ty| matrix(module, ty).is_some_and(|m| m.usage.is_none()), "coopmatNV");
const LAYOUT: Parameter = INT.mode(Mode::Constant);
const COLUMN_MAJOR: Parameter = BOOL.mode(Mode::Constant);

const LOAD: FunctionRow = family(KHR).takes_storage_types().check(memory::check_load);
const STORE: FunctionRow = LOAD.check(memory::check_store);
const MULTIPLY: FunctionRow = family(KHR).check(check_product).operands(&[
    Argument(0),
    Argument(1),
    Argument(2),
    Slot::With(push_matrix_operands),
]);

pub const TABLE: Table = Table {
    keywords: &[
        keyword("coopmat", Keyword::Type(khr_type), KHR),
        keyword("fcoopmatNV", Keyword::Type(|p| nv_type(p, [Scalar::F16, Scalar::F32, Scalar::F64])), NV),
        keyword("icoopmatNV", Keyword::Type(|p| nv_type(p, [Scalar::I8, Scalar::I16, Scalar::I32])), NV_INTEGER),
        keyword("ucoopmatNV", Keyword::Type(|p| nv_type(p, [Scalar::U8, Scalar::U16, Scalar::U32])), NV_INTEGER),
    ],
    variables: &[
        constant("gl_MatrixUseA", Type::I32, USE_A as i64, CONSTANTS),
        constant("gl_MatrixUseB", Type::I32, USE_B as i64, CONSTANTS),
        constant("gl_MatrixUseAccumulator", Type::I32, ACCUMULATOR as i64, CONSTANTS),
        constant("gl_MatrixOperandsSaturatingAccumulation", Type::I32, SATURATING as i64, CONSTANTS),
        constant("gl_CooperativeMatrixLayoutRowMajor", Type::I32, 0, CONSTANTS),
        constant("gl_CooperativeMatrixLayoutColumnMajor", Type::I32, 1, CONSTANTS),
        constant("gl_CooperativeMatrixLayoutRowBlockedInterleavedARM", Type::I32, ROW_BLOCKED as i64, CONSTANTS),
        constant("gl_CooperativeMatrixLayoutColumnBlockedInterleavedARM", Type::I32, COLUMN_BLOCKED as i64, CONSTANTS),
    ],
    functions: &[
        LOAD.row("coopMatLoad", VOID, &[RESULT, ARRAY, OFFSET, UINT, LAYOUT], op(Op::CooperativeMatrixLoadKHR))
            .operands(&[ELEMENT, Argument(4), Argument(3), READING])
            .check(|parser, call| check_transfer(parser, call, Access::Read)),
        STORE
            .row("coopMatStore", VOID, &[MATRIX, ARRAY, OFFSET, UINT, LAYOUT], op(Op::CooperativeMatrixStoreKHR))
            .operands(&[ELEMENT, Argument(0), Argument(4), Argument(3), WRITING])
            .check(|parser, call| check_transfer(parser, call, Access::Write)),
        MULTIPLY.row("coopMatMulAdd", THIRD, &[MATRIX; 3], op(Op::CooperativeMatrixMulAddKHR)),
        MULTIPLY.row(
            "coopMatMulAdd",
            THIRD,
            &[MATRIX, MATRIX, MATRIX, INT.mode(Mode::Literal)],
            op(Op::CooperativeMatrixMulAddKHR),
        ),
        LOAD.gate(NV)
            .row(
                "coopMatLoadNV",
                VOID,
                &[NV_MATRIX.mode(Mode::Result), ARRAY, OFFSET, UINT, COLUMN_MAJOR],
                op(Op::CooperativeMatrixLoadNV),
            )
            .operands(&[ELEMENT, Argument(3), Argument(4), READING]),
        STORE
            .gate(NV)
            .row(
                "coopMatStoreNV",
                VOID,
                &[NV_MATRIX, ARRAY, OFFSET, UINT, COLUMN_MAJOR],
                op(Op::CooperativeMatrixStoreNV),
            )
            .operands(&[ELEMENT, Argument(0), Argument(3), Argument(4), WRITING]),
        family(NV).check(check_product).row(
            "coopMatMulAddNV",
            THIRD,
            &[NV_MATRIX; 3],
            op(Op::CooperativeMatrixMulAddNV),
        ),
    ],
    ..Table::EMPTY
};

const THIRD: Parameter = Parameter::of(Pattern::Same(2));

pub fn matrix(module: &Module, ty: Type) -> Option<CooperativeMatrix> {
    if let TypeKind::CooperativeMatrix(matrix) = module.types.kind(ty) { Some(matrix) } else { None }
}

/// Whether a matrix has this use, or may get it by specialization.
pub fn may_have_use(module: &Module, matrix: CooperativeMatrix, usage: u32) -> bool {
    matrix.usage.is_none_or(|own| may_be(module, own, usage))
}

fn khr_type(parser: &mut Parser) -> Parse<Type> {
    const FORM: Form = Form { has_component: true, values: 4..=4, usage: "<type, scope, rows, columns, use>" };
    parameterized(parser, &FORM, |parser, arguments| {
        arguments.refuse(parser, NOT_COOPERATIVE)?;
        matrix_type(parser, arguments, arguments.component, 0)
    })
}

fn nv_type(parser: &mut Parser, components: [Scalar; 3]) -> Parse<Type> {
    const FORM: Form = Form { has_component: false, values: 4..=4, usage: "<bits, scope, rows, columns>" };
    parameterized(parser, &FORM, |parser, arguments| {
        let bits = parser.constant_integer(arguments.nodes().next()?, "the number of bits")?;
        let component = components.into_iter().find(|scalar| i128::from(scalar.bits()) == bits);
        if component.is_none() {
            let [a, b, c] = components.map(Scalar::bits);
            parser.error_about(arguments.token, format!("has components of {a}, {b} or {c} bits, not {bits}"));
        }
        matrix_type(parser, arguments, component?, 1)
    })
}

fn matrix_scope(parser: &mut Parser, node: NodeId) -> Option<Value> {
    let value = parser.type_parameter(node, "a matrix's scope", 0..=u32::MAX)?;
    let fault = match parser.ir.bits(value).map(|bits| bits as u32) {
        None | Some(scope::SUBGROUP) => return Some(value),
        Some(scope::WORKGROUP) if Stages::WORKGROUP.has(parser.dialect.stage) => return Some(value),
        Some(scope::WORKGROUP) => "this stage has no workgroups, so a matrix's scope must be `gl_ScopeSubgroup`",
        Some(_) => "a matrix's scope must be `gl_ScopeSubgroup` or `gl_ScopeWorkgroup`",
    };
    parser.error(parser.node(node).token, fault);
    None
}

/// The type whose scope, rows, columns and use, if any, are the values from `first` on.
fn matrix_type(parser: &mut Parser, arguments: &TypeArguments, component: Scalar, first: usize) -> Option<Type> {
    let mut nodes = arguments.nodes().skip(first);
    let scope = matrix_scope(parser, nodes.next()?)?;
    let rows = parser.type_parameter(nodes.next()?, "the number of rows", POSITIVE)?;
    let columns = parser.type_parameter(nodes.next()?, "the number of columns", POSITIVE)?;
    let usage = match nodes.next() {
        Some(node) => Some(parser.type_parameter(node, "a matrix's use", USE_A..=ACCUMULATOR)?),
        None => None,
    };
    memory::use_memory_model(parser);
    let matrix = CooperativeMatrix { component, scope, rows, columns, usage };
    Some(parser.ir.types.intern(TypeKind::CooperativeMatrix(matrix)))
}

/// Why a `ty` cannot be made of one `source`, if it cannot.
pub fn constructor_fault(parser: &Parser, ty: Type, source: Type) -> Option<&'static str> {
    let (Some(to), Some(from)) = (matrix(&parser.ir, ty), matrix(&parser.ir, source)) else {
        return (!source.is_scalar()).then_some("is made of one scalar, or of one matrix of its shape");
    };
    if (from.scope, from.rows, from.columns, from.usage.is_some())
        != (to.scope, to.rows, to.columns, to.usage.is_some())
    {
        return Some("cannot be made of a matrix of another scope or size");
    }
    (from.usage != to.usage && !may_change_use(parser, from, to)).then_some(
        "cannot be made of a matrix of this use: GL_NV_cooperative_matrix2 converts from an accumulator, and \
         GL_EXT_cooperative_matrix_maintenance1 also to one",
    )
}

pub fn construct(parser: &mut Parser, ty: Type, source: Value) -> Value {
    let converted = parser.ir.types.component(ty).map_or(source, |component| parser.ir.convert(source, component));
    match parser.ir[converted].ty {
        own if own == ty => converted,
        own if own.is_scalar() => parser.ir.splat(ty, converted),
        _ => change_use(parser, ty, source, converted),
    }
}

fn check_transfer(parser: &mut Parser, call: &Call, access: Access) {
    memory::check_array(parser, call, 1, access);
    let layout = call.bits_of(parser, 4);
    let is_known = matches!(layout, None | Some(0 | 1 | ROW_BLOCKED | COLUMN_BLOCKED));
    call.ensure(parser, is_known, "takes one of the `gl_CooperativeMatrixLayout` constants as its layout");
    if matches!(layout, Some(ROW_BLOCKED | COLUMN_BLOCKED)) {
        let is_small = matches!(call.bits_of(parser, 3), None | Some(1 | 2 | 4));
        call.ensure(parser, is_small, "takes a stride of 1, 2 or 4 with a blocked layout");
    }
}

fn check_product(parser: &mut Parser, call: &mut Call) {
    let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(|index| matrix(&parser.ir, call.type_of(parser, index))) else {
        return;
    };
    let module = &parser.ir.module;
    let agree = |(x, y)| if a.usage.is_some() { x == y } else { may_equal(module, x, y) };
    let has_uses = [(a, USE_A), (b, USE_B), (c, ACCUMULATOR)].iter().all(|&(m, usage)| may_have_use(module, m, usage));
    let has_sizes = [(a.rows, c.rows), (a.columns, b.rows), (b.columns, c.columns)].into_iter().all(agree);
    let has_scope = [a, b].iter().all(|m| may_equal(module, m.scope, c.scope));
    call.ensure(parser, has_uses, "takes matrices of the uses A, B and accumulator, in this order");
    call.ensure(parser, has_sizes, "takes matrices of the sizes M×K, K×N and M×N");
    call.ensure(parser, has_scope, "takes matrices of one scope");
    if call.arguments.len == 4 {
        let is_known = call.bits_of(parser, 3).is_some_and(|bits| bits & !u64::from(SATURATING | 0xf) == 0);
        call.ensure(parser, is_known, "has no operand but `gl_MatrixOperandsSaturatingAccumulation`");
    }
}

/// SPIR-V's `CooperativeMatrixOperands` for A, B, C and the result having these types.
pub fn signedness(module: &Module, types: [Type; 4]) -> u32 {
    let is_signed = |ty| module.types.component(ty).is_some_and(Scalar::is_signed);
    types.into_iter().enumerate().map(|(index, ty)| u32::from(is_signed(ty)) << index).sum()
}

fn push_matrix_operands(parser: &mut Parser, _: &Call, values: &[Value]) {
    let asked = values.get(3).and_then(|&value| parser.ir.bits(value)).unwrap_or(0) as u32;
    let mask = asked | signedness(&parser.ir, [0, 1, 2, 2].map(|index| parser.ir[values[index]].ty));
    parser.operand_stack.extend((mask != 0).then(|| Operand::literal(mask)));
}
