//! GL_EXT_debug_printf, GL_EXT_abort, and the clocks of GL_ARB_shader_clock and GL_EXT_shader_realtime_clock.

use halfshade_ir::spv::Op;
use halfshade_ir::{Member, Operand, Scalar, Type, Value};

use crate::expression::{NodeId, NodeKind};
use crate::extension::Ext::*;
use crate::language::barrier::{DEVICE, SUBGROUP};
use crate::parse::Parser;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::Gate;

const LONG: Parameter = vector(Scalar::U64, 1);
const HALVES: Parameter = vector(Scalar::U32, 2);
const CLOCK: FunctionRow = family(&Gate::extension(&[ARB_shader_clock])).highp().operands(&[Slot::Constant(SUBGROUP)]);
const REAL_TIME: FunctionRow =
    family(&Gate::extension(&[EXT_shader_realtime_clock])).highp().operands(&[Slot::Constant(DEVICE)]);
const PRINT: Recipe = Recipe::Extended("NonSemantic.DebugPrintf", ByKind([1; 4]));

pub const TABLE: Table = Table {
    functions: &[
        family(&Gate::extension(&[EXT_debug_printf]))
            .row("debugPrintfEXT", VOID, &[ANY, REST], PRINT)
            .takes_storage_types()
            .check(check_message),
        family(&Gate::extension(&[EXT_abort]))
            .row("abortEXT", VOID, &[REST], Recipe::Custom(abort))
            .check(check_message),
        CLOCK.row("clockARB", LONG, &[], op(Op::ReadClockKHR)),
        CLOCK.row("clock2x32ARB", HALVES, &[], op(Op::ReadClockKHR)),
        REAL_TIME.row("clockRealtimeEXT", LONG, &[], op(Op::ReadClockKHR)),
        REAL_TIME.row("clockRealtime2x32EXT", HALVES, &[], op(Op::ReadClockKHR)),
    ],
    ..Table::EMPTY
};

fn is_string(parser: &Parser, id: NodeId) -> bool {
    matches!(parser.node(id).kind, NodeKind::Value(value) if parser.ir[value].op == Op::String)
}

/// A message is a format string and the values for it.
fn check_message(parser: &mut Parser, call: &mut Call) {
    let is_printed = matches!(call.row.recipe, Recipe::Extended(..));
    for index in 0..call.arguments.len as usize {
        let argument = parser.argument(call.arguments, index);
        let (ty, token) = (parser.node(argument).ty, parser.node(argument).token);
        let contents = parser.ir.types.contents(ty);
        // Only a Boolean on its own becomes an integer.
        let holds_boolean = !ty.is_numeric() && contents.scalars.has(Scalar::Bool);
        if index == 0 {
            parser.ensure(is_string(parser, argument), token, "the format must be a string literal");
        } else if !(is_printed && is_string(parser, argument))
            && (ty == Type::VOID || (!is_printed && (contents.opaque || contents.cooperative || holds_boolean)))
        {
            parser.error(token, format!("a `{}` cannot be part of a message", parser.spell(ty)));
        }
    }
}

/// The message is a struct: the format as bytes that end in zero and fill whole words, and then the values.
fn abort(parser: &mut Parser, _: &Call, values: &[Value]) -> Value {
    let format = values.first().copied().unwrap_or_else(|| parser.ir.string(""));
    let length = (parser.ir.string_text(format).map_or(0, str::len) + 1).next_multiple_of(4);
    let length = parser.ir.u32(length as u32);
    let bytes = parser.ir.array(Type::of(Scalar::I8), Some(length));
    let mut parts = vec![Operand::from(parser.ir.emit(Op::ConstantDataKHR, bytes, &[Operand::inline(format)]))];
    for &value in values.iter().skip(1) {
        let is_boolean = parser.ir[value].ty.scalar() == Some(Scalar::Bool);
        parts.push(if is_boolean { parser.ir.convert(value, Scalar::U32) } else { value }.into());
    }
    let members: Vec<_> =
        parts.iter().map(|part| Member::new(Default::default(), parser.ir[part.value()].ty)).collect();
    let id = parser.ir.types.declare_struct(Default::default(), None);
    parser.ir.types.define_struct(id, members);
    let ty = parser.ir.types.get_struct(id).ty;
    let message = parser.ir.emit(Op::CompositeConstruct, ty, &parts);
    parser.ir.effect(Op::AbortKHR, &[message.into()])
}
