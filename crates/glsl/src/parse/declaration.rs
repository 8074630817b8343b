//! Tells the kinds of declaration apart (GLSL 4.60 §9).

use halfshade_ir::Type;

use super::attribute::Attributes;
use super::{Binding, Marks, Parse, Parser, Qualifiers, Storage, TokenId, Word};
use crate::table::gate::Gate;
use crate::table::keyword::Keyword;
use crate::token::Kind;

impl Parser {
    pub(super) fn external_declaration(&mut self) -> Parse<()> {
        if self.peek() == Kind::Semicolon {
            let token = self.advance();
            self.require(&const { Gate::since(460, 0) }, token, "an extra `;` outside functions");
            return Ok(());
        }
        if let Some(Keyword::Declaration(parse)) = self.peek_keyword() {
            self.advance();
            return parse(self);
        }
        let attributes = self.attributes()?;
        self.declaration(attributes)
    }

    /// Whether the statement that starts here is a declaration and not an expression.
    #[inline]
    pub(super) fn at_declaration(&mut self) -> bool {
        if self.peek() != Kind::Identifier {
            return false;
        }
        match self.word(self.position) {
            Word::Keyword(row) => match row.keyword {
                Keyword::Mark(Marks::NON_UNIFORM) => self.peek_at(1) != Kind::LeftParen,
                Keyword::Type(_) => !self.at_constructor(),
                keyword => keyword.is_qualifier() || matches!(keyword, Keyword::Struct | Keyword::DefaultPrecision),
            },
            Word::Name if !matches!(self.binding(self.position), Binding::Type(_)) => {
                self.peek_at(1) == Kind::Identifier
            }
            _ => !self.at_constructor(),
        }
    }

    /// Whether the type that starts here is followed by `(`, past its parameters and dimensions.
    fn at_constructor(&mut self) -> bool {
        let mut distance = 1;
        loop {
            let (open, close) = match self.peek_at(distance) {
                Kind::LeftBracket => (Kind::LeftBracket, Kind::RightBracket),
                Kind::Less => (Kind::Less, Kind::Greater),
                Kind::LeftParen if distance == 1 && self.text(self.position) == "spirv_type" => {
                    (Kind::LeftParen, Kind::RightParen)
                }
                kind => return kind == Kind::LeftParen,
            };
            let mut depth = 0;
            loop {
                match self.peek_at(distance) {
                    Kind::End | Kind::Semicolon => return false,
                    kind => depth += i32::from(kind == open) - i32::from(kind == close),
                }
                distance += 1;
                if depth == 0 {
                    break;
                }
            }
        }
    }

    pub(super) fn declaration(&mut self, attributes: Attributes) -> Parse<()> {
        let start = self.position;
        if let Some(Keyword::DefaultPrecision) = self.peek_keyword() {
            self.advance();
            return self.precision_statement();
        }
        let qualifiers = self.qualifiers()?;
        if self.position > start
            && ((self.names.is_global() && crate::language::ray::declaration(self, &qualifiers)?)
                || self.qualifier_declaration(&qualifiers, start)?)
        {
            return Ok(());
        }
        let base = self.type_specifier()?;
        if self.peek() == Kind::Semicolon {
            return self.type_declaration(base, &qualifiers);
        }
        let mut name = self.identifier()?;
        if self.peek() == Kind::LeftParen {
            return self.function(&qualifiers, base, name, attributes);
        }
        self.refuse_attributes(attributes);
        loop {
            let ty = self.array_dimensions(base)?;
            self.variable_declaration(&qualifiers, ty, name)?;
            if !self.eat(Kind::Comma) {
                return self.expect(Kind::Semicolon).map(drop);
            }
            name = self.identifier()?;
            if !self.has_room() {
                return Err(super::SyntaxError);
            }
        }
    }

    /// A declaration that declares no name, such as `struct S { ... };`.
    fn type_declaration(&mut self, ty: Type, qualifiers: &Qualifiers) -> Parse<()> {
        let token = self.advance();
        if self.ir.types.as_struct(ty).is_some() {
            self.tidy_type(*qualifiers, token);
            return Ok(());
        }
        self.place_layout(qualifiers, crate::table::layout::Places::VARIABLE);
        if self.ir.types.kind(ty) == halfshade_ir::TypeKind::AtomicCounter {
            self.atomic_counter_offset(qualifiers, None, token);
        }
        Ok(())
    }

    /// Reads a declaration in which no type follows the qualifiers, if this is one.
    fn qualifier_declaration(&mut self, qualifiers: &Qualifiers, start: TokenId) -> Parse<bool> {
        if self.eat(Kind::Semicolon) {
            self.default_declaration(qualifiers, start);
            return Ok(true);
        }
        if self.peek() != Kind::Identifier || !matches!(self.word(self.position), Word::Name) {
            return Ok(false);
        }
        match self.peek_at(1) {
            Kind::LeftBrace if self.shares_declarations() => self.linked_block(qualifiers)?,
            Kind::Semicolon if qualifiers.storage == Storage::Buffer && self.shares_declarations() => {
                self.linked_forward_reference(qualifiers)?
            }
            Kind::LeftBrace => self.block(qualifiers)?,
            Kind::Semicolon if qualifiers.storage == Storage::Buffer => self.forward_reference(qualifiers)?,
            Kind::Semicolon | Kind::Comma if !self.is_type(self.position) => {
                loop {
                    let name = self.identifier()?;
                    self.requalify(qualifiers, name);
                    if !self.eat(Kind::Comma) {
                        break;
                    }
                }
                self.expect(Kind::Semicolon)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
