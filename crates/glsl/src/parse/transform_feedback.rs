//! Transform feedback (GLSL 4.60 §4.4.2.1): which outputs are captured, and where.

use halfshade_ir::layout::{Layout, Rule};
use halfshade_ir::spv::{Decoration, ExecutionMode, StorageClass};
use halfshade_ir::{Map, Type, Value};

use super::{Parser, Qualifiers, TokenId};
use crate::resources::Limit;
use crate::table::layout::{Effect, ModeGroup};

#[derive(Default)]
pub struct Feedback {
    /// For each buffer: its stated stride, and how far its outputs reach.
    strides: Map<u32, (Option<u32>, u32)>,
    /// Each output with its buffer.
    outputs: Vec<(Value, u32)>,
    /// The buffer of each built-in variable or block that a redeclaration captures.
    redeclared: Map<Value, u32>,
}

impl Parser {
    /// Takes note of an output's buffer. The members of a block have their own offsets.
    pub(super) fn add_captured_output(
        &mut self,
        output: Value,
        qualifiers: &Qualifiers,
        is_block: bool,
        token: TokenId,
    ) {
        let buffer = self.xfb_buffer(qualifiers);
        if let Some(offset) = self.decoration_value(qualifiers, Decoration::Offset).filter(|_| !is_block) {
            self.capture(buffer, offset, self.ir[output].ty, token);
        }
        self.interface.feedback.outputs.push((output, buffer));
    }

    /// Takes in the redeclaration of a built-in of type `ty`, which is the variable `output` or one of its members.
    pub(super) fn capture_builtin(&mut self, output: Value, ty: Type, qualifiers: &Qualifiers, token: TokenId) {
        let buffer = self.xfb_buffer(qualifiers);
        let Some(offset) = self.decoration_value(qualifiers, Decoration::Offset) else { return };
        self.capture(buffer, offset, ty, token);
        let feedback = &mut self.interface.feedback;
        let earlier = feedback.redeclared.insert(output, buffer);
        if earlier.is_none() {
            feedback.outputs.retain(|&(other, _)| other != output);
            feedback.outputs.push((output, buffer));
        }
        self.ensure(earlier.is_none_or(|earlier| earlier == buffer), token, "a member cannot leave its block's buffer");
    }

    /// The transform feedback buffer of an output. This also takes in its stride, if one is stated.
    pub(super) fn xfb_buffer(&mut self, qualifiers: &Qualifiers) -> u32 {
        let stated = self.layout_item(qualifiers, Effect::Decorate(Decoration::XfbBuffer));
        if let Some(item) = stated {
            self.check_limit(item.value.unwrap_or(0).saturating_add(1), Limit::MaxTransformFeedbackBuffers, item.token);
            self.modes.set_default(ExecutionMode::Xfb, ModeGroup::Alone, None);
        }
        let buffer = stated.and_then(|item| item.value).unwrap_or(self.interface.defaults.xfb_buffer);
        if let Some(item) = self.layout_item(qualifiers, Effect::Decorate(Decoration::XfbStride)) {
            self.check_limit(item.value.unwrap_or(0) / 4, Limit::MaxTransformFeedbackInterleavedComponents, item.token);
            self.modes.set_default(ExecutionMode::Xfb, ModeGroup::Alone, None);
            let old = std::mem::replace(&mut self.interface.feedback.strides.entry(buffer).or_default().0, item.value);
            self.ensure(old.is_none() || old == item.value, item.token, "this buffer already has another `xfb_stride`");
        }
        buffer
    }

    /// Notes that an output is captured at `offset`, and returns where it ends.
    pub(super) fn capture(&mut self, buffer: u32, offset: u32, ty: Type, token: TokenId) -> u32 {
        self.modes.set_default(ExecutionMode::Xfb, ModeGroup::Alone, None);
        let extent = self.layouts.extent(&self.ir, ty, Layout::new(Rule::Scalar));
        self.ensure(
            offset.is_multiple_of(extent.align),
            token,
            "`xfb_offset` must be a multiple of the size of the widest component",
        );
        self.ensure(!self.is_unsized(ty), token, "a captured array needs a size");
        let end = u64::from(offset).saturating_add(extent.size);
        let is_free = self.claim_bytes(StorageClass::Generic, buffer, offset.into()..end, token);
        self.ensure(is_free, token, "this `xfb_offset` overlaps an earlier output");
        let end = end.min(i32::MAX as u64) as u32;
        let reach = &mut self.interface.feedback.strides.entry(buffer).or_default().1;
        *reach = end.next_multiple_of(extent.align).max(*reach);
        end
    }

    /// Gives every output its buffer and that buffer's stride, if the shader captures any.
    pub(super) fn finish_transform_feedback(&mut self) {
        if !self.modes.has(ExecutionMode::Xfb) {
            return;
        }
        self.ir
            .annotations
            .retain(|(_, annotation)| !matches!(annotation.decoration, Decoration::XfbBuffer | Decoration::XfbStride));
        for (value, buffer) in std::mem::take(&mut self.interface.feedback.outputs) {
            let (stated, reach) = self.interface.feedback.strides.get(&buffer).copied().unwrap_or_default();
            if stated.is_some_and(|stride| stride < reach) {
                return self.global_error(
                    format!("the `xfb_stride` of buffer {buffer} is too small"),
                    format!("its outputs take {reach} bytes"),
                );
            }
            self.ir.decorate(value, Decoration::XfbBuffer, &[buffer]);
            self.ir.decorate(value, Decoration::XfbStride, &[stated.unwrap_or(reach)]);
        }
    }
}
