//! GL_ARM_tensors, and the extensions that add its element types.

use halfshade_ir::spv::Op;
use halfshade_ir::{Module, Operand, OperandKind, Scalar, ScalarSet, Type};

use super::arguments::{Form, default_count, opaque_operands, parameterized};
use crate::extension::Ext::*;
use crate::parse::{Marks, POSITIVE, Parse, Parser};
use crate::table::Table;
use crate::table::function::Slot::Argument;
use crate::table::function::*;
use crate::table::gate::Gate;
use crate::table::keyword::{Keyword, keyword};

use crate::table::variable::constant;

const GATE: &Gate = &Gate::extension(&[ARM_tensors]);
const NONTEMPORAL: u64 = 1;
const OUT_OF_BOUNDS_VALUE: u64 = 2;

const TENSOR: Parameter = such_that(|module, ty| tensor(module, ty).is_some(), "tensorARM");
const COORDINATES: Parameter =
    such_that(|module, ty| matches!(module.types.as_array(ty), Some((Type::U32, Some(_)))), "uint[rank]");
const DATA: Parameter = such_that(|module, ty| module.types.without_arrays(ty).is_scalar(), "element or elements[N]");
const OPERANDS: Parameter = UINT.mode(Mode::Literal);

const READ: FunctionRow = family(GATE).operands(&[Argument(0), Argument(1), Slot::From(3)]).check(check_read);
const WRITE: FunctionRow = family(GATE).check(check_write);

pub const TABLE: Table = Table {
    keywords: &[keyword("tensorARM", Keyword::Type(tensor_type), GATE)],
    variables: &[
        constant("gl_TensorOperandsNonTemporalARM", Type::U32, NONTEMPORAL as i64, GATE),
        constant("gl_TensorOperandsOutOfBoundsValueARM", Type::U32, OUT_OF_BOUNDS_VALUE as i64, GATE),
    ],
    functions: &[
        READ.row("tensorReadARM", VOID, &[TENSOR, COORDINATES, DATA.mode(Mode::Result)], op(Op::TensorReadARM)),
        READ.row(
            "tensorReadARM",
            VOID,
            &[TENSOR, COORDINATES, DATA.mode(Mode::Result), OPERANDS, REST],
            op(Op::TensorReadARM),
        ),
        WRITE.row("tensorWriteARM", VOID, &[TENSOR, COORDINATES, DATA], op(Op::TensorWriteARM)),
        WRITE.row("tensorWriteARM", VOID, &[TENSOR, COORDINATES, DATA, OPERANDS, REST], op(Op::TensorWriteARM)),
        family(GATE)
            .row("tensorSizeARM", UINT, &[TENSOR, UINT.mode(Mode::Constant)], op(Op::TensorQuerySizeARM))
            .check(check_size),
    ],
    ..Table::EMPTY
};

/// A tensor's element type, and its rank when nothing is specialized.
fn tensor(module: &Module, ty: Type) -> Option<(Type, usize)> {
    let &[element, rank] = opaque_operands(module, ty, Op::TypeTensorARM)? else { return None };
    let OperandKind::Type(element) = element.kind() else { return None };
    Some((element, default_count(module, rank)?))
}

fn tensor_type(parser: &mut Parser) -> Parse<Type> {
    const FORM: Form = Form { has_component: true, values: 1..=1, usage: "<type, rank>" };
    parameterized(parser, &FORM, |parser, arguments| {
        arguments.refuse(parser, ScalarSet::MICROSCALING)?;
        let gate = match arguments.component {
            Scalar::BF16 => &const { Gate::extension(&[ARM_tensors_bfloat16]) },
            Scalar::E4M3 => &const { Gate::extension(&[ARM_tensors_float_e4m3]) },
            Scalar::E5M2 => &const { Gate::extension(&[ARM_tensors_float_e5m2]) },

            _ => GATE,
        };
        parser.require(gate, arguments.token, "a tensor of this element type");
        let rank = parser.type_parameter(arguments.nodes().next()?, "a tensor's rank", POSITIVE)?;
        Some(parser.ir.types.opaque(Op::TypeTensorARM, &[Operand::from(Type::of(arguments.component)), rank.into()]))
    })
}

/// Checks the tensor, the coordinates and the data, and returns the element type and the mask of operands.
fn check_access(parser: &mut Parser, call: &Call, forbidden: Marks, rule: &str) -> Option<(Type, u64)> {
    let (element, rank) = tensor(&parser.ir, call.type_of(parser, 0))?;
    let marks = parser.node(parser.argument(call.arguments, 0)).marks;
    call.ensure(parser, !marks.contains(forbidden), rule);
    let (_, length) = parser.ir.types.as_array(call.type_of(parser, 1))?;
    if default_count(&parser.ir, length?.into()) != Some(rank) {
        parser.error_about(call.token, format!("takes {rank} coordinates for a tensor of rank {rank}"));
    }
    let data = call.type_of(parser, 2);
    if parser.ir.types.as_array(data).map_or(data, |array| array.0) != element {
        parser.error_about(
            call.token,
            format!("takes a `{}` or an array of them for this tensor", parser.spell(element)),
        );
    }
    parser.require_sized(data, call.token);
    Some((element, if call.arguments.len > 3 { call.bits_of(parser, 3)? } else { 0 }))
}

fn check_read(parser: &mut Parser, call: &mut Call) {
    let Some((element, mask)) = check_access(parser, call, Marks::WRITE_ONLY, "cannot read a `writeonly` tensor")
    else {
        return;
    };
    call.ensure(parser, mask <= NONTEMPORAL | OUT_OF_BOUNDS_VALUE, "takes a mask of `gl_TensorOperands` constants");
    if mask & OUT_OF_BOUNDS_VALUE == 0 {
        call.ensure(
            parser,
            call.arguments.len <= 4,
            "takes a further value only with `gl_TensorOperandsOutOfBoundsValueARM`",
        );
        return;
    }
    let value = (call.arguments.len == 5).then(|| parser.argument(call.arguments, 4));
    if value.is_none_or(|value| parser.node(value).ty != element || parser.static_value(value).is_none()) {
        let rule = format!("takes one constant `{}` as the value outside the tensor", parser.spell(element));
        parser.error_about(call.token, rule);
    }
}

fn check_write(parser: &mut Parser, call: &mut Call) {
    if let Some((_, mask)) = check_access(parser, call, Marks::READ_ONLY, "cannot write a `readonly` tensor") {
        let is_plain = mask <= NONTEMPORAL && call.arguments.len <= 4;
        call.ensure(parser, is_plain, "has no operand but `gl_TensorOperandsNonTemporalARM`");
    }
}

fn check_size(parser: &mut Parser, call: &mut Call) {
    if let (Some((_, rank)), Some(dimension)) = (tensor(&parser.ir, call.type_of(parser, 0)), call.bits_of(parser, 1))
        && dimension >= rank as u64
    {
        parser.error_about(call.token, format!("asks for dimension {dimension} of a tensor of rank {rank}"));
    }
}
