//! Built-in variables and blocks. Each is declared on first use, or when the shader redeclares it (GLSL 4.60 §7).

use halfshade_ir::spv::{BuiltIn, Decoration};
use halfshade_ir::{Block, Scalar, ScalarSet, Stage, Type, Value};

use super::block::BlockHead;
use super::types::Field;
use super::{Binding, Marks, MemberInfo, Parser, Precision, Qualifiers, Storage, TokenId, VariableId};
use crate::table::Row;
use crate::table::layout::{Effect, Places};
use crate::table::variable::{BlockRow, Length, Origin, VariableRow};

impl Parser {
    /// The built-in variable that the name stands for in this shader.
    pub fn builtin_row(&mut self, name: TokenId) -> Option<&'static VariableRow> {
        self.rows(name).find_map(|index| match self.names.row(index) {
            Row::Variable(row) if row.gate.is_open(&self.dialect) => Some(row),
            _ => None,
        })
    }

    /// What a name is bound to, after declaring the built-in variable of that name if there is one.
    #[inline]
    pub fn resolve_variable(&mut self, name: TokenId) -> Binding {
        if self.binding(name) == Binding::None
            && let Some(row) = self.builtin_row(name)
        {
            self.declare_builtin(row, name);
        }
        self.binding(name)
    }

    fn builtin_type(&mut self, row: &VariableRow) -> Type {
        let length = match row.length {
            Length::NotAnArray => return row.ty,
            Length::Fixed(length) => Some(self.ir.u32(length)),
            Length::Implicit(_) => None,
        };
        self.ir.array(row.ty, length)
    }

    fn builtin_precision(&self, row: &VariableRow) -> Precision {
        match self.precision_key(row.ty) {
            None => Precision::None,
            Some(_) if self.dialect.is_es() => row.es_precision,
            Some(_) if self.dialect.target.is_vulkan() => row.desktop_precision,
            Some(_) => Precision::High,
        }
    }

    fn declare_builtin(&mut self, row: &'static VariableRow, name: TokenId) {
        let scalar = row.ty.scalar().unwrap_or(Scalar::I32);
        let (value, qualifiers) = match row.origin {
            Origin::Variable(storage, builtin) => self.builtin_variable(row, storage, builtin, name),
            Origin::Constant(value) => {
                (self.ir.constant(scalar, value as u64), Qualifiers::of(Storage::None, Marks::CONST))
            }
            Origin::Limit(limits) => {
                let parts: Vec<_> = limits.iter().map(|&limit| self.ir.i32(self.limits.get(limit)).into()).collect();
                let value = if row.ty.is_vector() { self.ir.composite(row.ty, &parts) } else { parts[0].value() };
                (value, Qualifiers::of(Storage::None, Marks::CONST))
            }
            Origin::Block(block) => return self.declare_builtin_block(block, name),
            Origin::Member(_) | Origin::Custom(_) => return,
        };
        let id = self.add_variable(value, name, &qualifiers, self.builtin_precision(row));
        self.variable_mut(id).builtin = Some(row);
        self.names.bind_globally(self.token(name).symbol(), Binding::Variable(id));
        if matches!(row.length, Length::Implicit(_)) {
            self.interface.unsized_arrays.push(id);
        }
    }

    fn builtin_variable(
        &mut self,
        row: &'static VariableRow,
        storage: Storage,
        builtin: BuiltIn,
        name: TokenId,
    ) -> (Value, Qualifiers) {
        let mut qualifiers = Qualifiers::of(storage, row.marks);
        let is_exact = row.ty.scalar().is_some_and(|scalar| ScalarSet::INTEGERS.has(scalar));
        if self.dialect.stage == Stage::Fragment && storage == Storage::In && is_exact {
            qualifiers.marks |= Marks::FLAT;
        }
        // Two names of one built-in, such as an extension's and the core's, must be one variable.
        let same = |variable: &&super::Variable| {
            variable.builtin.is_some_and(|other| {
                other.ty == row.ty && matches!(other.origin, Origin::Variable(s, b) if (s, b) == (storage, builtin))
            })
        };
        if let Some(&id) = self.interface.builtins.iter().find(|&&id| same(&self.variable(id))) {
            return (self.variable(id).value, qualifiers);
        }
        let ty = self.builtin_type(row);
        let pointer = self.ir.global_variable(storage.class(), ty, None);
        self.ir[pointer].flags = self.builtin_precision(row).flags();
        self.ir.set_name(pointer, row.name);
        self.ir.decorate(pointer, Decoration::BuiltIn, &[builtin.0.into()]);
        if storage == Storage::Out && self.interface.all_invariant {
            qualifiers.marks |= Marks::INVARIANT;
        }
        // `volatile` on a built-in is a decoration under either memory model, and implies no `Coherent`.
        if qualifiers.marks.contains(Marks::VOLATILE) && !self.ir.vulkan_memory_model {
            self.ir.decorate(pointer, Decoration::Volatile, &[]);
        }
        self.annotate_variable(pointer, &Qualifiers { marks: qualifiers.marks - Marks::VOLATILE, ..qualifiers });
        let id = self.add_variable(pointer, name, &qualifiers, Precision::None);
        self.variable_mut(id).builtin = Some(row);
        self.interface.builtins.push(id);
        (pointer, qualifiers)
    }

    /// Whether a built-in block has been declared. From now on it has.
    fn claim_builtin_block(&mut self, block: &BlockRow) -> bool {
        let key = (self.intern(block.name), block.storage.class());
        self.interface.block_names.insert(key, ()).is_some()
    }

    fn declare_builtin_block(&mut self, block: &'static BlockRow, token: TokenId) {
        if self.text(token) == block.name || self.claim_builtin_block(block) {
            return;
        }
        let start = self.structs.fields.len();
        for row in block.members {
            // The point size keeps its place where only an extension lets a shader use it.
            if row.gate.is_open(&self.dialect) || matches!(row.origin, Origin::Member(BuiltIn::PointSize)) {
                let (symbol, ty) = (self.intern(row.name), self.builtin_type(row));
                let info = MemberInfo {
                    symbol,
                    precision: self.builtin_precision(row),
                    marks: row.marks,
                    implicit_length: 0,
                    builtin: Some(row),
                };
                self.structs.fields.push(Field { token, ty, qualifiers: Qualifiers::default(), info });
            }
        }
        let name = self.ir.add_name(block.name);
        let id = self.ir.types.declare_struct(name, Some(Block::default()));
        let qualifiers = Qualifiers::of(block.storage, block.marks);
        self.define_block(&qualifiers, id, start, token);
        let ty = self.ir.types.get_struct(id).ty;
        let ty = if block.instance.is_some() { self.ir.array(ty, None) } else { ty };
        let head =
            BlockHead { qualifiers, token, start, id, ty, instance: block.instance.map(|name| self.intern(name)) };
        let variable = self.block_variable(&head);
        self.bind_builtin_block(&head, variable);
        self.structs.fields.truncate(start);
    }

    /// Marks the members of a built-in block as built-in, and brings its names into scope.
    pub(super) fn bind_builtin_block(&mut self, head: &BlockHead, variable: VariableId) {
        for index in 0..self.structs.members(head.id).len() {
            let info = self.structs.members(head.id)[index];
            if let Some(VariableRow { origin: Origin::Member(builtin), .. }) = info.builtin {
                let annotation = self.ir.annotation(Decoration::BuiltIn, &[builtin.0.into()]);
                self.ir.types.annotate_member(head.id, index, annotation);
            }
            if head.qualifiers.storage == Storage::Out && self.interface.all_invariant {
                self.add_marks(variable, Some(index as u32), Marks::INVARIANT);
            }
            if head.instance.is_none() {
                self.names.bind_globally(info.symbol, Binding::Member(variable, index as u16));
            }
        }
        if let Some(symbol) = head.instance {
            self.variable_mut(variable).symbol = symbol;
            self.names.bind_globally(symbol, Binding::Variable(variable));
        }
    }

    /// Whether this is the redeclaration of a built-in block. If so, its fields are checked and tied to their rows.
    pub(super) fn match_builtin_block(
        &mut self,
        qualifiers: &Qualifiers,
        name: TokenId,
        instance: Option<TokenId>,
        start: usize,
    ) -> bool {
        let found = self.rows(name).find_map(|index| match self.names.row(index) {
            Row::Variable(VariableRow { origin: Origin::Block(block), gate, .. })
                if gate.is_open(&self.dialect)
                    && block.storage == qualifiers.storage
                    && block.name == self.text(name) =>
            {
                Some(*block)
            }
            _ => None,
        });
        let Some(block) = found else { return false };
        if self.claim_builtin_block(block) {
            self.error_about(name, "can be redeclared only once, and before any use");
        }
        if block.instance != instance.map(|token| self.text(token)) {
            self.error_about(
                name,
                block.instance.map_or("has no instance name".to_owned(), |wanted| {
                    format!("must have the instance name `{wanted}`")
                }),
            );
        }
        for index in start..self.structs.fields.len() {
            let Field { token, ty, qualifiers: own, .. } = self.structs.fields[index];
            self.place_layout(&Qualifiers { storage: block.storage, ..own }, Places::MEMBER);
            self.ensure(
                self.decoration_value(&own, Decoration::Location).is_none(),
                token,
                "a built-in has no `location`",
            );
            self.ensure(
                !own.marks.intersects(Marks::MEMORY | Marks::PATCH),
                token,
                "this qualifier cannot be added to a built-in",
            );
            let Some(row) = block.members.iter().find(|row| row.name == self.text(token)) else {
                self.error_about(token, format!("is not a member of `{}`", block.name));
                continue;
            };
            self.check_builtin_type(row, ty, token);
            let info = &mut self.structs.fields[index].info;
            (info.builtin, info.marks) = (Some(row), info.marks | row.marks);
        }
        true
    }

    fn check_builtin_type(&mut self, row: &VariableRow, ty: Type, name: TokenId) -> bool {
        let wanted = self.builtin_type(row);
        let fits = self.with_sizes_of(wanted, ty) == ty;
        if !fits {
            self.error_about(name, format!("is a `{}`, and a redeclaration cannot change that", self.spell(wanted)));
        }
        if let Some(length) = self.array_length(ty) {
            self.check_builtin_length(row, length, name);
        }
        fits
    }

    pub fn check_builtin_length(&mut self, row: &VariableRow, length: u32, token: TokenId) {
        if let Length::Implicit(Some(limit)) = row.length
            && i64::from(length) > self.limits.get(limit).into()
        {
            self.error(token, format!("`{}` would be longer than the limit of {}", row.name, self.limits.get(limit)));
        }
    }

    /// Redeclares the built-in variable of this name, if there is one.
    pub(super) fn redeclare_builtin(&mut self, qualifiers: &Qualifiers, ty: Type, name: TokenId) -> bool {
        if self.builtin_row(name).is_none() {
            return false;
        }
        let (id, member) = match self.resolve_variable(name) {
            Binding::Variable(id) => (id, None),
            Binding::Member(id, index) => (id, Some(u32::from(index))),
            _ => return false,
        };
        let variable = *self.variable(id);
        let block = self.ir.types.as_struct(self.ir[variable.value].ty).zip(member);
        let info = block.map(|(block, index)| self.structs.members(block)[index as usize]);
        let Some(row) = info.map_or(variable.builtin, |info| info.builtin) else { return false };
        if variable.storage != qualifiers.storage || variable.storage == Storage::None {
            self.error_about(name, "cannot be redeclared with this storage qualifier");
            return true;
        }
        self.place_layout(qualifiers, Places::VARIABLE);
        self.ensure(
            !qualifiers.marks.intersects(Marks::MEMORY | Marks::AUXILIARY),
            name,
            "this qualifier cannot be added to a built-in",
        );
        let fits = self.check_builtin_type(row, ty, name);
        if fits && self.array_length(ty).is_some() {
            self.check_new_length(ty, info.map_or(variable.implicit_length, |info| info.implicit_length), name);
            match block {
                Some((block, index)) => self.ir.types.members_mut(block)[index as usize].ty = ty,
                None => self.ir[variable.value].ty = ty,
            }
        }
        for index in qualifiers.layout.range() {
            let item = self.layout_items[index];
            match item.row.effect {
                Effect::Mode(mode, group) => {
                    self.ensure(!variable.used, name, "a built-in's layout cannot change after its first use");
                    self.set_builtin_mode(row, mode, group, item.token);
                }
                Effect::Decorate(Decoration::Location | Decoration::Component) => {
                    self.error(item.token, "a built-in has no `location`")
                }
                Effect::Decorate(decoration) => {
                    let annotation = self.ir.annotation(decoration, item.value.as_slice());
                    match block {
                        Some((block, index)) => self.ir.types.annotate_member(block, index as usize, annotation),
                        None => self.ir.annotations.push((variable.value, annotation)),
                    }
                }
                _ => {}
            }
        }
        self.add_marks(id, member, qualifiers.marks);
        if member.is_none() && !self.ir.interface.contains(&variable.value) {
            self.ir.interface.push(variable.value);
        }
        true
    }
}
