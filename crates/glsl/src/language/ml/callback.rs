//! A shader's own functions as the arguments of built-ins that call them.

use halfshade_ir::Type;

use crate::expression::NodeKind;
use crate::parse::{FunctionId, Marks, Parser, Storage};
use crate::table::function::{self, Call, such_that};

/// A function's name has no type.
pub const FUNCTION: function::Parameter = such_that(|_, ty| ty == Type::VOID, "function");

/// The overload of the function that argument `index` names whose signature `suits` accepts. If there is none, the
/// error says that it must be `wanted`.
pub fn choose(
    parser: &mut Parser,
    call: &Call,
    index: usize,
    suits: impl Fn(&Parser, Type, &[crate::parse::Parameter]) -> bool,
    wanted: impl FnOnce(&Parser) -> String,
) -> Option<FunctionId> {
    let argument = parser.argument(call.arguments, index);
    let (token, functions) = (parser.node(argument).token, &parser.functions);
    let NodeKind::Function(latest) = parser.node(argument).kind else {
        parser.error_about(call.token, format!("takes the name of a function as argument {}", index + 1));
        return None;
    };
    let Some(id) = functions.overloads(latest).find(|&id| {
        functions.get(id).intrinsic.is_none() && suits(parser, functions.get(id).result, functions.parameters(id))
    }) else {
        parser.error_about(token, format!("must be a function of the form `{}`", wanted(parser)));
        return None;
    };
    let mut qualifiers = functions.parameters(id).iter().map(|parameter| parameter.qualifiers);
    if !qualifiers.all(|one| one.storage == Storage::In && one.marks.contains(Marks::CONST)) {
        parser.error_about(token, format!("is called by `{}`, so its parameters must be `const in`", call.row.name));
        return None;
    }
    parser.node_mut(argument).kind = NodeKind::Function(id);
    parser.functions.note_call(id, token);
    Some(id)
}
