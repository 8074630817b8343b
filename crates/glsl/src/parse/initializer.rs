//! Initializers: an expression, or a list in braces (GLSL 4.60 §4.1.11).

use halfshade_ir::{Type, TypeKind};

use super::{Parse, Parser};
use crate::expression::NodeId;
use crate::extension::Ext;
use crate::table::gate::{Gate, NEVER};
use crate::token::Kind;

const LISTS: Gate = Gate::since(420, NEVER).or(&[Ext::ARB_shading_language_420pack]);
const EMPTY_LISTS: Gate = Gate::extension(&[Ext::EXT_null_initializer]);

impl Parser {
    /// An initializer converted to `ty`, whose missing array sizes it fills in.
    pub(super) fn initializer(&mut self, ty: Type) -> Parse<NodeId> {
        if self.peek() == Kind::LeftBrace {
            return self.nested(|parser| parser.initializer_list(ty));
        }
        let equals = self.position - 1;
        let node = self.assignment_expression()?;
        let ty = self.with_sizes_of(ty, self.node(node).ty);
        if !self.check_copy(ty, equals) {
            return Ok(self.poison(equals));
        }
        Ok(self.coerce(node, ty, equals, "initialize"))
    }

    /// `ty`, with the size of `model` in each dimension that has none.
    pub fn with_sizes_of(&mut self, ty: Type, model: Type) -> Type {
        match (self.ir.types.as_array(ty), self.ir.types.as_array(model)) {
            (Some((element, length)), Some((model_element, model_length))) => {
                let element = self.with_sizes_of(element, model_element);
                self.ir.array(element, length.or(model_length))
            }
            _ => ty,
        }
    }

    fn initializer_list(&mut self, ty: Type) -> Parse<NodeId> {
        let brace = self.advance();
        if self.eat(Kind::RightBrace) {
            self.require(&EMPTY_LISTS, brace, "an empty initializer list");
            self.ensure(self.token(brace - 1).kind == Kind::Equal, brace, "`{}` cannot stand inside another list");
            let contents = self.ir.types.contents(ty);
            if !self.ensure(
                !contents.runtime_array && !contents.opaque,
                brace,
                "`{}` cannot initialize an opaque type or an array without a size",
            ) {
                return Ok(self.poison(brace));
            }
            let null = self.ir.null(ty);
            return Ok(self.value_node(null, brace));
        }
        self.require(&LISTS, brace, "an initializer list");
        let start = self.node_stack.len();
        loop {
            let index = self.node_stack.len() - start;
            let part = self.ir.types.part(ty, index as u32).unwrap_or(Type::ERROR);
            let node = self.initializer(part)?;
            self.node_stack.push(node);
            if !self.eat(Kind::Comma) || self.peek() == Kind::RightBrace {
                break;
            }
        }
        self.expect(Kind::RightBrace)?;
        let arguments = self.take_arguments(start);
        let wanted = match self.ir.types.kind(ty) {
            TypeKind::Numeric if ty.is_matrix() => ty.columns(),
            TypeKind::Numeric if ty.is_vector() => ty.rows(),
            TypeKind::Struct(id) => self.structs.members(id).len() as u32,
            TypeKind::LongVector { length, .. } => self.ir.bits(length).map_or(0, |length| length as u32),
            TypeKind::Array { .. } | TypeKind::Error => arguments.len,
            _ => 0,
        };
        if wanted != arguments.len {
            let takes = if wanted == 0 {
                "no list".to_owned()
            } else {
                format!("{wanted} initializers, not {}", arguments.len)
            };
            self.error(brace, format!("`{}` takes {takes}", self.spell(ty)));
            return Ok(self.poison(brace));
        }
        Ok(self.construct(ty, arguments, brace))
    }
}
