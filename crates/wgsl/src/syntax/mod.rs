//! The parsed form of a module: tokens, nodes in postorder, and declarations in the order of their dependencies.

mod attribute;
mod declaration;
mod expression;
mod lexer;
mod node;
mod number;
mod order;
mod parser;
mod statement;
mod token;
pub mod words;

use halfshade_ir::List;
use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::source::{Origin, Sources, Span};
pub use node::{Attribute, Behaviors, Binding, Extensions, Filters, Level, Node, NodeKind};
pub use token::{Kind, Token, TokenId};
use words::{Symbol, Symbols};

use crate::Result;

const MAX_SOURCE_BYTES: usize = 8 << 20;

/// A declaration at module scope, or a `const_assert` there.
#[derive(Clone, Copy)]
pub struct Declaration {
    /// Its name, or the keyword of an assertion.
    pub token: TokenId,
    pub nodes: List,
    pub uses: List,
}

/// The first mention, in one declaration, of a name that is not local.
#[derive(Clone, Copy)]
pub struct Use {
    pub token: TokenId,
    /// `None` for a predeclared or unknown name.
    pub declaration: Option<u32>,
}

/// What a symbol stands for. Each field is one more than an index, or 0.
#[derive(Clone, Copy, Default)]
struct Resolution {
    declaration: u32,
    local: u32,
    /// The latest declaration that uses it.
    user: u32,
}

#[derive(Default)]
pub struct Syntax {
    pub sources: Sources,
    pub tokens: Vec<Token>,
    /// The bits of the numeric literals.
    pub literals: Vec<u64>,
    pub nodes: Vec<Node>,
    pub declarations: Vec<Declaration>,
    pub uses: Vec<Use>,
    /// The indices of the declarations, each after those that it uses.
    pub order: Vec<u32>,
    pub extensions: Extensions,
    /// Whether there are `Locate` nodes.
    pub marks_statements: bool,
    symbols: Symbols,
    resolutions: Vec<Resolution>,
    templates: Vec<lexer::Candidate>,
    scratch: parser::Scratch,
    walk: order::Walk,
}

impl Syntax {
    pub fn parse(&mut self, name: &str, text: &str, warnings: &mut Vec<Diagnostic>) -> Result {
        self.sources.clear();
        if text.len() > MAX_SOURCE_BYTES {
            let message = format!("the file exceeds the limit of {MAX_SOURCE_BYTES} bytes");
            return Err(Diagnostic::error(None, message).into());
        }
        let span = self.sources.add_file(name, text, Origin::Input);
        self.tokenize(span.len as usize)?;
        parser::Parser::new(self, warnings).module()?;
        self.order_declarations()
    }

    #[inline]
    pub fn token(&self, id: TokenId) -> Token {
        self.tokens[id as usize]
    }

    pub fn span(&self, id: TokenId) -> Span {
        let token = self.token(id);
        Span { start: token.start, len: token.len.into(), expansion: 0 }
    }

    pub fn text(&self, id: TokenId) -> &str {
        &self.sources.text()[self.span(id).range()]
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        self.symbols.text(symbol, self.sources.text())
    }

    /// The index of the module-scope declaration with this name.
    #[inline]
    pub fn declaration_of(&self, symbol: Symbol) -> Option<u32> {
        self.resolutions[symbol.index()].declaration.checked_sub(1)
    }

    /// The declarations that one refers to directly.
    pub fn dependencies(&self, declaration: u32) -> impl Iterator<Item = u32> {
        self.uses[self.declarations[declaration as usize].uses.range()].iter().filter_map(|one| one.declaration)
    }

    #[cold]
    pub fn error(&self, token: TokenId, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(self.span(token), message))
    }

    #[cold]
    pub fn error_with_hint(&self, token: TokenId, message: impl Into<String>, hint: &str) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(self.span(token), message).with_hint(hint))
    }

    #[cold]
    pub fn error_with_note(&self, token: TokenId, message: String, other: TokenId, note: &str) -> Box<Diagnostic> {
        let mut error = self.error(token, message);
        error.notes.push((self.span(other), note.into()));
        error
    }

    /// Fails unless an `enable` directive has named the extension that the token needs.
    #[inline]
    pub fn require(&self, extension: Extensions, token: TokenId) -> Result {
        if self.extensions.contains(extension) { Ok(()) } else { Err(self.not_enabled(extension, token)) }
    }

    #[cold]
    fn not_enabled(&self, extension: Extensions, token: TokenId) -> Box<Diagnostic> {
        let name = extension.iter_names().next().map_or(String::new(), |(name, _)| name.to_lowercase());
        self.error(token, format!("`{}` needs `enable {name};` at the start of the file", self.text(token)))
    }
}
