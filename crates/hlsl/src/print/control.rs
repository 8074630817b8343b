//! Control flow. One loop walks a body, with a stack of the blocks that are open.

use halfshade_ir::spv::Op;
use halfshade_ir::{Operand, Scalar, Type, Value};

use super::Printer;
use crate::analysis::{Form, Header, LoopForm, implied_value, is_endless, phis_after};
use crate::message::position_of;

/// DXC refuses brackets that nest more than 256 deep, and an expression may add its own.
const MAX_NESTING: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Block {
    /// The scope of its names.
    mark: usize,
    /// It continues an `else`, whose brace it shares.
    is_chained: bool,
    /// Of an `if`: every arm before this one ends in a jump.
    has_jumped: bool,
    is_in_loop: bool,
    is_case: bool,
}

/// Where the walk through a body is.
struct Walk {
    /// The position of the next instruction.
    next: usize,
    /// Whether the last statement was a jump.
    has_jumped: bool,
    /// Whether the next `if` follows an `else` directly.
    chains: bool,
    result: Type,
}

impl Printer<'_> {
    /// Writes the current body, and returns whether it ends in a jump.
    pub(super) fn statements(&mut self, result: Type) -> bool {
        let mut walk = Walk { next: 0, has_jumped: false, chains: false, result };
        self.b.blocks.clear();
        while let Some(&value) = self.body.get(walk.next).filter(|_| self.error.is_none()) {
            walk.next += 1;
            let (op, operands) = (self.module[value].op, self.module.operands(value));
            match (op, self.plan[value].form) {
                (Op::Locate, _) => self.position = position_of(self.module, value),
                (_, Form::Silent | Form::Inline | Form::Named) | (Op::Variable, Form::Hoisted) => {}
                (_, Form::Parameter) => {
                    self.b.ids[operands[0].value().index()] = self.b.ids[operands[1].value().index()]
                }
                (Op::Phi, _) if !self.plan[value].flag => {}
                (Op::If | Op::Else | Op::EndIf, _) => self.selection(value, &mut walk),
                (Op::Loop | Op::Continuing | Op::EndLoop, _) => self.repetition(value, &mut walk),
                (Op::BeginSwitch | Op::Case | Op::EndSwitch, _) => self.switch(value, &mut walk),
                (Op::While, _) => self.break_unless(operands[0]),
                _ if op.is_jump() => self.jump(value, &mut walk),
                _ => {
                    self.new_line();
                    self.statement(value);
                    walk.has_jumped = false;
                }
            }
        }
        walk.has_jumped
    }

    fn open(&mut self, is_chained: bool, is_loop: bool) {
        let is_in_loop = is_loop || self.b.blocks.last().is_some_and(|outer| outer.is_in_loop);
        self.b.blocks.push(Block {
            mark: self.b.names.mark(),
            is_chained,
            has_jumped: true,
            is_in_loop,
            is_case: false,
        });
        self.depth += usize::from(!is_chained);
        if self.depth - 1 > MAX_NESTING {
            self.fail(format!("control flow nests more deeply than HLSL's limit of {MAX_NESTING}"), None);
        }
    }

    fn close(&mut self) -> Option<Block> {
        let block = self.b.blocks.pop()?;
        self.b.names.release(block.mark);
        if !block.is_chained {
            self.depth -= 1;
            self.new_line();
            put!(self, "}");
        }
        Some(block)
    }

    fn jump(&mut self, value: Value, walk: &mut Walk) {
        let (op, is_last) = (self.module[value].op, walk.next == self.body.len());
        if op == Op::Return && is_last {
            return;
        }
        if op == Op::Return {
            self.copy_outputs();
        }
        self.new_line();
        walk.has_jumped = true;
        match op {
            Op::Break => put!(self, "break;"),
            Op::Continue => put!(self, "continue;"),
            Op::Return | Op::Unreachable => self.return_zero(walk.result),
            Op::ReturnValue => put!(self, "return ", self.module.operands(value)[0], ";"),
            Op::Kill | Op::TerminateInvocation => {
                put!(self, "discard;");
                // A discarded pixel runs on as a helper, and might never leave its loop.
                walk.has_jumped = self.b.blocks.last().is_some_and(|block| block.is_in_loop);
                if walk.has_jumped {
                    self.new_line();
                    self.return_zero(walk.result);
                }
            }
            _ => self.refuse_operation(op),
        }
    }

    fn break_unless(&mut self, condition: Operand) {
        self.new_line();
        put!(self, "if (");
        self.negation(condition);
        put!(self, ") break;");
    }

    /// The positions of the `Else`, or else of the `EndIf`, and of the `EndIf`.
    fn arms(&self, opener: Value) -> (usize, usize) {
        let middle = self.plan[opener].link as usize;
        let has_else = self.module[self.body[middle]].op == Op::Else;
        (middle, if has_else { self.plan[self.body[middle]].link as usize } else { middle })
    }

    /// Calls `write` for each `Phi` that is a variable, after the `EndIf` at a position.
    fn each_merge(&mut self, end: usize, mut write: impl FnMut(&mut Self, Value)) {
        for phi in phis_after(self.module, self.body, end) {
            if self.plan[phi].form != Form::Silent {
                write(self, phi);
            }
        }
    }

    fn selection(&mut self, marker: Value, walk: &mut Walk) {
        let (module, position) = (self.module, walk.next - 1);
        match module[marker].op {
            Op::If => {
                let (middle, end) = self.arms(marker);
                self.each_merge(end, |printer, phi| {
                    printer.new_line();
                    printer.define(phi, |printer| match implied_value(module, marker, phi) {
                        Some(otherwise) => _ = printer.literal(Scalar::Bool, otherwise.into()),
                        None if middle == end => put!(printer, module.operands(phi)[1]),
                        None => printer.zero(module[phi].ty),
                    });
                });
                let is_chained = std::mem::take(&mut walk.chains);
                if !is_chained {
                    self.new_line();
                    put!(self, ["", "[flatten] ", "[branch] ", ""][self.control_mask(marker, 1)]);
                }
                put!(self, "if (", module.operands(marker)[0], ") {");
                self.open(is_chained, false);
                walk.has_jumped = false;
            }
            Op::Else => {
                let end = self.plan[marker].link as usize;
                self.each_merge(end, |printer, phi| printer.merge(phi, 0));
                if let Some(block) = self.b.blocks.last_mut() {
                    block.has_jumped = std::mem::take(&mut walk.has_jumped);
                    self.b.names.release(block.mark);
                }
                walk.chains = self.is_chain(position, end);
                self.depth -= 1;
                self.new_line();
                self.depth += 1;
                put!(self, if walk.chains { "} else " } else { "} else {" });
            }
            _ => {
                let opener = self.body[self.plan[marker].link as usize];
                let has_else = self.arms(opener).0 != position;
                self.each_merge(position, |printer, phi| {
                    if !has_else || implied_value(module, opener, phi).is_none() {
                        printer.merge(phi, has_else.into());
                    }
                });
                walk.has_jumped &= self.close().is_some_and(|block| block.has_jumped) && has_else;
            }
        }
    }

    /// The two lowest bits of a selection or loop control.
    fn control_mask(&self, marker: Value, operand: usize) -> usize {
        self.module.operands(marker).get(operand).and_then(|&mask| self.module.literal_word(mask)).unwrap_or(0) as usize
            & 3
    }

    fn merge(&mut self, phi: Value, arm: usize) {
        self.new_line();
        put!(self, Operand::from(phi), " = ", self.module.operands(phi)[arm], ";");
    }

    fn is_written(&self, value: Value) -> bool {
        !matches!(self.plan[value].form, Form::Silent | Form::Inline)
    }

    /// The position of the next instruction that is written where it stands.
    fn next_written(&self, after: usize) -> usize {
        (after + 1..self.body.len()).find(|&at| self.is_written(self.body[at])).unwrap_or(self.body.len())
    }

    /// Whether one `if`, which declares nothing, is all that lies between two positions.
    fn is_chain(&self, start: usize, end: usize) -> bool {
        let first = self.body[self.next_written(start)];
        self.module[first].op == Op::If
            && self.control_mask(first, 1) == 0
            && self.next_written(self.arms(first).1) == end
            && phis_after(self.module, self.body, end).all(|phi| self.plan[phi].form == Form::Silent)
    }

    fn repetition(&mut self, marker: Value, walk: &mut Walk) {
        let link = |value: Value| self.plan[value].link as usize;
        let mut opener = marker;
        while self.module[opener].op != Op::Loop {
            opener = self.body[link(opener)];
        }
        let (step, end) = (link(opener), link(self.body[link(opener)]));
        let (start, test) = (link(self.body[end]), self.module.operands(self.body[end]).first().copied());
        walk.has_jumped = false;
        let is_counted = marker == opener && is_endless(self.module, &self.body[start + 1..=end]);
        let rounds = is_counted.then(|| self.temporary());
        if let Some(rounds) = rounds {
            self.new_line();
            put!(self, "uint ", rounds, " = 0u;");
        }
        match (self.module[marker].op, self.plan[opener].loop_form) {
            (Op::Loop, LoopForm::Gated) => {
                let gate = self.temporary();
                self.new_line();
                put!(self, "for (bool ", gate, " = false;; ", gate, " = true) {");
                self.open(false, true);
                self.new_line();
                put!(self, "if (", gate, ") {");
                self.open(false, true);
                walk.next = step + 1;
            }
            (Op::Loop, form) => self.loop_header(opener, form, step, end),
            (Op::Continuing, LoopForm::Open) => {}
            (Op::Continuing, form) => {
                self.close();
                if let Some(test) = test.filter(|_| form == LoopForm::DoWhile) {
                    put!(self, " while (", test, ");");
                }
                walk.next = end + 1;
            }
            (_, form) => {
                test.inspect(|&test| self.break_unless(test));
                self.close();
                walk.next = if form == LoopForm::Gated { start + 1 } else { walk.next };
            }
        }
        if let Some(rounds) = rounds {
            self.new_line();
            put!(self, "if (++", rounds, " == 0u) break;");
        }
    }

    fn loop_header(&mut self, opener: Value, form: LoopForm, step: usize, end: usize) {
        let Header { declaration, condition, .. } = self.plan.header(end);
        let condition = condition.map(|at| self.module.operands(self.body[at as usize])[0]);
        self.new_line();
        // `[unroll]` is an error where the count is not known, and the source's hint is only a wish.
        put!(self, if self.control_mask(opener, 0) == 2 { "[loop] " } else { "" });
        self.open(false, true);
        match condition {
            _ if form == LoopForm::DoWhile => put!(self, "do {"),
            _ if form == LoopForm::For && self.next_written(step) != end => {
                put!(self, "for (");
                declaration.inspect(|&at| self.effect(self.body[at as usize]));
                put!(self, ";");
                condition.inspect(|&condition| put!(self, " ", condition));
                let (mut at, mut separator) = (self.next_written(step), "; ");
                while at < end {
                    if self.module[self.body[at]].op != Op::Variable {
                        put!(self, std::mem::replace(&mut separator, ", "));
                        self.step(at, condition);
                    }
                    at = self.next_written(at);
                }
                put!(self, if separator == "; " { ";) {" } else { ") {" });
            }
            Some(condition) => put!(self, "while (", condition, ") {"),
            None => put!(self, "while (true) {"),
        }
    }

    /// A part of the step of a `for`.
    fn step(&mut self, at: usize, condition: Option<Operand>) {
        match *self.module.operands(self.body[at]) {
            [counter, next] if condition.is_some_and(|test| self.plan.is_bounded(self.module, self.body, at, test)) => {
                put!(self, counter);
                self.assignment(counter, next.value(), false);
            }
            _ => self.effect(self.body[at]),
        }
    }

    fn switch(&mut self, marker: Value, walk: &mut Walk) {
        let (module, operands) = (self.module, self.module.operands(marker));
        walk.has_jumped = false;
        if module[marker].op == Op::BeginSwitch {
            self.new_line();
            match self.ty(operands[0]).scalar().map_or(32, Scalar::bits) {
                32 => {
                    put!(self, "switch (");
                    self.anchored(operands[0], false);
                }
                8 | 16 => put!(self, "switch (int(", operands[0], ")"),
                bits => self.refuse(format_args!("a `switch` on an integer of {bits} bits")),
            }
            put!(self, ") {");
            return self.open(false, false);
        }
        // A case has a block of its own if it has any statements, so that no label jumps over a declaration.
        if self.b.blocks.last().is_some_and(|block| block.is_case) {
            self.close();
        }
        if module[marker].op == Op::EndSwitch {
            self.close();
            return;
        }
        for label in operands {
            self.new_line();
            match label.as_value().and_then(|label| Some((module.integer(label)?, module[label].ty))) {
                Some((_, Type::I32 | Type::U32)) => put!(self, "case ", *label, ":"),
                Some((number, _)) => put!(self, format_args!("case {number}:")),
                None => put!(self, "default:"),
            }
        }
        let following = self.body[self.next_written(walk.next - 1)];
        if module[following].op != Op::Case {
            put!(self, " {");
            self.open(false, false);
            self.b.blocks.last_mut().into_iter().for_each(|block| block.is_case = true);
        }
    }
}
