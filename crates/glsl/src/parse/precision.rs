//! Precision qualifiers and their defaults (GLSL 4.60 §4.7).

use halfshade_ir::{Flags, Scalar, Type, TypeKind};

use super::{Parse, Parser, TokenId};
use crate::table::gate::Dialect;
use crate::table::keyword::Keyword;
use crate::token::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// Of literals and of types that have no precision. An operation then takes its other operands'.
    #[default]
    None,
    Low,
    Medium,
    High,
}

impl Precision {
    #[inline]
    pub fn flags(self) -> Flags {
        if matches!(self, Precision::Low | Precision::Medium) { Flags::RELAXED } else { Flags::empty() }
    }
}

/// The `precision` statements that are in scope, by `float`, `int` or an opaque type.
#[derive(Default)]
pub struct Defaults {
    /// One entry for each type that has had a statement.
    current: Vec<(Type, Option<Precision>)>,
    /// What each statement in an open scope hides, and in which entry.
    hidden: Vec<(usize, Option<Precision>)>,
}

impl Defaults {
    pub fn reset(&mut self, dialect: &Dialect) {
        self.current.clear();
        self.hidden.clear();
        if dialect.is_es() && dialect.stage == halfshade_ir::Stage::Fragment {
            self.current.extend([(Type::F32, Some(Precision::None)), (Type::I32, Some(Precision::Medium))]);
        }
    }

    fn set(&mut self, key: Type, precision: Precision) {
        let index = self.current.iter().position(|entry| entry.0 == key).unwrap_or_else(|| {
            self.current.push((key, None));
            self.current.len() - 1
        });
        self.hidden.push((index, self.current[index].1.replace(precision)));
    }

    pub fn mark(&self) -> usize {
        self.hidden.len()
    }

    #[inline]
    pub fn restore(&mut self, mark: usize) {
        while self.hidden.len() > mark
            && let Some((index, precision)) = self.hidden.pop()
        {
            self.current[index].1 = precision;
        }
    }
}

impl Parser {
    /// The type whose `precision` statement covers `ty`, if it can have a precision.
    #[inline]
    pub fn precision_key(&self, ty: Type) -> Option<Type> {
        let ty = self.ir.types.without_arrays(ty);
        match (ty.scalar(), self.ir.types.kind(ty)) {
            (Some(Scalar::F32), _) => Some(Type::F32),
            (Some(Scalar::I32 | Scalar::U32), _) => Some(Type::I32),
            (
                _,
                TypeKind::Image(_) | TypeKind::SampledImage(_) | TypeKind::Sampler { .. } | TypeKind::AtomicCounter,
            ) => Some(ty),
            _ => None,
        }
    }

    /// Desktop GLSL for OpenGL takes precision qualifiers and gives them no meaning.
    fn obeys_precision(&self) -> bool {
        self.dialect.is_es()
            || self.dialect.target.is_vulkan()
            || self.names_extension(crate::extension::Ext::NV_desktop_lowp_mediump)
    }

    /// The precision of a declaration of type `ty` that has the qualifier `written`.
    pub fn declared_precision(&mut self, ty: Type, written: Precision, token: TokenId) -> Precision {
        let Some(key) = self.precision_key(ty) else {
            let is_32_bits = self
                .ir
                .types
                .component(self.ir.types.without_arrays(ty))
                .is_some_and(|s| s != Scalar::Bool && s.bits() == 32);
            if written != Precision::None && ty != Type::ERROR && !is_32_bits && self.obeys_precision() {
                self.error(token, format!("`{}` cannot have a precision qualifier", self.spell(ty)));
            }
            return Precision::None;
        };
        if !self.obeys_precision() {
            return Precision::High;
        }
        if written != Precision::None {
            return written;
        }
        let stated = self.precisions.current.iter().find(|entry| entry.0 == key).and_then(|entry| entry.1);
        let precision = stated.unwrap_or_else(|| self.predeclared_precision(key));
        if precision == Precision::None {
            let name = self.spell(key);
            let hint = format!("write `highp` or `mediump` before it, or add `precision highp {name};`");
            self.relaxable_error(token, format!("`{name}` has no default precision in ESSL"), hint);
            // One report is enough for the many uses of `float`.
            if key == Type::F32 {
                self.precisions.set(key, Precision::Medium);
            }
            return Precision::Medium;
        }
        precision
    }

    fn predeclared_precision(&self, key: Type) -> Precision {
        use halfshade_ir::spv::Dim;
        match self.ir.types.kind(key) {
            _ if !self.dialect.is_es() => Precision::High,
            TypeKind::SampledImage(image) | TypeKind::Image(image) => {
                let plain = !(image.storage || image.arrayed || image.depth || image.multisampled);
                let has_default =
                    plain && image.sampled_type == Scalar::F32 && matches!(image.dim, Dim::Dim2D | Dim::Cube);
                if has_default { Precision::Low } else { Precision::None }
            }
            _ => Precision::High,
        }
    }

    /// `precision highp float;`, after its first word.
    pub(super) fn precision_statement(&mut self) -> Parse<()> {
        let Some(Keyword::Precision(precision)) = self.peek_keyword() else {
            return Err(self.expected("`highp`, `mediump` or `lowp`"));
        };
        self.advance();
        let token = self.position;
        let ty = self.type_specifier()?;
        if self.precision_key(ty) != Some(ty) {
            self.error(token, "a `precision` statement takes `float`, `int` or an opaque type");
        } else if self.ir.types.kind(ty) == TypeKind::AtomicCounter && precision != Precision::High {
            self.error(token, "`atomic_uint` can only be `highp`");
        } else {
            self.precisions.set(ty, precision);
        }
        self.expect(Kind::Semicolon).map(drop)
    }
}
