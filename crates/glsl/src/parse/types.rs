//! Type specifiers: names, array dimensions and struct definitions (GLSL 4.60 §4.1).

use std::ops::RangeInclusive;

use halfshade_ir::{Annotation, List, Member, Scalar, StructId, Type, TypeKind, Value};

use super::{Binding, MAX_NESTING, Marks, Parse, Parser, Precision, Qualifiers, TokenId, Word};
use crate::expression::NodeId;
use crate::symbol::Symbol;
use crate::table::gate::Gate;
use crate::table::keyword::Keyword;
use crate::table::type_name;
use crate::token::Kind;

/// SPIR-V's limit on the members of a struct.
const MAX_MEMBERS: usize = 16383;
/// The range of a length or of a number of rows.
pub const POSITIVE: RangeInclusive<u32> = 1..=i32::MAX as u32;
const ARRAYS_OF_ARRAYS: Gate = Gate::since(430, 310);

/// What the front end knows about a member, beside the IR's [`Member`].
#[derive(Clone, Copy)]
pub struct MemberInfo {
    pub symbol: Symbol,
    pub precision: Precision,
    pub marks: Marks,
    /// For an array without a size: one more than the greatest constant index so far.
    pub implicit_length: u32,
    pub builtin: Option<&'static crate::table::variable::VariableRow>,
}

/// A member of the struct or block being read.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub token: TokenId,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub info: MemberInfo,
}

#[derive(Default)]
pub struct Structs {
    /// Each struct's run of `members`.
    runs: Vec<List>,
    members: Vec<MemberInfo>,
    /// The members of wide structs by name, so that finding one takes no search.
    wide: halfshade_ir::Map<(StructId, Symbol), u32>,
    pairs: halfshade_ir::Map<(Type, Type), Type>,
    pub(super) fields: Vec<Field>,
    /// How many struct and block bodies are open.
    pub(super) open: u32,
}

const WIDE: usize = 32;

impl Structs {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.members.clear();
        self.wide.clear();
        self.pairs.clear();
        self.fields.clear();
        self.open = 0;
    }

    pub fn members(&self, id: StructId) -> &[MemberInfo] {
        self.runs.get(id.index()).map_or(&[], |run| &self.members[run.range()])
    }

    pub fn member_mut(&mut self, id: StructId, index: u32) -> &mut MemberInfo {
        &mut self.members[(self.runs[id.index()].start + index) as usize]
    }

    #[inline]
    pub fn find(&self, id: StructId, symbol: Symbol) -> Option<u32> {
        match self.members(id) {
            members if members.len() > WIDE => self.wide.get(&(id, symbol)).copied(),
            members => members.iter().position(|member| member.symbol == symbol).map(|index| index as u32),
        }
    }
}

impl Parser {
    /// Whether a type starts at the identifier token.
    #[inline]
    pub fn is_type(&mut self, token: TokenId) -> bool {
        match self.word(token) {
            Word::Numeric(_) | Word::Image => true,
            Word::Keyword(row) => matches!(row.keyword, Keyword::Type(_) | Keyword::Struct),
            Word::Name => matches!(self.binding(token), Binding::Type(_)),
        }
    }

    /// A type with its array dimensions.
    #[inline]
    pub fn type_specifier(&mut self) -> Parse<Type> {
        if self.peek() != Kind::Identifier {
            return Err(self.expected("a type"));
        }
        let ty = match self.word(self.position) {
            Word::Numeric(ty) => {
                self.advance();
                ty
            }
            word => self.other_type(word)?,
        };
        self.array_dimensions(ty)
    }

    fn other_type(&mut self, word: Word) -> Parse<Type> {
        let token = self.position;
        if let Word::Keyword(row) = word {
            return match row.keyword {
                Keyword::Type(parse) => {
                    self.advance();
                    self.require_name(row.gate, token);
                    self.nested(parse)
                }
                Keyword::Struct => self.nested(Parser::struct_specifier),
                _ => Err(self.expected("a type")),
            };
        }
        self.advance();
        if let Word::Image = word
            && let Some(kind @ (TypeKind::Image(image) | TypeKind::SampledImage(image))) =
                type_name::image(self.text(token))
        {
            for gate in type_name::image_gates(image, matches!(kind, TypeKind::SampledImage(_))) {
                self.require_name(gate, token);
            }
            return Ok(self.ir.types.intern(kind));
        }
        match self.binding(token) {
            Binding::Type(ty) => return Ok(ty),
            Binding::None => self.undeclared(token, "the type"),
            Binding::Poisoned => {}
            _ => self.error_about(token, "is not a type"),
        }
        if matches!(self.peek(), Kind::Identifier | Kind::LeftBracket) {
            Ok(Type::ERROR)
        } else {
            Err(super::SyntaxError)
        }
    }

    /// `element` with the dimensions that come next, if any, outside it.
    #[inline]
    pub(super) fn array_dimensions(&mut self, element: Type) -> Parse<Type> {
        if self.peek() != Kind::LeftBracket || self.peek_at(1) == Kind::LeftBracket {
            return Ok(element);
        }
        self.array_dimension(element)
    }

    fn array_dimension(&mut self, element: Type) -> Parse<Type> {
        let token = self.advance();
        let length = if self.peek() == Kind::RightBracket {
            None
        } else {
            let node = self.conditional_expression()?;
            Some(self.type_parameter(node, "an array's size", POSITIVE).unwrap_or_else(|| self.ir.u32(1)))
        };
        self.expect(Kind::RightBracket)?;
        let element = self.nested(|parser| parser.array_dimensions(element))?;
        if element == Type::ERROR || !self.ensure(element != Type::VOID, token, "there are no arrays of `void`") {
            return Ok(Type::ERROR);
        }
        if self.ir.types.as_array(element).is_some() {
            self.require(&ARRAYS_OF_ARRAYS, token, "an array of arrays");
        }
        let ty = self.ir.array(element, length);
        self.within_depth(ty, token)
    }

    pub fn within_depth(&mut self, ty: Type, token: TokenId) -> Parse<Type> {
        if self.ir.types.contents(ty).depth > MAX_NESTING { Err(self.too_deep(token)) } else { Ok(ty) }
    }

    /// A parameter of a type: a `uint` constant within `range`, or a 32-bit specialization constant.
    pub fn type_parameter(&mut self, node: NodeId, what: &str, range: RangeInclusive<u32>) -> Option<Value> {
        let value = self.static_integer(node, what)?;
        let Some(number) = self.ir.integer(value) else {
            let is_word = matches!(self.ir[value].ty, Type::I32 | Type::U32);
            return Some(if is_word { value } else { self.ir.convert(value, Scalar::U32) });
        };
        let word = u32::try_from(number).ok().filter(|word| range.contains(word));
        if word.is_none() {
            let (least, most) = range.into_inner();
            let message = format!("{what} must be at least {least}, up to the limit of {most}; it is {number}");
            self.error(self.node(node).token, message);
        }
        Some(self.ir.u32(word?))
    }

    fn struct_specifier(&mut self) -> Parse<Type> {
        let keyword = self.advance();
        let name = if self.peek() == Kind::LeftBrace { None } else { Some(self.identifier()?) };
        self.ensure(self.structs.open == 0, keyword, "a struct cannot be defined inside another struct or a block");
        if name.is_none() && self.dialect.is_es() {
            self.error(keyword, "a struct needs a name in ESSL");
        }
        let start = self.member_list()?;
        for index in start..self.structs.fields.len() {
            let Field { token, ty, qualifiers, .. } = self.structs.fields[index];
            let has_others =
                Qualifiers { marks: qualifiers.marks - Marks::PRECISE, ..qualifiers }.has_more_than_precision();
            self.ensure(!has_others, token, "a struct's member can only have a precision qualifier");
            self.require_sized(ty, token);
        }
        let text = name.map_or(Default::default(), |name| {
            self.ir.module.add_name(self.pp.interner.text(self.token(name).symbol()))
        });
        let mut id = self.ir.types.declare_struct(text, None);
        self.define_members(id, start);
        if self.shares_declarations() {
            id = self.link_struct(name.map(|name| self.token(name).symbol()), id, start);
        }
        self.structs.fields.truncate(start);
        let ty = self.ir.types.get_struct(id).ty;
        if let Some(name) = name {
            self.declare(name, Binding::Type(ty));
        }
        self.within_depth(ty, keyword)
    }

    /// Reads `{ members }` onto the stack of fields, and returns where they start on it.
    pub(super) fn member_list(&mut self) -> Parse<usize> {
        let (start, brace) = (self.structs.fields.len(), self.expect(Kind::LeftBrace)?);
        self.structs.open += 1;
        let outcome = self.members();
        self.structs.open -= 1;
        self.record_member_list(brace);
        let count = self.structs.fields.len() - start;
        if count > MAX_MEMBERS {
            self.error(brace, format!("{count} members are more than the limit of {MAX_MEMBERS}"));
        }
        if outcome.is_err() || count > MAX_MEMBERS {
            self.structs.fields.truncate(start);
            return Err(super::SyntaxError);
        }
        Ok(start)
    }

    fn members(&mut self) -> Parse<()> {
        loop {
            self.apply_directives();
            let mut qualifiers = self.qualifiers()?;
            let base = self.member_type(&mut qualifiers)?;
            loop {
                let token = self.identifier()?;
                let ty = self.array_dimensions(base)?;
                let ty =
                    if self.ensure(ty != Type::VOID, token, "a member cannot be `void`") { ty } else { Type::ERROR };
                let precision = self.declared_precision(ty, qualifiers.precision, token);
                let symbol = self.token(token).symbol();
                let info = MemberInfo { symbol, precision, marks: qualifiers.marks, implicit_length: 0, builtin: None };
                self.structs.fields.push(Field { token, ty, qualifiers, info });
                if !self.eat(Kind::Comma) {
                    break;
                }
            }
            self.expect(Kind::Semicolon)?;
            if self.eat(Kind::RightBrace) {
                return Ok(());
            }
        }
    }

    /// Gives a struct the fields from `start` on as its members.
    pub(super) fn define_members(&mut self, id: StructId, start: usize) {
        self.record_struct(id, start);
        let Structs { runs, members, wide, fields, .. } = &mut self.structs;
        let (first, fields) = (members.len(), &fields[start..]);
        members.extend(fields.iter().map(|field| field.info));
        runs.resize(runs.len().max(id.index() + 1), List::default());
        runs[id.index()] = List::since(first, members);
        if fields.len() > WIDE {
            wide.extend(fields.iter().enumerate().rev().map(|(index, field)| ((id, field.info.symbol), index as u32)));
        }
        self.ir.types.define_struct(id, fields.iter().map(|field| Member::new(Default::default(), field.ty)));
        for index in 0..fields.len() {
            let Field { token, info, .. } = self.structs.fields[start + index];
            self.ir.types.members_mut(id)[index].name = self.ir.add_name(self.pp.interner.text(info.symbol));
            if self.structs.find(id, info.symbol) != Some(index as u32) {
                self.error_about(token, "is already a member");
            }
            if !info.precision.flags().is_empty() {
                let decoration = halfshade_ir::spv::Decoration::RelaxedPrecision;
                self.ir.types.annotate_member(id, index, Annotation { decoration, operands: List::default() });
            }
        }
    }

    /// The struct that an instruction with two results yields.
    pub fn pair_type(&mut self, first: Type, second: Type) -> Type {
        *self.structs.pairs.entry((first, second)).or_insert_with(|| {
            let id = self.ir.types.declare_struct(Default::default(), None);
            self.ir.types.define_struct(id, [first, second].map(|ty| Member::new(Default::default(), ty)));
            self.ir.types.get_struct(id).ty
        })
    }

    /// Whether `ty` is an array that has no size yet.
    #[inline]
    pub fn is_unsized(&self, ty: Type) -> bool {
        matches!(self.ir.types.as_array(ty), Some((_, None)))
    }

    /// Whether every dimension of `ty` has a size. If not, that is reported.
    #[inline]
    pub fn require_sized(&mut self, ty: Type, token: TokenId) -> bool {
        self.ensure(!self.ir.types.contents(ty).runtime_array, token, "this array needs a size")
    }
}
