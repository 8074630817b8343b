//! The preprocessor: turns a file and what it includes into tokens, before the parser starts.

mod conditional;
mod directive;
mod expand;
mod expression;
mod include;
mod lexer;
mod listing;
mod macros;
mod number;
mod scan;
mod shared;
#[cfg(test)]
mod tests;
mod version;

use halfshade_ir::diagnostic::{Diagnostic, Severity};
use halfshade_ir::source::{Origin, Sources, Span};
use halfshade_ir::{Stage, Target};

use self::lexer::mark;
pub use self::shared::TokenCache;
use crate::extension::{Ext, ExtSet};
use crate::options::{Includer, Options, Source, Version};
use crate::symbol::Interner;
use crate::token::{Kind, Number, Token};

/// The size of the files of one compilation together. A guarded header counts once.
pub const MAX_SOURCE_BYTES: usize = 8 << 20;
/// How deeply files may include each other.
pub const MAX_INCLUDE_DEPTH: usize = 200;
/// How many `#include` lines one file may run, with those of the files that it includes.
pub const MAX_INCLUDES: usize = 10_000;
/// The length of a name or a number.
pub const MAX_TOKEN_LENGTH: usize = 1024;
/// The number of parameters of one macro.
pub const MAX_MACRO_PARAMETERS: usize = 256;
/// How many macros and arguments may be under expansion at once.
pub const MAX_MACRO_NESTING: usize = 200;
/// How many tokens the macros of one file may produce, intermediate ones included.
pub const MAX_EXPANDED_TOKENS: usize = 4_000_000;
/// How deeply parentheses and operators may nest in a directive's expression.
pub const MAX_CONDITION_NESTING: usize = 256;
/// How many errors and warnings are reported for one file.
pub const MAX_DIAGNOSTICS: usize = 1000;

/// The names and bytes that the interner may keep from one compilation to the next.
const KEPT_NAMES: (usize, usize) = (50_000, 4 << 20);

/// A directive that the parser must know of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    /// All the extensions that are now enabled, by `require`, `enable` or `warn`, and those that they imply.
    Extensions(ExtSet),
    /// After `#extension all : warn`: those of the extensions just announced that are enabled by name.
    Named(ExtSet),
    Pragma(Pragma),
}

/// A `#pragma` that changes the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pragma {
    UseStorageBuffer,
    UseVulkanMemoryModel,
    UseVariablePointers,
    UseReplicatedComposites,
    /// Unsigned 32-bit indices are widened to 64 bits, so that they are not taken as negative.
    PromoteUint32Indices,
    Shader64BitIndexing,
    /// `#pragma STDGL invariant(all)`.
    InvariantAll,
}

impl Pragma {
    fn from_name(name: &str) -> Option<Pragma> {
        Some(match name {
            "use_storage_buffer" => Pragma::UseStorageBuffer,
            "use_vulkan_memory_model" => Pragma::UseVulkanMemoryModel,
            "use_variable_pointers" => Pragma::UseVariablePointers,
            "use_replicated_composites" => Pragma::UseReplicatedComposites,
            "promote_uint32_indices" => Pragma::PromoteUint32Indices,
            "shader_64bit_indexing" => Pragma::Shader64BitIndexing,
            _ => return None,
        })
    }
}

/// Preprocesses one file after another, and keeps its buffers between them.
#[derive(Default)]
pub struct Preprocessor {
    pub sources: Sources,
    pub interner: Interner,
    /// Ends with [`Kind::End`].
    pub tokens: Vec<Token>,
    pub numbers: Vec<Number>,
    /// Each with the index of the first token that it applies to.
    pub directives: Vec<(u32, Directive)>,
    /// Each with the index of the token that it came before, which orders it among the parser's.
    pub diagnostics: Vec<(u32, Diagnostic)>,
    pub version: Version,
    /// Whether an error stopped the run, so that the tokens are not worth parsing.
    pub fatal: bool,

    stage: Option<Stage>,
    target: Target,
    /// Whether text after a directive is only a warning.
    is_relaxed: bool,
    /// The extensions that `#extension` has named, and those with what they imply.
    requested: ExtSet,
    enabled: ExtSet,

    shares_tokens: bool,
    shared: shared::SharedFiles,

    cursor: lexer::Cursor,
    /// Offsets in the current file. A `#` starts a directive if only blanks lie between it and `line_start`.
    file_start: usize,
    first_token: usize,
    line_start: usize,
    /// The value of `__FILE__`.
    source_number: u32,
    in_preamble: bool,
    in_directive: bool,
    suspended: Vec<include::Suspended>,
    guards: Vec<include::Guard>,
    includes: usize,

    conditionals: Vec<conditional::Conditional>,
    macros: macros::Macros,
    expander: expand::Expander,
    scratch: Vec<u8>,
    /// `Some` while the output is meant for text.
    listing: Option<Vec<listing::Kept>>,
}

impl Preprocessor {
    /// Starts a compilation. Returns true if it has emptied the interner, which voids tables indexed by symbols.
    pub fn begin(&mut self) -> bool {
        self.sources.clear();
        let overgrown = self.interner.count() > KEPT_NAMES.0 || self.interner.bytes() > KEPT_NAMES.1;
        if overgrown {
            (self.interner, self.macros) = Default::default();
        }
        self.shared.trim(overgrown);
        overgrown
    }

    /// Preprocesses one file, with fresh macros and results. `sources` accumulates, since files may be linked.
    pub fn run(&mut self, file: Source, stage: Stage, options: &Options, includer: &mut dyn Includer) {
        self.reset(stage, options.target);
        self.is_relaxed = options.relaxed_errors;
        self.shares_tokens = (options.share_tokens || self.shared.cache.is_some()) && self.listing.is_none();
        self.open(file, Origin::Input);
        let end = self.cursor.file_end;
        if !self.fatal {
            self.read_version(stage, options.forced_version);
        }
        if options.include_by_default {
            self.enable(Ext::GOOGLE_include_directive);
            self.announce(Directive::Extensions(self.enabled));
            self.keep_implicit_include();
        }
        if !options.preamble.is_empty() && !self.fatal {
            self.open(Source { name: "<command line>", text: &options.preamble }, Origin::Preamble);
        }
        self.read_files(includer);
        self.tokens.push(Token::new(Kind::End, mark::END, end, end));
    }

    fn reset(&mut self, stage: Stage, target: Target) {
        self.tokens.clear();
        self.numbers.clear();
        self.directives.clear();
        self.diagnostics.clear();
        self.suspended.clear();
        self.guards.clear();
        self.conditionals.clear();
        self.macros.clear();
        (self.stage, self.target) = (Some(stage), target);
        (self.version, self.fatal, self.requested, self.enabled) = Default::default();
        (self.cursor, self.includes, self.expander.spent) = Default::default();
    }

    fn read_files(&mut self, includer: &mut dyn Includer) {
        while !self.fatal {
            if let Some(name) = self.lex_plain_tokens() {
                self.expand_into_output(name);
                continue;
            }
            let before = self.cursor.at;
            match self.skip_blanks() {
                b'#' if self.at_line_start() => self.directives_in_a_row(includer),
                _ if self.cursor.at > self.cursor.file_end => {
                    if !self.close() {
                        break;
                    }
                }
                _ if self.cursor.at > before => {}
                _ => {
                    let token = self.lex();
                    self.expand_into_output(token);
                }
            }
        }
    }

    fn at_line_start(&mut self) -> bool {
        self.line_start = scan::blanks(self.sources.text().as_bytes(), self.line_start, self.cursor.file_end);
        self.line_start == self.cursor.at
    }

    /// A preamble is nothing but directives, for which the lexer's main loop need not be entered.
    fn directives_in_a_row(&mut self, includer: &mut dyn Includer) {
        loop {
            self.directive(includer);
            if self.fatal || !self.sources.text().as_bytes()[self.cursor.at..].starts_with(b"\n#") {
                return;
            }
            self.cursor.at += 1;
        }
    }

    /// Appends a token that has survived expansion.
    #[inline(always)]
    fn output(&mut self, mut token: Token) {
        match token.kind {
            Kind::Number | Kind::End if self.listing.is_some() && !token.is_end() => {}
            Kind::Number => {
                let number = self.evaluate_literal(token);
                token.value = self.numbers.len() as u32;
                self.numbers.push(number);
            }
            Kind::End => return self.refuse_stray(token),
            _ => {}
        }
        self.tokens.push(token);
    }

    #[cold]
    fn refuse_stray(&mut self, token: Token) {
        let message = match self.spelling(token) {
            "#" => "`#` must be the first token of its line".into(),
            "##" => "`##` can only be used in a macro".into(),
            "'" => "GLSL has no character literals".into(),
            "\\" => "a backslash must be the last character of its line".into(),
            other => format!("unexpected character `{}`", other.escape_debug()),
        };
        self.error(token.span(), message);
    }

    #[cold]
    fn report(&mut self, mut diagnostic: Diagnostic) {
        if self.fatal {
            return;
        }
        if self.diagnostics.len() == MAX_DIAGNOSTICS {
            diagnostic.message = format!("the number of errors and warnings exceeds the limit of {MAX_DIAGNOSTICS}");
            (diagnostic.severity, diagnostic.hint, self.fatal) = (Severity::Error, None, true);
        }
        self.diagnostics.push((self.tokens.len() as u32, diagnostic));
    }

    #[cold]
    fn error(&mut self, span: impl Into<Option<Span>>, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// Reports an error after which the rest would only give false ones.
    #[cold]
    fn fail(&mut self, span: impl Into<Option<Span>>, message: impl Into<String>) {
        self.error(span, message);
        self.fatal = true;
    }

    #[cold]
    fn exceed(&mut self, span: impl Into<Option<Span>>, what: &str, limit: usize) {
        self.fail(span, format!("{what} exceeds the limit of {limit}"));
    }
}
