//! Tells directives apart, and acts on `#extension`, `#pragma`, `#line` and `#error`.

use halfshade_ir::Stage;
use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::source::Span;

use super::include::INCLUDE;
use super::lexer::without_continuations;
use super::{Directive, Pragma, Preprocessor, scan};
use crate::extension::{Ext, ExtSet, Needs};
use crate::options::{Includer, Profile};
use crate::token::{Kind, Token};

/// The extensions that let `#line` name a file.
pub(super) const LINE_NAMES: ExtSet = INCLUDE.or(ExtSet::of(&[Ext::GOOGLE_cpp_style_line_directive]));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keyword {
    Define,
    Undef,
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
    Include,
    Extension,
    Pragma,
    Line,
    Error,
    Version,
    Unknown,
}

impl Keyword {
    #[inline(always)]
    fn of(name: &[u8]) -> Keyword {
        const NAMES: [(&[u8], Keyword); 14] = [
            (b"define", Keyword::Define),
            (b"undef", Keyword::Undef),
            (b"if", Keyword::If),
            (b"ifdef", Keyword::Ifdef),
            (b"ifndef", Keyword::Ifndef),
            (b"elif", Keyword::Elif),
            (b"else", Keyword::Else),
            (b"endif", Keyword::Endif),
            (b"include", Keyword::Include),
            (b"extension", Keyword::Extension),
            (b"pragma", Keyword::Pragma),
            (b"line", Keyword::Line),
            (b"error", Keyword::Error),
            (b"version", Keyword::Version),
        ];
        NAMES.iter().find(|row| row.0 == name).map_or(Keyword::Unknown, |row| row.1)
    }
}

impl Preprocessor {
    /// Reads the name of the directive that starts at `hash`. The span covers both.
    pub(super) fn directive_keyword(&mut self, hash: usize) -> (Keyword, Span) {
        let text = self.sources.text().as_bytes();
        let start = scan::blanks(text, hash + 1, self.cursor.file_end);
        let (_, mut end) = scan::name(text, start);
        let mut keyword = Keyword::of(&text[start..end]);
        if text[end] == b'\\' && end > start {
            let name;
            (_, end, name) = scan::spliced(text, start);
            keyword = Keyword::of(&name);
        }
        self.cursor.at = end;
        (keyword, Span::between(hash, end))
    }

    /// Acts on the directive at the cursor.
    pub(super) fn directive(&mut self, includer: &mut dyn Includer) {
        let (keyword, span) = self.directive_keyword(self.cursor.at);
        self.in_directive = true;
        match keyword {
            Keyword::Define => self.define(),
            Keyword::Undef => self.undefine(),
            Keyword::If | Keyword::Ifdef | Keyword::Ifndef | Keyword::Elif | Keyword::Else | Keyword::Endif => {
                self.conditional(keyword, span);
            }
            Keyword::Include => self.include(span, includer),
            Keyword::Extension => _ = self.extension(span),
            Keyword::Pragma => self.pragma(span),
            Keyword::Line => _ = self.line(span),
            Keyword::Error => {
                let start = self.cursor.at;
                self.skip_line();
                let text = without_continuations(&self.sources.text()[start..self.cursor.at]);
                let words: Vec<&str> = text.split_whitespace().collect();
                self.fail(span, format!("#error {}", words.join(" ")).trim_end());
            }
            Keyword::Version => self.error(span, "`#version` may come only once, at the start of the shader"),
            Keyword::Unknown => {
                self.cursor.at = span.start as usize + 1;
                let name = self.lex();
                if !name.is_end() {
                    self.error(name.span(), format!("{} is not a directive", self.describe(name)));
                }
            }
        }
        self.in_directive = false;
        // After `#include` the cursor is in another file.
        if keyword != Keyword::Include {
            self.drop_pending();
            self.skip_line();
        }
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str, found: Token) {
        self.error(found.span(), format!("expected {what}, found {}", self.describe(found)));
    }

    #[inline]
    pub(super) fn require(&mut self, kind: Kind, what: &str, token: Token) -> Option<Token> {
        if token.kind != kind {
            self.expected(what, token);
        }
        (token.kind == kind).then_some(token)
    }

    fn expect(&mut self, kind: Kind, what: &str) -> Option<Token> {
        let token = self.lex();
        self.require(kind, what, token)
    }

    pub(super) fn require_line_end(&mut self, token: Token) {
        if !token.is_end() {
            let diagnostic = if self.is_relaxed { Diagnostic::warning } else { Diagnostic::error };
            let message = format!("expected the end of the directive, found {}", self.describe(token));
            self.report(diagnostic(token.span(), message));
        }
    }

    #[inline]
    pub(super) fn expect_line_end(&mut self) {
        if !scan::is_newline(self.skip_blanks()) {
            let token = self.lex();
            self.require_line_end(token);
        }
    }

    fn extension(&mut self, directive: Span) -> Option<()> {
        let name = self.expect(Kind::Identifier, "the name of an extension")?;
        self.expect(Kind::Colon, "`:`")?;
        let behavior = self.lex();
        self.expect_line_end();
        if self.listing.is_some() {
            self.keep_line(directive, format!("#extension {} : {}", self.spelling(name), self.spelling(behavior)));
        }
        let (text, word) = (self.spelling(name), self.spelling(behavior));
        if behavior.kind != Kind::Identifier || !matches!(word, "require" | "enable" | "warn" | "disable") {
            self.expected("`require`, `enable`, `warn` or `disable`", behavior);
            return None;
        }
        match (Ext::from_name(text), word) {
            (Some(extension), "disable") => {
                let named = self.named_extensions();
                let unnamed = self.enabled.iter().filter(|&other| other != extension && !named.has(other));
                self.requested = self.requested.without(extension);
                self.enabled = unnamed.fold(self.named_extensions(), |set, other| set.or(ExtSet::of(&[other])));
            }
            (Some(extension), _) => {
                for &needs in extension.needs() {
                    self.check_needs(name, needs);
                }
                self.enable(extension);
            }
            (None, "warn") if text == "all" => self.enabled = ExtSet::ALL,
            (None, "disable") if text == "all" => (self.requested, self.enabled) = (ExtSet::EMPTY, ExtSet::EMPTY),
            (None, _) if text == "all" => self.error(behavior.span(), "`all` can only be set to `warn` or `disable`"),
            (None, _) => {
                // Builds search for these words to learn what a compiler supports.
                let message = format!("extension not supported: {text}");
                let diagnostic = if word == "require" { Diagnostic::error } else { Diagnostic::warning };
                self.report(diagnostic(name.span(), message));
            }
        }
        self.announce(Directive::Extensions(self.enabled));
        let named = self.named_extensions();
        if named != self.enabled {
            self.announce(Directive::Named(named));
        }
        Some(())
    }

    fn named_extensions(&self) -> ExtSet {
        self.requested.iter().fold(ExtSet::EMPTY, |set, other| set.or(other.with_implied()))
    }

    pub(super) fn enable(&mut self, extension: Ext) {
        self.requested = self.requested.or(ExtSet::of(&[extension]));
        self.enabled = self.enabled.or(extension.with_implied());
    }

    fn check_needs(&mut self, name: Token, needs: Needs) {
        let least = if self.version.profile == Profile::Es { 320 } else { 450 };
        let fault = match needs {
            // Whether the text can be compiled is not the concern of `-E`, which may not even know the stage.
            _ if self.listing.is_some() => return,
            Needs::Spirv(version) if self.target.spirv < version => {
                format!("needs SPIR-V 1.{} or later: choose a later target environment", version as u32)
            }
            Needs::MeshPipeline if !matches!(self.stage, Some(Stage::Task | Stage::Mesh | Stage::Fragment)) => {
                "is only for task, mesh and fragment shaders".into()
            }
            Needs::MeshPipeline if self.version.number < least => format!("needs `#version {least}` or later"),
            Needs::Without(other) if self.requested.has(other) => {
                format!("cannot be used together with `{}`", other.name())
            }
            Needs::NoSpirv => "cannot be compiled to SPIR-V".into(),
            _ => return,
        };
        self.error(name.span(), format!("{} {fault}", self.describe(name)));
    }

    /// Passes a directive on to the parser, for the tokens from here on.
    pub(super) fn announce(&mut self, directive: Directive) {
        self.directives.push((self.tokens.len() as u32, directive));
    }

    fn pragma(&mut self, directive: Span) {
        let tokens: Vec<Token> = std::iter::from_fn(|| Some(self.lex()).filter(|token| !token.is_end())).collect();
        let words: Vec<&str> = tokens.iter().map(|&token| self.spelling(token)).collect();
        let pragma = match words[..] {
            ["once"] => return self.guard_file(None),
            ["STDGL", "invariant", "(", "all", ")"] => Ok(Some(Pragma::InvariantAll)),
            ["optimize" | "debug", "(", _, ")"] => Ok(None),
            [name @ ("optimize" | "debug"), ..] => Err(format!("write `#pragma {name}(on)` or `#pragma {name}(off)`")),
            [name, ref rest @ ..] => match Pragma::from_name(name) {
                Some(_) if !rest.is_empty() => Err(format!("nothing may follow `#pragma {name}`")),
                // The specification has unknown pragmas ignored.
                pragma => Ok(pragma),
            },
            [] => Ok(None),
        };
        match pragma {
            Ok(Some(pragma)) => self.announce(Directive::Pragma(pragma)),
            Ok(None) => {}
            Err(message) => self.error(directive, message),
        }
        if self.listing.is_some() {
            self.keep_line(directive, format!("#pragma {}", self.joined(&tokens)));
        }
    }

    /// What `#line` adds to its number: before version 330, that was the number of the directive's own line.
    pub(super) fn line_bias(&self) -> u32 {
        u32::from(self.version.profile != Profile::Es && self.version.number < 330)
    }

    fn line_operand(&mut self, first: Token) -> Option<(u32, Token)> {
        let (value, after) = self.evaluate(first)?;
        if !(0..=i32::MAX.into()).contains(&value) {
            self.error(first.span(), format!("`#line` takes numbers from 0 to {}, not {value}", i32::MAX));
            return None;
        }
        Some((value as u32, after))
    }

    fn line(&mut self, directive: Span) -> Option<()> {
        // A Windows path is no string literal, so the usual form is read without the lexer.
        let start = self.cursor.at;
        let number = self.lex();
        let literal = self.spelling(number).parse::<u32>().ok().filter(|_| self.skip_blanks() == b'"');
        let (line, name, after) =
            match literal.and_then(|line| Some((line, self.header_name().filter(|name| !name.1.ends_with('\\'))?))) {
                Some((line, (_, name))) => (line, Some(name.replace("\\\\", "\\").replace("\\\"", "\"")), self.lex()),
                None => {
                    self.cursor.at = start;
                    let first = self.next_expanded();
                    match self.line_operand(first)? {
                        (line, name) if name.kind == Kind::String => {
                            (line, Some(self.spelling(name).to_owned()), self.next_expanded())
                        }
                        (line, after) => (line, None, after),
                    }
                }
            };
        let name = match name {
            None if !after.is_end() => {
                let (number, after) = self.line_operand(after)?;
                self.require_line_end(after);
                self.source_number = number;
                Some(number.to_string())
            }
            name => {
                self.require_line_end(after);
                if name.is_some() && !self.enabled.intersects(LINE_NAMES) {
                    let error = Diagnostic::error(directive, "a file name in `#line` needs an extension");
                    self.report(error.with_hint("add `#extension GL_GOOGLE_cpp_style_line_directive : require`"));
                }
                name
            }
        };
        self.drop_pending();
        self.skip_line();
        self.sources.renumber(self.cursor.at as u32, line.saturating_add(self.line_bias()), name.as_deref());
        self.keep_renumbering();
        Some(())
    }
}
