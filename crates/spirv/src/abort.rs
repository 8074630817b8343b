//! SPV_KHR_abort's message: a struct of a text and values, which the instruction names once more with a layout.

use halfshade_ir::layout::{Layout, Rule};
use halfshade_ir::spv::{Decoration, Op};
use halfshade_ir::{Operand, Type, Value};

use crate::context::{Context, Section};
use crate::types::Form;

impl Context<'_> {
    /// A text is a constant, wherever it stands.
    pub fn write_constant_data(&mut self, value: Value, operands: &[Operand]) {
        let (ty, id) = (self.ty(self.module[value].ty), self.fresh());
        self.b.needs.op(Op::ConstantDataKHR);
        let start = self.open_result(ty, id);
        self.push_operands(operands);
        self.close_in(Section::Globals, Op::ConstantDataKHR, start);
        self.finish_result(value, id, false);
    }

    pub fn write_abort(&mut self, message: Value) {
        let (ty, packed) = (self.module[message].ty, Form::of(Layout::new(Rule::Scalar)));
        for form in [Form::LOGICAL, packed] {
            let text = self.fork(self.module.types.part(ty, 0).unwrap_or(Type::VOID), form);
            if !self.b.encoded_texts.contains(&text) {
                self.b.encoded_texts.push(text);
                self.decorate(text, Decoration::UTFEncodedKHR, &[]);
            }
        }
        self.b.needs.op(Op::AbortKHR);
        let operands = [self.fork(ty, packed), self.id(message)];
        self.terminate(Op::AbortKHR, &operands);
    }
}
