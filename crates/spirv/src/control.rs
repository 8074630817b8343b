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
    /// `phis` is where the header's `OpPhi`s are in [`Flow::header_phis`].
    Loop {
        continuing: Id,
        continues: Edges,
        phis: usize,
    },
    Switch,
}

#[derive(Clone, Copy)]
struct Frame {
    kind: Kind,
    header: Id,
    merge: Id,
    exits: Edges,
}

/// The blocks that branch to one block: 0 for none, or else one more than the index of the last in [`Flow::edges`].
type Edges = usize;

#[derive(Default)]
pub struct Flow {
    frames: Vec<Frame>,
    /// The block being written: 0 after a jump.
    pub block: Id,
    /// Each block that branches, with the earlier ones that have its target.
    edges: Vec<(Id, Edges)>,
    /// The blocks that lead to the latest marker, for its `Phi`s: 0 for an `If`'s arm that jumped away.
    incoming: Vec<Id>,
    /// The `Phi`s of the open loops, with the word of each that awaits its back edge.
    header_phis: Vec<(Value, usize)>,
}

impl Flow {
    /// `edges`, and one from `block` unless that is 0.
    fn with_edge(&mut self, edges: Edges, block: Id) -> Edges {
        self.edges.extend((block != 0).then_some((block, edges)));
        if block != 0 { self.edges.len() } else { edges }
    }

    fn set_incoming(&mut self, mut edges: Edges) {
        self.incoming.clear();
        while let Some(&(block, earlier)) = edges.checked_sub(1).map(|index| &self.edges[index]) {
            self.incoming.push(block);
            edges = earlier;
        }
        self.incoming.reverse();
    }
}

impl Context<'_> {
    fn label(&mut self, id: Id) {
        self.put(Op::Label, &[id]);
        self.b.flow.block = id;
    }

    pub fn terminate(&mut self, op: Op, words: &[u32]) {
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
        self.b.flow.edges.clear();
        self.b.flow.header_phis.clear();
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

    /// `rest` is the code after the marker.
    pub fn write_control(&mut self, value: Value, operands: &[Operand], rest: &[Value]) {
        let condition = |this: &mut Self| this.id(operands[0].value());
        match self.module[value].op {
            Op::If => {
                let condition = condition(self);
                self.begin_if(condition, operands.get(1).map_or(0, |control| control.word()));
            }
            Op::Else => self.begin_else(),
            Op::EndIf | Op::EndSwitch => self.end_selection(),
            Op::Loop => {
                let phis = rest.iter().take_while(|&&phi| self.module[phi].op == Op::Phi).count();
                self.begin_loop(operands, &rest[..phis]);
            }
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
                let incoming = [self.b.flow.frames.last().map_or(0, |frame| frame.header), self.branch(label)];
                self.b.flow.incoming.clear();
                self.b.flow.incoming.extend(incoming);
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
            Op::AbortKHR if operands.len() == 1 && operands[0].as_value().is_some() => {
                self.write_abort(operands[0].value())
            }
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

    fn enter(&mut self, kind: Kind, header: Id, merge: Id, exits: Edges) {
        self.b.flow.frames.push(Frame { kind, header, merge, exits });
        self.within(NESTING, self.b.flow.frames.len());
    }

    /// A merge block must exist even if nothing reaches it.
    fn merge(&mut self, merge: Id) {
        self.label(merge);
        if self.b.flow.incoming.iter().all(|&block| block == 0) {
            self.terminate(Op::Unreachable, &[]);
        }
    }

    /// Where a `Break` from the current block goes.
    fn break_target(&mut self) -> Id {
        let flow = &mut self.b.flow;
        let Some(index) = flow.frames.iter().rposition(|frame| !matches!(frame.kind, Kind::If { .. })) else {
            return self.misplaced();
        };
        flow.frames[index].exits = flow.with_edge(flow.frames[index].exits, flow.block);
        flow.frames[index].merge
    }

    fn continue_target(&mut self) -> Id {
        let flow = &mut self.b.flow;
        for index in (0..flow.frames.len()).rev() {
            if let Kind::Loop { continuing, continues, phis } = flow.frames[index].kind {
                flow.frames[index].kind =
                    Kind::Loop { continuing, continues: flow.with_edge(continues, flow.block), phis };
                return continuing;
            }
        }
        self.misplaced()
    }

    fn begin_if(&mut self, condition: Id, control: u32) {
        let (then, merge) = (self.fresh(), self.fresh());
        self.put(Op::SelectionMerge, &[merge, control]);
        self.put(Op::BranchConditional, &[condition, then, merge]);
        self.enter(Kind::If { else_word: self.b.code.len() - 1, then_end: None }, self.b.flow.block, merge, 0);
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
        let flow = &mut self.b.flow;
        flow.incoming.clear();
        match frame.kind {
            Kind::If { then_end: Some(then_end), .. } => flow.incoming.extend([then_end, last]),
            Kind::If { .. } => flow.incoming.extend([last, frame.header]),
            _ => {
                let exits = flow.with_edge(frame.exits, last);
                flow.set_incoming(exits);
            }
        }
        self.merge(frame.merge);
    }

    pub fn write_phi(&mut self, value: Value, operands: &[Operand]) {
        // Those of a loop's header are written with it.
        if self.slot(value).id != 0 {
            return;
        }
        // The IR carries a value out of its structure with a `Phi`, even where the value dominates what follows.
        let mut reaching = operands.iter().zip(&self.b.flow.incoming).filter(|edge| *edge.1 != 0).map(|edge| *edge.0);
        if let Some(only) = reaching.next().filter(|&first| reaching.all(|other| other == first)) {
            self.slot(value).id = self.id(only.value());
            return;
        }
        let (ty, id) = (self.type_of(value), self.fresh());
        let start = self.open_result(ty, id);
        for (index, operand) in operands.iter().enumerate() {
            if let Some(block) = self.b.flow.incoming.get(index).copied().filter(|&block| block != 0) {
                let incoming = self.id(operand.value());
                self.push_words(&[incoming, block]);
            }
        }
        self.close(Op::Phi, start);
        self.finish_result(value, id, false);
    }

    pub fn begin_loop(&mut self, control: &[Operand], phis: &[Value]) {
        let [header, body, continuing, merge] = [(); 4].map(|()| self.fresh());
        let (entry, first_phi) = (self.branch(header), self.b.flow.header_phis.len());
        self.label(header);
        for &phi in phis {
            let (ty, id, initial) = (self.type_of(phi), self.fresh(), self.id(self.module.operands(phi)[0].value()));
            self.put(Op::Phi, &[ty, id, initial, entry, 0, 0]);
            self.b.flow.header_phis.push((phi, self.b.code.len() - 2));
            self.finish_result(phi, id, false);
        }
        let start = self.open();
        self.push_words(&[merge, continuing]);
        let mask = control.first().and_then(|&mask| self.module.literal_word(mask)).unwrap_or(0);
        self.b.needs.mask(&grammar::LOOP_CONTROLS, mask, "loop control");
        self.push(mask);
        self.push_operands(control.get(1..).unwrap_or_default());
        self.close(Op::LoopMerge, start);
        self.branch(body);
        self.label(body);
        self.enter(Kind::Loop { continuing, continues: 0, phis: first_phi }, header, merge, 0);
    }

    pub fn leave_unless(&mut self, condition: Id) {
        let (next, merge) = (self.fresh(), self.break_target());
        self.put(Op::BranchConditional, &[condition, next, merge]);
        self.label(next);
    }

    pub fn begin_continuing(&mut self) {
        let Some(&Frame { kind: Kind::Loop { continuing, continues, .. }, .. }) = self.b.flow.frames.last() else {
            self.misplaced();
            return;
        };
        let last = self.branch(continuing);
        let edges = self.b.flow.with_edge(continues, last);
        self.b.flow.set_incoming(edges);
        self.label(continuing);
        if edges == 0 {
            // A loop needs its back edge even if nothing reaches it.
            self.branch_back();
        }
    }

    /// Completes the innermost loop's `Phi`s with the current block, which is about to branch to the header.
    fn complete_header(&mut self) -> Id {
        let Some(&Frame { kind: Kind::Loop { phis, .. }, header, .. }) = self.b.flow.frames.last() else {
            return self.misplaced();
        };
        while self.b.flow.header_phis.len() > phis
            && let Some((phi, word)) = self.b.flow.header_phis.pop()
        {
            self.b.code[word] = self.id(self.module.operands(phi)[1].value());
            self.b.code[word + 1] = self.b.flow.block;
        }
        header
    }

    fn branch_back(&mut self) {
        let header = self.complete_header();
        self.branch(header);
    }

    pub fn end_loop(&mut self, condition: Option<Id>) {
        match condition {
            Some(condition) => {
                let (header, merge) = (self.complete_header(), self.break_target());
                self.terminate(Op::BranchConditional, &[condition, header, merge]);
            }
            None => self.branch_back(),
        }
        if let Some(frame) = self.b.flow.frames.pop() {
            self.b.flow.set_incoming(frame.exits);
            self.merge(frame.merge);
        }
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
        let exits = self.b.flow.with_edge(0, if self.b.code[start + 2] == merge { header } else { 0 });
        self.enter(Kind::Switch, header, merge, exits);
    }
}
