//! Tokens that the variants of a shader share: a file is lexed once, and later compilations copy from the result.
//!
//! The lexeme at an offset depends on the text alone, and so does the one after it. So a kept token can be trusted
//! wherever the cursor is at its start, whatever the macros and the skipped groups were.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use halfshade_ir::Map;

use super::Preprocessor;
use super::lexer::{next_lexeme, plain_token, store_integer};
use super::scan::{self, Lexeme};
use crate::symbol::{Interner, Symbol};
use crate::token::{Kind, Token};

/// The size of the files that a preprocessor keeps from one compilation to the next.
const KEPT_BYTES: usize = 2 << 20;

/// The tokens of GLSL files, for any number of compilers and threads: each text is lexed once. Clones share their
/// contents, which take about five times the size of the texts and stay until the last clone is dropped.
#[derive(Clone, Default)]
pub struct TokenCache(Arc<Mutex<Map<Arc<str>, SharedLexed>>>);

/// The first thread that needs it fills it, and the others wait for that.
type SharedLexed = Arc<OnceLock<Lexed>>;

struct Lexed {
    /// With offsets into the text, and with symbols of `names`. What is not a plain token is a [`Kind::End`] whose
    /// value is the start of its line. The last is the end of the file.
    tokens: Vec<Token>,
    names: Interner,
}

#[derive(Default)]
pub(super) struct SharedFiles {
    pub cache: Option<TokenCache>,
    files: Vec<SharedFile>,
    bytes: usize,
}

struct SharedFile {
    text: Arc<str>,
    lexed: SharedLexed,
    /// This preprocessor's symbol for each of the file's names.
    symbols: Vec<Symbol>,
}

impl Lexed {
    /// `text` goes on after `file_end` with the padding of the sources.
    fn new(text: &[u8], file_end: usize) -> Lexed {
        let (mut tokens, mut names) = (Vec::with_capacity(file_end / 4), Interner::default());
        let (mut at, mut line_start) = (0, 0);
        loop {
            let (found, start, end) = next_lexeme(text, at, file_end, &mut line_start);
            let plain = plain_token(text, &mut names, found, start, end);
            tokens.push(plain.unwrap_or(Token::new(Kind::End, line_start as u32, start, start)));
            at = match found {
                _ if start > file_end => return Lexed { tokens, names },
                Lexeme::BlockComment => scan::block_comment_end(text, end, file_end).unwrap_or(file_end),
                _ => end,
            };
        }
    }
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

impl SharedFile {
    #[inline(always)]
    fn own(&self, token: Token) -> Token {
        if token.kind == Kind::Identifier {
            Token { value: self.symbols[token.value as usize].0, ..token }
        } else {
            token
        }
    }
}

impl SharedFiles {
    /// Forgets its files if they are too many, or if their symbols are void.
    pub fn trim(&mut self, is_void: bool) {
        if is_void || self.bytes > KEPT_BYTES {
            (self.files, self.bytes) = Default::default();
        }
    }
}

impl Preprocessor {
    pub fn set_token_cache(&mut self, cache: &TokenCache) {
        self.shared.cache = Some(cache.clone());
    }

    /// Finds or makes the tokens of the file that has just been opened.
    pub(super) fn share_file(&mut self) -> SharedCursor {
        let padded = &self.sources.text()[self.file_start..];
        let (text, shared) = (&padded[..self.cursor.file_end - self.file_start], &mut self.shared);
        let file = shared.files.iter().rposition(|file| *file.text == *text).unwrap_or(shared.files.len());
        if file == shared.files.len() {
            let (text, mut lexed): (Arc<str>, SharedLexed) = (text.into(), Arc::default());
            if let Some(TokenCache(cache)) = &shared.cache {
                lexed =
                    cache.lock().unwrap_or_else(PoisonError::into_inner).entry(text.clone()).or_insert(lexed).clone();
            }
            let names = &lexed.get_or_init(|| Lexed::new(padded.as_bytes(), text.len())).names;
            let symbols =
                (0..names.count() as u32).map(|name| self.interner.intern(names.text(Symbol(name)))).collect();
            shared.bytes += text.len();
            shared.files.push(SharedFile { text, lexed, symbols });
        }
        SharedCursor { file: file as u32, base: self.file_start as u32, next: 0 }
    }

    /// The kept tokens from the one that starts at `at`, if one does.
    #[inline(always)]
    fn seek<'a>(file: &'a SharedFile, cursor: &mut SharedCursor, at: usize) -> Option<&'a [Token]> {
        let at = at - cursor.base as usize;
        let mut rest = &file.lexed.get()?.tokens[cursor.next as usize..];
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
        let (base, file) = (cursor.base as usize, &self.shared.files[cursor.file as usize]);
        let text = self.sources.text().as_bytes();
        self.cursor.at = next_lexeme(text, self.cursor.at, self.cursor.file_end, &mut self.line_start).1;
        for (count, &kept) in Self::seek(file, cursor, self.cursor.at)?.iter().enumerate() {
            let mut token = Token { start: kept.start + base as u32, ..file.own(kept) };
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
        let file = &self.shared.files[cursor.file as usize];
        let kept = file.own(Self::seek(file, cursor, start)?[0]);
        let value = if kept.kind == Kind::Number { 0 } else { kept.value };
        (kept.kind != Kind::End).then(|| {
            self.cursor.at += usize::from(kept.len);
            Token { value, start: start as u32, ..kept }
        })
    }
}

#[cfg(test)]
mod tests {
    use halfshade_ir::Stage;

    use super::*;
    use crate::options::{IncludeRequest, Includer, Options, Source};

    struct Header;

    impl Includer for Header {
        fn include(&mut self, _: IncludeRequest) -> Result<Source<'_>, String> {
            Ok(Source { name: "header", text: "float shared_name;" })
        }
    }

    #[test]
    fn threads_with_other_symbols_use_one_lexing_of_a_text() {
        let (cache, options) = (TokenCache::default(), Options { include_by_default: true, ..Options::default() });
        let run = |name: &str| {
            let (mut preprocessor, text) = (Preprocessor::default(), format!("#version 450\n{name}\n#include \"h\"\n"));
            preprocessor.set_token_cache(&cache);
            preprocessor.run(Source { name: "main", text: &text }, Stage::Compute, &options, &mut Header);
            let names: Vec<&str> = preprocessor.tokens.iter().map(|&token| preprocessor.spelling(token)).collect();
            assert_eq!(names.join(" "), format!("{name} float shared_name ; "));
            preprocessor.shared.files[1].lexed.clone()
        };
        let [first, second] = std::thread::scope(|scope| {
            ["a", "b c d"].map(|name| scope.spawn(move || run(name))).map(|thread| thread.join().unwrap())
        });
        assert!(Arc::ptr_eq(&first, &second));
    }
}
