//! Makes tokens of the current file: in bulk between macros and directives, and one at a time within them.

use halfshade_ir::Scalar;
use halfshade_ir::source::Span;

use super::scan::{self, Lexeme};
use super::shared::SharedCursor;
use super::{MAX_TOKEN_LENGTH, Preprocessor};
use crate::symbol::{Interner, Symbol};
use crate::token::{Kind, Number, Token};

/// The bits of [`Token::flags`].
pub(super) mod flag {
    /// White space comes before it.
    pub const SPACED: u8 = 1;
    /// A macro's name that was met within its own expansion, and so is never expanded.
    pub const PAINTED: u8 = 2;
    /// A number whose `value` is the symbol of its spelling, because no source has that in one piece.
    pub const INTERNED: u8 = 4;
    /// A parameter beside `##`, whose argument is not expanded first.
    pub const VERBATIM: u8 = 8;
    /// A parameter after `#`.
    pub const QUOTED: u8 = 16;
    /// A number from [`super::plain_token`] that is a `uint`.
    pub const UNSIGNED: u8 = 32;
}

/// The tokens that never reach the parser have [`Kind::End`] and one of these values.
pub(super) mod mark {
    /// The end of a line or of a macro's argument.
    pub const END: u32 = 0;
    pub const HASH: u32 = 1;
    pub const PASTE: u32 = 2;
    pub const STRAY: u32 = 3;
    /// The first parameter of a macro. The others follow it.
    pub const PARAMETER: u32 = 4;
}

impl Token {
    #[inline(always)]
    pub(super) fn new(kind: Kind, value: u32, start: usize, end: usize) -> Token {
        let len = (end - start).min(u16::MAX.into()) as u16;
        Token { kind, flags: 0, len, value, start: start as u32, expansion: 0 }
    }

    pub(super) fn is_mark(self, mark: u32) -> bool {
        self.kind == Kind::End && self.value == mark
    }

    pub(super) fn is_end(self) -> bool {
        self.is_mark(mark::END)
    }

    pub(super) fn parameter(self) -> Option<usize> {
        (self.kind == Kind::End && self.value >= mark::PARAMETER).then(|| (self.value - mark::PARAMETER) as usize)
    }
}

/// Where the lexer is.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub at: usize,
    pub file_end: usize,
    pub shared: Option<SharedCursor>,
}

/// Passes spaces, line ends and line comments, and returns the lexeme after them with its start and end.
#[inline(always)]
pub(super) fn next_lexeme(
    text: &[u8],
    mut at: usize,
    file_end: usize,
    line_start: &mut usize,
) -> (Lexeme, usize, usize) {
    loop {
        at += usize::from(text[at] == b' ');
        at = match scan::lexeme(text, at) {
            (Lexeme::Space, end) => end,
            (Lexeme::Newline, end) if at <= file_end => {
                *line_start = scan::spaces(text, end);
                *line_start
            }
            (Lexeme::LineComment, end) => scan::line_comment_end(text, end),
            (found, end) => return (found, at, end),
        };
    }
}

/// The token of a punctuator, a name or a small integer, which is then its value.
#[inline(always)]
pub(super) fn plain_token(text: &[u8], interner: &mut Interner, found: Lexeme, at: usize, end: usize) -> Option<Token> {
    let mut flags = 0;
    let (kind, value) = match found {
        _ if text[end] == b'\\' => return None,
        Lexeme::Punctuator(kind) => (kind, 0),
        Lexeme::Name(head) if end - at <= MAX_TOKEN_LENGTH => {
            (Kind::Identifier, interner.intern_with_head(head, &text[at..end]).0)
        }
        Lexeme::Number => {
            let number = super::number::small_integer(&text[at..end])?;
            flags = if number.scalar == Scalar::U32 { flag::UNSIGNED } else { 0 };
            (Kind::Number, number.bits as u32)
        }
        _ => return None,
    };
    Some(Token { kind, flags, len: (end - at) as u16, value, start: at as u32, expansion: 0 })
}

/// Moves the value of a number from [`plain_token`] to where the parser looks for it.
#[inline(always)]
pub(super) fn store_integer(numbers: &mut Vec<Number>, token: &mut Token) {
    let scalar = if token.flags & flag::UNSIGNED != 0 { Scalar::U32 } else { Scalar::I32 };
    numbers.push(Number { scalar, bits: token.value.into() });
    token.value = numbers.len() as u32 - 1;
}

impl Preprocessor {
    /// Appends the tokens that need no more thought to the output, and stops before the first that does. A name that
    /// may be a macro is consumed and returned.
    #[inline(never)]
    pub(super) fn lex_plain_tokens(&mut self) -> Option<Token> {
        if self.cursor.shared.is_some()
            && let Some(candidate) = self.copy_plain_tokens()
        {
            return candidate;
        }
        let text = self.sources.text().as_bytes();
        let mut at = self.cursor.at;
        let candidate = loop {
            let (found, start, end) = next_lexeme(text, at, self.cursor.file_end, &mut self.line_start);
            at = start;
            let Some(mut token) = plain_token(text, &mut self.interner, found, start, end) else { break None };
            match token.kind {
                Kind::Number if self.listing.is_some() => break None,
                Kind::Number => store_integer(&mut self.numbers, &mut token),
                Kind::Identifier if self.macros.may_be(token.symbol()) => {
                    at = end;
                    break Some(token);
                }
                _ => {}
            }
            self.tokens.push(token);
            at = end;
        };
        self.cursor.at = at;
        candidate
    }

    /// Moves to the next token of the line, or to its terminator, and returns the byte there.
    #[inline]
    pub(super) fn skip_blanks(&mut self) -> u8 {
        let text = self.sources.text().as_bytes();
        self.cursor.at = scan::blanks(text, self.cursor.at, self.cursor.file_end);
        text[self.cursor.at]
    }

    /// Moves to the terminator of the line.
    #[inline]
    pub(super) fn skip_line(&mut self) {
        let text = self.sources.text().as_bytes();
        if !scan::is_newline(text[self.cursor.at]) {
            self.cursor.at = scan::line_end(text, self.cursor.at, self.cursor.file_end);
        }
    }

    /// The next token of the line. The end of the line is returned but not passed.
    #[inline(never)]
    pub(super) fn lex(&mut self) -> Token {
        self.lex_inline()
    }

    /// [`Preprocessor::lex`] for the loops that call it most.
    #[inline(always)]
    pub(super) fn lex_inline(&mut self) -> Token {
        let before = self.cursor.at;
        self.skip_blanks();
        let start = self.cursor.at;
        let spaced = if start > before { flag::SPACED } else { 0 };
        if let Some(token) = self.copy_token() {
            return Token { flags: spaced, ..token };
        }
        let text = self.sources.text().as_bytes();
        let (found, end) = scan::lexeme(text, start);
        self.cursor.at = end;
        let mut token = match found {
            _ if scan::may_continue(text, found, end) || end - start > MAX_TOKEN_LENGTH => self.lex_spliced(start),
            Lexeme::Name(head) => {
                Token::new(Kind::Identifier, self.interner.intern_with_head(head, &text[start..end]).0, start, end)
            }
            Lexeme::Punctuator(kind) => Token::new(kind, 0, start, end),
            Lexeme::Number => Token::new(Kind::Number, 0, start, end),
            _ => self.lex_other(found, start),
        };
        token.flags |= spaced;
        token
    }

    #[cold]
    fn lex_spliced(&mut self, start: usize) -> Token {
        let (found, end, spelling) = scan::spliced(self.sources.text().as_bytes(), start);
        self.cursor.at = end;
        let place = Token::new(Kind::End, mark::END, start, end);
        self.respelled(place, found, &spelling).unwrap_or_else(|| self.lex_other(found, start))
    }

    /// A name, number or punctuator at the place of another token, for a spelling that no source has in one piece.
    pub(super) fn respelled(&mut self, place: Token, found: Lexeme, spelling: &[u8]) -> Option<Token> {
        if spelling.len() > MAX_TOKEN_LENGTH {
            self.exceed(place.span(), "the length of a token", MAX_TOKEN_LENGTH);
        }
        let (kind, flags) = match found {
            Lexeme::Name(_) => (Kind::Identifier, 0),
            Lexeme::Number => (Kind::Number, flag::INTERNED),
            Lexeme::Punctuator(kind) => return Some(Token { kind, value: 0, ..place }),
            _ => return None,
        };
        let Symbol(value) = self.interner.intern(&String::from_utf8_lossy(spelling));
        Some(Token { kind, value, flags: flags | place.flags & flag::SPACED, ..place })
    }

    fn lex_other(&mut self, found: Lexeme, start: usize) -> Token {
        let mark = match found {
            Lexeme::Quote => return self.lex_string(start),
            Lexeme::Hash => mark::HASH,
            Lexeme::HashHash => mark::PASTE,
            Lexeme::Newline => {
                self.cursor.at = start;
                mark::END
            }
            // `skip_blanks` passes all the others.
            Lexeme::BlockComment => {
                self.fail(Span::between(start, start + 2), "this comment has no closing `*/`");
                self.cursor.at = self.cursor.file_end + 1;
                mark::END
            }
            _ => mark::STRAY,
        };
        Token::new(Kind::End, mark, start, if mark == mark::END { start } else { self.cursor.at })
    }

    fn lex_string(&mut self, start: usize) -> Token {
        let text = self.sources.text();
        let close = scan::string_end(text.as_bytes(), self.cursor.at);
        let closed = text.as_bytes()[close] == b'"';
        let contents = unescape(&without_continuations(&text[self.cursor.at..close]));
        self.cursor.at = close + usize::from(closed);
        let span = Span::between(start, self.cursor.at);
        if !closed {
            self.error(span, "this string has no closing quote");
        } else if contents.is_none() {
            self.error(span, "this string has an invalid escape sequence");
        }
        Token::new(Kind::String, self.interner.intern(&contents.unwrap_or_default()).0, start, self.cursor.at)
    }

    /// The text of a token that has not been output yet. That of a string lacks its quotes and escapes.
    pub(super) fn spelling(&self, token: Token) -> &str {
        match token.kind {
            Kind::Identifier | Kind::String => self.interner.text(token.symbol()),
            Kind::Number if token.flags & flag::INTERNED != 0 => self.interner.text(token.symbol()),
            Kind::End if token.value == mark::HASH => "#",
            Kind::End if token.value == mark::PASTE => "##",
            Kind::Number | Kind::End => self.sources.text().get(token.span().range()).unwrap_or_default(),
            punctuator => punctuator.spelling(),
        }
    }

    /// Appends text that would be lexed as `token`.
    pub(super) fn write_token(&self, token: Token, out: &mut String) {
        match token.kind {
            Kind::String => write_string(self.spelling(token), out),
            _ => out.push_str(self.spelling(token)),
        }
    }

    /// Tokens as text, with one space where they had any.
    pub(super) fn joined(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for &token in tokens {
            if token.flags & flag::SPACED != 0 && !text.is_empty() {
                text.push(' ');
            }
            self.write_token(token, &mut text);
        }
        text
    }

    /// A token as a message names it.
    pub(super) fn describe(&self, token: Token) -> String {
        if token.is_end() { "the end of the line".into() } else { format!("`{}`", self.joined(&[token])) }
    }
}

pub(super) fn without_continuations(text: &str) -> String {
    text.replace("\\\r\n", "").replace("\\\n", "").replace("\\\r", "")
}

/// The letter after a backslash, and the character that they stand for.
const ESCAPES: [(char, char); 9] = [
    ('"', '"'),
    ('\\', '\\'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('f', '\x0c'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
    ('v', '\x0b'),
];

/// Resolves the escape sequences of GL_EXT_debug_printf, which are C's.
fn unescape(mut rest: &str) -> Option<String> {
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let first = escape.chars().next()?;
        let (digits, radix, most) = if first == 'x' { (&escape[1..], 16, 2) } else { (escape, 8, 3) };
        let count = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        if count > 0 {
            bytes.push(u8::from_str_radix(&digits[..count], radix).ok()?);
            rest = &digits[count..];
        } else {
            let known = ESCAPES.iter().chain(&[('\'', '\''), ('?', '?')]).find(|pair| pair.0 == first)?;
            bytes.push(known.1 as u8);
            rest = &escape[1..];
        }
    }
    bytes.extend(rest.bytes());
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Appends a string literal.
pub(super) fn write_string(contents: &str, out: &mut String) {
    out.push('"');
    for character in contents.chars() {
        match ESCAPES.iter().find(|pair| pair.1 == character) {
            Some(&(letter, _)) => out.extend(['\\', letter]),
            None if character.is_ascii_control() => out.push_str(&format!("\\{:03o}", character as u8)),
            None => out.push(character),
        }
    }
    out.push('"');
}
