//! The stack of open files, and `#include` (GL_GOOGLE_include_directive, GL_ARB_shading_language_include).

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::source::{Origin, Span};

use super::lexer::{Cursor, without_continuations};
use super::{MAX_INCLUDE_DEPTH, MAX_INCLUDES, MAX_SOURCE_BYTES, Preprocessor, scan};
use crate::extension::{Ext, ExtSet};
use crate::options::{IncludeRequest, Includer, Source};
use crate::symbol::Symbol;
use crate::token::{Kind, Token};

pub(super) const INCLUDE: ExtSet = ExtSet::of(&[Ext::GOOGLE_include_directive, Ext::ARB_shading_language_include]);

/// A file that goes on when the one it includes has ended.
pub(super) struct Suspended {
    cursor: Cursor,
    file_start: usize,
    source_number: u32,
    in_preamble: bool,
}

/// A file that need not be read again: never after `#pragma once`, or else while the macro of its guard is defined.
pub(super) struct Guard {
    file: Symbol,
    condition: Option<Symbol>,
}

impl Preprocessor {
    /// Makes `file` the current one until it ends.
    pub(super) fn open(&mut self, file: Source, origin: Origin) {
        let directive = if let Origin::Include(span) = origin { Some(span) } else { None };
        if self.sources.text().len() + file.text.len() > MAX_SOURCE_BYTES {
            return self.exceed(directive, "the size in bytes of a shader and its includes", MAX_SOURCE_BYTES);
        }
        let Preprocessor { cursor, file_start, source_number, in_preamble, .. } = *self;
        if origin != Origin::Input {
            self.suspended.push(Suspended { cursor, file_start, source_number, in_preamble });
        }
        let range = self.sources.add_file(file.name, file.text, origin).range();
        self.cursor = Cursor { at: range.start, file_end: range.end, shared: None };
        (self.file_start, self.line_start, self.source_number) = (range.start, range.start, 0);
        self.first_token = scan::blank_lines(self.sources.text().as_bytes(), range.start, range.end);
        self.in_preamble = origin == Origin::Preamble;
        if self.shares_tokens && !self.in_preamble {
            self.cursor.shared = Some(self.share_file());
        }
    }

    /// Returns from a file that has ended to the one before it, if there is one.
    pub(super) fn close(&mut self) -> bool {
        self.close_conditionals();
        let Some(Suspended { cursor, file_start, source_number, in_preamble }) = self.suspended.pop() else {
            return false;
        };
        (self.cursor, self.line_start, self.file_start) = (cursor, cursor.at, file_start);
        (self.source_number, self.in_preamble) = (source_number, in_preamble);
        true
    }

    pub(super) fn guard_file(&mut self, condition: Option<Symbol>) {
        let file = self.interner.intern(self.sources.file_at(self.file_start as u32).name);
        if !self.guards.iter().any(|guard| (guard.file, guard.condition) == (file, condition)) {
            self.guards.push(Guard { file, condition });
        }
    }

    fn is_guarded(&mut self, name: &str, directive: Span) -> bool {
        let file = self.interner.intern(name);
        let Some(guard) = self.guards.iter().find(|guard| guard.file == file) else { return false };
        let place = directive.range();
        guard
            .condition
            .is_none_or(|name| self.find_macro(Token::new(Kind::Identifier, name.0, place.start, place.end)).is_some())
    }

    /// A file name in quotes or angle brackets, in which a backslash is no escape.
    pub(super) fn header_name(&mut self) -> Option<(Span, String)> {
        let close = match self.skip_blanks() {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let (text, start) = (self.sources.text(), self.cursor.at);
        let line_end = scan::line_comment_end(text.as_bytes(), start);
        let end = start + 1 + memchr::memchr(close, &text.as_bytes()[start + 1..line_end])?;
        self.cursor.at = end + 1;
        Some((Span::between(start, end + 1), without_continuations(&text[start + 1..end])))
    }

    pub(super) fn include(&mut self, directive: Span, includer: &mut dyn Includer) {
        if !self.enabled.intersects(INCLUDE) {
            let error = Diagnostic::error(directive, "`#include` needs an extension");
            self.report(error.with_hint("add `#extension GL_GOOGLE_include_directive : require`"));
        }
        let Some((span, path)) = self.header_name() else {
            return self.fail(directive, "`#include` needs a file name in quotes or in angle brackets");
        };
        self.expect_line_end();
        self.skip_line();
        self.includes += 1;
        let depth = self.sources.includes(span.start).count() + 1;
        if depth > MAX_INCLUDE_DEPTH {
            return self.exceed(span, "the depth of includes", MAX_INCLUDE_DEPTH);
        } else if self.includes > MAX_INCLUDES {
            return self.exceed(span, "the number of includes", MAX_INCLUDES);
        }
        // The preamble has no folder of its own, so it includes as the shader would.
        let from = self.suspended.last().filter(|_| self.in_preamble).map_or(self.file_start, |main| main.file_start);
        let from = self.sources.file_at(from as u32).name;
        let system = self.sources.text().as_bytes()[span.start as usize] == b'<';
        match includer.include(IncludeRequest { path: &path, system, from, depth }) {
            Ok(file) if self.is_guarded(file.name, span) => {}
            Ok(file) => self.open(file, Origin::Include(span)),
            Err(reason) => self.fail(span, format!("cannot include `{path}`: {reason}")),
        }
    }
}
