//! Finds where lexemes, comments and lines end. Every function relies on the padding that follows each file in
//! [`Sources::text`](halfshade_ir::source::Sources::text).

use memchr::{memchr, memchr2, memchr3};

use crate::token::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lexeme {
    Space,
    /// One byte: CR LF is two lines, the second of them empty.
    Newline,
    /// With its first eight bytes, as the interner wants them.
    Name(u64),
    /// With whatever letters follow it, since `2D` may still be pasted to a name.
    Number,
    Punctuator(Kind),
    /// The opening `"` alone.
    Quote,
    /// The opening `//` alone.
    LineComment,
    /// The opening `/*` alone.
    BlockComment,
    Hash,
    HashHash,
    Stray,
}

const fn every_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

#[inline(always)]
fn word(text: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(text[at..at + 8].try_into().expect("the range is eight bytes long"))
}

/// The high bit of each byte that cannot be part of a name. A loop over bytes would mispredict once for each name.
#[inline(always)]
fn outside_name(word: u64) -> u64 {
    let within = |word: u64, low: u8, high: u8| (word + every_byte(0x80 - low)) & !(word + every_byte(0x7f - high));
    let ascii = word & every_byte(0x7f);
    let inside = within(ascii | every_byte(0x20), b'a', b'z') | within(ascii, b'0', b'9') | within(ascii, b'_', b'_');
    (!inside | word) & every_byte(0x80)
}

/// The first eight bytes and the end of the letters, digits and underscores at `start`.
#[inline(always)]
pub(super) fn name(text: &[u8], start: usize) -> (u64, usize) {
    let first = word(text, start);
    let mut outside = outside_name(first);
    if outside != 0 {
        return (first & ((outside ^ (outside - 1)) >> 8), start + outside.trailing_zeros() as usize / 8);
    }
    let mut at = start;
    while outside == 0 {
        at += 8;
        outside = outside_name(word(text, at));
    }
    (first, at + outside.trailing_zeros() as usize / 8)
}

#[inline(always)]
fn run(text: &[u8], mut at: usize, belongs: impl Fn(u8) -> bool) -> usize {
    while belongs(text[at]) {
        at += 1;
    }
    at
}

/// The end of the spaces at `at`. Indentation makes long runs of them.
#[inline(always)]
pub(super) fn spaces(text: &[u8], mut at: usize) -> usize {
    loop {
        let other = word(text, at) ^ every_byte(b' ');
        if other != 0 {
            return at + other.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
}

#[inline(always)]
fn number(text: &[u8], start: usize) -> usize {
    let digits = |at| run(text, at, |byte| byte.is_ascii_digit());
    let mut at = digits(start);
    if text[at] == b'.' {
        at = digits(at + 1);
    }
    if matches!(text[at], b'e' | b'E') && matches!(text[at + 1], b'+' | b'-') {
        at += 2;
    }
    run(text, at, |byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// For each byte: that it starts a name, the punctuator that it is whatever follows, or else [`Kind::End`].
const STARTS: [Kind; 256] = {
    let (mut kinds, mut byte) = ([Kind::End; 256], 0);
    while byte < 128 {
        kinds[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => Kind::Identifier,
            b'(' => Kind::LeftParen,
            b')' => Kind::RightParen,
            b'[' => Kind::LeftBracket,
            b']' => Kind::RightBracket,
            b'{' => Kind::LeftBrace,
            b'}' => Kind::RightBrace,
            b',' => Kind::Comma,
            b';' => Kind::Semicolon,
            b'?' => Kind::Question,
            b'~' => Kind::Tilde,
            _ => Kind::End,
        };
        byte += 1;
    }
    kinds
};

/// The lexeme at `at` and its end. If a backslash follows it, only [`spliced`] can tell where it really ends.
#[inline(always)]
pub(super) fn lexeme(text: &[u8], at: usize) -> (Lexeme, usize) {
    use Kind::*;
    let punctuator = |kind, len: usize| (Lexeme::Punctuator(kind), at + len);
    let assigning = |plain, assign, len: usize| match text[at + len] {
        b'=' => punctuator(assign, len + 1),
        _ => punctuator(plain, len),
    };
    let doubled = || text[at + 1] == text[at];
    // Two branches take most tokens, and are predicted better than one jump.
    match STARTS[usize::from(text[at])] {
        End => {}
        Identifier => {
            let (head, end) = name(text, at);
            return (Lexeme::Name(head), end);
        }
        alone => return punctuator(alone, 1),
    }
    match text[at] {
        b' ' | b'\t' | 0x0b | 0x0c => (Lexeme::Space, at + 1),
        b'\n' | b'\r' => (Lexeme::Newline, at + 1),
        b'0'..=b'9' => (Lexeme::Number, number(text, at)),
        b'.' => match (text[at + 1], text[at + 2]) {
            (b'0'..=b'9', _) => (Lexeme::Number, number(text, at)),
            (b'.', b'.') => punctuator(Ellipsis, 3),
            (b'.', b'\\') => (Lexeme::Stray, at + 2),
            _ => punctuator(Dot, 1),
        },
        b':' if doubled() => punctuator(ColonColon, 2),
        b':' => punctuator(Colon, 1),
        b'+' if doubled() => punctuator(PlusPlus, 2),
        b'+' => assigning(Plus, PlusEqual, 1),
        b'-' if doubled() => punctuator(MinusMinus, 2),
        b'-' => assigning(Minus, MinusEqual, 1),
        b'&' if doubled() => punctuator(AmpAmp, 2),
        b'&' => assigning(Amp, AmpEqual, 1),
        b'|' if doubled() => punctuator(BarBar, 2),
        b'|' => assigning(Bar, BarEqual, 1),
        b'^' if doubled() => punctuator(CaretCaret, 2),
        b'^' => assigning(Caret, CaretEqual, 1),
        b'<' if doubled() => assigning(ShiftLeft, ShiftLeftEqual, 2),
        b'<' => assigning(Less, LessEqual, 1),
        b'>' if doubled() => assigning(ShiftRight, ShiftRightEqual, 2),
        b'>' => assigning(Greater, GreaterEqual, 1),
        b'=' => assigning(Equal, EqualEqual, 1),
        b'!' => assigning(Bang, BangEqual, 1),
        b'*' => assigning(Star, StarEqual, 1),
        b'%' => assigning(Percent, PercentEqual, 1),
        b'/' if doubled() => (Lexeme::LineComment, at + 2),
        b'/' if text[at + 1] == b'*' => (Lexeme::BlockComment, at + 2),
        b'/' => assigning(Slash, SlashEqual, 1),
        b'"' => (Lexeme::Quote, at + 1),
        b'#' if doubled() => (Lexeme::HashHash, at + 2),
        b'#' => (Lexeme::Hash, at + 1),
        b'\\' if is_newline(text[at + 1]) => (Lexeme::Space, after_continuations(text, at)),
        _ => (Lexeme::Stray, run(text, at + 1, |byte| byte & 0xc0 == 0x80)),
    }
}

pub(super) fn is_newline(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Passes the line continuations at `at`, if there are any.
pub(super) fn after_continuations(text: &[u8], mut at: usize) -> usize {
    while text[at] == b'\\' && is_newline(text[at + 1]) {
        at += if text[at + 1..].starts_with(b"\r\n") { 3 } else { 2 };
    }
    at
}

/// The backslash that continues the line whose terminator has the byte at `newline`.
fn continuing_backslash(text: &[u8], newline: usize) -> Option<usize> {
    match text[..=newline] {
        [.., b'\\', b'\r', b'\n'] => Some(newline - 2),
        [.., b'\\', _] => Some(newline - 1),
        _ => None,
    }
}

/// The lexeme that `spelling` starts with, and its length.
pub(super) fn first_lexeme(spelling: &mut Vec<u8>) -> (Lexeme, usize) {
    let len = spelling.len();
    spelling.extend([0; 16]);
    let found = lexeme(spelling, 0);
    spelling.truncate(len);
    found
}

/// Like [`lexeme`], across line continuations. Also returns its spelling without them.
#[cold]
pub(super) fn spliced(text: &[u8], start: usize) -> (Lexeme, usize, Vec<u8>) {
    let positions = || {
        let next = |&at: &usize| (!is_newline(text[at])).then(|| after_continuations(text, at + 1));
        std::iter::successors(Some(start), next)
    };
    // The window grows, since copying the rest of the line for each lexeme would be quadratic.
    let mut window = 8;
    loop {
        let mut spelling: Vec<u8> = positions().take(window).map(|at| text[at]).collect();
        let (found, len) = first_lexeme(&mut spelling);
        if len + 3 < window {
            spelling.truncate(len);
            return (found, positions().take(len).last().map_or(start, |last| last + 1), spelling);
        }
        window *= 4;
    }
}

/// Whether [`spliced`] must look at a lexeme that [`lexeme`] found.
#[inline(always)]
pub(super) fn may_continue(text: &[u8], found: Lexeme, end: usize) -> bool {
    text[end] == b'\\' && !matches!(found, Lexeme::Space | Lexeme::Newline)
}

/// The lexeme at `at` and its end, across line continuations.
fn whole_lexeme(text: &[u8], at: usize) -> (Lexeme, usize) {
    match lexeme(text, at) {
        (found, end) if may_continue(text, found, end) => {
            let (found, end, _) = spliced(text, at);
            (found, end)
        }
        plain => plain,
    }
}

/// The terminator of the line comment that `at` is in.
pub(super) fn line_comment_end(text: &[u8], mut at: usize) -> usize {
    loop {
        at += memchr2(b'\n', b'\r', &text[at..]).expect("a line feed follows each file");
        if continuing_backslash(text, at).is_none() {
            return at;
        }
        at += 1;
    }
}

/// The end of the block comment that `at` is in, unless the file ends first.
pub(super) fn block_comment_end(text: &[u8], mut at: usize, file_end: usize) -> Option<usize> {
    loop {
        at += memchr(b'*', text.get(at..file_end)?)?;
        at = after_continuations(text, run(text, at, |byte| byte == b'*'));
        if text[at] == b'/' {
            return Some(at + 1);
        }
    }
}

/// The closing quote of the string that `at` is in, or else the terminator of its line.
pub(super) fn string_end(text: &[u8], mut at: usize) -> usize {
    let mut escaped = false;
    loop {
        at = after_continuations(text, at);
        if is_newline(text[at]) || (text[at] == b'"' && !escaped) {
            return at;
        }
        escaped = text[at] == b'\\' && !escaped;
        at += 1;
    }
}

/// Passes white space and comments, up to a token, the end of the line, or a comment that never ends.
#[inline(always)]
pub(super) fn blanks(text: &[u8], mut at: usize, file_end: usize) -> usize {
    at += usize::from(text[at] == b' ');
    if matches!(text[at], b' ' | b'\t' | 0x0b | 0x0c | b'\\' | b'/') { more_blanks(text, at, file_end) } else { at }
}

fn more_blanks(text: &[u8], mut at: usize, file_end: usize) -> usize {
    loop {
        at = spaces(text, at);
        if text[at].is_ascii_alphanumeric() || text[at] == b'#' {
            return at;
        }
        match whole_lexeme(text, at) {
            (Lexeme::Space, end) => at = end,
            (Lexeme::LineComment, end) => return line_comment_end(text, end),
            (Lexeme::BlockComment, end) => match block_comment_end(text, end, file_end) {
                Some(end) => at = end,
                None => return at,
            },
            _ => return at,
        }
    }
}

/// Like [`blanks`], over any number of lines. Past the last token of a file, the result is greater than `file_end`.
pub(super) fn blank_lines(text: &[u8], mut at: usize, file_end: usize) -> usize {
    loop {
        at = blanks(text, at, file_end);
        if at > file_end || !is_newline(text[at]) {
            return at;
        }
        at += 1;
    }
}

/// The terminator of the logical line that `start` is in, or a comment in it that never ends.
#[inline]
pub(super) fn line_end(text: &[u8], start: usize, file_end: usize) -> usize {
    let mut at = start;
    loop {
        at += memchr3(b'\n', b'\r', b'/', &text[at..]).expect("a line feed follows each file");
        match text[at] {
            b'/' if matches!(text[at + 1], b'*' | b'\\') => return line_end_by_lexemes(text, start, file_end),
            b'/' => {}
            _ if continuing_backslash(text, at).is_none() => return at,
            _ => {}
        }
        at += 1;
    }
}

/// Only the lexemes before a `/*` tell whether it opens a comment.
fn line_end_by_lexemes(text: &[u8], mut at: usize, file_end: usize) -> usize {
    loop {
        at = blanks(text, at, file_end);
        at = match whole_lexeme(text, at) {
            (Lexeme::Newline | Lexeme::BlockComment, _) => return at,
            (Lexeme::Quote, end) => after_string(text, end),
            (_, end) => end,
        };
    }
}

fn after_string(text: &[u8], inside: usize) -> usize {
    let end = string_end(text, inside);
    end + usize::from(text[end] == b'"')
}

/// The `#` of the next directive after the line that `at` is in, without looking at the tokens between.
pub(super) fn next_directive(text: &[u8], mut at: usize, file_end: usize) -> Option<usize> {
    // The end of the last comment that has no token before it on its line.
    let mut leading_comment = usize::MAX;
    let starts_line = |mut at: usize, leading_comment: usize| loop {
        match text[..at].last() {
            _ if at == leading_comment => return true,
            Some(b' ' | b'\t' | 0x0b | 0x0c) => at -= 1,
            Some(b'\n' | b'\r') => match continuing_backslash(text, at - 1) {
                Some(backslash) => at = backslash,
                None => return true,
            },
            _ => return false,
        }
    };
    loop {
        at += memchr3(b'#', b'/', b'"', text.get(at..file_end)?)?;
        if text[at] == b'#' && starts_line(at, leading_comment) {
            return Some(at);
        }
        at = match whole_lexeme(text, at) {
            (Lexeme::Quote, end) => after_string(text, end),
            (Lexeme::LineComment, end) => line_comment_end(text, end),
            (Lexeme::BlockComment, end) => {
                let end = block_comment_end(text, end, file_end)?;
                if starts_line(at, leading_comment) {
                    leading_comment = end;
                }
                end
            }
            (_, end) => end,
        };
    }
}
