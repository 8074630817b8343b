//! Reporting errors. A semantic error leaves a poisoned node or type behind, and parsing goes on.

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::{Scalar, Type};

use super::{MAX_NESTING, Parser, SyntaxError, TokenId, Word};
use crate::table::gate::Gate;
use crate::table::type_name;
use crate::token::Kind;

/// How many errors one run reports.
const MAX_ERRORS: usize = 2000;
const MAX_WARNINGS: usize = 2000;

/// Messages put "a" before a type's name, which may be `int` or `image2D`.
fn with_articles(message: &str) -> String {
    let mut words: Vec<&str> = message.split(' ').collect();
    for index in 1..words.len() {
        if words[index - 1] == "a" && matches!(words[index].as_bytes(), [b'`', b'a' | b'e' | b'i' | b'o', ..]) {
            words[index - 1] = "an";
        }
    }
    words.join(" ")
}

impl Parser {
    #[cold]
    pub(super) fn report(&mut self, token: TokenId, mut diagnostic: Diagnostic) {
        // Callers tell by the count whether a check has failed, so it goes on when the reports have stopped.
        self.errors += 1;
        if self.errors > MAX_ERRORS {
            return;
        }
        diagnostic.message = with_articles(&diagnostic.message);
        self.diagnostics.push((token, diagnostic));
        if self.has_given_up() {
            let message = format!("stopping at the limit of {MAX_ERRORS} errors");
            self.diagnostics.push((TokenId::MAX, Diagnostic::error(None, message)));
        }
    }

    pub fn has_given_up(&self) -> bool {
        self.errors >= MAX_ERRORS
    }

    /// Reports input past a limit as the last error, since reading on would take too long.
    #[cold]
    pub fn give_up(&mut self, token: TokenId, what: &str, limit: usize) -> SyntaxError {
        self.error(token, format!("the number of {what} exceeds the limit of {limit}"));
        self.errors = self.errors.max(MAX_ERRORS);
        SyntaxError
    }

    #[cold]
    pub(super) fn report_warning(&mut self, token: TokenId, diagnostic: Diagnostic) {
        self.warnings += 1;
        if self.warnings <= MAX_WARNINGS {
            self.diagnostics.push((token, diagnostic));
        } else if self.warnings == MAX_WARNINGS + 1 {
            let message = format!("the warnings past the limit of {MAX_WARNINGS} are not shown");
            self.diagnostics.push((TokenId::MAX, Diagnostic::warning(None, message)));
        }
    }

    #[cold]
    pub fn error(&mut self, token: TokenId, message: impl Into<String>) {
        self.report(token, Diagnostic::error(self.token(token).span(), message));
    }

    #[cold]
    pub fn error_with_hint(&mut self, token: TokenId, message: impl Into<String>, hint: impl Into<String>) {
        self.report(token, Diagnostic::error(self.token(token).span(), message).with_hint(hint));
    }

    #[cold]
    pub fn warning(&mut self, token: TokenId, message: String) {
        self.report_warning(token, Diagnostic::warning(self.token(token).span(), message));
    }

    /// An error whose message starts with the name at `token`.
    #[cold]
    pub fn error_about(&mut self, token: TokenId, rest: impl AsRef<str>) {
        self.error(token, format!("`{}` {}", self.spelling(token), rest.as_ref()));
    }

    /// An error of the shader as a whole.
    #[cold]
    pub fn global_error(&mut self, message: impl Into<String>, hint: impl Into<String>) {
        self.report(TokenId::MAX, Diagnostic::error(None, message).with_hint(hint));
    }

    /// Reports `message` unless `condition` holds, and returns the condition.
    #[inline]
    pub fn ensure(&mut self, condition: bool, token: TokenId, message: &str) -> bool {
        if !condition {
            self.error(token, message);
        }
        condition
    }

    /// Whether a feature is available. If not, it is reported under the name `what`.
    #[inline]
    pub fn require(&mut self, gate: &Gate, token: TokenId, what: &str) -> bool {
        let open = gate.is_open(&self.dialect);
        if !open {
            self.closed_gate(gate, token, what);
        }
        open
    }

    /// [`Parser::require`] for the feature that the name at `token` stands for.
    #[inline]
    pub fn require_name(&mut self, gate: &Gate, token: TokenId) -> bool {
        let open = gate.is_open(&self.dialect);
        if !open {
            self.closed_gate(gate, token, &format!("`{}`", self.spelling(token)));
        }
        open
    }

    #[cold]
    fn closed_gate(&mut self, gate: &Gate, token: TokenId, what: &str) {
        let (reason, hint) = gate.explain(&self.dialect);
        let diagnostic = Diagnostic { hint, ..Diagnostic::error(self.token(token).span(), format!("{what} {reason}")) };
        self.want_extension(gate, token, &diagnostic);
        self.report(token, diagnostic);
    }

    /// Whether the shader can compute with every scalar in a type, and not only store it. If not, `what` is reported.
    #[inline]
    pub fn require_arithmetic(&mut self, ty: Type, token: TokenId, what: &str) -> bool {
        let Some(scalar) = self.ir.types.contents(ty).scalars.and(self.ir.storage_only).iter().next() else {
            return true;
        };
        let gate = match scalar {
            Scalar::F16 => &type_name::FLOAT16_ARITHMETIC,
            Scalar::I16 | Scalar::U16 => &type_name::INT16_ARITHMETIC,
            _ => &type_name::INT8_ARITHMETIC,
        };
        self.closed_gate(gate, token, &format!("{what} `{}`", self.spell(ty)));
        false
    }

    pub fn spell(&self, ty: Type) -> String {
        type_name::spell(&self.ir, ty)
    }

    /// A token as it is written.
    pub fn spelling(&self, token: TokenId) -> &str {
        match self.token(token).kind {
            Kind::Identifier | Kind::String => self.text(token),
            Kind::Number => "number",
            kind => kind.spelling(),
        }
    }

    #[cold]
    pub(super) fn expected_token(&mut self, kind: Kind) -> SyntaxError {
        match kind {
            Kind::String => self.expected("a string"),
            _ => self.expected(&format!("`{}`", kind.spelling())),
        }
    }

    /// Reports that `what` should come next.
    #[cold]
    pub fn expected(&mut self, what: &str) -> SyntaxError {
        let at = self.position;
        let found = match self.peek() {
            Kind::End => "the end of the file".to_owned(),
            Kind::Number => "a number".to_owned(),
            Kind::String => "a string".to_owned(),
            Kind::Identifier if !matches!(self.word(at), Word::Name) => format!("the keyword `{}`", self.text(at)),
            _ => format!("`{}`", self.spelling(at)),
        };
        // Every open construct would complain about one early end.
        if self.diagnostics.last().is_none_or(|&(last, _)| last != at) {
            self.error(at, format!("expected {what}, found {found}"));
        }
        SyntaxError
    }

    #[cold]
    pub fn too_deep(&mut self, token: TokenId) -> SyntaxError {
        self.error(token, format!("this nests more deeply than the limit of {MAX_NESTING} levels"));
        SyntaxError
    }

    /// Reports a name that means nothing here, with the reason if the language has it elsewhere.
    #[cold]
    pub fn undeclared(&mut self, token: TokenId, what: &str) {
        if let Some(gate) = self.gate_of_name(token) {
            self.require_name(gate, token);
            return;
        }
        let message = format!("{what} `{}` is not declared", self.text(token));
        match self.similar_name(token) {
            Some(similar) => self.error_with_hint(token, message, format!("did you mean `{similar}`?")),
            None => self.error_with_hint(token, message, "declare it before this use"),
        }
    }
}
