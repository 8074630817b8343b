//! Tensor layouts and views, and the loads and stores through them: GL_NV_cooperative_matrix2 and
//! GL_NV_cooperative_matrix_decode_vector.

use halfshade_ir::spv::Op;
use halfshade_ir::{Module, Operand, Scalar, Type, TypeKind, Value};

use super::arguments::{Form, default_count, opaque_operands, parameterized};
use super::callback;
use super::cooperative_matrix::MATRIX;
use super::memory::{self, ANY_ARRAY, Access, ELEMENT, OFFSET, READING, WRITING};
use crate::expression::NodeId;
use crate::extension::Ext::{NV_cooperative_matrix_decode_vector, NV_cooperative_matrix2};
use crate::parse::{Parse, Parser, TokenId};
use crate::table::Table;
use crate::table::function::Slot::Argument;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER};
use crate::table::keyword::{Keyword, keyword};
use crate::table::variable::constant;

const GATE: &Gate = &Gate::extension(&[NV_cooperative_matrix2]);
const CONSTANTS: &Gate = &Gate::since(450, NEVER).or(&[NV_cooperative_matrix2]);
const VECTOR_DECODING: &Gate = &Gate::extension(&[NV_cooperative_matrix_decode_vector]);
const MAX_DIMENSIONS: u32 = 5;

const LAYOUT: Parameter = such_that(|m, ty| opaque_operands(m, ty, Op::TypeTensorLayoutNV).is_some(), "tensorLayoutNV");
const VIEW: Parameter = such_that(is_view, "tensorViewNV");
const FIRST: Parameter = Parameter::of(Pattern::Same(0));

const ROW: FunctionRow = family(GATE);
/// `data` is the number of further arguments for each dimension.
const SETTER: FunctionRow = ROW.check(check_setter).data(1);
const CREATE: FunctionRow = ROW.operands(&[]);
const STORE: FunctionRow = ROW.takes_storage_types().check(memory::check_store).operands(&[
    ELEMENT,
    Argument(0),
    Argument(3),
    WRITING,
    ADDRESSING,
    Slot::From(4),
]);

pub const TABLE: Table = Table {
    keywords: &[
        keyword("tensorLayoutNV", Keyword::Type(layout), GATE),
        keyword("tensorViewNV", Keyword::Type(view), GATE),
    ],
    variables: &[
        constant("gl_CooperativeMatrixClampModeUndefinedNV", Type::I32, 0, CONSTANTS),
        constant("gl_CooperativeMatrixClampModeConstantNV", Type::I32, 1, CONSTANTS),
        constant("gl_CooperativeMatrixClampModeClampToEdgeNV", Type::I32, 2, CONSTANTS),
        constant("gl_CooperativeMatrixClampModeRepeatNV", Type::I32, 3, CONSTANTS),
        constant("gl_CooperativeMatrixClampModeMirrorRepeatNV", Type::I32, 4, CONSTANTS),
    ],
    functions: &[
        CREATE
            .row("createTensorLayoutNV", ANY, &[INTEGER, REST], op(Op::CreateTensorLayoutNV))
            .check(|parser, call| create(parser, call, layout_type)),
        CREATE
            .row("createTensorViewNV", ANY, &[INTEGER, REST], op(Op::CreateTensorViewNV))
            .check(|parser, call| create(parser, call, view_type)),
        SETTER.row("setTensorLayoutBlockSizeNV", FIRST, &[LAYOUT, REST], op(Op::TensorLayoutSetBlockSizeNV)),
        SETTER.row("setTensorLayoutDimensionNV", FIRST, &[LAYOUT, REST], op(Op::TensorLayoutSetDimensionNV)),
        SETTER.row("setTensorLayoutStrideNV", FIRST, &[LAYOUT, REST], op(Op::TensorLayoutSetStrideNV)),
        SETTER.row("sliceTensorLayoutNV", FIRST, &[LAYOUT, REST], op(Op::TensorLayoutSliceNV)).data(2),
        ROW.row("setTensorLayoutClampValueNV", FIRST, &[LAYOUT, UINT], op(Op::TensorLayoutSetClampValueNV)),
        SETTER.row("setTensorViewDimensionsNV", FIRST, &[VIEW, REST], op(Op::TensorViewSetDimensionNV)),
        SETTER.row("setTensorViewStrideNV", FIRST, &[VIEW, REST], op(Op::TensorViewSetStrideNV)),
        ROW.row("setTensorViewClipNV", FIRST, &[VIEW, UINT, UINT, UINT, UINT], op(Op::TensorViewSetClipNV)),
        ROW.row(
            "coopMatLoadTensorNV",
            VOID,
            &[MATRIX.mode(Mode::Updated), ANY_ARRAY, OFFSET, LAYOUT, REST],
            op(Op::CooperativeMatrixLoadTensorNV),
        )
        .takes_storage_types()
        .check(check_load)
        .operands(&[ELEMENT, Argument(0), Argument(3), READING, ADDRESSING, Slot::From(4)]),
        STORE.row(
            "coopMatStoreTensorNV",
            VOID,
            &[MATRIX, ANY_ARRAY, OFFSET, LAYOUT],
            op(Op::CooperativeMatrixStoreTensorNV),
        ),
        STORE.row(
            "coopMatStoreTensorNV",
            VOID,
            &[MATRIX, ANY_ARRAY, OFFSET, LAYOUT, VIEW],
            op(Op::CooperativeMatrixStoreTensorNV),
        ),
    ],
    ..Table::EMPTY
};

/// The mask that says which of a view, a decoding function and a vector one follow the layout.
const ADDRESSING: Slot = Slot::With(|parser, _, values: &[Value]| {
    let has_view = values.get(4).is_some_and(|&value| is_view(&parser.ir, parser.ir[value].ty));
    let functions = values.len() - 4 - usize::from(has_view);
    parser.operand_stack.push(Operand::literal(u32::from(has_view) | ((1 << functions) - 1) << 1));
});

fn is_view(module: &Module, ty: Type) -> bool {
    opaque_operands(module, ty, Op::TypeTensorViewNV).is_some()
}

/// The number of dimensions of a layout or a view, when nothing is specialized.
fn dimensions(module: &Module, ty: Type) -> Option<usize> {
    let TypeKind::Opaque { operands, .. } = module.types.kind(ty) else { return None };
    default_count(module, *module.types.operands(operands).first()?)
}

/// Makes a type of the arguments of its name or of the function that creates it, or reports why not.
type Maker = fn(&mut Parser, TokenId, &mut dyn Iterator<Item = NodeId>) -> Option<Type>;

fn layout(parser: &mut Parser) -> Parse<Type> {
    const FORM: Form = Form { has_component: false, values: 1..=2, usage: "<dimensions, clamp mode>" };
    parameterized(parser, &FORM, |parser, arguments| layout_type(parser, arguments.token, &mut arguments.nodes()))
}

fn view(parser: &mut Parser) -> Parse<Type> {
    const FORM: Form = Form { has_component: false, values: 1..=7, usage: "<dimensions, has dimensions, order...>" };
    parameterized(parser, &FORM, |parser, arguments| view_type(parser, arguments.token, &mut arguments.nodes()))
}

fn create(parser: &mut Parser, call: &mut Call, make: Maker) {
    let nodes = parser.arguments[call.arguments.range()].to_vec();
    call.result = make(parser, call.token, &mut nodes.into_iter()).unwrap_or(Type::ERROR);
}

fn layout_type(parser: &mut Parser, token: TokenId, nodes: &mut dyn Iterator<Item = NodeId>) -> Option<Type> {
    let count = parser.type_parameter(nodes.next()?, "the number of dimensions", 1..=MAX_DIMENSIONS)?;
    let mode = match nodes.next() {
        Some(node) => parser.type_parameter(node, "a clamp mode", 0..=4)?,
        None => parser.ir.u32(0),
    };
    parser
        .ensure(nodes.next().is_none(), token, "a tensor layout has only a number of dimensions and a clamp mode")
        .then(|| parser.ir.types.opaque(Op::TypeTensorLayoutNV, &[count.into(), mode.into()]))
}

fn view_type(parser: &mut Parser, token: TokenId, nodes: &mut dyn Iterator<Item = NodeId>) -> Option<Type> {
    let count = parser.type_parameter(nodes.next()?, "the number of dimensions", 1..=MAX_DIMENSIONS)?;
    let has_dimensions = match nodes.next() {
        Some(node) => {
            let value = parser.static_value(node).filter(|&value| parser.ir[value].ty.is_scalar());
            let value =
                value.map(|value| parser.ir.convert(value, Scalar::Bool)).filter(|&value| parser.ir[value].is_static());
            parser.ensure(value.is_some(), token, "whether a view has dimensions must be a constant `bool`");
            value?
        }
        None => parser.ir.bool(false),
    };
    let rank = default_count(&parser.ir, count.into()).unwrap_or(1).clamp(1, MAX_DIMENSIONS as usize);
    let mut operands = [Operand::from(count); 2 + MAX_DIMENSIONS as usize];
    operands[1] = has_dimensions.into();
    for index in 0..rank {
        let position = match nodes.next() {
            Some(node) => parser.type_parameter(node, "a dimension's position", 0..=rank as u32 - 1)?,
            None => parser.ir.u32(index as u32),
        };
        let is_new = !operands[2..2 + index].contains(&position.into());
        parser.ensure(is_new, token, "the order of a view must name each dimension once").then_some(())?;
        operands[2 + index] = position.into();
    }
    parser
        .ensure(nodes.next().is_none(), token, "the order of this view names more dimensions than it has")
        .then(|| parser.ir.types.opaque(Op::TypeTensorViewNV, &operands[..2 + rank]))
}

fn check_setter(parser: &mut Parser, call: &mut Call) {
    let given = call.arguments.len as usize - 1;
    let wanted =
        dimensions(&parser.ir, call.result).map_or(given, |count| count.saturating_mul(call.row.data as usize));
    if given != wanted {
        let ty = parser.spell(call.result);
        return parser.error_about(call.token, format!("takes {wanted} numbers after a `{ty}`, not {given}"));
    }
    (1..=given).for_each(|index| call.coerce(parser, index, Type::U32));
}

fn check_load(parser: &mut Parser, call: &mut Call) {
    let count = call.arguments.len as usize;
    let first = 4 + usize::from(count > 4 && is_view(&parser.ir, call.type_of(parser, 4)));
    if count == first {
        return memory::check_load(parser, call);
    }
    memory::check_buffer(parser, call, 1, Access::Read);
    let component = parser.ir.types.part(call.type_of(parser, 0), 0).unwrap_or(Type::ERROR);
    check_decoder(parser, call, first, |_, result| result == component, |parser| parser.spell(component));
    if count > first + 1
        && call.ensure(parser, count == first + 2, "takes at most two decoding functions")
        && parser.require(VECTOR_DECODING, call.token, "a function that decodes vectors")
    {
        let suits = |parser: &Parser, result: Type| {
            !result.is_matrix()
                && parser.ir.types.part(result, 0) == Some(component)
                && matches!(parser.component_count(result), Some(2 | 4 | 8))
        };
        check_decoder(parser, call, first + 1, suits, |parser| {
            format!("vector<{}, 2, 4 or 8>", parser.spell(component))
        });
    }
}

fn check_decoder(
    parser: &mut Parser,
    call: &Call,
    index: usize,
    is_result: impl Fn(&Parser, Type) -> bool,
    spell_result: impl FnOnce(&Parser) -> String,
) {
    let rank = dimensions(&parser.ir, call.type_of(parser, 3)).unwrap_or(1);
    let suits = |parser: &Parser, result, parameters: &[crate::parse::Parameter]| {
        let is_coordinates = |ty| match parser.ir.types.as_array(ty) {
            Some((Type::U32, Some(length))) => default_count(&parser.ir, length.into()) == Some(rank),
            _ => false,
        };
        matches!(parameters, [block, outer, inner] if is_result(parser, result)
            && matches!(parser.ir.types.kind(block.ty), TypeKind::Reference(_))
            && is_coordinates(outer.ty)
            && is_coordinates(inner.ty))
    };
    callback::choose(parser, call, index, suits, |parser| {
        format!("{}(const in BufferReference, const in uint[{rank}], const in uint[{rank}])", spell_result(parser))
    });
}
