//! Tokens.

use super::words::Symbol;

/// An index into the tokens.
pub type TokenId = u32;

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub len: u16,
    pub start: u32,
    /// The symbol of a word, or the index of the bits of a number.
    pub data: u32,
}

impl Token {
    #[inline]
    pub fn symbol(self) -> Symbol {
        Symbol(self.data)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    End,
    Identifier,
    Reserved,
    AbstractInt,
    AbstractFloat,
    I32,
    U32,
    F32,
    F16,

    Alias,
    Break,
    Case,
    Const,
    ConstAssert,
    Continue,
    Continuing,
    Default,
    Diagnostic,
    Discard,
    Else,
    Enable,
    False,
    Fn,
    For,
    If,
    Let,
    Loop,
    Override,
    Requires,
    Return,
    Struct,
    Switch,
    True,
    Var,
    While,

    Plus,
    Minus,
    Star,
    Slash,
    Percent,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    AndAnd,
    OrOr,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    EqualEqual,
    NotEqual,
    Bang,
    Tilde,
    Equal,
    /// `+=` and its like. The token's first byte tells which.
    CompoundEqual,
    PlusPlus,
    MinusMinus,
    Arrow,
    At,
    Colon,
    Comma,
    Period,
    Semicolon,
    Underscore,
    ParenLeft,
    ParenRight,
    BracketLeft,
    BracketRight,
    BraceLeft,
    BraceRight,
    TemplateStart,
    TemplateEnd,
}

impl Kind {
    /// Whether the token is spelled like an identifier, as a context-dependent name must be.
    pub fn is_word(self) -> bool {
        matches!(self, Kind::Identifier | Kind::Reserved)
            || (Kind::Alias as u8..=Kind::While as u8).contains(&(self as u8))
    }

    /// The operator of a compound assignment, an increment or a decrement that starts with this byte.
    pub fn operator_of(first: u8) -> Kind {
        match first {
            b'+' => Kind::Plus,
            b'-' => Kind::Minus,
            b'*' => Kind::Star,
            b'/' => Kind::Slash,
            b'%' => Kind::Percent,
            b'&' => Kind::And,
            b'|' => Kind::Or,
            b'^' => Kind::Xor,
            b'<' => Kind::ShiftLeft,
            _ => Kind::ShiftRight,
        }
    }
}
