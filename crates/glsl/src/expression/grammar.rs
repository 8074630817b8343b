//! The grammar of expressions (GLSL 4.60 §5.1).

use halfshade_ir::{List, Type, TypeKind};

use super::{Binary, NodeId, NodeKind, Unary};
use crate::extension::Ext;
use crate::parse::{Binding, Marks, Parse, Parser, SyntaxError, TokenId, Word};

use crate::table::keyword::Keyword;
use crate::table::variable::Origin;
use crate::token::Kind;

/// A binary operator and how tightly it binds.
#[inline]
fn binary_operator(kind: Kind) -> Option<(Binary, u8)> {
    Some(match kind {
        Kind::BarBar => (Binary::Or, 1),
        Kind::CaretCaret => (Binary::Xor, 2),
        Kind::AmpAmp => (Binary::And, 3),
        Kind::Bar => (Binary::BitOr, 4),
        Kind::Caret => (Binary::BitXor, 5),
        Kind::Amp => (Binary::BitAnd, 6),
        Kind::EqualEqual => (Binary::Equal, 7),
        Kind::BangEqual => (Binary::NotEqual, 7),
        Kind::Less => (Binary::Less, 8),
        Kind::Greater => (Binary::Greater, 8),
        Kind::LessEqual => (Binary::LessEqual, 8),
        Kind::GreaterEqual => (Binary::GreaterEqual, 8),
        Kind::ShiftLeft => (Binary::ShiftLeft, SHIFT),
        Kind::ShiftRight => (Binary::ShiftRight, SHIFT),
        Kind::Plus => (Binary::Add, 10),
        Kind::Minus => (Binary::Subtract, 10),
        Kind::Star => (Binary::Multiply, 11),
        Kind::Slash => (Binary::Divide, 11),
        Kind::Percent => (Binary::Remainder, 11),
        _ => return None,
    })
}

const SHIFT: u8 = 9;

/// For an assignment operator, the operation that it applies first.
#[inline]
fn assignment_operator(kind: Kind) -> Option<Option<Binary>> {
    Some(Some(match kind {
        Kind::Equal => return Some(None),
        Kind::PlusEqual => Binary::Add,
        Kind::MinusEqual => Binary::Subtract,
        Kind::StarEqual => Binary::Multiply,
        Kind::SlashEqual => Binary::Divide,
        Kind::PercentEqual => Binary::Remainder,
        Kind::ShiftLeftEqual => Binary::ShiftLeft,
        Kind::ShiftRightEqual => Binary::ShiftRight,
        Kind::AmpEqual => Binary::BitAnd,
        Kind::CaretEqual => Binary::BitXor,
        Kind::BarEqual => Binary::BitOr,
        _ => return None,
    }))
}

impl Parser {
    #[inline]
    pub fn expression(&mut self) -> Parse<NodeId> {
        let mut left = self.assignment_expression()?;
        while self.peek() == Kind::Comma {
            let token = self.advance();
            let right = self.assignment_expression()?;
            left = self.binary(Binary::Comma, left, right, token);
        }
        Ok(left)
    }

    pub fn assignment_expression(&mut self) -> Parse<NodeId> {
        // Most arguments and indices are one token.
        if matches!(self.peek(), Kind::Number | Kind::Identifier)
            && matches!(self.peek_at(1), Kind::Comma | Kind::RightParen | Kind::RightBracket | Kind::Semicolon)
        {
            return self.check_expression_size().and_then(|()| self.primary_expression());
        }
        self.nested(|parser| {
            let left = parser.conditional()?;
            let Some(operator) = assignment_operator(parser.peek()) else { return Ok(left) };
            let token = parser.advance();
            let right = parser.assignment_expression()?;
            Ok(parser.assignment(operator, left, right, token))
        })
    }

    pub fn conditional_expression(&mut self) -> Parse<NodeId> {
        self.nested(Parser::conditional)
    }

    /// An expression between a type's angle brackets, which a comparison would end.
    pub fn type_argument(&mut self) -> Parse<NodeId> {
        self.nested(|parser| parser.binary_expression(SHIFT))
    }

    #[inline]
    fn conditional(&mut self) -> Parse<NodeId> {
        let condition = self.binary_expression(0)?;
        if self.peek() != Kind::Question {
            return Ok(condition);
        }
        let token = self.advance();
        let accepted = self.expression()?;
        self.expect(Kind::Colon)?;
        let rejected = self.assignment_expression()?;
        Ok(self.selection(condition, accepted, rejected, token))
    }

    fn binary_expression(&mut self, weakest: u8) -> Parse<NodeId> {
        let mut left = self.unary_expression()?;
        while let Some((operator, strength)) = binary_operator(self.peek())
            && strength >= weakest
        {
            let token = self.advance();
            let right = self.binary_expression(strength + 1)?;
            left = self.binary(operator, left, right, token);
        }
        Ok(left)
    }

    #[inline]
    fn unary_expression(&mut self) -> Parse<NodeId> {
        match self.peek() {
            Kind::Plus | Kind::Minus | Kind::Bang | Kind::Tilde | Kind::PlusPlus | Kind::MinusMinus => {
                self.nested(Parser::prefixed)
            }
            _ => self.postfix_expression(),
        }
    }

    fn prefixed(&mut self) -> Parse<NodeId> {
        let (kind, token) = (self.peek(), self.advance());
        let operand = self.unary_expression()?;
        Ok(match kind {
            Kind::Plus => self.unary(Unary::Plus, operand, token),
            Kind::Minus => self.unary(Unary::Negate, operand, token),
            Kind::Bang => self.unary(Unary::Not, operand, token),
            Kind::Tilde => self.unary(Unary::Complement, operand, token),
            _ => self.increment(operand, token, false),
        })
    }

    fn postfix_expression(&mut self) -> Parse<NodeId> {
        let mut node = self.primary_expression()?;
        loop {
            self.check_expression_size()?;
            node = match self.peek() {
                Kind::LeftBracket => {
                    let token = self.advance();
                    let index = self.expression()?;
                    self.expect(Kind::RightBracket)?;
                    self.index(node, index, token)
                }
                Kind::Dot => {
                    self.advance();
                    self.field_selection(node)?
                }
                Kind::PlusPlus | Kind::MinusMinus => {
                    let token = self.advance();
                    self.increment(node, token, true)
                }
                _ => return Ok(node),
            };
        }
    }

    #[inline]
    fn field_selection(&mut self, base: NodeId) -> Parse<NodeId> {
        if self.peek() != Kind::Identifier {
            return Err(self.expected("a member's name"));
        }
        let name = self.advance();
        if self.peek() == Kind::LeftParen && matches!(self.text(name), "length" | "length64") {
            self.advance();
            self.expect(Kind::RightParen)?;
            return Ok(self.length(base, name));
        }
        Ok(self.field(base, name))
    }

    #[inline]
    fn primary_expression(&mut self) -> Parse<NodeId> {
        let (token, id) = (self.token(self.position), self.position);
        match token.kind {
            Kind::Identifier => {
                // A declared variable cannot be a keyword, unless an extension has made it one since.
                if let Binding::Variable(variable) = self.binding(id)
                    && self.variable(variable).builtin.is_none()
                    && self.peek_at(1) != Kind::LeftParen
                {
                    self.advance();
                    return Ok(self.variable_node(variable, id));
                }
                self.named_expression()
            }
            Kind::Number => {
                self.advance();
                let number = self.pp.numbers[token.value as usize];
                let value = self.ir.constant(number.scalar, number.bits);
                Ok(self.value_node(value, id))
            }
            Kind::LeftParen => {
                self.advance();
                if self.dialect.has(Ext::NV_explicit_typecast)
                    && let Some(node) = self.typecast()?
                {
                    return Ok(node);
                }
                let node = self.expression()?;
                self.expect(Kind::RightParen).map(|_| node)
            }
            Kind::String => {
                self.advance();
                let value = self.ir.module.string(self.pp.interner.text(token.symbol()));
                self.has_room();
                Ok(self.push_node(Parser::leaf(NodeKind::Value(value), Type::VOID, id)))
            }
            _ => Err(self.expected("an expression")),
        }
    }

    /// GL_NV_explicit_typecast's `(type) operand` from after the `(`, if that is what follows.
    fn typecast(&mut self) -> Parse<Option<NodeId>> {
        let token = self.position;
        if self.peek() != Kind::Identifier || !self.is_type(token) {
            return Ok(None);
        }
        let ty = self.type_specifier()?;
        if !self.eat(Kind::RightParen) {
            // It starts a constructor.
            self.type_read_ahead = Some((token, ty, self.position));
            self.position = token;
            return if ty == Type::ERROR { Err(SyntaxError) } else { Ok(None) };
        }
        let operand = self.nested(Parser::unary_expression)?;
        if matches!(self.ir.types.kind(ty), TypeKind::Array { .. } | TypeKind::Struct(_)) {
            return Ok(Some(
                self.fail(token, format!("nothing can be cast to a `{}`: use its constructor", self.spell(ty))),
            ));
        }
        self.node_stack.push(operand);
        let arguments = self.take_arguments(self.node_stack.len() - 1);
        Ok(Some(self.construct(ty, arguments, token)))
    }

    fn named_expression(&mut self) -> Parse<NodeId> {
        let token = self.position;
        match self.word(token) {
            Word::Name if !matches!(self.binding(token), Binding::Type(_)) => {
                self.advance();
                if self.peek() != Kind::LeftParen {
                    return Ok(self.name(token));
                }
                let arguments = self.argument_list()?;
                Ok(self.call(token, arguments))
            }
            Word::Keyword(row) if !matches!(row.keyword, Keyword::Type(_)) => match row.keyword {
                Keyword::Boolean(value) => {
                    self.advance();
                    let value = self.ir.bool(value);
                    Ok(self.value_node(value, token))
                }
                Keyword::Mark(Marks::NON_UNIFORM) => {
                    self.advance();
                    self.expect(Kind::LeftParen)?;
                    let operand = self.assignment_expression()?;
                    self.expect(Kind::RightParen).map(|_| self.non_uniform(operand, token))
                }
                _ => Err(self.expected("an expression")),
            },
            _ => {
                let ty = match self.type_read_ahead {
                    Some((start, ty, end)) if start == token => {
                        self.position = end;
                        ty
                    }
                    _ => self.type_specifier()?,
                };
                let arguments = self.argument_list()?;
                Ok(self.construct(ty, arguments, token))
            }
        }
    }

    pub fn argument_list(&mut self) -> Parse<List> {
        self.expect(Kind::LeftParen)?;
        let start = self.node_stack.len();
        if self.peek_at(1) == Kind::RightParen && self.peek() == Kind::Identifier && self.text(self.position) == "void"
        {
            self.advance();
        }
        let mut more = self.peek() != Kind::RightParen;
        while more {
            let argument = self.assignment_expression()?;
            self.node_stack.push(argument);
            more = self.eat(Kind::Comma);
        }
        self.expect(Kind::RightParen)?;
        Ok(self.take_arguments(start))
    }

    /// A name that is not called.
    fn name(&mut self, token: TokenId) -> NodeId {
        match self.resolve_variable(token) {
            Binding::Variable(id) => {
                if self.variable(id).builtin.is_some() && self.builtin_row(token).is_none() {
                    self.undeclared(token, "the variable");
                }
                return self.variable_node(id, token);
            }
            Binding::Member(id, index) => {
                let block = self.variable_node(id, token);
                return self.member(block, index.into(), token);
            }
            Binding::Function(id) => return self.push_node(Parser::leaf(NodeKind::Function(id), Type::VOID, token)),
            Binding::Block | Binding::Type(_) => self.error_about(token, "is not a variable"),
            Binding::Poisoned => {}
            Binding::None => match self.builtin_row(token).map(|row| row.origin) {
                Some(Origin::Custom(make)) => return make(self, token),
                Some(_) => self.error_about(token, "is left out of the redeclaration of its block"),
                None => self.undeclared(token, "the variable"),
            },
        }
        self.poison(token)
    }
}
