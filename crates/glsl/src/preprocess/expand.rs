//! Macro expansion, by the rules of C++: arguments first, then `#` and `##`, then a rescan.

use std::ops::Range;

use super::lexer::{flag, mark};
use super::{MAX_EXPANDED_TOKENS, MAX_MACRO_NESTING, Preprocessor, scan};
use crate::token::{Kind, Token};

/// The expansions that are under way.
#[derive(Default)]
pub(super) struct Expander {
    /// Tokens to read before the file, innermost last.
    contexts: Vec<Context>,
    /// What contexts and arguments point into. It only grows while there is a context.
    pool: Vec<Token>,
    /// A stack of the replacement lists being built.
    building: Vec<Token>,
    /// A stack of the arguments of those calls.
    arguments: Vec<Argument>,
    /// Counts towards [`MAX_EXPANDED_TOKENS`].
    pub spent: usize,
}

struct Context {
    tokens: Range<usize>,
    /// The macro that these tokens replace. `None` for an argument, whose end may not be read past.
    owner: Option<usize>,
}

struct Argument {
    /// In the pool.
    verbatim: Range<usize>,
    /// In `building`, once its parameter has been used.
    expanded: Option<Range<usize>>,
}

impl Preprocessor {
    /// Outputs a token of the file, or all that it expands to.
    pub(super) fn expand_into_output(&mut self, first: Token) {
        self.expander.pool.clear();
        let mut next = Some(first);
        while let Some(mut token) = next {
            if !self.expand(&mut token) {
                self.output(token);
            }
            self.output_plain_tokens();
            next = self.next_pending();
        }
    }

    /// Outputs the pending tokens up to the next that may be a macro or needs a check, in one copy.
    #[inline(always)]
    fn output_plain_tokens(&mut self) {
        let Some(context) = self.expander.contexts.last_mut() else { return };
        let pending = &self.expander.pool[context.tokens.clone()];
        let is_plain = |token: &&Token| match token.kind {
            Kind::Identifier => !self.macros.may_be(token.symbol()),
            kind => !matches!(kind, Kind::Number | Kind::End),
        };
        let count = pending.iter().take_while(is_plain).count();
        self.tokens.extend_from_slice(&pending[..count]);
        context.tokens.start += count;
    }

    /// The next token of a directive or an argument, unexpanded.
    #[inline]
    pub(super) fn next_verbatim(&mut self) -> Token {
        self.next_pending().unwrap_or_else(|| self.lex())
    }

    /// The next token of a directive or an argument that is not a macro.
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let mut token = self.next_verbatim();
            if !self.expand(&mut token) {
                return token;
            }
        }
    }

    /// Drops what a faulty directive has left unread of its macros.
    #[inline]
    pub(super) fn drop_pending(&mut self) {
        while self.next_pending().is_some() {}
    }

    /// The innermost context that has tokens left or is an argument. A macro stays active until this passes it.
    #[inline(always)]
    fn context(&mut self) -> Option<&mut Context> {
        loop {
            match self.expander.contexts.last()? {
                Context { tokens, owner: Some(owner) } if tokens.start == tokens.end => {
                    self.macros.list[*owner].active = false;
                    self.expander.contexts.pop();
                }
                _ => return self.expander.contexts.last_mut(),
            }
        }
    }

    #[inline(always)]
    fn next_pending(&mut self) -> Option<Token> {
        Some(match self.context()?.tokens.next() {
            Some(index) => self.expander.pool[index],
            None => Token::new(Kind::End, mark::END, 0, 0),
        })
    }

    /// Counts work towards the limit on expansion.
    #[inline]
    pub(super) fn spend(&mut self, tokens: usize, name: Token) {
        self.expander.spent += tokens;
        if self.expander.spent > MAX_EXPANDED_TOKENS {
            self.exceed(name.span(), "the number of tokens that macros expand to", MAX_EXPANDED_TOKENS);
        }
    }

    /// The macro that `token` names, unless it is active, in which case the token is marked for good.
    #[inline(always)]
    fn expandable(&mut self, token: &mut Token) -> Option<usize> {
        if token.kind != Kind::Identifier || token.flags & flag::PAINTED != 0 {
            return None;
        }
        let index = self.find_macro(*token)?;
        if self.macros.list[index].active {
            token.flags |= flag::PAINTED;
            return None;
        }
        Some(index)
    }

    /// If `token` starts a use of a macro, consumes the use, makes its replacement pending and returns true.
    #[inline(always)]
    fn expand(&mut self, token: &mut Token) -> bool {
        self.expandable(token).is_some_and(|index| self.call(index, *token))
    }

    fn call(&mut self, index: usize, name: Token) -> bool {
        let function_like = self.macros.list[index].function_like;
        if self.fatal || (function_like && !self.take_parenthesis()) {
            return false;
        }
        if self.expander.contexts.len() >= MAX_MACRO_NESTING {
            self.exceed(name.span(), "the nesting of macros", MAX_MACRO_NESTING);
            return false;
        }
        let (parameters, body) = self.replacement(index, name);
        let first_argument = self.expander.arguments.len();
        if !function_like || self.collect_arguments(name, parameters) {
            let expansion = self.sources.add_expansion(self.macros.list[index].name, name.span());
            let first = self.expander.building.len();
            self.spend(body.len() + 1, name);
            self.substitute(body, first_argument, expansion, name);
            let Expander { contexts, pool, building, .. } = &mut self.expander;
            inherit_spacing(&mut building[first..], name);
            let start = pool.len();
            pool.extend_from_slice(&building[first..]);
            building.truncate(first);
            contexts.push(Context { tokens: start..pool.len(), owner: Some(index) });
            self.macros.list[index].active = true;
        }
        self.expander.arguments.truncate(first_argument);
        true
    }

    /// Consumes the next token if it is `(`.
    fn take_parenthesis(&mut self) -> bool {
        if let Some(next) = self.context().map(|context| context.tokens.clone().next()) {
            let found = next.is_some_and(|index| self.expander.pool[index].kind == Kind::LeftParen);
            return found && self.next_pending().is_some();
        }
        let text = self.sources.text().as_bytes();
        let skip = if self.in_directive { scan::blanks } else { scan::blank_lines };
        let at = skip(text, self.cursor.at, self.cursor.file_end);
        if text[at] == b'(' {
            self.cursor.at = at + 1;
        }
        text[at] == b'('
    }

    /// The next token of a call, which outside directives may be on a later line.
    #[inline(always)]
    fn next_in_call(&mut self) -> Token {
        if let Some(token) = self.next_pending() {
            return token;
        }
        let mut token = self.lex_inline();
        while token.is_end() && !self.in_directive && self.cursor.at <= self.cursor.file_end {
            self.cursor.at += 1;
            self.line_start = self.cursor.at;
            if self.skip_blanks() == b'#' {
                break;
            }
            token = self.lex();
            token.flags |= flag::SPACED;
        }
        token
    }

    /// Reads up to the closing parenthesis and pushes the arguments. False after an error.
    fn collect_arguments(&mut self, name: Token, parameters: usize) -> bool {
        let (first_argument, first) = (self.expander.arguments.len(), self.expander.pool.len());
        let (mut start, mut depth) = (first, 0_usize);
        loop {
            let mut token = self.next_in_call();
            match token.kind {
                Kind::Comma | Kind::RightParen if depth == 0 => {
                    let end = self.expander.pool.len();
                    self.expander.arguments.push(Argument { verbatim: start..end, expanded: None });
                    start = end;
                    if token.kind == Kind::RightParen {
                        break;
                    }
                    continue;
                }
                Kind::LeftParen => depth += 1,
                Kind::RightParen => depth -= 1,
                Kind::End if token.is_end() => {
                    let directive = self.expander.contexts.is_empty() && self.skip_blanks() == b'#';
                    let fault = if directive { "are interrupted by a directive" } else { "have no closing `)`" };
                    self.error(name.span(), format!("the arguments of macro {} {fault}", self.describe(name)));
                    return false;
                }
                _ => _ = self.expandable(&mut token),
            }
            self.expander.pool.push(token);
        }
        let given = self.expander.arguments.len() - first_argument;
        self.spend(start - first + given, name);
        let given = if given == 1 && start == first { 0 } else { given };
        let fits = given == parameters;
        if !fits {
            let plural = if parameters == 1 { "" } else { "s" };
            let message = format!("macro {} takes {parameters} argument{plural}, not {given}", self.describe(name));
            self.error(name.span(), message);
        }
        fits
    }

    /// Pushes a replacement list onto `building`, with arguments for its parameters and with `##` done.
    #[inline]
    fn substitute(&mut self, mut body: Range<usize>, first_argument: usize, expansion: u32, name: Token) {
        let mut pasting = false;
        // Where the left operand of a `##` starts. An empty argument leaves nothing to paste.
        let mut left = 0;
        while let Some(index) = body.next() {
            let token = Token { expansion, ..self.macros.bodies[index] };
            let start = self.expander.building.len();
            if token.kind != Kind::End {
                let rest = &self.macros.bodies[index..body.end];
                let count = rest.iter().take_while(|token| token.kind != Kind::End).count();
                self.expander.building.extend(rest[..count].iter().map(|&token| Token { expansion, ..token }));
                body.start = index + count;
            } else if let Some(position) = token.parameter() {
                self.push_argument(first_argument + position, token);
                inherit_spacing(&mut self.expander.building[start..], token);
                self.spend(self.expander.building.len() - start, name);
                if self.fatal {
                    return;
                }
            } else if token.is_mark(mark::PASTE) {
                pasting = true;
                continue;
            } else {
                self.expander.building.push(token);
            }
            if !std::mem::take(&mut pasting) {
                left = start;
            } else if left < start && start < self.expander.building.len() && !self.fatal {
                self.paste(start, name);
            }
        }
    }

    fn push_argument(&mut self, index: usize, parameter: Token) {
        let Expander { contexts, pool, building, arguments, .. } = &mut self.expander;
        let Argument { verbatim, expanded } = &arguments[index];
        let tokens = &pool[verbatim.clone()];
        let may_be_macro = |token: &Token| token.kind == Kind::Identifier && self.macros.may_be(token.symbol());
        if parameter.flags & flag::QUOTED != 0 {
            self.push_quoted(index, parameter);
        } else if parameter.flags & flag::VERBATIM != 0 {
            building.extend_from_slice(tokens);
        } else if let Some(expanded) = expanded {
            building.extend_from_within(expanded.clone());
        } else {
            let start = building.len();
            if tokens.iter().any(may_be_macro) {
                contexts.push(Context { tokens: verbatim.clone(), owner: None });
                while let Some(token) = Some(self.next_expanded()).filter(|token| !token.is_end()) {
                    self.expander.building.push(token);
                }
                self.expander.contexts.pop();
            } else {
                building.extend_from_slice(tokens);
            }
            self.expander.arguments[index].expanded = Some(start..self.expander.building.len());
        }
    }

    #[cold]
    fn push_quoted(&mut self, index: usize, parameter: Token) {
        let tokens = &self.expander.pool[self.expander.arguments[index].verbatim.clone()];
        // Paid for first, since quoting a string again and again doubles its length.
        self.spend(tokens.iter().map(|&token| self.spelling(token).len()).sum(), parameter);
        if !self.fatal {
            let text = self.joined(&self.expander.pool[self.expander.arguments[index].verbatim.clone()]);
            let value = self.interner.intern(&text).0;
            self.expander.building.push(Token { kind: Kind::String, value, ..parameter });
        }
    }

    /// Joins the token at `right` in `building` to the one before it.
    fn paste(&mut self, right: usize, name: Token) {
        let operands = [self.expander.building[right - 1], self.expander.building[right]];
        let mut spelling = std::mem::take(&mut self.scratch);
        spelling.clear();
        for operand in operands {
            spelling.extend_from_slice(if operand.kind == Kind::String {
                b"\""
            } else {
                self.spelling(operand).as_bytes()
            });
        }
        self.spend(spelling.len(), name);
        let (found, len) = scan::first_lexeme(&mut spelling);
        match self.respelled(operands[0], found, &spelling[..len]).filter(|_| len == spelling.len()) {
            Some(joined) => {
                self.expander.building[right - 1] = joined;
                self.expander.building.remove(right);
            }
            None => {
                let [left, right] = operands.map(|operand| self.describe(operand));
                self.error(name.span(), format!("`##` cannot make one token of {left} and {right}"));
            }
        }
        self.scratch = spelling;
    }
}

/// What replaces a token has the white space before it that the token had, which `#` shows.
fn inherit_spacing(replacement: &mut [Token], replaced: Token) {
    if let Some(first) = replacement.first_mut() {
        first.flags = first.flags & !flag::SPACED | replaced.flags & flag::SPACED;
    }
}
