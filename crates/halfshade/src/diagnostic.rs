//! Errors and warnings that own their text, so that they outlive the compiler that found them.

use std::fmt;
use std::ops::Range;

use halfshade_ir::source::{Sources, Span};

use crate::{Severity, Warnings};

/// A longer line is not quoted, so that many errors on one generated line stay small.
pub(crate) const MAX_EXCERPT: usize = 1024;
/// The most steps that are noted of a macro chain, and of an include chain.
const MAX_CHAIN: usize = 8;

/// A place in a source, after `#line`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The name of the file.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted in bytes, from 1.
    pub column: u32,
    /// How many bytes of the line are meant.
    pub length: u32,
    /// The text of the line, unless it is longer than 1,024 bytes.
    pub excerpt: Option<String>,
}

impl Location {
    /// The start of a range of bytes in the text of a file, for a tool that reports on files of its own.
    pub fn in_text(file: &str, text: &str, range: Range<usize>) -> Location {
        let before = text.get(..range.start).unwrap_or(text);
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let (line, column) = (text[start..].lines().next().unwrap_or_default(), before.len() - start);
        Location {
            file: file.into(),
            line: before.matches('\n').count() as u32 + 1,
            column: column as u32 + 1,
            length: range.len().min(line.len().saturating_sub(column)) as u32,
            excerpt: (line.len() <= MAX_EXCERPT).then(|| line.into()),
        }
    }

    fn new(span: Span, sources: &Sources) -> Location {
        let (place, text) = (sources.locate(span.start), sources.line_at(span.start).text);
        Location {
            file: place.file.into(),
            line: place.line,
            column: place.column,
            length: span.len.min((text.len() as u32).saturating_sub(place.column - 1)),
            excerpt: (text.len() <= MAX_EXCERPT).then(|| text.into()),
        }
    }

    /// The bytes that are meant of `text`, which is the excerpt, widened to whole characters.
    pub(crate) fn range_in(&self, text: &str) -> Range<usize> {
        let start = self.column.saturating_sub(1) as usize;
        let is_boundary = |at: &usize| text.is_char_boundary(*at);
        let end = (start + self.length as usize..text.len()).find(is_boundary).unwrap_or(text.len());
        (0..=start.min(end)).rfind(is_boundary).unwrap_or(0)..end
    }
}

/// A step on the way to a fault: a macro that it lies in, an `#include` that leads to it, or a place that explains it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What the step is.
    pub message: String,
    /// Where it is.
    pub location: Location,
}

/// An error or a warning. [`Diagnostic::render`] shows it in full, and `Display` in one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it fails the compilation.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// How to mend it.
    pub hint: Option<String>,
    /// Where it is: for a fault inside a macro, the outermost call. `None` for a fault of the shader as a whole.
    pub location: Option<Location>,
    /// The macros and then the includes that lead there, each innermost first; then the places that explain it.
    pub notes: Vec<Note>,
}

impl Diagnostic {
    /// An error that has only a message.
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, message: message.into(), hint: None, location: None, notes: Vec::new() }
    }

    pub(crate) fn new(raw: &halfshade_ir::diagnostic::Diagnostic, sources: &Sources) -> Diagnostic {
        let mut notes = Vec::new();
        let location = raw.span.map(|span| {
            let mut note = |message, span| notes.push(Note { message, location: Location::new(span, sources) });
            let mut inner = span;
            for expansion in sources.expansions(span).take(MAX_CHAIN) {
                note(format!("in this use of the macro `{}`", expansion.name), inner);
                inner = expansion.call;
            }
            let site = sources.site(span);
            sources.includes(site.start).take(MAX_CHAIN).for_each(|span| note("included from here".into(), span));
            Location::new(site, sources)
        });
        let note = |(span, message): &(Span, String)| Note {
            message: message.clone(),
            location: Location::new(*span, sources),
        };
        notes.extend(raw.notes.iter().map(note));
        Diagnostic { severity: raw.severity, message: raw.message.clone(), hint: raw.hint.clone(), location, notes }
    }

    /// How many of these are errors. The others are warnings.
    pub fn count_errors(diagnostics: &[Diagnostic]) -> usize {
        diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count()
    }

    /// What a way with warnings leaves of it.
    pub(crate) fn under(self, warnings: Warnings) -> Option<Diagnostic> {
        match warnings {
            Warnings::Ignore if self.severity == Severity::Warning => None,
            Warnings::Deny => Some(Diagnostic { severity: Severity::Error, ..self }),
            _ => Some(self),
        }
    }

    /// `error` or `warning`.
    pub fn severity_name(&self) -> &'static str {
        match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }

    /// The message and the hint, in one line.
    pub fn summary(&self) -> String {
        let hint = self.hint.as_ref().map(|hint| format!(" ({hint})")).unwrap_or_default();
        format!("{}{hint}", self.message).replace(['\n', '\r'], " ")
    }

    /// `FILE:LINE: error: MESSAGE`, as C compilers write it. `file` stands in where there is no location.
    pub fn line(&self, file: &str) -> String {
        let place = self.location.as_ref().map_or(file.into(), |at| format!("{}:{}", at.file, at.line));
        format!("{place}: {}: {}", self.severity_name(), self.summary())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.line("shader"))
    }
}

/// Why a compilation failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The shader is wrong, or asks for more than its target has.
    Source,
    /// Nothing tells the shader's stage.
    Stage,
    /// The options ask for something that the compiler cannot do.
    Unsupported,
    /// The compiler found a fault in its own work.
    Internal,
}

/// A failed compilation. `Display` renders all its diagnostics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// A failure with one message and no location.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, diagnostics: vec![Diagnostic::error(message)] }
    }

    /// Why the compilation failed.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The errors, of which there is at least one, and the warnings, in the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.diagnostics.iter().map(|one| one.render(false)).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Error {}
