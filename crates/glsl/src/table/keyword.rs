//! Rows for keywords.

use halfshade_ir::Type;
use halfshade_ir::spv::Op;

use super::gate::Gate;
use crate::parse::{Marks, Parse, Parser, Precision, Qualifiers, Storage};

#[derive(Clone, Copy)]
pub enum Keyword {
    Storage(Storage),
    Mark(Marks),
    Precision(Precision),
    /// Any other qualifier. The function starts after the keyword.
    Qualifier(fn(&mut Parser, &mut Qualifiers) -> Parse<()>),
    /// A type that [`super::type_name`] does not spell. The function starts after the keyword.
    Type(fn(&mut Parser) -> Parse<Type>),
    /// A statement. The function starts after the keyword.
    Statement(fn(&mut Parser) -> Parse<()>),
    /// A declaration outside functions. The function starts after the keyword.
    Declaration(fn(&mut Parser) -> Parse<()>),
    /// A statement that is the keyword alone and one instruction, such as `discard`.
    Effect(Op),
    Boolean(bool),
    Struct,
    DefaultPrecision,
    Else,
    While,
    Reserved,
}

/// Outside its gate's versions and extensions, the word is an ordinary name.
pub struct KeywordRow {
    pub name: &'static str,
    pub keyword: Keyword,
    pub gate: &'static Gate,
}

pub const fn keyword(name: &'static str, keyword: Keyword, gate: &'static Gate) -> KeywordRow {
    KeywordRow { name, keyword, gate }
}
