//! The offsets of atomic counters (GLSL 4.60 §4.4.6).

use halfshade_ir::spv::{Decoration, StorageClass};
use halfshade_ir::{TypeKind, Value};

use super::{Parser, Qualifiers, TokenId};
use crate::resources::Limit;
use crate::table::layout::Effect;

impl Parser {
    /// Places an atomic counter in its buffer, or without one sets where the next goes.
    pub(super) fn atomic_counter_offset(&mut self, qualifiers: &Qualifiers, counter: Option<Value>, token: TokenId) {
        let Some(binding) = self.decoration_value(qualifiers, Decoration::Binding) else {
            return self.error(token, "an atomic counter needs a `binding`");
        };
        self.check_limit(binding.saturating_add(1), Limit::MaxAtomicCounterBindings, token);
        let next = self.interface.counter_offsets.get(&binding).copied().unwrap_or(0);
        let offset = self.layout_value(qualifiers, Effect::Offset).unwrap_or(next);
        self.ensure(offset.is_multiple_of(4), token, "an atomic counter's `offset` must be a multiple of 4");
        let mut size = 0;
        if let Some(counter) = counter {
            let mut ty = self.ir[counter].ty;
            self.require_sized(ty, token);
            size = 4_u32;
            while let TypeKind::Array { element, .. } = self.ir.types.kind(ty) {
                size = size.saturating_mul(self.array_length(ty).unwrap_or(1));
                ty = element;
            }
            let bytes = u64::from(offset)..u64::from(offset) + u64::from(size);
            let is_free = self.claim_bytes(StorageClass::AtomicCounter, binding, bytes, token);
            self.ensure(is_free, token, "this atomic counter overlaps an earlier one");
            self.ir.decorate(counter, Decoration::Offset, &[offset]);
        }
        self.interface.counter_offsets.insert(binding, offset.saturating_add(size));
    }
}
