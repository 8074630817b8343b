//! GL_NV_cooperative_vector.

use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{Module, Operand, Scalar, ScalarSet, Type, TypeKind, Value};

use super::arguments::{NOT_COOPERATIVE, may_equal, parameterized};
use super::cooperative_matrix::signedness;
use super::long_vector::{FORM, length};
use super::memory::{self, ARRAY, Access, OFFSET, READING, WRITING};
use crate::extension::Ext::NV_cooperative_vector;
use crate::language::common::{CLAMP, MAX, MIN};
use crate::parse::{Parse, Parser};
use crate::table::Table;
use crate::table::function::Slot::Argument;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER};
use crate::table::keyword::{Keyword, keyword};
use crate::table::variable::{VariableRow, constant};

const GATE: &Gate = &Gate::extension(&[NV_cooperative_vector]);
const SIGNED_BYTES_PACKED: u32 = 1_000_491_000;
const UNSIGNED_BYTES_PACKED: u32 = 1_000_491_001;

const VECTOR: Parameter = such_that(|module, ty| vector_length(module, ty).is_some(), "coopvecNV");
const RESULT: Parameter = VECTOR.mode(Mode::Result);
/// An interpretation or a layout.
const CHOICE: Parameter = INT.mode(Mode::Constant);
const SIZE: Parameter = UINT.mode(Mode::Constant);
const TRANSPOSE: Parameter = BOOL.mode(Mode::Constant);

const MEMORY: FunctionRow = family(GATE).takes_storage_types();
const PRODUCT: FunctionRow = MEMORY.check(check_product).operands(&[Slot::From(1), Slot::With(push_signedness)]);
const FLOATS: FunctionRow = family(GATE).shapes(Shapes::COOPERATIVE_VECTOR).over(ScalarSet::FLOATS);
const NARROW: FunctionRow = FLOATS.over(ScalarSet::of(&[Scalar::F16, Scalar::F32]));
const NUMBERS: FunctionRow = FLOATS.over(crate::language::NUMBERS);

const fn choice(name: &'static str, value: u32) -> VariableRow {
    constant(name, Type::I32, value as i64, &const { Gate::since(450, NEVER).or(&[NV_cooperative_vector]) })
}

pub const TABLE: Table = Table {
    keywords: &[keyword("coopvecNV", Keyword::Type(vector_type), GATE)],
    variables: &[
        choice("gl_ComponentTypeFloat16NV", 0),
        choice("gl_ComponentTypeFloat32NV", 1),
        choice("gl_ComponentTypeFloat64NV", 2),
        choice("gl_ComponentTypeSignedInt8NV", 3),
        choice("gl_ComponentTypeSignedInt16NV", 4),
        choice("gl_ComponentTypeSignedInt32NV", 5),
        choice("gl_ComponentTypeSignedInt64NV", 6),
        choice("gl_ComponentTypeUnsignedInt8NV", 7),
        choice("gl_ComponentTypeUnsignedInt16NV", 8),
        choice("gl_ComponentTypeUnsignedInt32NV", 9),
        choice("gl_ComponentTypeUnsignedInt64NV", 10),
        choice("gl_ComponentTypeSignedInt8PackedNV", SIGNED_BYTES_PACKED),
        choice("gl_ComponentTypeUnsignedInt8PackedNV", UNSIGNED_BYTES_PACKED),
        choice("gl_ComponentTypeFloatE4M3NV", 1_000_491_002),
        choice("gl_ComponentTypeFloatE5M2NV", 1_000_491_003),
        choice("gl_CooperativeVectorMatrixLayoutRowMajorNV", 0),
        choice("gl_CooperativeVectorMatrixLayoutColumnMajorNV", 1),
        choice("gl_CooperativeVectorMatrixLayoutInferencingOptimalNV", 2),
        choice("gl_CooperativeVectorMatrixLayoutTrainingOptimalNV", 3),
    ],
    functions: &[
        PRODUCT.row(
            "coopVecMatMulNV",
            VOID,
            &[RESULT, VECTOR, CHOICE, ARRAY, OFFSET, CHOICE, SIZE, SIZE, CHOICE, TRANSPOSE, UINT],
            op(Op::CooperativeVectorMatrixMulNV),
        ),
        PRODUCT.row(
            "coopVecMatMulAddNV",
            VOID,
            &[
                RESULT, VECTOR, CHOICE, ARRAY, OFFSET, CHOICE, ARRAY, OFFSET, CHOICE, SIZE, SIZE, CHOICE, TRANSPOSE,
                UINT,
            ],
            op(Op::CooperativeVectorMatrixMulAddNV),
        ),
        MEMORY
            .row("coopVecLoadNV", VOID, &[RESULT, ARRAY, OFFSET], op(Op::CooperativeVectorLoadNV))
            .operands(&[Slot::From(1), READING])
            .check(|parser, call| memory::check_whole_array(parser, call, 1, Access::Read)),
        MEMORY
            .row("coopVecStoreNV", VOID, &[VECTOR, ARRAY, OFFSET], op(Op::CooperativeVectorStoreNV))
            .operands(&[Slot::From(1), Argument(0), WRITING])
            .check(check_store),
        MEMORY
            .row(
                "coopVecOuterProductAccumulateNV",
                VOID,
                &[VECTOR, VECTOR, ARRAY, OFFSET, UINT, CHOICE, CHOICE],
                op(Op::CooperativeVectorOuterProductAccumulateNV),
            )
            .operands(&[Argument(2), Argument(3), Argument(0), Argument(1), Slot::From(5), Argument(4)])
            .check(check_outer_product),
        MEMORY
            .row(
                "coopVecReduceSumAccumulateNV",
                VOID,
                &[VECTOR, ARRAY, OFFSET],
                op(Op::CooperativeVectorReduceSumAccumulateNV),
            )
            .operands(&[Slot::From(1), Argument(0)])
            .check(check_store),
        NARROW.row("exp", T, &[T], std450(Std450::Exp)),
        NARROW.row("log", T, &[T], std450(Std450::Log)),
        NARROW.row("tanh", T, &[T], std450(Std450::Tanh)),
        NARROW.row("atan", T, &[T], std450(Std450::Atan)),
        FLOATS.row("fma", T, &[T, T, T], std450(Std450::Fma)),
        FLOATS.row("step", T, &[T, T], std450(Std450::Step)),
        NUMBERS.row("min", T, &[T, T], MIN),
        NUMBERS.row("max", T, &[T, T], MAX),
        NUMBERS.row("clamp", T, &[T, T, T], CLAMP),
    ],
    ..Table::EMPTY
};

fn vector_length(module: &Module, ty: Type) -> Option<Value> {
    if let TypeKind::LongVector { length, cooperative: true, .. } = module.types.kind(ty) { Some(length) } else { None }
}

fn vector_type(parser: &mut Parser) -> Parse<Type> {
    parameterized(parser, &FORM, |parser, arguments| {
        let (component, length) = (arguments.component, length(parser, arguments)?);
        memory::use_memory_model(parser);
        arguments.refuse(parser, NOT_COOPERATIVE)?;
        Some(parser.ir.types.intern(TypeKind::LongVector { component, length, cooperative: true }))
    })
}

fn check_store(parser: &mut Parser, call: &mut Call) {
    memory::check_whole_array(parser, call, 1, Access::Write);
}

fn check_product(parser: &mut Parser, call: &mut Call) {
    let count = call.arguments.len as usize;
    for index in (0..count).filter(|&index| call.row.parameter(index).mode == Mode::Pointer) {
        memory::check_whole_array(parser, call, index, Access::Read);
    }
    let component = parser.ir.types.component(call.type_of(parser, 0));
    let is_allowed = matches!(component, None | Some(Scalar::I32 | Scalar::U32 | Scalar::F16 | Scalar::F32));
    call.ensure(parser, is_allowed, "takes a result of `int`, `uint`, `float16_t` or `float`");
    let module = &parser.ir.module;
    let [Some(outputs), Some(inputs)] = [0, 1].map(|index| vector_length(module, call.type_of(parser, index))) else {
        return;
    };
    let [Some(m), Some(k)] =
        [count - 5, count - 4].map(|index| parser.static_value(parser.argument(call.arguments, index)))
    else {
        return;
    };
    let per_component = call.bits_of(parser, 2).map(|interpretation| match interpretation as u32 {
        SIGNED_BYTES_PACKED | UNSIGNED_BYTES_PACKED => 4,
        _ => 1,
    });
    let has_outputs = may_equal(module, outputs, m);
    let has_inputs = match (per_component, module.bits(inputs), module.bits(k)) {
        (Some(1), Some(inputs), Some(k)) => inputs == k,
        (Some(per_component), Some(inputs), Some(k)) => inputs * per_component >= k,
        _ => true,
    };
    call.ensure(parser, has_outputs, "takes a result of M components");
    call.ensure(parser, has_inputs, "takes an input of K values");
}

fn push_signedness(parser: &mut Parser, call: &Call, values: &[Value]) {
    let mask = signedness(&parser.ir, [Type::VOID, parser.ir[values[1]].ty, Type::VOID, call.result]);
    parser.operand_stack.extend((mask != 0).then(|| Operand::literal(mask)));
}

fn check_outer_product(parser: &mut Parser, call: &mut Call) {
    memory::check_whole_array(parser, call, 2, Access::Write);
    let [a, b] = [0, 1].map(|index| parser.ir.types.component(call.type_of(parser, index)));
    call.ensure(parser, a == b, "takes two vectors of one component type");
}
