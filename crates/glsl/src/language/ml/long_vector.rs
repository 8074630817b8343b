//! GL_EXT_long_vector. The generic signatures of the built-in functions take its vectors as they are.

use halfshade_ir::{Type, Value};

use super::arguments::{Form, TypeArguments, parameterized};
use crate::extension::Ext::EXT_long_vector;
use crate::parse::{POSITIVE, Parse, Parser};
use crate::table::Table;
use crate::table::gate::Gate;
use crate::table::keyword::{Keyword, keyword};

pub const TABLE: Table = Table {
    keywords: &[keyword("vector", Keyword::Type(vector_type), &Gate::extension(&[EXT_long_vector]))],
    ..Table::EMPTY
};

pub const FORM: Form = Form { has_component: true, values: 1..=1, usage: "<type, length>" };

pub fn length(parser: &mut Parser, arguments: &TypeArguments) -> Option<Value> {
    parser.type_parameter(arguments.nodes().next()?, "a vector's length", POSITIVE)
}

fn vector_type(parser: &mut Parser) -> Parse<Type> {
    parameterized(parser, &FORM, |parser, arguments| {
        let length = length(parser, arguments)?;
        Some(parser.ir.vector(arguments.component, length))
    })
}
