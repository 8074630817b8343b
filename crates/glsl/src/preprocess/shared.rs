//! Tokens that the variants of a shader share: a file is lexed once, and later compilations copy from the result.
//!
//! The lexeme at an offset depends on the text alone, and so does the one after it. So a kept token can be trusted
//! wherever the cursor is at its start, whatever the macros and the skipped groups were.

use super::Preprocessor;
use super::lexer::{next_lexeme, plain_token, store_integer};
use super::scan::{self, Lexeme};
use crate::token::{Kind, Token};

/// The size of the files that are kept from one compilation to the next.
const KEPT_BYTES: usize = 2 << 20;

#[derive(Default)]
pub(super) struct SharedFiles {
    files: Vec<SharedFile>,
    bytes: usize,
}

struct SharedFile {
    text: String,
    /// With offsets into `text`. What is not a plain token is a [`Kind::End`] whose value is the start of its line.
    /// The last is the end of the file.
    tokens: Vec<Token>,
}

/// Where the cursor is among the tokens of a file.
#[derive(Clone, Copy)]
pub(super) struct SharedCursor {
    file: u32,
    /// The file's offset in the sources.
    base: u32,
    /// No token before this one starts at or after the cursor.
    next: u32,
}

impl SharedFiles {
    pub fn trim(&mut self) {
        if self.bytes > KEPT_BYTES {
            *self = SharedFiles::default();
        }
    }
}

impl Preprocessor {
    /// Finds or makes the tokens of the file that has just been opened.
    pub(super) fn share_file(&mut self) -> SharedCursor {
        let text = &self.sources.text()[self.file_start..self.cursor.file_end];
        let file = self.shared.files.iter().rposition(|file| file.text == text).unwrap_or(self.shared.files.len());
        if file == self.shared.files.len() {
            self.shared.bytes += text.len();
            let lexed = SharedFile { text: text.into(), tokens: self.lex_file() };
            self.shared.files.push(lexed);
        }
        SharedCursor { file: file as u32, base: self.file_start as u32, next: 0 }
    }

    fn lex_file(&mut self) -> Vec<Token> {
        let text = &self.sources.text().as_bytes()[self.file_start..];
        let file_end = self.cursor.file_end - self.file_start;
        let (mut tokens, mut at, mut line_start) = (Vec::with_capacity(file_end / 4), 0, 0);
        loop {
            let (found, start, end) = next_lexeme(text, at, file_end, &mut line_start);
            let plain = plain_token(text, &mut self.interner, found, start, end);
            tokens.push(plain.unwrap_or(Token::new(Kind::End, line_start as u32, start, start)));
            at = match found {
                _ if start > file_end => return tokens,
                Lexeme::BlockComment => scan::block_comment_end(text, end, file_end).unwrap_or(file_end),
                _ => end,
            };
        }
    }

    /// The kept tokens from the one that starts at `at`, if one does.
    #[inline(always)]
    fn seek<'a>(files: &'a SharedFiles, cursor: &mut SharedCursor, at: usize) -> Option<&'a [Token]> {
        let at = at - cursor.base as usize;
        let mut rest = &files.files[cursor.file as usize].tokens[cursor.next as usize..];
        // Most moves are by a token or two, and a skipped group can be long.
        let near = rest.iter().take(4).position(|token| token.start as usize >= at);
        let passed = near.unwrap_or_else(|| rest.partition_point(|token| (token.start as usize) < at));
        (rest, cursor.next) = (&rest[passed..], cursor.next + passed as u32);
        (rest.first()?.start as usize == at).then_some(rest)
    }

    /// Does the work of [`Preprocessor::lex_plain_tokens`], if the cursor is in step with the kept tokens.
    #[inline(never)]
    pub(super) fn copy_plain_tokens(&mut self) -> Option<Option<Token>> {
        let cursor = self.cursor.shared.as_mut()?;
        let base = cursor.base as usize;
        let text = self.sources.text().as_bytes();
        self.cursor.at = next_lexeme(text, self.cursor.at, self.cursor.file_end, &mut self.line_start).1;
        for (count, &kept) in Self::seek(&self.shared, cursor, self.cursor.at)?.iter().enumerate() {
            let mut token = Token { start: kept.start + base as u32, ..kept };
            match token.kind {
                Kind::Number => store_integer(&mut self.numbers, &mut token),
                Kind::Identifier if !self.macros.may_be(token.symbol()) => {}
                Kind::Identifier | Kind::End => {
                    (self.cursor.at, cursor.next) = (token.span().range().end, cursor.next + count as u32);
                    if token.kind == Kind::End && count > 0 {
                        self.line_start = base + token.value as usize;
                    }
                    return Some((token.kind == Kind::Identifier).then_some(token));
                }
                _ => {}
            }
            self.tokens.push(token);
        }
        None
    }

    /// The plain token at the cursor, if it has been kept, as [`Preprocessor::lex`] would make it.
    #[inline(always)]
    pub(super) fn copy_token(&mut self) -> Option<Token> {
        let (cursor, start) = (self.cursor.shared.as_mut()?, self.cursor.at);
        let kept = Self::seek(&self.shared, cursor, start)?[0];
        let value = if kept.kind == Kind::Number { 0 } else { kept.value };
        (kept.kind != Kind::End).then(|| {
            self.cursor.at += usize::from(kept.len);
            Token { value, start: start as u32, ..kept }
        })
    }
}
