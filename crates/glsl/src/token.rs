//! Tokens, as the preprocessor hands them to the parser.

use halfshade_ir::Scalar;
use halfshade_ir::source::Span;

use crate::symbol::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The end of the input. It is the last token, once.
    End,
    /// A name or a keyword: [`Token::symbol`].
    Identifier,
    /// An integer or floating-point literal: `value` indexes the preprocessor's `numbers`.
    Number,
    /// A string literal: [`Token::symbol`] is its text, without quotes and with escapes resolved.
    String,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,
    Dot,
    Ellipsis,
    Comma,
    Colon,
    ColonColon,
    Semicolon,
    Question,
    Bang,
    Tilde,
    PlusPlus,
    MinusMinus,
    Star,
    Slash,
    Percent,
    Plus,
    Minus,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    EqualEqual,
    BangEqual,
    Amp,
    Caret,
    Bar,
    AmpAmp,
    CaretCaret,
    BarBar,
    Equal,
    StarEqual,
    SlashEqual,
    PercentEqual,
    PlusEqual,
    MinusEqual,
    ShiftLeftEqual,
    ShiftRightEqual,
    AmpEqual,
    CaretEqual,
    BarEqual,
}

impl Kind {
    /// The text of a punctuator, and nothing for the other kinds.
    pub fn spelling(self) -> &'static str {
        match self {
            Kind::End | Kind::Identifier | Kind::Number | Kind::String => "",
            Kind::LeftParen => "(",
            Kind::RightParen => ")",
            Kind::LeftBracket => "[",
            Kind::RightBracket => "]",
            Kind::LeftBrace => "{",
            Kind::RightBrace => "}",
            Kind::Dot => ".",
            Kind::Ellipsis => "...",
            Kind::Comma => ",",
            Kind::Colon => ":",
            Kind::ColonColon => "::",
            Kind::Semicolon => ";",
            Kind::Question => "?",
            Kind::Bang => "!",
            Kind::Tilde => "~",
            Kind::PlusPlus => "++",
            Kind::MinusMinus => "--",
            Kind::Star => "*",
            Kind::Slash => "/",
            Kind::Percent => "%",
            Kind::Plus => "+",
            Kind::Minus => "-",
            Kind::ShiftLeft => "<<",
            Kind::ShiftRight => ">>",
            Kind::Less => "<",
            Kind::Greater => ">",
            Kind::LessEqual => "<=",
            Kind::GreaterEqual => ">=",
            Kind::EqualEqual => "==",
            Kind::BangEqual => "!=",
            Kind::Amp => "&",
            Kind::Caret => "^",
            Kind::Bar => "|",
            Kind::AmpAmp => "&&",
            Kind::CaretCaret => "^^",
            Kind::BarBar => "||",
            Kind::Equal => "=",
            Kind::StarEqual => "*=",
            Kind::SlashEqual => "/=",
            Kind::PercentEqual => "%=",
            Kind::PlusEqual => "+=",
            Kind::MinusEqual => "-=",
            Kind::ShiftLeftEqual => "<<=",
            Kind::ShiftRightEqual => ">>=",
            Kind::AmpEqual => "&=",
            Kind::CaretEqual => "^=",
            Kind::BarEqual => "|=",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The preprocessor's own marks.
    pub flags: u8,
    /// The length of its spelling, saturated.
    pub len: u16,
    pub value: u32,
    /// Where it is spelled, in the sources.
    pub start: u32,
    pub expansion: u32,
}

const _: () = assert!(size_of::<Token>() == 16);

impl Token {
    pub fn symbol(self) -> Symbol {
        Symbol(self.value)
    }

    pub fn span(self) -> Span {
        Span { start: self.start, len: self.len.into(), expansion: self.expansion }
    }
}

/// The value of a literal, in the type that its suffix gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub scalar: Scalar,
    pub bits: u64,
}
