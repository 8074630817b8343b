//! The parser's cursor and its scopes. It resolves local names, and notes which other names each declaration uses.

use halfshade_ir::diagnostic::Diagnostic;

use super::words::Symbol;
use super::{Filters, Kind, Node, NodeKind, Resolution, Syntax, TokenId, Use};
use crate::Result;

/// How deeply expressions may nest, and statements.
const MAX_DEPTH: u32 = 255;

pub struct Local {
    token: TokenId,
    /// Its number in the function.
    number: u32,
    /// What the symbol resolved to before.
    hidden: u32,
    /// A `continue` that can skip this declaration on its way to a `continuing` that sees it.
    skipped_by: Option<TokenId>,
}

#[derive(Default)]
pub struct Scratch {
    /// The local names in scope.
    pub locals: Vec<Local>,
    /// The nodes of the updates of the open `for` loops, which belong after their bodies.
    pub updates: Vec<Node>,
    pub parameters: Vec<TokenId>,
}

/// What a jump may do at some place.
#[derive(Clone, Copy, Default)]
pub struct Jumps {
    pub may_break: bool,
    pub may_continue: bool,
    pub in_continuing: bool,
}

pub struct Parser<'a> {
    pub syntax: &'a mut Syntax,
    pub warnings: &'a mut Vec<Diagnostic>,
    pub at: TokenId,
    pub filters: Filters,
    pub jumps: Jumps,
    /// The first `continue` of the innermost loop.
    pub first_continue: Option<TokenId>,
    pub local_count: u32,
    /// Where the innermost scope starts among the locals.
    scope: usize,
    pub expression_depth: u32,
    pub statement_depth: u32,
}

impl<'a> Parser<'a> {
    pub fn new(syntax: &'a mut Syntax, warnings: &'a mut Vec<Diagnostic>) -> Parser<'a> {
        syntax.nodes.clear();
        syntax.nodes.reserve(syntax.tokens.len() / 2);
        syntax.declarations.clear();
        syntax.uses.clear();
        syntax.extensions = Default::default();
        syntax.resolutions.clear();
        syntax.resolutions.resize(syntax.symbols.count(), Resolution::default());
        syntax.scratch.locals.clear();
        syntax.scratch.updates.clear();
        Parser {
            syntax,
            warnings,
            at: 0,
            filters: Filters::default(),
            jumps: Jumps::default(),
            first_continue: None,
            local_count: 0,
            scope: 0,
            expression_depth: 0,
            statement_depth: 0,
        }
    }

    #[inline]
    pub fn peek(&self) -> Kind {
        self.syntax.token(self.at).kind
    }

    /// Passes a token that is known not to be the end.
    #[inline]
    pub fn advance(&mut self) -> TokenId {
        self.at += 1;
        self.at - 1
    }

    #[inline]
    pub fn eat(&mut self, kind: Kind) -> bool {
        // Not `self.at += u32::from(is_there)`: rustc 1.95 miscompiles that when a caller branches on the result.
        if self.peek() != kind {
            return false;
        }
        self.at += 1;
        true
    }

    #[inline]
    pub fn expect(&mut self, kind: Kind, what: &str) -> Result<TokenId> {
        if self.peek() == kind { Ok(self.advance()) } else { Err(self.unexpected(what)) }
    }

    /// A context-dependent name.
    pub fn word(&mut self, what: &str) -> Result<TokenId> {
        if self.peek().is_word() { Ok(self.advance()) } else { Err(self.unexpected(what)) }
    }

    #[cold]
    pub fn unexpected(&self, what: &str) -> Box<Diagnostic> {
        let text = self.syntax.text(self.at);
        let found = match self.peek() {
            Kind::End => "the end of the file".into(),
            Kind::Reserved => format!("the reserved word `{text}`"),
            kind if kind != Kind::Identifier && kind.is_word() => format!("the keyword `{text}`"),
            _ => format!("`{text}`"),
        };
        // What is missing belongs at the end of the statement, not on the next line.
        let token = if what == "`;`" { self.at - 1 } else { self.at };
        self.syntax.error(token, format!("expected {what}, found {found}"))
    }

    /// Items with commas between them and maybe after them, up to and with `end`. Returns their number.
    #[inline]
    pub fn list(&mut self, end: Kind, what: &str, mut item: impl FnMut(&mut Self) -> Result) -> Result<usize> {
        let mut count = 0;
        while self.peek() != end {
            item(self)?;
            count += 1;
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(end, what).map(|_| count)
    }

    #[inline]
    pub fn push(&mut self, kind: NodeKind, token: TokenId) -> usize {
        self.syntax.nodes.push(Node { kind, token, load: false, filters: self.filters });
        self.syntax.nodes.len() - 1
    }

    #[inline]
    pub fn within(&self, count: usize, limit: usize, token: TokenId, what: &str) -> Result {
        if count <= limit {
            Ok(())
        } else {
            Err(self.syntax.error(token, format!("this exceeds the limit of {limit} {what}")))
        }
    }

    #[inline]
    pub fn check_depth(&self, depth: u32, what: &str) -> Result {
        self.within(depth as usize, MAX_DEPTH as usize, self.at, what)
    }

    /// Returns what [`Parser::close_scope`] needs.
    pub fn open_scope(&mut self) -> usize {
        std::mem::replace(&mut self.scope, self.syntax.scratch.locals.len())
    }

    pub fn close_scope(&mut self, outer: usize) {
        let Syntax { scratch, resolutions, tokens, .. } = &mut *self.syntax;
        for local in scratch.locals.drain(self.scope..) {
            resolutions[tokens[local.token as usize].symbol().index()].local = local.hidden;
        }
        self.scope = outer;
    }

    #[cold]
    pub fn redeclared(&self, token: TokenId, earlier: TokenId) -> Box<Diagnostic> {
        let message = format!("`{}` is already declared in this scope", self.syntax.text(token));
        self.syntax.error_with_note(token, message, earlier, "it was first declared here")
    }

    pub fn declare_local(&mut self, token: TokenId) -> Result {
        let symbol = self.syntax.token(token).symbol();
        let hidden = self.syntax.resolutions[symbol.index()].local;
        if hidden as usize > self.scope {
            return Err(self.redeclared(token, self.syntax.scratch.locals[hidden as usize - 1].token));
        }
        self.syntax.scratch.locals.push(Local { token, number: self.local_count, hidden, skipped_by: None });
        self.syntax.resolutions[symbol.index()].local = self.syntax.scratch.locals.len() as u32;
        self.local_count += 1;
        Ok(())
    }

    /// At a `continuing`: marks the declarations of the loop's body that follow a `continue`.
    pub fn mark_skipped_locals(&mut self) {
        let Some(jump) = self.first_continue else { return };
        for local in &mut self.syntax.scratch.locals[self.scope..] {
            local.skipped_by = (local.token > jump).then_some(jump);
        }
    }

    /// The number of the local that a name stands for. Any other name is noted as a use.
    #[inline]
    pub fn resolve(&mut self, symbol: Symbol, token: TokenId) -> Result<Option<u32>> {
        let user = self.syntax.declarations.len() as u32 + 1;
        let resolution = &mut self.syntax.resolutions[symbol.index()];
        if let Some(index) = resolution.local.checked_sub(1) {
            let local = &self.syntax.scratch.locals[index as usize];
            if let Some(jump) = local.skipped_by {
                let message = format!("this `continue` skips the declaration of `{}`", self.syntax.text(token));
                return Err(self.syntax.error_with_note(jump, message, token, "`continuing` uses it here"));
            }
            return Ok(Some(local.number));
        }
        if std::mem::replace(&mut resolution.user, user) != user {
            self.syntax.uses.push(Use { token, declaration: None });
        }
        Ok(None)
    }
}
