//! `layout(...)` (GLSL 4.60 §4.4): reading it, asking what it holds, and checking where it stands.

use halfshade_ir::List;
use halfshade_ir::spv::Decoration;

use super::{Parse, Parser, Qualifiers, TokenId};
use crate::expression::NodeId;
use crate::extension::Ext;
use crate::language::heap::HEAP_OFFSET;
use crate::table::Row;
use crate::table::gate::{Gate, NEVER};
use crate::table::layout::{Argument, Effect, LayoutRow, Places};
use crate::token::Kind;

/// One name in a layout qualifier, with its value.
#[derive(Clone, Copy)]
pub struct LayoutItem {
    pub row: &'static LayoutRow,
    pub value: Option<u32>,
    /// In place of the value, for the one qualifier that takes what is not known yet.
    pub expression: Option<NodeId>,
    pub token: TokenId,
}

/// Each question about a declaration looks at all its items.
const MAX_ITEMS: usize = 256;
const EXPRESSION_VALUES: Gate = Gate::since(440, NEVER).or(&[Ext::ARB_enhanced_layouts]);

/// The list after `layout`.
pub fn layout_qualifier(parser: &mut Parser, qualifiers: &mut Qualifiers) -> Parse<()> {
    let start = if qualifiers.layout.len == 0 { parser.layout_items.len() } else { qualifiers.layout.start as usize };
    parser.expect(Kind::LeftParen)?;
    loop {
        parser.layout_qualifier_item()?;
        if parser.layout_items.len() - start > MAX_ITEMS {
            return Err(parser.give_up(parser.position - 1, "layout qualifiers of one declaration", MAX_ITEMS));
        }
        if !parser.eat(Kind::Comma) {
            break;
        }
    }
    qualifiers.layout = List::since(start, &parser.layout_items);
    parser.expect(Kind::RightParen).map(drop)
}

impl Parser {
    /// The layout rows of the name at `token`. Unlike other names, these may be in any case.
    fn layout_rows(&mut self, token: TokenId) -> impl Iterator<Item = &'static LayoutRow> + use<'_> {
        let mut rows = self.rows(token);
        if rows.is_empty() {
            let lower = self.text(token).to_ascii_lowercase();
            self.pp.tokens[token as usize].value = self.intern(&lower).0;
            rows = self.rows(token);
        }
        rows.filter_map(|index| if let Row::Layout(row) = self.names.row(index) { Some(row) } else { None })
    }

    fn layout_qualifier_item(&mut self) -> Parse<()> {
        if self.peek() != Kind::Identifier {
            return Err(self.expected("a layout qualifier"));
        }
        let token = self.advance();
        let dialect = self.dialect;
        let row = self
            .layout_rows(token)
            .min_by_key(|row| (!row.gate.is_open(&dialect), !row.gate.stages.has(dialect.stage)));
        let value = if self.eat(Kind::Equal) { Some((self.position, self.conditional_expression()?)) } else { None };
        let Some(row) = row else {
            self.error_about(token, "is not a layout qualifier");
            return Ok(());
        };
        if !self.require_name(row.gate, token) {
            return Ok(());
        }
        let value = match (row.argument, value) {
            (Argument::None, None) => None,
            (_, Some((_, node)))
                if row.effect == HEAP_OFFSET
                    && self.static_value(node).is_none_or(|value| !self.ir[value].is_constant()) =>
            {
                self.layout_items.push(LayoutItem { row, value: None, expression: Some(node), token });
                return Ok(());
            }
            (Argument::Integer(least, most), Some((start, node))) => {
                let Some(value) = self.constant_integer(node, "the value of a layout qualifier") else { return Ok(()) };
                if !(least.into()..=most.into()).contains(&value) {
                    self.error_about(token, format!("must be at least {least}, up to the limit of {most}"));
                    return Ok(());
                }
                if (start..self.position).any(|at| self.token(at).kind == Kind::Identifier) && !self.dialect.is_es() {
                    self.require(&EXPRESSION_VALUES, start, "an expression in a layout qualifier");
                }
                Some(value as u32)
            }
            (_, value) => {
                self.error_about(token, if value.is_some() { "takes no value" } else { "needs a value, as in `= 0`" });
                return Ok(());
            }
        };
        self.layout_items.push(LayoutItem { row, value, expression: None, token });
        Ok(())
    }

    pub fn layout_items(&self, qualifiers: &Qualifiers) -> &[LayoutItem] {
        &self.layout_items[qualifiers.layout.range()]
    }

    /// The last item with this effect, which overrides the others.
    pub fn layout_item(&self, qualifiers: &Qualifiers, effect: Effect) -> Option<LayoutItem> {
        self.layout_items(qualifiers).iter().rev().find(|item| item.row.effect == effect).copied()
    }

    pub fn layout_value(&self, qualifiers: &Qualifiers, effect: Effect) -> Option<u32> {
        self.layout_item(qualifiers, effect)?.value
    }

    /// The value of the item that becomes this decoration.
    pub fn decoration_value(&self, qualifiers: &Qualifiers, decoration: Decoration) -> Option<u32> {
        self.layout_value(qualifiers, Effect::Decorate(decoration))
    }

    /// Reports a `binding` or a `set` on something that is in no descriptor set.
    pub fn refuse_binding(&mut self, qualifiers: &Qualifiers, token: TokenId, what: &str) {
        let has = |decoration| self.decoration_value(qualifiers, decoration).is_some();
        if has(Decoration::Binding) || has(Decoration::DescriptorSet) {
            self.error(token, format!("{what} has no `binding` or `set`"));
        }
    }

    /// Warns that the items with these effects have none, for the reason that `place` gives.
    pub(super) fn ignore_layout(&mut self, qualifiers: &Qualifiers, effects: &[Effect], place: &str) {
        for &effect in effects {
            if let Some(item) = self.layout_item(qualifiers, effect) {
                self.warning(item.token, format!("`{}` has no effect {place}", item.row.name));
            }
        }
    }

    /// What `pick` makes of the last effect that it knows.
    pub fn layout_choice<T>(&self, qualifiers: &Qualifiers, pick: impl Fn(Effect) -> Option<T>) -> Option<T> {
        self.layout_items(qualifiers).iter().rev().find_map(|item| pick(item.row.effect))
    }

    /// Checks that each item may stand on this `form` of declaration. Of the rows that share a name, this picks the
    /// one for the place: `points` is an input primitive with `in` and an output primitive with `out`.
    #[inline]
    pub(super) fn place_layout(&mut self, qualifiers: &Qualifiers, form: Places) {
        let place = qualifiers.place() | form;
        for index in qualifiers.layout.range() {
            let LayoutItem { row, token, .. } = self.layout_items[index];
            if row.places.contains(place) && row.gate.is_open(&self.dialect) {
                continue;
            }
            let dialect = self.dialect;
            let best = self
                .layout_rows(token)
                .filter(|row| row.places.contains(place))
                .min_by_key(|row| !row.gate.is_open(&dialect));
            if let Some(row) = best {
                self.layout_items[index].row = row;
                self.require(row.gate, token, &format!("`{}` in this place", row.name));
                continue;
            }
            if form == Places::DEFAULT && row.effect == Effect::Decorate(Decoration::DescriptorSet) {
                self.warning(token, "`set` has no effect without a variable".into());
                continue;
            }
            let what = match form {
                Places::VARIABLE => "variable",
                Places::BLOCK => "block",
                Places::MEMBER => "block member",
                _ => "declaration of qualifiers alone",
            };
            self.error_about(token, format!("cannot stand on this {} {what}", qualifiers.storage.name()));
        }
    }
}
