//! Declaring variables and constants (GLSL 4.60 §4.3).

use halfshade_ir::spv::{Decoration, Op, StorageClass};
use halfshade_ir::{Flags, Image, Type, TypeKind, Value};

use super::{Binding, Marks, Parse, Parser, Precision, Qualifiers, Storage, TokenId};
use crate::expression::NodeId;
use crate::extension::Ext;
use crate::symbol::Symbol;
use crate::table::gate::{Gate, NEVER};
use crate::table::layout::{Effect, Places};
use crate::table::variable::VariableRow;
use crate::token::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableId(u32);

impl VariableId {
    pub(super) fn at(index: usize) -> VariableId {
        VariableId(index as u32)
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
pub struct Variable {
    /// A pointer, or the value itself for a constant and for a read-only local. Its type is the variable's.
    pub value: Value,
    pub symbol: Symbol,
    /// Where it is declared, or for a built-in first used.
    pub token: TokenId,
    pub storage: Storage,
    pub marks: Marks,
    pub precision: Precision,
    pub used: bool,
    /// For an array without a size: one more than the greatest constant index so far, or [`Variable::RUN_TIME`].
    pub implicit_length: u32,
    pub builtin: Option<&'static VariableRow>,
    /// Where its declaration's decorations end among the module's.
    annotations_end: u32,
}

impl Variable {
    /// An array of descriptors that is indexed at run time keeps having no size.
    pub const RUN_TIME: u32 = u32::MAX;
}

const RUN_TIME_CONST: Gate = Gate::since(420, NEVER).or(&[Ext::ARB_shading_language_420pack]);
const RUN_TIME_GLOBAL_INITIALIZER: Gate = Gate::DESKTOP.or(&[Ext::EXT_shader_non_constant_global_initializers]);

impl Parser {
    #[inline]
    pub fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }

    #[inline]
    pub fn variable_mut(&mut self, id: VariableId) -> &mut Variable {
        &mut self.variables[id.0 as usize]
    }

    pub fn add_variable(
        &mut self,
        value: Value,
        token: TokenId,
        qualifiers: &Qualifiers,
        precision: Precision,
    ) -> VariableId {
        let Qualifiers { storage, marks, .. } = *qualifiers;
        let symbol = self.token(token).symbol();
        self.variables.push(Variable {
            value,
            symbol,
            token,
            storage,
            marks,
            precision,
            used: false,
            implicit_length: 0,
            builtin: None,
            annotations_end: self.ir.annotations.len() as u32,
        });
        VariableId(self.variables.len() as u32 - 1)
    }

    pub fn name_value(&mut self, value: Value, token: TokenId) {
        let symbol = self.token(token).symbol();
        self.ir.module.set_name(value, self.pp.interner.text(symbol));
    }

    /// One declarator, from where its initializer would start.
    pub(super) fn variable_declaration(&mut self, qualifiers: &Qualifiers, mut ty: Type, name: TokenId) -> Parse<()> {
        if self.peek() != Kind::Equal
            && (!ty.is_numeric() || self.names.is_global())
            && self.redeclare(qualifiers, ty, name)
        {
            return Ok(());
        }
        if !self.ensure(ty != Type::VOID, name, "a variable cannot be `void`") {
            ty = Type::ERROR;
        }
        let tidied = (!(qualifiers.marks - Marks::CONST).is_empty()).then(|| self.tidy_variable(*qualifiers, ty, name));
        let qualifiers = tidied.as_ref().unwrap_or(qualifiers);
        let precision = self.declared_precision(ty, qualifiers.precision, name);
        self.place_layout(qualifiers, Places::VARIABLE);
        self.check_variable(qualifiers, ty, name);
        self.locate(name);
        let mut initializer = None;
        if self.eat(Kind::Equal) {
            let node = self.initializer(ty).inspect_err(|_| self.declare(name, Binding::Poisoned))?;
            self.propagate_precision(node, precision);
            initializer = Some(node).filter(|&node| self.node(node).ty != Type::ERROR);
            ty = initializer.map_or(if self.is_unsized(ty) { Type::ERROR } else { ty }, |node| self.node(node).ty);
        } else {
            self.check_unsized(qualifiers, ty, name);
            self.ensure(!qualifiers.marks.contains(Marks::CONST), name, "a `const` variable needs an initializer");
        }
        if ty == Type::ERROR || (initializer.is_none() && qualifiers.marks.contains(Marks::CONST)) {
            self.declare(name, Binding::Poisoned);
            return Ok(());
        }
        let id = match initializer {
            Some(node) if qualifiers.marks.contains(Marks::CONST) => self.constant(qualifiers, precision, name, node),
            _ if self.names.is_global() => self.global(qualifiers, ty, precision, name, initializer),
            _ => self.local(qualifiers, ty, precision, name, initializer),
        };
        self.declare(name, Binding::Variable(id));
        self.record_variable(id, name, None);
        Ok(())
    }

    fn constant(&mut self, qualifiers: &Qualifiers, precision: Precision, name: TokenId, node: NodeId) -> VariableId {
        let (ty, known) = (self.node(node).ty, self.static_value(node));
        let (start, constant_id) = (self.ir.annotations.len(), self.layout_value(qualifiers, Effect::ConstantId));
        if let Some(value) = constant_id.map(|id| self.specialization_constant(id, node, name)).or(known) {
            let new = self.add_variable(value, name, qualifiers, precision);
            let id = self.link_variable(new, start, false);
            if id != new {
                return id;
            }
            if let Some(constant_id) = constant_id {
                if self.interface.constant_ids.insert(constant_id, ()).is_some() {
                    self.error(name, format!("`constant_id` {constant_id} is already in use"));
                }
                self.ir.interface.push(value);
            } else if self.names.is_global() && !self.ir[value].is_constant() && self.ir[value].op != Op::SpecConstant {
                // Tools that specialize a module look for these by name, used or not.
                self.ir.interface.push(value);
                self.name_value(value, name);
            }
            return id;
        }
        let hint = "use literals, other constants and built-in functions of them, or remove `const`";
        if !RUN_TIME_CONST.is_open(&self.dialect) || (self.names.is_global() && !self.is_constant_expression(node)) {
            self.error_with_hint(name, format!("`{}` needs a constant initializer", self.text(name)), hint);
        }
        if self.names.is_global() {
            return self.global(qualifiers, ty, precision, name, Some(node));
        }
        // A later case of a switch can see the name without having run its initializer, so it needs memory.
        let needs_memory = self.flow.is_directly_in_switch(&self.names) || qualifiers.marks != Marks::CONST;
        if needs_memory || !ty.is_numeric() || ty.is_matrix() {
            return self.local(qualifiers, ty, precision, name, Some(node));
        }
        let older = self.ir.value_count();
        let value = self.value(node);
        // It must not pass for a constant expression, should it have come out as a constant.
        let value = if self.ir[value].is_static() { self.ir.emit(Op::CopyObject, ty, &[value.into()]) } else { value };
        if value.index() >= older {
            self.name_value(value, name);
        }
        self.add_variable(value, name, qualifiers, precision)
    }

    fn specialization_constant(&mut self, id: u32, node: NodeId, name: TokenId) -> Value {
        let bits = self.static_value(node).and_then(|value| self.ir.bits(value));
        let (Some(scalar), Some(bits)) = (self.node(node).ty.scalar(), bits) else {
            self.error(name, "a specialization constant must be a scalar with a constant initializer");
            return self.ir.null(self.nodes[node.index()].ty);
        };
        let value = self.ir.specialization_constant(scalar, bits);
        self.ir.decorate(value, Decoration::SpecId, &[id]);
        self.name_value(value, name);
        value
    }

    pub(super) fn variable_flags(qualifiers: &Qualifiers, precision: Precision) -> Flags {
        precision.flags() | if qualifiers.marks.contains(Marks::PRECISE) { Flags::PRECISE } else { Flags::empty() }
    }

    /// Whether objects of this type, such as ray queries, are variables that cannot be copied.
    pub fn is_stateful(&self, ty: Type) -> bool {
        let kind = self.ir.types.kind(self.ir.types.without_arrays(ty));
        matches!(kind, TypeKind::Opaque { op: Op::TypeRayQueryKHR | Op::TypeHitObjectNV | Op::TypeHitObjectEXT, .. })
    }

    pub(super) fn local(
        &mut self,
        qualifiers: &Qualifiers,
        ty: Type,
        precision: Precision,
        name: TokenId,
        initializer: Option<NodeId>,
    ) -> VariableId {
        // A function parameter has one storage class, so local and global objects of these types must share theirs.
        let pointer = if self.is_stateful(ty) {
            self.ir.global_variable(StorageClass::Private, ty, None)
        } else {
            self.ir.local_variable(ty)
        };
        self.ir[pointer].flags = Parser::variable_flags(qualifiers, precision);
        self.name_value(pointer, name);
        self.annotate_plain_variable(pointer, qualifiers);
        if let Some(node) = initializer {
            let value = self.value(node);
            self.ir.effect(Op::Store, &[pointer.into(), value.into()]);
        }
        let id = self.add_variable(pointer, name, qualifiers, precision);
        if self.is_unsized(ty) {
            self.interface.unsized_arrays.push(id);
        }
        id
    }

    #[inline]
    pub(super) fn annotate_variable(&mut self, pointer: Value, qualifiers: &Qualifiers) {
        self.each_annotation(qualifiers, |parser, annotation| parser.ir.annotations.push((pointer, annotation)));
    }

    /// On a variable without storage, memory qualifiers are about what its buffer reference points to.
    #[inline]
    fn annotate_plain_variable(&mut self, pointer: Value, qualifiers: &Qualifiers) {
        if qualifiers.marks.contains(Marks::RESTRICT) && self.ir.types.holds_references(self.ir[pointer].ty) {
            self.ir.decorate(pointer, Decoration::RestrictPointer, &[]);
        }
        if qualifiers.annotations.len > 0 {
            self.annotate_variable(pointer, &Qualifiers { marks: Marks::empty(), ..*qualifiers });
        }
    }

    /// `ty` with the image format that the qualifiers name, if any.
    pub(super) fn with_format(&mut self, ty: Type, qualifiers: &Qualifiers) -> Type {
        let format =
            self.layout_choice(
                qualifiers,
                |effect| if let Effect::Format(format, _) = effect { Some(format) } else { None },
            );
        format.map_or(ty, |format| self.with_image_format(ty, format))
    }

    pub fn with_image_format(&mut self, ty: Type, format: halfshade_ir::spv::ImageFormat) -> Type {
        self.ir.map_image(ty, |image| TypeKind::Image(Image { format, ..image }))
    }

    /// The storage class of a uniform that is not a block.
    pub(super) fn uniform_class(&self, ty: Type) -> StorageClass {
        match self.ir.types.kind(self.ir.types.without_arrays(ty)) {
            TypeKind::AtomicCounter => StorageClass::AtomicCounter,
            _ => StorageClass::UniformConstant,
        }
    }

    fn global(
        &mut self,
        qualifiers: &Qualifiers,
        ty: Type,
        precision: Precision,
        name: TokenId,
        initializer: Option<NodeId>,
    ) -> VariableId {
        let ty = self.with_format(ty, qualifiers);
        if qualifiers.storage == Storage::Uniform
            && let Some(view) = crate::language::heap::array(self, qualifiers, ty, precision, name)
        {
            self.ensure(initializer.is_none(), name, "a descriptor in a heap cannot have an initializer");
            return view;
        }
        let class =
            if qualifiers.storage == Storage::Uniform { self.uniform_class(ty) } else { qualifiers.storage.class() };
        let constant = initializer.and_then(|node| self.static_value(node));
        if initializer.is_some() {
            self.check_global_initializer(qualifiers, constant, name);
        }
        let (pointer, start) = (self.ir.global_variable(class, ty, constant), self.ir.annotations.len());
        self.ir[pointer].flags = Parser::variable_flags(qualifiers, precision);
        self.name_value(pointer, name);
        if qualifiers.storage == Storage::None {
            self.annotate_plain_variable(pointer, qualifiers)
        } else {
            self.annotate_variable(pointer, qualifiers)
        }
        let (new, computed) =
            (self.add_variable(pointer, name, qualifiers, precision), initializer.filter(|_| constant.is_none()));
        let id = self.link_variable(new, start, computed.is_some());
        if let Some(node) = computed {
            let operands = [self.variable(id).value.into(), self.value(node).into()];
            self.ir.effect(Op::Store, &operands);
        }
        if id != new {
            return id;
        }
        if class == StorageClass::AtomicCounter {
            self.atomic_counter_offset(qualifiers, Some(pointer), name);
        }
        self.add_to_interface(id, qualifiers);
        id
    }

    fn check_global_initializer(&mut self, qualifiers: &Qualifiers, constant: Option<Value>, name: TokenId) {
        let constant = constant.map(|value| self.ir[value]);
        match qualifiers.storage {
            Storage::None if constant.is_none() => {
                self.require(&RUN_TIME_GLOBAL_INITIALIZER, name, "a global initializer that is not constant");
            }
            Storage::None => {}
            Storage::Uniform if !self.dialect.is_es() => {
                self.ensure(
                    constant.is_some_and(|value| value.is_constant()),
                    name,
                    "a uniform's initializer must be constant",
                );
            }
            Storage::Shared if constant.is_some_and(|value| value.op == Op::ConstantNull) => {}
            storage => self.error(name, format!("this `{}` variable cannot have an initializer", storage.name())),
        }
    }

    /// Handles a second declaration: of a built-in, or of an array that now gets its size.
    fn redeclare(&mut self, qualifiers: &Qualifiers, ty: Type, name: TokenId) -> bool {
        if self.names.is_global() && self.text(name).starts_with("gl_") && self.redeclare_builtin(qualifiers, ty, name)
        {
            return true;
        }
        let Binding::Variable(id) = self.names.binding_here(self.token(name).symbol()) else { return false };
        let (old, ty) = (*self.variable(id), self.with_format(ty, qualifiers));
        let (Some((old_element, old_length)), Some((element, length))) =
            (self.ir.types.as_array(self.ir[old.value].ty), self.ir.types.as_array(ty))
        else {
            return false;
        };
        let resizable = old_length.is_none()
            || (self.interface.arrayed.contains(&id) && (length == old_length || length.is_none()));
        if !resizable || old_element != element || old.storage != qualifiers.storage {
            return false;
        }
        if !self.repeats_qualifiers(&old, qualifiers) {
            self.warning(
                name,
                "a redeclaration only gives an array its size, so these qualifiers have no effect".into(),
            );
        }
        if length.is_some() {
            self.check_new_length(ty, old.implicit_length, name);
            self.ir[old.value].ty = ty;
            self.size_arrayed_io(id, name);
        }
        true
    }

    /// Whether the qualifiers say nothing that the variable's declaration has not.
    fn repeats_qualifiers(&self, variable: &Variable, qualifiers: &Qualifiers) -> bool {
        let earlier = self.ir.annotations.get(..variable.annotations_end as usize).unwrap_or_default();
        let own = earlier.iter().rev().take_while(|(target, _)| *target == variable.value);
        let is_known = |item: &super::LayoutItem| {
            let Effect::Decorate(decoration) = item.row.effect else { return true };
            own.clone().any(|(_, annotation)| {
                let word = self.ir.list(annotation.operands).first().and_then(|&word| self.ir.literal_word(word));
                (annotation.decoration, word) == (decoration, item.value)
            })
        };
        variable.marks.contains(qualifiers.marks) && self.layout_items(qualifiers).iter().all(is_known)
    }

    /// Checks an array's size against the indices that were used before it had one.
    pub(super) fn check_new_length(&mut self, ty: Type, used: u32, token: TokenId) {
        if self.array_length(ty).is_some_and(|length| length < used) {
            self.error(token, format!("this size leaves out index {}, which is used earlier", used - 1));
        }
    }

    /// The length of an array that does not depend on specialization constants.
    #[inline]
    pub fn array_length(&self, ty: Type) -> Option<u32> {
        self.ir.bits(self.ir.types.as_array(ty)?.1?).map(|length| length as u32)
    }

    /// `invariant name;` or `precise name;`.
    pub(super) fn requalify(&mut self, qualifiers: &Qualifiers, name: TokenId) {
        let marks = qualifiers.marks;
        let others = Qualifiers { marks: marks - Marks::INVARIANT - Marks::PRECISE, ..*qualifiers };
        if others.has_more_than_precision() || qualifiers.precision != Precision::None {
            return self
                .error(name, "only `invariant` and `precise` can be added to a variable that is already declared");
        }
        let (id, member) = match self.resolve_variable(name) {
            Binding::Variable(id) => (id, None),
            Binding::Member(id, index) => (id, Some(u32::from(index))),
            Binding::Poisoned => return,
            Binding::None => return self.undeclared(name, "the variable"),
            _ => return self.error_about(name, "is not a variable"),
        };
        let Variable { value, storage, used, .. } = *self.variable(id);
        if used && member.is_none() && storage.is_stage_io() {
            self.error_about(name, "is already used, so its qualifiers cannot change");
        }
        if marks.contains(Marks::INVARIANT) {
            self.ensure(self.names.is_global(), name, "`invariant` belongs outside functions");
            self.check_invariant(storage, name);
        }
        self.add_marks(id, member, marks);
        if marks.contains(Marks::PRECISE) && self.ir[value].class().is_some() {
            self.ir[value].flags |= Flags::PRECISE;
        }
    }

    /// Adds marks to a declared variable, or to a member of a block.
    pub(super) fn add_marks(&mut self, id: VariableId, member: Option<u32>, marks: Marks) {
        let value = self.variable(id).value;
        let block = self.ir.types.as_struct(self.ir.types.without_arrays(self.ir[value].ty));
        let old = match block.zip(member) {
            Some((block, index)) => &mut self.structs.member_mut(block, index).marks,
            None => &mut self.variable_mut(id).marks,
        };
        let new = Qualifiers::of(Storage::None, marks - *old);
        *old |= marks;
        self.each_annotation(&new, |parser, annotation| match block.zip(member) {
            Some((block, index)) => parser.ir.types.annotate_member(block, index as usize, annotation),
            None => parser.ir.annotations.push((value, annotation)),
        });
    }
}
