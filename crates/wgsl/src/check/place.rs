//! Memory views. A reference or a pointer stays a root and a path until it is read, written or passed.

use halfshade_ir::spv::Op;
use halfshade_ir::words::{Offset, Words};
use halfshade_ir::{Operand, Type, Value};

use super::Checker;
use super::expression::{Phase, Val};
use super::types::{Access, Count, Space, Ty};
use crate::Result;
use crate::syntax::TokenId;

#[derive(Clone, Copy)]
pub struct Place {
    pub root: u32,
    /// One more than the index of the last step of its path, or 0.
    pub step: u32,
    /// In a `buffer`: one more than the index of its window, which takes the place of a path. Else 0.
    pub window: u32,
    pub space: Space,
    pub access: Access,
    pub is_component: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// With the index of the declaration.
    Global(u32),
    Local,
    /// With its index among the parameters of all functions.
    Parameter(u32),
}

/// A root identifier (§11.4.1.1).
#[derive(Clone, Copy)]
pub struct Root {
    pub pointer: Value,
    pub origin: Origin,
    /// How the function being checked has accessed it.
    pub accessed: Access,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub previous: u32,
    /// A `u32` that is within bounds.
    pub index: Value,
    pub is_member: bool,
}

/// The bytes of a `buffer` from an offset up to an end.
#[derive(Clone, Copy)]
pub struct Window {
    pub offset: Offset,
    pub end: Value,
}

#[derive(Default)]
pub struct Places {
    pub roots: Vec<Root>,
    steps: Vec<Step>,
    windows: Vec<Window>,
}

impl Places {
    pub fn clear(&mut self) {
        self.roots.clear();
        self.steps.clear();
        self.windows.clear();
    }

    pub fn add_root(&mut self, pointer: Value, origin: Origin, space: Space, access: Access) -> Place {
        self.roots.push(Root { pointer, origin, accessed: Access::empty() });
        Place { root: self.roots.len() as u32 - 1, step: 0, window: 0, space, access, is_component: false }
    }

    #[inline]
    pub fn root(&mut self, place: Place) -> &mut Root {
        &mut self.roots[place.root as usize]
    }

    #[inline]
    pub fn extend(&mut self, place: Place, index: Value, is_member: bool) -> Place {
        self.steps.push(Step { previous: place.step, index, is_member });
        Place { step: self.steps.len() as u32, ..place }
    }

    /// The steps of a path, the last first.
    #[inline]
    pub fn steps(&self, place: Place) -> impl Iterator<Item = Step> {
        let step = |number: u32| Some(self.steps[number.checked_sub(1)? as usize]);
        std::iter::successors(step(place.step), move |last| step(last.previous))
    }

    #[inline]
    pub fn window(&self, place: Place) -> Option<Window> {
        Some(self.windows[place.window.checked_sub(1)? as usize])
    }

    pub fn with_window(&mut self, place: Place, window: Window) -> Place {
        self.windows.push(window);
        Place { window: self.windows.len() as u32, step: 0, ..place }
    }
}

impl Checker {
    /// The part of a `ty` that a `u32` within bounds selects.
    pub(super) fn part(&mut self, place: Place, ty: Ty, index: Value) -> Place {
        let place = Place { is_component: ty.ir.is_vector(), ..place };
        match self.places.window(place) {
            Some(window) => {
                let offset = window.offset.part(&mut self.ir, &mut self.layouts, ty.ir, index);
                self.places.with_window(place, Window { offset, ..window })
            }
            None => self.places.extend(place, index, self.ir.types.as_struct(ty.ir).is_some()),
        }
    }

    /// The IR's pointer to a place that has no window, which is then accessed in this way.
    #[inline]
    pub fn pointer(&mut self, place: Place, ty: Ty, access: Access) -> Value {
        let root = self.places.root(place);
        root.accessed |= access;
        let root = root.pointer;
        if place.step == 0 {
            return root;
        }
        let start = self.operands.len();
        self.operands.extend(self.places.steps(place).map(|step| Operand::from(step.index)));
        self.operands.push(root.into());
        self.operands[start..].reverse();
        let pointer = self.ir.pointer(Op::AccessChain, place.space.class(), ty.ir, &self.operands[start..]);
        self.operands.truncate(start);
        pointer
    }

    #[inline]
    pub fn load(&mut self, place: Place, ty: Ty, token: TokenId) -> Result<Val> {
        if !self.types.is_constructible(ty) {
            return Err(self.not_copyable(ty, "read", token));
        }
        let pointer = self.pointer(place, ty, Access::READ);
        let value = match self.places.window(place) {
            Some(window) => Words(pointer).load(&mut self.ir, &mut self.layouts, ty.ir, window.offset)?,
            None => self.ir.emit(Op::Load, ty.ir, &[pointer.into()]),
        };
        Ok(Val { ty, value, phase: Phase::Runtime, token })
    }

    pub(super) fn store(&mut self, place: Place, val: Val) -> Result {
        let pointer = self.pointer(place, val.ty, Access::WRITE);
        match self.places.window(place) {
            Some(window) => Words(pointer).store(&mut self.ir, &mut self.layouts, val.value, window.offset)?,
            None => self.store_value(pointer, val.value),
        }
        Ok(())
    }

    #[inline]
    pub fn store_value(&mut self, pointer: Value, value: Value) {
        self.ir.effect(Op::Store, &[pointer.into(), value.into()]);
    }

    #[cold]
    pub(super) fn not_copyable(&self, ty: Ty, verb: &str, token: TokenId) -> Box<halfshade_ir::diagnostic::Diagnostic> {
        let mut error =
            self.error(token, format!("`{}` is not constructible, so it cannot be {verb}", self.type_name(ty)));
        if self.types.traits(ty).contains(super::types::Traits::ATOMIC) {
            error.hint = Some("use `atomicLoad` and `atomicStore`".into());
        }
        error
    }

    /// The number of elements of a runtime-sized array.
    pub fn array_length(&mut self, place: Place, ty: Ty) -> Value {
        if let Some(window) = self.places.window(place) {
            let (start, stride) = (window.offset.value(&mut self.ir), self.extent(ty).stride as u32);
            let (bytes, stride) = (self.op(Op::ISub, Type::U32, [window.end, start]), self.ir.u32(stride));
            return self.op(Op::UDiv, Type::U32, [bytes, stride]);
        }
        // It is always a member of the block itself.
        let member = self.places.steps(place).next().and_then(|step| self.ir.bits(step.index)).unwrap_or(0);
        let block = self.places.root(place).pointer;
        self.ir.emit(Op::ArrayLength, Type::U32, &[block.into(), Operand::literal(member as u32)])
    }

    /// A variable of a `buffer` type, with the window on all its bytes.
    pub(super) fn whole_buffer(&mut self, place: Place, bytes: Count) -> Place {
        let end = match bytes {
            Count::Constant(bytes) => self.ir.u32(bytes),
            Count::Override { value, .. } => value,
            Count::Runtime => {
                let factors = [self.array_length(place, Ty::VOID), self.ir.u32(4)];
                self.op(Op::IMul, Type::U32, factors)
            }
        };
        self.places.with_window(place, Window { offset: Offset::default(), end })
    }
}
