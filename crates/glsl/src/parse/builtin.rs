//! Built-in variables and blocks. Each is declared on first use, or when the shader redeclares it (GLSL 4.60 §7).

use halfshade_ir::spv::{BuiltIn, Decoration};
use halfshade_ir::{Block, Scalar, ScalarSet, Stage, Type, Value};

use super::block::BlockHead;
use super::modes::Mode;
use super::types::Field;
use super::{Binding, Marks, MemberInfo, Parser, Precision, Qualifiers, Storage, TokenId, VariableId};
use crate::extension::Ext;
use crate::language::graphics;
use crate::resources::Limit;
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

    /// Declares the built-in variable of this name, for a function that works on it.
    pub fn use_builtin(&mut self, name: &str, token: TokenId) {
        for row in crate::table::rows(name) {
            if let Row::Variable(row) = row {
                let id = self.builtin_variable(row, token);
                let pointer = self.variable(id).value;
                if !self.ir.interface.contains(&pointer) {
                    self.ir.interface.push(pointer);
                }
            }
        }
    }

    fn limit_length(&mut self, limit: Limit) -> Value {
        self.ir.u32(self.limits.get(limit).max(1) as u32)
    }

    /// The length of a `perviewNV` array.
    pub fn view_count(&mut self) -> Value {
        self.limit_length(Limit::MaxMeshViewCountNV)
    }

    fn builtin_type(&mut self, row: &VariableRow) -> Type {
        let length = match row.length {
            Length::NotAnArray => None,
            Length::Fixed(length) => Some(Some(self.ir.u32(length))),
            Length::Limit(limit) => Some(Some(self.limit_length(limit))),
            Length::Implicit(_) => Some(None),
        };
        let ty = length.map_or(row.ty, |length| self.ir.array(row.ty, length));
        let views = row.marks.contains(Marks::PER_VIEW).then(|| self.view_count());
        views.map_or(ty, |views| self.ir.array(ty, Some(views)))
    }

    /// A struct type that the language declares.
    pub fn builtin_struct(&mut self, name: &str, members: &[(&str, Type)]) -> Type {
        let (start, name) = (self.structs.fields.len(), self.ir.add_name(name));
        for &(name, ty) in members {
            self.push_builtin_field(name, ty, None, self.position);
        }
        let id = self.ir.types.declare_struct(name, None);
        self.define_members(id, start);
        self.structs.fields.truncate(start);
        self.ir.types.get_struct(id).ty
    }

    fn push_builtin_field(&mut self, name: &str, ty: Type, builtin: Option<&'static VariableRow>, token: TokenId) {
        let (precision, marks) =
            builtin.map_or((Precision::High, Marks::empty()), |row| (self.builtin_precision(row), row.marks));
        let info = MemberInfo { symbol: self.intern(name), precision, marks, implicit_length: 0, builtin };
        self.structs.fields.push(Field { token, ty, qualifiers: Qualifiers::default(), info });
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
        let id = match row.origin {
            Origin::Variable(..) | Origin::Plain(_) => self.builtin_variable(row, name),
            Origin::Constant(value) => {
                let value = self.ir.constant(row.ty.scalar().unwrap_or(Scalar::I32), value as u64);
                self.add_builtin(row, value, name, &Qualifiers::of(Storage::None, Marks::CONST))
            }
            Origin::Limit(limits) => {
                let parts: Vec<_> = limits.iter().map(|&limit| self.ir.i32(self.limits.get(limit)).into()).collect();
                let value = if row.ty.is_vector() { self.ir.composite(row.ty, &parts) } else { parts[0].value() };
                self.add_builtin(row, value, name, &Qualifiers::of(Storage::None, Marks::CONST))
            }
            Origin::Block(block) => return self.declare_builtin_block(block, name),
            Origin::Member(_) | Origin::Custom(_) => return,
        };
        self.names.bind_globally(self.token(name).symbol(), Binding::Variable(id));
    }

    fn add_builtin(
        &mut self,
        row: &'static VariableRow,
        value: Value,
        name: TokenId,
        qualifiers: &Qualifiers,
    ) -> VariableId {
        let id = self.add_variable(value, name, qualifiers, self.builtin_precision(row));
        self.variable_mut(id).builtin = Some(row);
        id
    }

    /// The variable of a row that has one. It is declared if need be, but no name is bound to it.
    pub fn builtin_variable(&mut self, row: &'static VariableRow, name: TokenId) -> VariableId {
        let (storage, builtin) = match row.origin {
            Origin::Variable(storage, builtin) => (storage, Some(builtin)),
            Origin::Plain(storage) => (storage, None),
            _ => (Storage::None, None),
        };
        // Two names of one built-in, such as an extension's and the core's, must be one variable.
        let is_same = |other: &VariableRow| {
            other.ty == row.ty && matches!(other.origin, Origin::Variable(s, b) if (s, Some(b)) == (storage, builtin))
        };
        let known = self.interface.builtins.iter().copied().find(|&id| self.variable(id).builtin.is_some_and(is_same));
        let id = known.unwrap_or_else(|| self.new_builtin_variable(row, storage, builtin, name));
        if let Some(routine) = row.on_declare {
            routine(self, self.variable(id).value, name);
        }
        id
    }

    fn new_builtin_variable(
        &mut self,
        row: &'static VariableRow,
        storage: Storage,
        builtin: Option<BuiltIn>,
        name: TokenId,
    ) -> VariableId {
        let mut qualifiers = Qualifiers::of(storage, row.marks);
        let is_exact = row.ty.scalar().is_some_and(|scalar| ScalarSet::INTEGERS.has(scalar));
        if self.dialect.stage == Stage::Fragment && storage == Storage::In && is_exact {
            qualifiers.marks |= Marks::FLAT;
        }
        let ty = self.builtin_type(row);
        let pointer = self.ir.global_variable(storage.class(), ty, None);
        self.ir[pointer].flags = self.builtin_precision(row).flags();
        self.ir.set_name(pointer, row.name);
        if let Some(builtin) = builtin {
            self.ir.decorate(pointer, Decoration::BuiltIn, &[builtin.0.into()]);
        }
        if storage == Storage::Out && self.interface.defaults.all_invariant {
            qualifiers.marks |= Marks::INVARIANT;
        }
        // `volatile` on a built-in is a decoration under either memory model, and implies no `Coherent`.
        if qualifiers.marks.contains(Marks::VOLATILE) && !self.ir.vulkan_memory_model {
            self.ir.decorate(pointer, Decoration::Volatile, &[]);
        }
        self.annotate_variable(pointer, &Qualifiers { marks: qualifiers.marks - Marks::VOLATILE, ..qualifiers });
        let id = self.add_builtin(row, pointer, name, &qualifiers);
        self.interface.builtins.push(id);
        if matches!(row.length, Length::Implicit(_)) {
            self.interface.unsized_arrays.push(id);
            if self.is_arrayed_io(storage, row.marks) {
                self.interface.arrayed.push(id);
                self.size_arrayed_io(id, name);
            }
        }
        id
    }

    /// Whether a built-in block has been declared. From now on it has.
    fn claim_builtin_block(&mut self, block: &BlockRow) -> bool {
        let key = (self.intern(block.name), block.storage.class());
        self.interface.block_names.insert(key, ()).is_some()
    }

    /// Whether a name occurs anywhere in the shader.
    #[cold]
    fn mentions(&mut self, name: &str) -> bool {
        let symbol = self.intern(name);
        self.pp.tokens.iter().any(|token| token.kind == crate::token::Kind::Identifier && token.symbol() == symbol)
    }

    fn declare_builtin_block(&mut self, block: &'static BlockRow, token: TokenId) {
        if self.text(token) == block.name || self.claim_builtin_block(block) {
            return;
        }
        let start = self.structs.fields.len();
        for row in block.members {
            // The point size keeps its place where only an extension lets a shader use it.
            if self.asks_for(row.gate)
                || matches!(row.origin, Origin::Member(BuiltIn::PointSize))
                || (row.gate.is_open(&self.dialect) && self.mentions(row.name))
            {
                let ty = self.builtin_type(row);
                self.push_builtin_field(row.name, ty, Some(row), token);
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
        if qualifiers.storage.is_stage_io() {
            self.prepare_io_members(qualifiers, start, found.is_some());
        }
        let Some(block) = found else { return false };
        if self.claim_builtin_block(block) {
            self.error_about(name, "can be redeclared only once, and before any use");
        }
        self.refuse_location(qualifiers, name);
        if (qualifiers.marks - block.marks).contains(Marks::PER_PRIMITIVE) {
            self.error_about(name, "cannot be made per-primitive");
        }
        let is_passed_on = instance.is_none() && self.layout_item(qualifiers, graphics::views::PASSTHROUGH).is_some();
        if block.instance != instance.map(|token| self.text(token)) && !is_passed_on {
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
            self.refuse_location(&own, token);
            self.ensure(
                !own.marks.intersects(Marks::MEMORY | Marks::PATCH),
                token,
                "this qualifier cannot be added to a built-in",
            );
            let Some(row) = block.members.iter().find(|row| row.name == self.text(token)) else {
                self.error_about(
                    name,
                    format!("has no member `{}`, and a redeclaration cannot add one", self.text(token)),
                );
                continue;
            };
            self.check_builtin_type(row, ty, token);
            if own.marks & Marks::PER_VIEW != row.marks & Marks::PER_VIEW {
                self.error_about(token, "cannot change whether it is `perviewNV`");
            }
            let info = &mut self.structs.fields[index].info;
            (info.builtin, info.marks) = (Some(row), info.marks | row.marks | block.marks);
        }
        true
    }

    fn refuse_location(&mut self, qualifiers: &Qualifiers, token: TokenId) {
        let is_placed = [Decoration::Location, Decoration::Component]
            .iter()
            .any(|&one| self.decoration_value(qualifiers, one).is_some());
        self.ensure(!is_placed, token, "a built-in has no `location`");
    }

    fn check_builtin_type(&mut self, row: &VariableRow, ty: Type, name: TokenId) -> bool {
        let wanted = self.builtin_type(row);
        let fits = self.with_sizes_of(wanted, ty) == ty;
        if !fits {
            self.error_about(name, format!("is a `{}`, and a redeclaration cannot change that", self.spell(wanted)));
        }
        let one_view = self.ir.types.part(ty, 0).filter(|_| row.marks.contains(Marks::PER_VIEW));
        if let Some(length) = self.array_length(one_view.unwrap_or(ty)) {
            self.check_builtin_length(row, length, name);
        }
        fits
    }

    pub fn check_builtin_length(&mut self, row: &VariableRow, length: u32, token: TokenId) {
        let Length::Implicit(Some(limit)) = row.length else { return };
        let most = self.limits.get(limit).max(0) as u32;
        // A sample mask has a bit for each sample.
        let most = if limit == Limit::MaxSamples { most.div_ceil(32) } else { most };
        if length > most {
            self.error(token, format!("`{}` would be longer than the limit of {most}", row.name));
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
        if !row.is_redeclarable() && !self.dialect.has(Ext::EXT_spirv_intrinsics) {
            self.error_about(name, "cannot be redeclared");
            return true;
        }
        if variable.storage != qualifiers.storage || variable.storage == Storage::None {
            self.error_about(name, "cannot be redeclared with this storage qualifier");
            return true;
        }
        self.place_layout(qualifiers, Places::VARIABLE);
        self.refuse_location(qualifiers, name);
        self.ensure(
            !qualifiers.marks.intersects(Marks::MEMORY | Marks::AUXILIARY),
            name,
            "this qualifier cannot be added to a built-in",
        );
        self.check_interpolation(qualifiers.storage, qualifiers.marks, name);
        let fits = self.check_builtin_type(row, ty, name);
        if fits && self.array_length(ty).is_some() {
            self.check_new_length(ty, info.map_or(variable.implicit_length, |info| info.implicit_length), name);
            match block {
                Some((block, index)) => self.ir.types.members_mut(block)[index as usize].ty = ty,
                None => {
                    self.ir[variable.value].ty = ty;
                    self.size_arrayed_io(id, name);
                }
            }
        }
        for index in qualifiers.layout.range() {
            let item = self.layout_items[index];
            let fits = |wanted| matches!(row.origin, Origin::Variable(_, builtin) if builtin == wanted);
            match item.row.effect {
                effect if !effect.builtin().is_none_or(fits) => {
                    self.error_about(item.token, format!("cannot stand on `{}`", row.name))
                }
                Effect::Mode(mode, group) => {
                    self.ensure(!variable.used, name, "a built-in's layout cannot change after its first use");
                    self.set_mode(Mode { mode, group, value: None }, item.token);
                }
                Effect::Decorate(Decoration::XfbBuffer | Decoration::XfbStride) => {}
                Effect::Decorate(decoration) => {
                    let key = (variable.value, member, decoration);
                    if let Some(old) = self.interface.builtin_layouts.insert(key, item.value) {
                        self.ensure(old == item.value, item.token, "this contradicts an earlier layout qualifier");
                        continue;
                    }
                    let annotation = self.ir.annotation(decoration, item.value.as_slice());
                    match block {
                        Some((block, index)) => self.ir.types.annotate_member(block, index as usize, annotation),
                        None => self.ir.annotations.push((variable.value, annotation)),
                    }
                }
                _ => {}
            }
        }
        if variable.storage == Storage::Out {
            self.capture_builtin(variable.value, ty, qualifiers, name);
        }
        self.add_marks(id, member, qualifiers.marks);
        if member.is_none() && !self.ir.interface.contains(&variable.value) {
            self.ir.interface.push(variable.value);
        }
        true
    }
}
