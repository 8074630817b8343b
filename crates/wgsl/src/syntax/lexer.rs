//! Splits the text into tokens, and finds the template lists among the `<` and `>` on the way (§3.9).

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::source::Span;

use super::words::{HASH_START, Meaning, hash_byte};
use super::{Kind, Syntax, Token, number};
use crate::Result;

const MAX_TOKEN_BYTES: usize = 1024;

/// A `<` that may start a template list.
#[derive(Clone, Copy)]
pub struct Candidate {
    token: u32,
    /// How many parentheses and brackets are open there.
    depth: u32,
}

static IS_WORD_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[cold]
fn error(start: usize, end: usize, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(Span::between(start, end), message))
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn end_of_line_comment(text: &str, start: usize) -> usize {
    let line = &text.as_bytes()[start..];
    let line = &line[..memchr::memchr(b'\n', line).unwrap_or(line.len())];
    // Without an early exit, this test runs on whole vectors of bytes.
    if line.iter().fold(true, |plain, &byte| plain & (byte as i8 > b'\r' as i8)) {
        return start + line.len();
    }
    start + text[start..].find(|character| is_line_break(character) || character == '\0').unwrap_or(line.len())
}

fn end_of_block_comment(bytes: &[u8], start: usize) -> Result<usize> {
    let (mut at, mut depth) = (start + 2, 1);
    while depth > 0 {
        let Some(next) = bytes.get(at..).and_then(|rest| memchr::memchr3(b'*', b'/', 0, rest)) else {
            return Err(error(start, start + 2, "this comment is never closed"));
        };
        at += next;
        match bytes[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [0, ..] => return Err(error(at, at + 1, "a null character is not allowed")),
            _ => at += 1,
        }
    }
    Ok(at)
}

/// The end and the hash of a word that has more than ASCII in it.
#[cold]
fn unicode_word(text: &str, start: usize) -> (usize, u32) {
    let rest = &text[start..];
    let word = &rest[..rest.find(|character| !unicode_ident::is_xid_continue(character)).unwrap_or(rest.len())];
    (start + word.len(), word.bytes().fold(HASH_START, hash_byte))
}

/// The punctuation that starts with these bytes, and its length.
#[inline]
fn punctuation(first: u8, second: u8, third: u8) -> Option<(Kind, usize)> {
    Some(match (first, second) {
        (b',', _) => (Kind::Comma, 1),
        (b'.', _) => (Kind::Period, 1),
        (b';', _) => (Kind::Semicolon, 1),
        (b':', _) => (Kind::Colon, 1),
        (b'(', _) => (Kind::ParenLeft, 1),
        (b')', _) => (Kind::ParenRight, 1),
        (b'[', _) => (Kind::BracketLeft, 1),
        (b']', _) => (Kind::BracketRight, 1),
        (b'{', _) => (Kind::BraceLeft, 1),
        (b'}', _) => (Kind::BraceRight, 1),
        (b'@', _) => (Kind::At, 1),
        (b'~', _) => (Kind::Tilde, 1),
        (b'=', b'=') => (Kind::EqualEqual, 2),
        (b'=', _) => (Kind::Equal, 1),
        (b'!', b'=') => (Kind::NotEqual, 2),
        (b'!', _) => (Kind::Bang, 1),
        (b'<', b'<') | (b'>', b'>') if third == b'=' => (Kind::CompoundEqual, 3),
        (b'<', b'<') | (b'>', b'>') => (Kind::operator_of(first), 2),
        (b'<', b'=') => (Kind::LessEqual, 2),
        (b'<', _) => (Kind::Less, 1),
        (b'>', b'=') => (Kind::GreaterEqual, 2),
        (b'>', _) => (Kind::Greater, 1),
        (b'+', b'+') => (Kind::PlusPlus, 2),
        (b'-', b'-') => (Kind::MinusMinus, 2),
        (b'-', b'>') => (Kind::Arrow, 2),
        (b'&', b'&') => (Kind::AndAnd, 2),
        (b'|', b'|') => (Kind::OrOr, 2),
        (b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=') => (Kind::CompoundEqual, 2),
        (b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', _) => (Kind::operator_of(first), 1),
        _ => return None,
    })
}

impl Syntax {
    /// Reads the first `length` bytes of the sources, whose padding spares the tests for the end.
    pub(super) fn tokenize(&mut self, length: usize) -> Result {
        let Syntax { sources, tokens, literals, symbols, templates, .. } = self;
        tokens.clear();
        tokens.reserve(length / 6);
        literals.clear();
        symbols.reset(length);
        templates.clear();
        let (text, bytes) = (sources.text(), sources.text().as_bytes());
        let (mut at, mut depth) = (0, 0u32);
        loop {
            while matches!(bytes[at], b' ' | b'\t'..=b'\r') {
                at += 1;
            }
            let (start, first, mut data) = (at, bytes[at], 0);
            let kind = match first {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.. => {
                    let mut hash = HASH_START;
                    while IS_WORD_BYTE[usize::from(bytes[at])] {
                        hash = hash_byte(hash, bytes[at]);
                        at += 1;
                    }
                    if !bytes[at].is_ascii() {
                        let character = text[start..].chars().next().unwrap_or_default();
                        if is_line_break(character) || matches!(character, '\u{200e}' | '\u{200f}') {
                            at += character.len_utf8();
                            continue;
                        }
                        if character != '_' && !unicode_ident::is_xid_start(character) {
                            return Err(stray(text, start));
                        }
                        (at, hash) = unicode_word(text, start);
                    }
                    if first == b'_' && bytes[start + 1] == b'_' {
                        return Err(error(start, at, "a name cannot start with two underscores"));
                    }
                    let symbol = symbols.intern(bytes, start, at, hash);
                    data = symbol.0;
                    if let Meaning::Token(kind) = symbol.meaning() { kind } else { Kind::Identifier }
                }
                b'0'..=b'9' | b'.' if first != b'.' || bytes[at + 1].is_ascii_digit() => {
                    let (end, outcome) = number::scan(text, start);
                    let (kind, bits) = outcome.map_err(|message| error(start, end, message))?;
                    (at, data) = (end, literals.len() as u32);
                    literals.push(bits);
                    kind
                }
                b'/' if bytes[at + 1] == b'/' => {
                    at = end_of_line_comment(text, at);
                    continue;
                }
                b'/' if bytes[at + 1] == b'*' => {
                    at = end_of_block_comment(&bytes[..length], at)?;
                    continue;
                }
                b'>' if templates.last().is_some_and(|candidate| candidate.depth == depth) => {
                    if let Some(candidate) = templates.pop() {
                        tokens[candidate.token as usize].kind = Kind::TemplateStart;
                    }
                    at += 1;
                    Kind::TemplateEnd
                }
                0 if at >= length => break,
                _ => {
                    let (kind, size) =
                        punctuation(first, bytes[at + 1], bytes[at + 2]).ok_or_else(|| stray(text, at))?;
                    at += size;
                    match kind {
                        Kind::Less if tokens.last().is_some_and(|last| last.kind.is_word()) => {
                            templates.push(Candidate { token: tokens.len() as u32, depth });
                        }
                        Kind::ParenLeft | Kind::BracketLeft => depth += 1,
                        Kind::ParenRight | Kind::BracketRight | Kind::AndAnd | Kind::OrOr => {
                            while templates.pop_if(|candidate| candidate.depth >= depth).is_some() {}
                            depth = depth.saturating_sub(matches!(kind, Kind::ParenRight | Kind::BracketRight).into());
                        }
                        Kind::Equal | Kind::CompoundEqual | Kind::Semicolon | Kind::BraceLeft | Kind::Colon => {
                            templates.clear();
                            depth = 0;
                        }
                        _ => {}
                    }
                    kind
                }
            };
            if at - start > MAX_TOKEN_BYTES {
                return Err(too_long(start, at));
            }
            tokens.push(Token { kind, len: (at - start) as u16, start: start as u32, data });
        }
        // The end stands right after the last token. It is there twice, for the parser to look ahead.
        let start = tokens.last().map_or(0, |last| last.start + u32::from(last.len));
        tokens.extend([Token { kind: Kind::End, len: 0, start, data: 0 }; 2]);
        Ok(())
    }
}

#[cold]
fn too_long(start: usize, end: usize) -> Box<Diagnostic> {
    error(start, end, format!("this exceeds the limit of {MAX_TOKEN_BYTES} bytes in a name or a number"))
}

#[cold]
fn stray(text: &str, at: usize) -> Box<Diagnostic> {
    let character = text[at..].chars().next().unwrap_or_default();
    let mut error = error(at, at + character.len_utf8(), format!("the character {character:?} is not allowed here"));
    error.hint = match character {
        '#' => Some("WGSL has no preprocessor".into()),
        '?' => Some("WGSL has no `?:`; use `select(if_false, if_true, condition)`".into()),
        _ => None,
    };
    error
}
