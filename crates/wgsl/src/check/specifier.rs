//! The predeclared types and type generators, and which types each address space can hold (§6.9, §7.3).

use std::ops::Range;

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::{Dim, ImageFormat};
use halfshade_ir::{Image, Scalar, Type};

use super::expression::{Expr, ExprKind, Phase};
use super::types::{Access, Count, Form, Space, Texture, TextureClass, Traits, Ty};
use super::{Checker, Entity};
use crate::Result;
use crate::syntax::words::Meaning;
use crate::syntax::{Extensions, Kind, TokenId};

/// How deeply arrays and structs may nest.
const MAX_NESTING: u16 = 127;

impl Checker {
    /// The type that a predeclared name stands for, with these template arguments on the stack.
    pub(super) fn specifier(&mut self, meaning: Meaning, arguments: Range<usize>, token: TokenId) -> Result<Ty> {
        let (least, most, usage) = match meaning {
            Meaning::Unknown => return Err(self.error(token, format!("`{}` is not declared", self.syntax.text(token)))),
            Meaning::Function(_) => return Err(self.uncalled(token)),
            Meaning::Shape(..) | Meaning::Atomic => (1, 1, "<T>"),
            Meaning::Array => (1, 2, "<T, N>` or `array<T>"),
            Meaning::Buffer => (0, 1, "<N>` or `buffer"),
            Meaning::Pointer => (2, 3, "<space, T>` or `ptr<storage, T, access>"),
            Meaning::Texture { class: TextureClass::Sampled | TextureClass::Multisampled, .. } => (1, 1, "<T>"),
            Meaning::Texture { class: TextureClass::Storage, .. } => (2, 2, "<format, access>"),
            _ => self.forbid_templates(arguments.len(), token).map(|()| (0, 0, ""))?,
        };
        if !(least..=most).contains(&arguments.len()) {
            return Err(self.error(token, format!("this type is written `{}{usage}`", self.syntax.text(token))));
        }
        let argument = |this: &Self, index: usize| this.stack[arguments.clone()].get(index).copied();
        let (first, second) = (argument(self, 0).unwrap_or(Expr::nothing(token)), argument(self, 1));
        let form = match meaning {
            Meaning::Numeric(ty) => {
                if ty.scalar() == Some(Scalar::F16) {
                    self.syntax.require(Extensions::F16, token)?;
                }
                return Ok(Ty::of(ty));
            }
            Meaning::Shape(columns, rows) => {
                let scalar = match columns {
                    1 => self.scalar_type(first, |_| true, "a scalar type")?,
                    _ => self.scalar_type(first, Scalar::is_float, "`f32` or `f16`")?,
                };
                return Ok(Ty::of(Type::matrix(scalar, columns.into(), rows.into())));
            }
            Meaning::Atomic => Form::Atomic(self.scalar_type(first, Scalar::is_integer, "`i32` or `u32`")?),
            Meaning::Array => {
                let count =
                    second.map_or(Ok(Count::Runtime), |count| self.count(count, 1, "the length of an array"))?;
                return self.array_type(self.as_type(first)?, count, token);
            }
            Meaning::Buffer if arguments.is_empty() => Form::Buffer(Count::Runtime),
            Meaning::Buffer => {
                let unit = if self.syntax.extensions.contains(Extensions::F16) { 2 } else { 4 };
                Form::Buffer(self.count(first, unit, "the size of a buffer")?)
            }
            Meaning::Pointer => {
                let (space, access) = self.space_and_access(first, argument(self, 2))?;
                let store = self.as_type(second.unwrap_or(first))?;
                self.check_store_type(space, access, store, true, token)?;
                Form::Pointer(space, store, access)
            }
            Meaning::Sampler { comparison } => Form::Sampler { comparison },
            Meaning::Texture { class, dim, arrayed } => {
                Form::Texture(self.texture(class, dim, arrayed, first, second)?)
            }
            _ => return Err(self.error(token, format!("`{}` is not a type or a function", self.syntax.text(token)))),
        };
        Ok(self.intern(form))
    }

    fn scalar_type(&self, expr: Expr, is_allowed: fn(Scalar) -> bool, what: &str) -> Result<Scalar> {
        let scalar = self.as_type(expr)?.scalar().filter(|&scalar| expr.ty.ir.is_scalar() && is_allowed(scalar));
        scalar.ok_or_else(|| self.expected(what, expr))
    }

    fn enumerant<T>(&self, expr: Expr, what: &str, pick: impl FnOnce(Meaning) -> Option<T>) -> Result<T> {
        let picked = if let ExprKind::Enumerant(symbol) = expr.kind { pick(symbol.meaning()) } else { None };
        picked.ok_or_else(|| self.expected(what, expr))
    }

    fn access_mode(&self, expr: Expr) -> Result<Access> {
        self.enumerant(
            expr,
            "an access mode",
            |meaning| if let Meaning::Access(access) = meaning { Some(access) } else { None },
        )
    }

    pub(super) fn space_and_access(&self, space: Expr, access: Option<Expr>) -> Result<(Space, Access)> {
        let pick = |meaning| if let Meaning::Space(space) = meaning { Some(space) } else { None };
        let space = self.enumerant(space, "an address space", pick)?;
        let Some(expr) = access else {
            return Ok((space, if space.is_host_shared() { Access::READ } else { Access::READ_WRITE }));
        };
        let access = self.access_mode(expr)?;
        self.ensure(space == Space::Storage, expr.token, "only the `storage` address space takes an access mode")?;
        self.ensure(access != Access::WRITE, expr.token, "a storage buffer is `read` or `read_write`")?;
        Ok((space, access))
    }

    fn texture(
        &self,
        class: TextureClass,
        dim: Dim,
        arrayed: bool,
        first: Expr,
        second: Option<Expr>,
    ) -> Result<Texture> {
        use TextureClass::*;
        let (format, sampled_type) = match class {
            Sampled | Multisampled => {
                let is_texel = |scalar| matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32);
                (ImageFormat::Unknown, self.scalar_type(first, is_texel, "`f32`, `i32` or `u32`")?)
            }
            Storage => self.enumerant(first, "a texel format", |meaning| match meaning {
                Meaning::Format(format, scalar) => Some((format, scalar)),
                _ => None,
            })?,
            _ => (ImageFormat::Unknown, Scalar::F32),
        };
        let access = second.map_or(Ok(Access::READ), |access| self.access_mode(access))?;
        let (depth, multisampled) =
            (matches!(class, Depth | DepthMultisampled), matches!(class, Multisampled | DepthMultisampled));
        let image = Image { sampled_type, dim, depth, arrayed, multisampled, storage: class == Storage, format };
        Ok(Texture { class, image, access })
    }

    /// A positive multiple of `unit`, given by an override-expression.
    fn count(&mut self, expr: Expr, unit: i128, what: &str) -> Result<Count> {
        let val = self.integer(expr)?;
        let value = self.positive(val, what)?;
        if self.ir.integer(value).is_some_and(|count| count % unit != 0) {
            self.refuse(val.phase, val.token, format!("{what} must be a multiple of {unit}"))?;
        }
        if let Some(count) = self.ir.bits(value).filter(|_| val.phase == Phase::Const) {
            return Ok(Count::Constant(count as u32));
        }
        // Only counts that name the same override are the same.
        let token = self.syntax.token(val.token);
        let is_name = token.kind == Kind::Identifier && self.syntax.token(val.token - 1).kind != Kind::Period;
        let named = is_name.then(|| self.syntax.declaration_of(token.symbol())).flatten().filter(|&declaration| {
            !matches!(self.globals[declaration as usize].entity, Entity::Expr(Expr { kind: ExprKind::Type, .. }))
        });
        let identity = named.map_or(val.token, |declaration| self.syntax.declarations[declaration as usize].token);
        Ok(Count::Override { identity, value })
    }

    pub(super) fn array_type(&mut self, element: Ty, count: Count, token: TokenId) -> Result<Ty> {
        if self.types.traits(element).intersects(Traits::OPAQUE | Traits::RUNTIME_SIZED | Traits::OVERRIDE_SIZED) {
            return Err(self.error(token, format!("an array cannot hold `{}`", self.type_name(element))));
        }
        let ty = self.intern(Form::Array(element, count));
        self.check_limits(ty, token).map(|()| ty)
    }

    pub(super) fn check_limits(&mut self, ty: Ty, token: TokenId) -> Result {
        if self.ir.types.contents(ty.ir).depth > MAX_NESTING {
            return Err(self.error(token, format!("this exceeds the limit of {MAX_NESTING} nested arrays and structs")));
        }
        let extent = self.extent(ty);
        if extent.size.max(extent.stride) > u32::MAX.into() {
            return Err(self.error(token, format!("this type exceeds the limit of {} bytes", u32::MAX)));
        }
        Ok(())
    }

    /// A pointer may also lead to what a view of a `buffer` yields.
    pub fn check_store_type(&self, space: Space, access: Access, ty: Ty, is_pointer: bool, token: TokenId) -> Result {
        let (traits, is_buffer) = (self.types.traits(ty), matches!(self.types.form(ty), Form::Buffer(_)));
        let (has, may_be_viewed) =
            (|wanted| traits.contains(wanted), matches!(space, Space::Uniform | Space::Workgroup));
        let is_view = is_pointer && may_be_viewed && !has(Traits::ATOMIC) && !has(Traits::BOOL);
        let reason = match space {
            Space::Storage | Space::Uniform | Space::Workgroup if is_buffer => None,
            _ if is_buffer => Some("buffers are in `storage`, `uniform` or `workgroup`"),
            _ if has(Traits::OPAQUE) => Some("it is not a plain type"),
            _ if has(Traits::BOOL) && space.is_host_shared() => Some("`bool` is not host-shareable; use `u32`"),
            Space::Immediate if has(Traits::ARRAY) => Some("immediate data has no arrays"),
            Space::Storage | Space::Workgroup if access == Access::READ_WRITE => None,
            _ if has(Traits::ATOMIC) => Some("atomics are in `workgroup` or in `read_write` storage"),
            _ => None,
        };
        let reason = reason.or(match space {
            _ if has(Traits::RUNTIME_SIZED) && space != Space::Storage && !is_view => {
                Some("only `storage` is runtime-sized")
            }
            _ if has(Traits::OVERRIDE_SIZED) && space != Space::Workgroup => {
                Some("only `workgroup` is sized by an override")
            }
            _ => None,
        });
        reason.map_or(Ok(()), |reason| Err(self.not_storable(space, ty, reason, token)))
    }

    #[cold]
    fn not_storable(&self, space: Space, ty: Ty, reason: &str, token: TokenId) -> Box<Diagnostic> {
        self.error(
            token,
            format!("the `{}` address space cannot hold `{}`: {reason}", space.name(), self.type_name(ty)),
        )
    }
}
