//! Parses statements, and works out their behaviors (§9).

use super::attribute::Site;
use super::parser::{Jumps, Parser};
use super::{Behaviors, Binding, Kind, NodeKind, TokenId};
use crate::Result;

const MAX_SELECTORS: usize = 16_383;
const MISPLACED_BREAK_IF: &str = "`break if` must be the last statement of a `continuing`";

impl Parser<'_> {
    /// The attributes of a compound statement, and its `{`.
    pub fn open_brace(&mut self) -> Result {
        self.attributes(Site::Statement)?;
        self.statement_depth += 1;
        self.check_depth(self.statement_depth, "levels of nested statements")?;
        self.expect(Kind::BraceLeft, "`{`").map(drop)
    }

    pub fn close_brace(&mut self) -> Result<TokenId> {
        self.statement_depth -= 1;
        self.expect(Kind::BraceRight, "`}`")
    }

    fn compound(&mut self) -> Result<Behaviors> {
        let (filters, outer) = (self.filters, self.open_scope());
        self.open_brace()?;
        let behaviors = self.statements()?;
        self.close_brace()?;
        self.close_scope(outer);
        self.filters = filters;
        Ok(behaviors)
    }

    fn at_break_if(&self) -> bool {
        self.peek() == Kind::Break && self.syntax.token(self.at + 1).kind == Kind::If
    }

    /// The statements up to a `}`, a `continuing` or a `break if`.
    pub fn statements(&mut self) -> Result<Behaviors> {
        let mut behaviors = Behaviors::NEXT;
        while !matches!(self.peek(), Kind::BraceRight | Kind::Continuing | Kind::End) {
            if self.at_break_if() {
                if self.jumps.in_continuing {
                    break;
                }
                return Err(self.syntax.error(self.at, MISPLACED_BREAK_IF));
            }
            let next = self.statement()?;
            if behaviors.contains(Behaviors::NEXT) {
                behaviors = (behaviors - Behaviors::NEXT) | next;
            }
        }
        Ok(behaviors)
    }

    fn locate(&mut self) {
        if self.syntax.marks_statements {
            self.push(NodeKind::Locate, self.at);
        }
    }

    fn statement(&mut self) -> Result<Behaviors> {
        self.locate();
        let behaviors = match self.peek() {
            Kind::At | Kind::BraceLeft | Kind::If | Kind::Switch | Kind::Loop | Kind::For | Kind::While => {
                return self.nesting_statement();
            }
            Kind::Return | Kind::Break | Kind::Continue => self.jump()?,
            kind => {
                match kind {
                    Kind::Semicolon => {}
                    Kind::ConstAssert => _ = self.const_assert()?,
                    Kind::Discard => {
                        let token = self.advance();
                        self.push(NodeKind::Discard, token);
                    }
                    _ => self.simple_statement()?,
                }
                Behaviors::NEXT
            }
        };
        self.expect(Kind::Semicolon, "`;`").map(|_| behaviors)
    }

    fn nesting_statement(&mut self) -> Result<Behaviors> {
        let filters = self.filters;
        self.attributes(Site::Statement)?;
        let behaviors = match self.peek() {
            Kind::BraceLeft => self.compound(),
            Kind::If => self.if_statement(),
            Kind::Switch => self.switch_statement(),
            Kind::Loop | Kind::For | Kind::While => self.any_loop(),
            _ => Err(self.unexpected("`{`, `if`, `switch`, `loop`, `for` or `while` after the attribute")),
        };
        self.filters = filters;
        behaviors
    }

    fn jump(&mut self) -> Result<Behaviors> {
        let (kind, token, jumps) = (self.peek(), self.advance(), self.jumps);
        let fault = match kind {
            Kind::Return if !jumps.in_continuing => {
                let has_value = self.peek() != Kind::Semicolon;
                if has_value {
                    self.value()?;
                }
                self.push(NodeKind::Return { has_value }, token);
                return Ok(Behaviors::RETURN);
            }
            Kind::Break if jumps.may_break => {
                self.push(NodeKind::Break, token);
                return Ok(Behaviors::BREAK);
            }
            Kind::Continue if jumps.may_continue => {
                self.first_continue.get_or_insert(token);
                self.push(NodeKind::Continue, token);
                return Ok(Behaviors::CONTINUE);
            }
            Kind::Break if jumps.in_continuing => "`break` cannot leave a `continuing`; end it with `break if`",
            Kind::Break => "`break` must be in a loop or a `switch`",
            Kind::Return => "`return` is not allowed in a `continuing`",
            _ if jumps.in_continuing => "`continue` is not allowed in a `continuing`",
            _ => "`continue` must be in a loop",
        };
        Err(self.syntax.error(token, fault))
    }

    /// A declaration, an assignment or a call, without its `;`.
    fn simple_statement(&mut self) -> Result {
        let binding = match self.peek() {
            Kind::Var => Binding::Var,
            Kind::Let => Binding::Let,
            Kind::Const => Binding::Const,
            _ => return self.update(),
        };
        let name = self.binding(binding)?;
        self.declare_local(name)
    }

    fn update(&mut self) -> Result {
        let first = self.peek();
        if self.eat(Kind::Underscore) {
            let token = self.expect(Kind::Equal, "`=`")?;
            self.value()?;
            self.push(NodeKind::Phony, token);
            return Ok(());
        }
        if !matches!(first, Kind::Identifier | Kind::ParenLeft | Kind::Star | Kind::And) {
            return Err(self.unexpected("a statement"));
        }
        self.unary()?;
        let (kind, token) = (self.peek(), self.at);
        if !matches!(kind, Kind::Equal | Kind::CompoundEqual | Kind::PlusPlus | Kind::MinusMinus) {
            return match self.syntax.nodes.last() {
                Some(&last) if first == Kind::Identifier && matches!(last.kind, NodeKind::Call { .. }) => {
                    self.push(NodeKind::CallStatement, last.token);
                    Ok(())
                }
                _ => Err(self.unexpected("an assignment operator")),
            };
        }
        self.advance();
        let first_byte = self.syntax.sources.text().as_bytes()[self.syntax.token(token).start as usize];
        let operator = (kind != Kind::Equal).then(|| Kind::operator_of(first_byte));
        if operator.is_some() {
            self.push(NodeKind::Reread, token);
        }
        let node = match operator {
            Some(operator) if kind != Kind::CompoundEqual => NodeKind::Increment(operator),
            _ => self.value().map(|()| NodeKind::Assign(operator))?,
        };
        self.push(node, token);
        Ok(())
    }

    fn if_statement(&mut self) -> Result<Behaviors> {
        let token = self.advance();
        self.value()?;
        let (first, mut conditions) = (self.push(NodeKind::If { conditions: 0 }, token), 1);
        let (mut last, mut behaviors) = (self.compound()?, Behaviors::empty());
        loop {
            behaviors |= last;
            if self.peek() != Kind::Else {
                behaviors |= Behaviors::NEXT;
                break;
            }
            let token = self.advance();
            self.push(NodeKind::Else(last), token);
            if !self.eat(Kind::If) {
                last = self.compound()?;
                behaviors |= last;
                break;
            }
            self.locate();
            self.value()?;
            self.push(NodeKind::ElseIf, token + 1);
            conditions += 1;
            last = self.compound()?;
        }
        self.syntax.nodes[first].kind = NodeKind::If { conditions };
        self.push(NodeKind::EndIf(last), token);
        Ok(behaviors)
    }

    fn switch_statement(&mut self) -> Result<Behaviors> {
        let token = self.advance();
        self.value()?;
        self.push(NodeKind::Switch, token);
        self.open_brace()?;
        let outer = self.jumps;
        self.jumps.may_break = true;
        let (mut behaviors, mut default, mut total) = (Behaviors::empty(), None, 0);
        while self.peek() != Kind::BraceRight {
            let (clause, had_default, mut selectors) = (self.at, default.is_some(), 0);
            let is_list = self.eat(Kind::Case);
            if !is_list && self.peek() != Kind::Default {
                return Err(self.unexpected("`case`, `default` or `}`"));
            }
            loop {
                if self.peek() != Kind::Default {
                    self.value()?;
                    selectors += 1;
                } else if let Some(earlier) = default.replace(self.advance()) {
                    let message = "a `switch` has only one `default`".into();
                    return Err(self.syntax.error_with_note(self.at - 1, message, earlier, "the first is here"));
                }
                if !is_list || !self.eat(Kind::Comma) || matches!(self.peek(), Kind::Colon | Kind::BraceLeft | Kind::At)
                {
                    break;
                }
            }
            total += selectors;
            self.within(total, MAX_SELECTORS, clause, "cases in a `switch`")?;
            self.eat(Kind::Colon);
            self.push(
                NodeKind::Case { selectors: selectors as u16, default: default.is_some() && !had_default },
                clause,
            );
            behaviors |= self.compound()?;
        }
        self.close_brace()?;
        self.jumps = outer;
        if default.is_none() {
            return Err(self.syntax.error(token, "a `switch` needs a `default`"));
        }
        if behaviors.contains(Behaviors::BREAK) {
            behaviors = (behaviors - Behaviors::BREAK) | Behaviors::NEXT;
        }
        self.push(NodeKind::EndSwitch(behaviors), token);
        Ok(behaviors)
    }

    fn any_loop(&mut self) -> Result<Behaviors> {
        let (kind, token) = (self.peek(), self.advance());
        let (scope, jumps, first_continue) = (self.open_scope(), self.jumps, self.first_continue.take());
        if kind == Kind::For {
            self.expect(Kind::ParenLeft, "`(`")?;
            if self.peek() != Kind::Semicolon {
                self.simple_statement()?;
            }
            self.expect(Kind::Semicolon, "`;`")?;
        }
        let start = self.push(NodeKind::Loop { length: 0 }, token);
        self.jumps = Jumps { may_break: true, may_continue: true, ..jumps };
        let (mut behaviors, break_if) =
            if kind == Kind::Loop { self.loop_body(token)? } else { (self.conditional_loop(kind, token)?, false) };
        let leaves = behaviors.contains(Behaviors::BREAK);
        behaviors = (behaviors & Behaviors::RETURN) | if leaves { Behaviors::NEXT } else { Behaviors::empty() };
        if behaviors.is_empty() {
            return Err(self.syntax.error_with_hint(token, "this loop never ends", "add a `break` or a `return`"));
        }
        self.syntax.nodes[start].kind = NodeKind::Loop { length: (self.syntax.nodes.len() - start - 1) as u32 };
        self.push(NodeKind::EndLoop { behaviors, break_if }, token);
        self.close_scope(scope);
        (self.jumps, self.first_continue) = (jumps, first_continue);
        Ok(behaviors)
    }

    /// A `while`, or a `for` after its initializer.
    fn conditional_loop(&mut self, kind: Kind, token: TokenId) -> Result<Behaviors> {
        let (mut behaviors, updates) = (Behaviors::empty(), self.syntax.scratch.updates.len());
        if kind == Kind::While || self.peek() != Kind::Semicolon {
            self.locate();
            self.value()?;
            self.push(NodeKind::While, token);
            behaviors = Behaviors::BREAK;
        }
        if kind == Kind::For {
            self.expect(Kind::Semicolon, "`;`")?;
            if self.peek() != Kind::ParenRight {
                let start = self.syntax.nodes.len();
                self.locate();
                self.update()?;
                self.syntax.scratch.updates.extend(self.syntax.nodes.drain(start..));
            }
            self.expect(Kind::ParenRight, "`)`")?;
        }
        behaviors |= self.compound()?;
        self.push(NodeKind::Continuing, token);
        self.syntax.nodes.extend(self.syntax.scratch.updates.drain(updates..));
        Ok(behaviors)
    }

    /// The braces of a `loop`. Returns the behaviors of what they hold, and whether it ends in `break if`.
    fn loop_body(&mut self, token: TokenId) -> Result<(Behaviors, bool)> {
        self.open_brace()?;
        let (mut behaviors, mut break_if) = (self.statements()?, false);
        self.push(NodeKind::Continuing, token);
        if self.eat(Kind::Continuing) {
            self.mark_skipped_locals();
            self.jumps = Jumps { in_continuing: true, ..Jumps::default() };
            let outer = self.open_scope();
            self.open_brace()?;
            self.statements()?;
            break_if = self.at_break_if();
            if break_if {
                self.locate();
                self.at += 2;
                self.value()?;
                self.expect(Kind::Semicolon, "`;`")?;
                if self.peek() != Kind::BraceRight {
                    return Err(self.syntax.error(self.at, MISPLACED_BREAK_IF));
                }
                if behaviors != Behaviors::RETURN {
                    behaviors |= Behaviors::BREAK;
                }
            }
            self.close_brace()?;
            self.close_scope(outer);
        }
        self.close_brace().map(|_| (behaviors, break_if))
    }
}
