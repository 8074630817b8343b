//! The preprocessed text that `-E` prints. It keeps the lines of the source and compiles to the same module.

use std::ops::Range;

use halfshade_ir::Stage;
use halfshade_ir::source::Span;

use super::directive::LINE_NAMES;
use super::lexer::write_string;
use super::{Preprocessor, scan};
use crate::options::{Includer, Options, Source};
use crate::token::{Kind, Token};

/// A directive that the listing shows.
pub(super) struct Kept {
    /// The index of the token that it comes before.
    before: usize,
    /// `None` for a line that the options add.
    offset: Option<u32>,
    /// `None` for a `#line`.
    text: Option<String>,
    /// Whether a `#line` after it may name a file.
    names_allowed: bool,
}

struct Writer<'a> {
    preprocessor: &'a Preprocessor,
    out: String,
    /// The index of the file that the output is in step with, if it is with any.
    file: Option<usize>,
    /// The name and number that a compiler would give the line being written.
    name: &'a str,
    line: u32,
    names_allowed: bool,
    /// The last token of that line.
    previous: Option<Token>,
    /// The offsets of the source line that this token is from.
    source_line: Range<u32>,
}

impl Preprocessor {
    /// Like [`Preprocessor::run`], but returns text. Its tokens are not for the parser, and literals are not checked.
    pub fn list(&mut self, file: Source, stage: Stage, options: &Options, includer: &mut dyn Includer) -> String {
        let index = self.sources.files().len();
        self.listing = Some(Vec::new());
        self.run(file, stage, options, includer);
        let mut kept = self.listing.take().unwrap_or_default().into_iter().peekable();
        let (name, out) = (file.name, String::new());
        let mut writer = Writer {
            preprocessor: self,
            out,
            file: Some(index),
            name,
            line: 1,
            names_allowed: false,
            previous: None,
            source_line: 0..0,
        };
        for (index, &token) in self.tokens.iter().enumerate() {
            while let Some(directive) = kept.next_if(|directive| directive.before == index) {
                writer.directive(directive);
            }
            if index + 1 < self.tokens.len() {
                writer.token(token);
            }
        }
        writer.finish_line();
        writer.out
    }

    /// Has the listing, if there is one, show `text` in the place of a directive.
    pub(super) fn keep_line(&mut self, directive: Span, text: String) {
        self.keep(Some(directive.start), Some(text));
    }

    pub(super) fn keep_renumbering(&mut self) {
        self.keep(None, None);
    }

    /// The listing names files in `#line`, which a compiler without glslc's default must be told of.
    pub(super) fn keep_implicit_include(&mut self) {
        if self.listing.is_some() {
            self.keep(None, Some("#extension GL_GOOGLE_include_directive : enable".into()));
        }
    }

    fn keep(&mut self, offset: Option<u32>, text: Option<String>) {
        let (before, names_allowed) = (self.tokens.len(), self.enabled.intersects(LINE_NAMES));
        if let Some(listing) = &mut self.listing {
            listing.push(Kept { before, offset, text, names_allowed });
        }
    }
}

impl Writer<'_> {
    fn new_line(&mut self) {
        self.out.push('\n');
        self.line = self.line.saturating_add(1);
        self.previous = None;
    }

    fn finish_line(&mut self) {
        if self.previous.is_some() {
            self.new_line();
        }
    }

    /// Gets to the line of `offset`, with empty lines if that is possible.
    fn move_to(&mut self, offset: u32) {
        let sources = &self.preprocessor.sources;
        let (place, file) = (sources.locate(offset), Some(sources.file_at(offset).index));
        // The arguments of a macro may lead back to an earlier line, which is not worth a `#line`.
        if self.file == file && (place.line >= self.line || self.previous.is_some()) {
            while self.line < place.line {
                self.new_line();
            }
            return;
        }
        self.finish_line();
        self.out.push_str(&format!("#line {}", place.line.saturating_sub(self.preprocessor.line_bias())));
        if place.file != self.name && (self.names_allowed || place.file.parse::<u16>().is_ok()) {
            self.out.push(' ');
            match place.file.parse::<u16>() {
                Ok(_) => self.out.push_str(place.file),
                Err(_) => write_string(place.file, &mut self.out),
            }
            self.name = place.file;
        }
        self.out.push('\n');
        (self.file, self.line) = (file, place.line);
    }

    fn directive(&mut self, directive: Kept) {
        self.finish_line();
        match directive.text {
            Some(text) => {
                if let Some(offset) = directive.offset {
                    self.move_to(offset);
                }
                self.out.push_str(&text);
                self.new_line();
            }
            None => self.file = None,
        }
        self.names_allowed = directive.names_allowed;
    }

    fn token(&mut self, token: Token) {
        use Kind::*;
        let sources = &self.preprocessor.sources;
        let site = sources.site(token.span()).start;
        if self.previous.is_none() || !self.source_line.contains(&site) {
            self.move_to(site);
            let line = sources.line_at(site);
            self.source_line = line.start..line.start + line.text.len() as u32;
        }
        let spaced = match self.previous.map(|previous| (previous.kind, token.kind)) {
            None => {
                let start = self.source_line.start as usize;
                let indent = scan::spaces(sources.text().as_bytes(), start) - start;
                self.out.extend(std::iter::repeat_n(' ', indent.min(self.source_line.len())));
                false
            }
            Some((Number | Dot | Ellipsis, Dot) | (Dot, Number | Ellipsis)) => true,
            Some((LeftParen | LeftBracket | Dot, _) | (_, RightParen | RightBracket | Dot | Comma | Semicolon)) => {
                false
            }
            Some((Identifier | RightBracket, LeftParen | LeftBracket)) => false,
            Some(_) => true,
        };
        if spaced {
            self.out.push(' ');
        }
        self.preprocessor.write_token(token, &mut self.out);
        self.previous = Some(token);
    }
}
