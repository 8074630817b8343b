//! Qualifiers that glslang lets stand where they mean nothing. They are dropped, with a warning.

use halfshade_ir::{Image, Type, TypeKind};

use super::{Marks, Parser, Precision, Qualifiers, Storage, TokenId};
use crate::table::layout::{Effect, Places};

pub(super) const MEMORY: &str = "memory qualifiers are for images and buffers";
pub(super) const INTERPOLATION: &str = "interpolation and auxiliary qualifiers are for stage inputs and outputs";

impl Parser {
    /// Whether memory qualifiers can be about a variable of this type, whatever its storage.
    pub(super) fn is_memory_handle(&self, ty: Type) -> bool {
        matches!(
            self.ir.types.kind(self.ir.types.without_arrays(ty)),
            TypeKind::Image(Image { storage: true, .. }) | TypeKind::Reference(_) | TypeKind::Opaque { .. }
        )
    }

    fn drop_marks(&mut self, qualifiers: &mut Qualifiers, idle: Marks, reason: &str, token: TokenId) {
        if qualifiers.marks.intersects(idle) {
            qualifiers.marks -= idle;
            self.warning(token, format!("{reason}, and have no effect here"));
        }
    }

    #[cold]
    pub(super) fn tidy_variable(&mut self, mut qualifiers: Qualifiers, ty: Type, name: TokenId) -> Qualifiers {
        if !self.names.is_global() && !self.is_memory_handle(ty) {
            self.drop_marks(&mut qualifiers, Marks::MEMORY - Marks::NON_PRIVATE, MEMORY, name);
        }
        if self.names.is_global() && !qualifiers.storage.is_stage_io() {
            self.drop_marks(&mut qualifiers, Marks::SMOOTH, INTERPOLATION, name);
        }
        if qualifiers.storage == Storage::None {
            self.drop_marks(&mut qualifiers, Marks::CENTROID | Marks::SAMPLE, INTERPOLATION, name);
        }
        qualifiers
    }

    pub(super) fn tidy_result(&mut self, mut qualifiers: Qualifiers, name: TokenId) -> Qualifiers {
        self.drop_marks(&mut qualifiers, Marks::INTERPOLATION | Marks::CENTROID | Marks::SAMPLE, INTERPOLATION, name);
        self.drop_layout(&mut qualifiers, "on a function");
        qualifiers
    }

    pub(super) fn tidy_block(&mut self, mut qualifiers: Qualifiers, name: TokenId) -> Qualifiers {
        if std::mem::take(&mut qualifiers.precision) != Precision::None {
            self.warning(name, "a precision has no effect on a block, only on its members".into());
        }
        if self.layout_item(&qualifiers, Effect::PushConstant).is_some() {
            self.drop_marks(&mut qualifiers, Marks::MEMORY, MEMORY, name);
        }
        qualifiers
    }

    /// The field at this index of the stack, which belongs to a block.
    pub(super) fn tidy_member(&mut self, block: &Qualifiers, index: usize) {
        let mut field = self.structs.fields[index];
        let is_plain = block.storage == Storage::Uniform || block.storage.is_stage_io();
        if is_plain && !self.is_memory_handle(field.ty) {
            self.drop_marks(&mut field.qualifiers, Marks::MEMORY - Marks::NON_PRIVATE, MEMORY, field.token);
        }
        if self.lacks_flat(block.storage, field.qualifiers.marks | block.marks, field.ty)
            && !field.qualifiers.marks.intersects(Marks::INTERPOLATION)
        {
            self.warning(field.token, "an integer or double input cannot be interpolated, so it is made `flat`".into());
            field.qualifiers.marks |= Marks::FLAT;
        }
        field.info.marks = field.qualifiers.marks;
        self.structs.fields[index] = field;
    }

    /// A declaration of a type alone, such as `struct S { ... };`.
    pub(super) fn tidy_type(&mut self, mut qualifiers: Qualifiers, token: TokenId) {
        self.drop_layout(&mut qualifiers, "without a variable");
        if qualifiers.has_more_than_precision() {
            self.warning(token, "qualifiers have no effect without a variable".into());
        }
    }

    fn drop_layout(&mut self, qualifiers: &mut Qualifiers, place: &str) {
        for index in std::mem::take(&mut qualifiers.layout).range() {
            let item = self.layout_items[index];
            if item.row.places.intersects(Places::VARIABLE | Places::BLOCK | Places::MEMBER) {
                self.warning(item.token, format!("`{}` has no effect {place}", item.row.name));
            } else {
                self.error_about(item.token, "belongs in a declaration of qualifiers alone");
            }
        }
    }
}
