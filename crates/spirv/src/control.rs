//! Turns the IR's structure markers into blocks, branches and merge instructions, and drops the code that cannot run.

use halfshade_ir::spv::Op;
use halfshade_ir::{Operand, SpirvVersion, Type, Value};

use crate::context::{Context, Id, Limit};
use crate::grammar;

const NESTING: Limit = ("levels of nested control flow", 1023);
const CASES: Limit = ("cases in a switch", 16_383);

#[derive(Clone, Copy)]
enum Kind {
    /// `else_word` is where the header names its false target. `then_end` is known from the `Else` on.
    If {
        else_word: usize,
        then_end: Option<Id>,
    },
    Loop {
        continuing: Id,
        continued: bool,
    },
    Switch,
}

#[derive(Clone, Copy)]
struct Frame {
    kind: Kind,
    header: Id,
    merge: Id,
    /// Whether anything branches to the merge block.
    merged: bool,
}

#[derive(Default)]
pub struct Flow {
    frames: Vec<Frame>,
    /// The block being written: 0 after a jump.
    pub block: Id,
    /// The blocks in which the arms of the latest `If` ended: 0 for one that jumped away.
    arms: [Id; 2],
}

impl Context<'_> {
    fn label(&mut self, id: Id) {
        self.put(Op::Label, &[id]);
        self.b.flow.block = id;
    }

    fn terminate(&mut self, op: Op, words: &[u32]) {
        self.put(op, words);
        self.b.flow.block = 0;
    }

    /// Branches, if this point can be reached. Returns the block that does, or 0.
    fn branch(&mut self, target: Id) -> Id {
        let block = self.b.flow.block;
        if block != 0 {
            self.terminate(Op::Branch, &[target]);
        }
        block
    }

    pub fn begin_body(&mut self) {
        self.b.flow.frames.clear();
        let entry = self.fresh();
        self.label(entry);
    }

    pub fn end_body(&mut self, result: Type) {
        if self.b.flow.block == 0 {
            return;
        }
        if result == Type::VOID {
            self.terminate(Op::Return, &[]);
        } else {
            let ty = self.ty(result);
            let undefined = self.compute(Op::Undef, ty, &[]);
            self.terminate(Op::ReturnValue, &[undefined]);
        }
    }

    /// After a jump: the code from the next marker of the innermost open structure on.
    pub fn skip_dead_code<'c>(&self, code: &'c [Value]) -> &'c [Value] {
        if self.b.flow.block != 0 {
            return code;
        }
        let mut depth = 0;
        for (index, &value) in code.iter().enumerate() {
            match self.module[value].op {
                Op::If | Op::Loop | Op::BeginSwitch => depth += 1,
                Op::EndIf | Op::EndLoop | Op::EndSwitch if depth > 0 => depth -= 1,
                Op::Else | Op::EndIf | Op::Continuing | Op::EndLoop | Op::Case | Op::EndSwitch if depth == 0 => {
                    return &code[index..];
                }
                _ => {}
            }
        }
        &[]
    }

    pub fn write_control(&mut self, value: Value, operands: &[Operand]) {
        let condition = |this: &mut Self| this.id(operands[0].value());
        match self.module[value].op {
            Op::If => {
                let condition = condition(self);
                self.begin_if(condition, operands.get(1).map_or(0, |control| control.word()));
            }
            Op::Else => self.begin_else(),
            Op::EndIf | Op::EndSwitch => self.end_selection(),
            Op::Loop => self.begin_loop(operands),
            Op::While => {
                let condition = condition(self);
                self.leave_unless(condition);
            }
            Op::Continuing => self.begin_continuing(),
            Op::EndLoop => {
                let condition = (!operands.is_empty() && self.b.flow.block != 0).then(|| condition(self));
                self.end_loop(condition);
            }
            Op::BeginSwitch => self.begin_switch(value, operands),
            Op::Case => {
                let label = self.slot(value).id;
                self.branch(label);
                self.label(label);
            }
            Op::Break => {
                let merge = self.break_target();
                self.branch(merge);
            }
            Op::Continue => {
                let target = self.continue_target();
                self.branch(target);
            }
            Op::Kill if !self.before(SpirvVersion::V1_6) => self.terminate(Op::TerminateInvocation, &[]),
            op if op.is_jump() => {
                self.write_plain(value, operands);
                self.b.flow.block = 0;
            }
            op => self.fail(format!("{op:?} is not an operation that SPIR-V has")),
        }
    }

    fn misplaced(&mut self) -> Id {
        self.fail("a control-flow marker stands outside its structure");
        0
    }

    fn enter(&mut self, kind: Kind, header: Id, merge: Id, merged: bool) {
        self.b.flow.frames.push(Frame { kind, header, merge, merged });
        self.within(NESTING, self.b.flow.frames.len());
    }

    /// A merge block must exist even if nothing reaches it.
    fn merge(&mut self, merge: Id, reached: bool) {
        self.label(merge);
        if !reached {
            self.terminate(Op::Unreachable, &[]);
        }
    }

    fn break_target(&mut self) -> Id {
        let Some(frame) = self.b.flow.frames.iter_mut().rfind(|frame| !matches!(frame.kind, Kind::If { .. })) else {
            return self.misplaced();
        };
        frame.merged = true;
        frame.merge
    }

    fn continue_target(&mut self) -> Id {
        for frame in self.b.flow.frames.iter_mut().rev() {
            if let Kind::Loop { continuing, continued } = &mut frame.kind {
                *continued = true;
                return *continuing;
            }
        }
        self.misplaced()
    }

    fn begin_if(&mut self, condition: Id, control: u32) {
        let (then, merge) = (self.fresh(), self.fresh());
        self.put(Op::SelectionMerge, &[merge, control]);
        self.put(Op::BranchConditional, &[condition, then, merge]);
        self.enter(Kind::If { else_word: self.b.code.len() - 1, then_end: None }, self.b.flow.block, merge, false);
        self.label(then);
    }

    fn begin_else(&mut self) {
        let Some(frame @ Frame { kind: Kind::If { else_word, .. }, .. }) = self.b.flow.frames.pop() else {
            self.misplaced();
            return;
        };
        let (then_end, label) = (Some(self.branch(frame.merge)), self.fresh());
        self.b.flow.frames.push(Frame { kind: Kind::If { else_word, then_end }, ..frame });
        self.b.code[else_word] = label;
        self.label(label);
    }

    fn end_selection(&mut self) {
        let Some(frame) = self.b.flow.frames.pop() else {
            self.misplaced();
            return;
        };
        let last = self.branch(frame.merge);
        self.b.flow.arms = match frame.kind {
            Kind::If { then_end: Some(then_end), .. } => [then_end, last],
            Kind::If { .. } => [last, frame.header],
            _ => [last, 0],
        };
        self.merge(frame.merge, frame.merged || self.b.flow.arms != [0, 0]);
    }

    pub fn write_phi(&mut self, value: Value, operands: &[Operand]) {
        let (ty, id) = (self.type_of(value), self.fresh());
        let start = self.open_result(ty, id);
        for (operand, block) in operands.iter().zip(self.b.flow.arms).filter(|arm| arm.1 != 0) {
            let incoming = self.id(operand.value());
            self.push_words(&[incoming, block]);
        }
        self.close(Op::Phi, start);
        self.finish_result(value, id, false);
    }

    pub fn begin_loop(&mut self, control: &[Operand]) {
        let [header, body, continuing, merge] = [(); 4].map(|()| self.fresh());
        self.branch(header);
        self.label(header);
        let start = self.open();
        self.push_words(&[merge, continuing]);
        let mask = control.first().and_then(|&mask| self.module.literal_word(mask)).unwrap_or(0);
        self.b.needs.mask(&grammar::LOOP_CONTROLS, mask, "loop control");
        self.push(mask);
        self.push_operands(control.get(1..).unwrap_or_default());
        self.close(Op::LoopMerge, start);
        self.branch(body);
        self.label(body);
        self.enter(Kind::Loop { continuing, continued: false }, header, merge, false);
    }

    pub fn leave_unless(&mut self, condition: Id) {
        let (next, merge) = (self.fresh(), self.break_target());
        self.put(Op::BranchConditional, &[condition, next, merge]);
        self.label(next);
    }

    pub fn begin_continuing(&mut self) {
        let Some(&Frame { kind: Kind::Loop { continuing, continued }, header, .. }) = self.b.flow.frames.last() else {
            self.misplaced();
            return;
        };
        let reached = self.branch(continuing) != 0 || continued;
        self.label(continuing);
        if !reached {
            // A loop needs its back edge even if nothing reaches it.
            self.branch(header);
        }
    }

    pub fn end_loop(&mut self, condition: Option<Id>) {
        let Some(frame) = self.b.flow.frames.pop() else {
            self.misplaced();
            return;
        };
        if let Some(condition) = condition {
            self.terminate(Op::BranchConditional, &[condition, frame.header, frame.merge]);
        }
        self.branch(frame.header);
        self.merge(frame.merge, frame.merged || condition.is_some());
    }

    /// The targets are listed in the order of their blocks, as SPIR-V asks of cases that fall through.
    fn begin_switch(&mut self, value: Value, operands: &[Operand]) {
        let module = self.module;
        let (selector, merge, header) = (self.id(operands[0].value()), self.fresh(), self.b.flow.block);
        let integer = module[operands[0].value()].ty.scalar().filter(|scalar| scalar.is_integer());
        self.demand_arithmetic(value);
        self.put(Op::SelectionMerge, &[merge, operands[1].word()]);
        let (start, mut count) = (self.open(), 0);
        self.push_words(&[selector, merge]);
        for case in &operands[2..] {
            let label = self.define(case.value());
            for operand in module.operands(case.value()) {
                let Some(constant) = operand.as_value() else {
                    self.b.code[start + 2] = label;
                    continue;
                };
                let (Some(number), Some(scalar)) = (module.integer(constant), integer) else {
                    return self.fail("a switch needs an integer selector and constant integer cases");
                };
                self.push_number(scalar, number as u64);
                self.push(label);
                count += 1;
            }
        }
        self.within(CASES, count);
        self.close(Op::Switch, start);
        self.b.flow.block = 0;
        self.enter(Kind::Switch, header, merge, self.b.code[start + 2] == merge);
    }
}
