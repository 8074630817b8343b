//! Parses expressions and type specifiers (§8.18). Operators of unclear precedence do not mix without parentheses.

use super::parser::Parser;
use super::{Kind, NodeKind, TokenId};
use crate::Result;

const MAX_ARGUMENTS: usize = 32_767;
const MAX_TEMPLATE_ARGUMENTS: usize = 3;

fn is_comparison(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Less | Kind::LessEqual | Kind::Greater | Kind::GreaterEqual | Kind::EqualEqual | Kind::NotEqual
    )
}

impl Parser<'_> {
    /// Applies the load rule to the expression that has just ended.
    #[inline]
    fn load(&mut self) {
        if let Some(last) = self.syntax.nodes.last_mut() {
            last.load = true;
        }
    }

    /// An expression whose value is needed.
    #[inline]
    pub fn value(&mut self) -> Result {
        self.expression().map(|()| self.load())
    }

    fn expression(&mut self) -> Result {
        self.unary()?;
        match self.peek() {
            Kind::Comma | Kind::ParenRight | Kind::Semicolon | Kind::TemplateEnd | Kind::BracketRight => return Ok(()),
            operator @ (Kind::And | Kind::Or | Kind::Xor) => {
                while self.peek() == operator {
                    self.right_operand(Self::unary)?;
                }
            }
            _ => {
                self.rest_of_comparison()?;
                let operator = self.peek();
                while matches!(operator, Kind::AndAnd | Kind::OrOr) && self.peek() == operator {
                    self.load();
                    self.push(NodeKind::ShortCircuit(operator), self.at);
                    let token = self.advance();
                    self.unary()?;
                    self.rest_of_comparison()?;
                    self.load();
                    self.push(NodeKind::Binary(operator), token);
                }
            }
        }
        if (Kind::Plus as u8..=Kind::NotEqual as u8).contains(&(self.peek() as u8)) {
            let message =
                format!("`{}` cannot follow the operator before it without parentheses", self.syntax.text(self.at));
            return Err(self.syntax.error(self.at, message));
        }
        Ok(())
    }

    /// The operator at the cursor, and what `parse` reads after it.
    #[inline]
    fn right_operand(&mut self, parse: impl FnOnce(&mut Self) -> Result) -> Result {
        self.load();
        let (mut operator, token) = (self.peek(), self.at);
        if operator == Kind::MinusMinus {
            // Between operands, this is a subtraction and a negation.
            operator = Kind::Minus;
            self.syntax.tokens[token as usize].kind = Kind::Minus;
        } else {
            self.advance();
        }
        parse(self)?;
        self.load();
        self.push(NodeKind::Binary(operator), token);
        Ok(())
    }

    fn rest_of_comparison(&mut self) -> Result {
        self.rest_of_shift()?;
        if is_comparison(self.peek()) {
            self.right_operand(|parser| parser.unary().and_then(|()| parser.rest_of_shift()))?;
        }
        Ok(())
    }

    fn rest_of_shift(&mut self) -> Result {
        if matches!(self.peek(), Kind::ShiftLeft | Kind::ShiftRight) {
            return self.right_operand(Self::unary);
        }
        self.rest_of_product()?;
        while matches!(self.peek(), Kind::Plus | Kind::Minus | Kind::MinusMinus) {
            self.right_operand(|parser| parser.unary().and_then(|()| parser.rest_of_product()))?;
        }
        Ok(())
    }

    #[inline]
    fn rest_of_product(&mut self) -> Result {
        while matches!(self.peek(), Kind::Star | Kind::Slash | Kind::Percent) {
            self.right_operand(Self::unary)?;
        }
        Ok(())
    }

    pub fn unary(&mut self) -> Result {
        self.expression_depth += 1;
        self.check_depth(self.expression_depth, "levels of nested expressions")?;
        let (kind, token) = (self.peek(), self.at);
        match kind {
            Kind::Minus | Kind::MinusMinus | Kind::Bang | Kind::Tilde | Kind::Star | Kind::And => {
                self.advance();
                self.unary()?;
                if kind != Kind::And {
                    self.load();
                }
                if kind == Kind::MinusMinus {
                    self.push(NodeKind::Unary(Kind::Minus), token);
                }
                self.push(NodeKind::Unary(if kind == Kind::MinusMinus { Kind::Minus } else { kind }), token);
            }
            _ => {
                self.primary(kind, token)?;
                self.accessors()?;
            }
        }
        self.expression_depth -= 1;
        Ok(())
    }

    #[inline]
    fn primary(&mut self, kind: Kind, token: TokenId) -> Result {
        match kind {
            Kind::Identifier => self.name(true),
            Kind::ParenLeft => {
                self.advance();
                self.expression()?;
                self.expect(Kind::ParenRight, "`)`").map(drop)
            }
            Kind::AbstractInt
            | Kind::AbstractFloat
            | Kind::I32
            | Kind::U32
            | Kind::F32
            | Kind::F16
            | Kind::True
            | Kind::False => {
                self.advance();
                self.push(NodeKind::Literal, token);
                Ok(())
            }
            _ => Err(self.unexpected("an expression")),
        }
    }

    #[inline]
    fn accessors(&mut self) -> Result {
        loop {
            match self.peek() {
                Kind::Period => {
                    self.advance();
                    let name = self.expect(Kind::Identifier, "the name of a member or a swizzle")?;
                    self.push(NodeKind::Member, name);
                }
                Kind::BracketLeft => {
                    let token = self.advance();
                    self.value()?;
                    self.expect(Kind::BracketRight, "`]`")?;
                    self.push(NodeKind::Index, token);
                }
                _ => return Ok(()),
            }
        }
    }

    pub fn type_specifier(&mut self) -> Result {
        if self.peek() == Kind::Identifier { self.name(false) } else { Err(self.unexpected("a type")) }
    }

    /// The number of template arguments at the cursor.
    #[inline]
    pub fn template_list(&mut self) -> Result<u8> {
        if !self.eat(Kind::TemplateStart) {
            return Ok(0);
        }
        let start = self.at - 1;
        if self.peek() == Kind::TemplateEnd {
            return Err(self.unexpected("a template argument"));
        }
        let count = self.list(Kind::TemplateEnd, "`>`", Self::value)?;
        if count > MAX_TEMPLATE_ARGUMENTS {
            return Err(self.syntax.error(start, "there are too many template arguments"));
        }
        Ok(count as u8)
    }

    fn name(&mut self, may_call: bool) -> Result {
        let token = self.advance();
        let symbol = self.syntax.token(token).symbol();
        let local = self.resolve(symbol, token)?;
        let templates = self.template_list()?;
        let is_call = may_call && self.peek() == Kind::ParenLeft;
        let kind = match local {
            Some(_) if is_call || templates > 0 => {
                let message = format!("`{}` is a local name here, not a function or a type", self.syntax.text(token));
                return Err(self.syntax.error(token, message));
            }
            Some(number) => NodeKind::Local(number),
            None if is_call => {
                self.advance();
                let count = self.list(Kind::ParenRight, "`)`", Self::value)?;
                self.within(count, MAX_ARGUMENTS, token, "arguments")?;
                NodeKind::Call { symbol, templates, arguments: count as u16 }
            }
            None => NodeKind::Name { symbol, templates },
        };
        self.push(kind, token);
        Ok(())
    }
}
