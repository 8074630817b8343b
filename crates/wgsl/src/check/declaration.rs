//! Variable and value declarations, structs, aliases and assertions (§6.2.10, §7, §10).

use halfshade_ir::layout::Rule;
use halfshade_ir::spv::{Decoration, StorageClass};
use halfshade_ir::{Block, List, Member, Stage, Type, Value};

use super::attribute::Attributes;
use super::expression::{Expr, ExprKind, Phase, Val};
use super::place::Origin;
use super::types::{Access, Field, Form, Space, Traits, Ty};
use super::{Checker, Entity};
use crate::syntax::{Binding, TokenId};
use crate::{Options, Result};

const BLOCK: Block = Block { rule: Some(Rule::Std430), reference_align: 0 };

impl Checker {
    pub(super) fn declare(
        &mut self,
        binding: Binding,
        templates: usize,
        [typed, initialized]: [bool; 2],
        token: TokenId,
        options: &Options,
    ) -> Result {
        let initializer = initialized.then(|| self.pop());
        let ty = typed.then(|| self.pop()).map(|ty| self.as_type(ty)).transpose()?;
        if let Some(expr @ Expr { kind: ExprKind::Pointer(_) | ExprKind::Handle(_), .. }) = initializer
            && binding == Binding::Let
        {
            return self.let_view(expr, ty);
        }
        let initializer = match (initializer, ty) {
            (Some(expr), Some(ty)) => Some(self.expect(expr, ty)?),
            (Some(expr), None) if binding == Binding::Const => Some(self.value(expr)?),
            (Some(expr), None) => Some(self.concretize(self.value(expr)?)?),
            (None, _) => None,
        };
        let ty = ty.or(initializer.map(|val| val.ty)).unwrap_or(Ty::VOID);
        let expr = match (binding, initializer) {
            (Binding::Const, Some(val)) => {
                self.ensure(
                    val.phase == Phase::Const,
                    val.token,
                    "the initializer of a `const` must be a const-expression",
                )?;
                val.into()
            }
            (Binding::Let, Some(val)) => {
                // The name goes to a value that this declaration has computed, not to one that it only renames.
                if self.ir.code.last() == Some(&val.value)
                    && self.ir.names.last().is_none_or(|last| last.0 != val.value)
                {
                    self.set_name(val.value, token);
                }
                self.record_local(val.value, token, None);
                Expr::runtime(ty, val.value, token)
            }
            (Binding::Override, _) => return self.declare_override(ty, initializer, token, options),
            _ => self.variable(templates, ty, initializer, token)?,
        };
        match self.functions.current {
            Some(_) => self.locals.push(expr),
            None => self.global().entity = Entity::Expr(expr),
        }
        Ok(())
    }

    /// A `let` of a pointer, a texture or a sampler.
    fn let_view(&mut self, expr: Expr, declared: Option<Ty>) -> Result {
        let agrees = |ty: Ty| match expr.kind {
            ExprKind::Pointer(place) => self.types.form(ty) == Form::Pointer(place.space, expr.ty, place.access),
            _ => ty == expr.ty,
        };
        if let Some(ty) = declared.filter(|&ty| !agrees(ty)) {
            return Err(self.mismatch(ty, expr));
        }
        self.locals.push(expr);
        Ok(())
    }

    fn variable(&mut self, templates: usize, ty: Ty, initializer: Option<Val>, token: TokenId) -> Result<Expr> {
        self.ensure(templates <= 2, token, "a `var` takes an address space and an access mode, and no more")?;
        let access = (templates == 2).then(|| self.pop());
        let space =
            (templates > 0).then(|| self.pop()).map(|space| self.space_and_access(space, access)).transpose()?;
        if self.functions.current.is_none() {
            return self.global_variable(space, ty, initializer, token);
        }
        let (space, access) = space.unwrap_or((Space::Function, Access::READ_WRITE));
        self.ensure(
            space == Space::Function,
            token,
            "a variable in a function must be in the `function` address space",
        )?;
        self.check_store_type(space, access, ty, false, token)?;
        let value = initializer.map_or_else(|| self.zero(ty.ir), |val| val.value);
        let variable = self.ir.local_variable(ty.ir);
        self.set_name(variable, token);
        self.record_local(variable, token, None);
        self.store_value(variable, value);
        Ok(Expr { ty, kind: ExprKind::Reference(self.places.add_root(variable, Origin::Local, space, access)), token })
    }

    fn global_variable(
        &mut self,
        space: Option<(Space, Access)>,
        ty: Ty,
        initializer: Option<Val>,
        token: TokenId,
    ) -> Result<Expr> {
        let attributes = std::mem::take(&mut self.attributes);
        let is_handle = matches!(self.types.form(ty), Form::Texture(_) | Form::Sampler { .. });
        let Some((space, access)) = space else {
            if !is_handle {
                let hint = "write `var<private>`, `var<workgroup>`, `var<uniform>` or `var<storage>`";
                return Err(self.syntax.error_with_hint(token, "a module-scope variable needs an address space", hint));
            }
            let variable = self.add_global(StorageClass::UniformConstant, ty.ir, None, &attributes, token)?;
            if self.decorate_texture(variable, ty).contains(Access::WRITE) {
                self.restrict(&[Stage::Fragment, Stage::Compute], token);
            }
            return Ok(Expr { ty, kind: ExprKind::Handle(variable), token });
        };
        self.ensure(!is_handle, token, "a texture or a sampler is declared without an address space")?;
        self.ensure(
            space != Space::Function,
            token,
            "a module-scope variable cannot be in the `function` address space",
        )?;
        self.check_store_type(space, access, ty, false, token)?;
        let may_initialize = space == Space::Private;
        self.ensure(
            may_initialize || initializer.is_none(),
            token,
            "at module scope, only a `private` variable has an initializer",
        )?;
        let is_wrapped = space.is_host_shared() && self.ir.types.as_block(ty.ir).is_none();
        let stored = if is_wrapped { self.wrap(ty.ir, token) } else { ty.ir };
        let value = may_initialize.then(|| initializer.map_or_else(|| self.zero(ty.ir), |val| val.value));
        let variable = self.add_global(
            space.class(),
            stored,
            value.filter(|&value| self.ir[value].is_static()),
            &attributes,
            token,
        )?;
        if let Some(value) = value.filter(|&value| !self.ir[value].is_static()) {
            self.initialize_at_start(variable, value);
        }
        match space {
            Space::Workgroup => self.restrict(&[Stage::Compute], token),
            Space::Storage if access == Access::READ => self.ir.decorate(variable, Decoration::NonWritable, &[]),
            Space::Storage => {
                self.restrict(&[Stage::Fragment, Stage::Compute], token);
                if self.mentions.storage_barrier {
                    self.ir.decorate(variable, Decoration::Coherent, &[]);
                }
            }
            _ => {}
        }
        let mut place = self.places.add_root(variable, Origin::Global(self.declaration), space, access);
        if is_wrapped {
            place = self.places.extend(place, self.ir.u32(0), true);
        }
        Ok(Expr { ty, kind: ExprKind::Reference(place), token })
    }

    /// The block whose one member is a buffer's store type.
    fn wrap(&mut self, ty: Type, token: TokenId) -> Type {
        let text = self.syntax.text(token);
        let (name, member) = (self.ir.add_name(&[text, "_block"].concat()), self.ir.add_name(text));
        let id = self.ir.types.declare_struct(name, Some(BLOCK));
        self.ir.types.define_struct(id, [Member::new(member, ty)]);
        self.ir.types.get_struct(id).ty
    }

    fn add_global(
        &mut self,
        class: StorageClass,
        ty: Type,
        value: Option<Value>,
        attributes: &Attributes,
        token: TokenId,
    ) -> Result<Value> {
        let variable = self.ir.global_variable(class, ty, value);
        self.set_name(variable, token);
        self.record_global(variable, token);
        self.global().variable = Some(variable);
        if !matches!(class, StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer) {
            let has_binding = attributes.group.or(attributes.binding).is_some();
            self.ensure(!has_binding, token, "only buffers, textures and samplers have `@group` and `@binding`")?;
            return Ok(variable);
        }
        let Some((group, binding)) = attributes.group.zip(attributes.binding) else {
            return Err(self.error(token, "a resource variable needs both `@group` and `@binding`"));
        };
        self.ir.decorate(variable, Decoration::DescriptorSet, &[group]);
        self.ir.decorate(variable, Decoration::Binding, &[binding]);
        self.global().binding = Some((group, binding));
        Ok(variable)
    }

    /// Marks a storage texture with its access mode, which it returns.
    pub(super) fn decorate_texture(&mut self, pointer: Value, ty: Ty) -> Access {
        let Form::Texture(texture) = self.types.form(ty) else { return Access::READ };
        match texture.access {
            Access::READ if texture.image.storage => self.ir.decorate(pointer, Decoration::NonWritable, &[]),
            Access::WRITE => self.ir.decorate(pointer, Decoration::NonReadable, &[]),
            Access::READ_WRITE if self.mentions.texture_barrier => self.ir.decorate(pointer, Decoration::Coherent, &[]),
            _ => {}
        }
        texture.access
    }

    pub(super) fn alias(&mut self, token: TokenId) -> Result {
        let expr = self.pop();
        self.global().entity = Entity::Expr(Expr { ty: self.as_type(expr)?, kind: ExprKind::Type, token });
        Ok(())
    }

    pub(super) fn const_assert(&mut self, token: TokenId) -> Result {
        let expr = self.pop();
        let val = self.expect(expr, Ty::BOOL)?;
        self.ensure(val.phase == Phase::Const, val.token, "`const_assert` needs a const-expression")?;
        self.ensure(self.ir.bits(val.value) == Some(1), token, "the assertion is false")?;
        if self.functions.current.is_none() {
            self.global().entity = Entity::Assertion;
        }
        Ok(())
    }

    pub(super) fn struct_member(&mut self, token: TokenId) -> Result {
        let (expr, Attributes { align, size, io, .. }) = (self.pop(), std::mem::take(&mut self.attributes));
        let ty = self.as_type(expr)?;
        let traits = self.types.traits(ty);
        let is_array = matches!(self.types.form(ty), Form::Array(..));
        if traits.intersects(Traits::OPAQUE | Traits::OVERRIDE_SIZED)
            || (traits.contains(Traits::RUNTIME_SIZED) && !is_array)
        {
            return Err(self.error(expr.token, format!("a struct cannot hold `{}`", self.type_name(ty))));
        }
        if let Some(&(earlier, ..)) = self.types.pending.last().filter(|last| last.2.contains(Traits::RUNTIME_SIZED)) {
            return Err(self.error(earlier.token, "a runtime-sized array must be the last member of its struct"));
        }
        if align.is_some() || size.is_some() {
            let extent = self.extent(ty);
            if align.is_some_and(|align| align < extent.align) {
                return Err(
                    self.error(token, format!("`@align` must be at least the {} of the member's type", extent.align))
                );
            }
            self.ensure(
                size.is_none() || !traits.contains(Traits::RUNTIME_SIZED),
                token,
                "a runtime-sized array has no `@size`",
            )?;
            if size.is_some_and(|size| u64::from(size) < extent.size) {
                return Err(self
                    .error(token, format!("`@size` must be at least the {} bytes of the member's type", extent.size)));
            }
        }
        self.check_io(io, ty, token)?;
        let member = Member { align, size, ..Member::new(self.ir.add_name(self.syntax.text(token)), ty.ir) };
        self.types.pending.push((Field { token, ty, io }, member, traits));
        Ok(())
    }

    pub(super) fn structure(&mut self, token: TokenId) -> Result {
        let types = &mut self.types;
        let (start, traits) =
            (types.fields.len(), types.pending.iter().fold(Traits::empty(), |sum, member| sum | member.2));
        types.fields.extend(types.pending.iter().map(|member| member.0));
        let fields = List::since(start, &types.fields);
        for (index, field) in (0..).zip(&types.fields[start..]) {
            if let Some(earlier) = types.members.insert((fields.start, self.syntax.token(field.token).symbol()), index)
            {
                let message = format!("the struct already has a member `{}`", self.syntax.text(field.token));
                return Err(self.syntax.error_with_note(
                    field.token,
                    message,
                    types.fields[start + earlier as usize].token,
                    "it is here",
                ));
            }
        }
        // A struct that ends in a runtime-sized array cannot be wrapped, and is only ever a buffer's whole store type.
        let name = self.ir.add_name(self.syntax.text(token));
        let id = self.ir.types.declare_struct(name, traits.contains(Traits::RUNTIME_SIZED).then_some(BLOCK));
        self.ir.types.define_struct(id, types.pending.iter().map(|member| member.1));
        let ty = types.add(Form::Struct(fields), traits, self.ir.types.get_struct(id).ty);
        self.record_struct(id, token);
        self.check_limits(ty, token)?;
        self.check_locations(fields, token)?;
        self.global().entity = Entity::Expr(Expr { ty, kind: ExprKind::Type, token });
        Ok(())
    }
}
