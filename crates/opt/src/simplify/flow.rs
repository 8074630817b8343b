//! The markers of control flow: folds branches on constants, and keeps track of scopes and of the edges into merges.

use halfshade_ir::spv::Op;
use halfshade_ir::{Operand, Value};

use super::Simplifier;
use super::promotion::Edges;

/// Which operands of an `If`'s `Phi` count.
#[derive(Clone, Copy)]
pub enum Arms {
    Both,
    /// The other arm does not reach its end.
    Reaching(usize),
    /// The `If` is folded away.
    Taken(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Whether the first arm reaches its end, once there has been an `Else`.
    If(Option<bool>),
    /// An `If` on a constant, and whether its `Else` has come.
    Folded(bool, bool),
    Loop,
    Switch,
}

#[derive(Clone, Copy)]
pub struct Frame {
    kind: Kind,
    outer_scope: u32,
    /// The journal's mark and the new body's length, when it began and, for a loop, after its `Phi`s.
    start: (usize, u32),
    body: (usize, u32),
    /// The index in the old body of the innermost loop, which may be this one.
    loop_start: u32,
    /// The scope of a loop's `Phi`s.
    header_scope: u32,
    exits: Edges,
    continues: Edges,
    /// For a switch on a constant: the case that runs.
    chosen: Option<Value>,
}

impl Simplifier<'_> {
    pub(super) fn control(&mut self, marker: Value) {
        match self.module[marker].op {
            Op::If => self.begin_if(marker),
            Op::Else => self.begin_else(marker),
            Op::EndIf => self.end_if(marker),
            Op::Loop => self.begin_loop(marker),
            Op::While => match self.condition(marker) {
                Some(true) => {}
                Some(false) => {
                    self.module[marker].op = Op::Break;
                    self.module.set_operands(marker, &[]);
                    self.jump(marker);
                }
                None => {
                    self.jump(marker);
                    self.reachable = true;
                }
            },
            Op::Continuing => self.begin_continuing(marker),
            Op::EndLoop => self.end_loop(marker),
            Op::BeginSwitch => self.begin_switch(marker),
            Op::Case => self.case(marker),
            Op::EndSwitch => self.end_switch(marker),
            _ => self.jump(marker),
        }
    }

    fn condition(&self, marker: Value) -> Option<bool> {
        self.module.bits(self.module.operands(marker).first()?.value()).map(|bits| bits != 0)
    }

    fn here(&self) -> (usize, u32) {
        (self.b.promotion.mark(), self.out.len() as u32)
    }

    fn loop_start(&self) -> u32 {
        self.b.frames.last().map_or(0, |frame| frame.loop_start)
    }

    fn frame(&self, kind: Kind) -> Frame {
        let (start, loop_start) = (self.here(), if kind == Kind::Loop { self.index } else { self.loop_start() });
        let (exits, continues) = Default::default();
        Frame {
            kind,
            outer_scope: self.scope,
            start,
            body: start,
            loop_start,
            header_scope: 0,
            exits,
            continues,
            chosen: None,
        }
    }

    fn jump(&mut self, jump: Value) {
        let is_continue = self.module[jump].op == Op::Continue;
        let is_target = |frame: &&mut Frame| frame.kind == Kind::Loop || (frame.kind == Kind::Switch && !is_continue);
        if matches!(self.module[jump].op, Op::Break | Op::While | Op::Continue)
            && let Some(frame) = self.b.frames.iter_mut().rev().find(is_target)
        {
            let (edges, mark) =
                if is_continue { (&mut frame.continues, frame.body.0) } else { (&mut frame.exits, frame.start.0) };
            self.b.promotion.add_edge(edges, mark);
        }
        self.append(jump);
        self.reachable = false;
    }

    /// Ends an arm or a case with an edge to the merge, and goes back to how things were at the frame's start.
    fn leave(&mut self, frame: &mut Frame, with_edge: bool) {
        if with_edge {
            self.b.promotion.add_edge(&mut frame.exits, frame.start.0);
        }
        self.b.promotion.roll_back(frame.start.0);
        self.close_scope(frame.outer_scope);
    }

    fn begin_if(&mut self, marker: Value) {
        if let Some(condition) = self.condition(marker) {
            self.reachable = condition;
            return self.b.frames.push(self.frame(Kind::Folded(condition, false)));
        }
        self.append(marker);
        self.b.frames.push(self.frame(Kind::If(None)));
        self.open_scope();
    }

    /// An arm that jumps away adds an edge without changes, since an `If`'s `Phi` always has two operands.
    fn end_arm(&mut self, frame: &mut Frame) {
        if !self.reachable {
            self.b.promotion.roll_back(frame.start.0);
        }
        self.leave(frame, true);
    }

    fn begin_else(&mut self, marker: Value) {
        let Some(mut frame) = self.b.frames.pop() else { return };
        if let Kind::Folded(condition, _) = frame.kind {
            // `exits` counts whether the arm that runs has reached its end.
            frame.exits.count = u32::from(self.reachable);
            (frame.kind, self.reachable) = (Kind::Folded(condition, true), !condition);
        } else {
            self.end_arm(&mut frame);
            (frame.kind, self.reachable) = (Kind::If(Some(self.reachable)), true);
            self.append(marker);
            self.open_scope();
        }
        self.b.frames.push(frame);
    }

    fn end_if(&mut self, marker: Value) {
        let Some(mut frame) = self.b.frames.pop() else { return };
        if let Kind::Folded(condition, has_else) = frame.kind {
            self.reachable |= if condition { frame.exits.count > 0 } else { !has_else };
            self.arms = Arms::Taken(usize::from(!condition));
            return;
        }
        self.end_arm(&mut frame);
        let reaching = match frame.kind {
            Kind::If(Some(first)) => [first, self.reachable],
            _ => {
                self.leave(&mut frame, true);
                [self.reachable, true]
            }
        };
        self.append(marker);
        self.reachable = reaching[0] || reaching[1];
        self.arms = if reaching == [true; 2] { Arms::Both } else { Arms::Reaching(usize::from(reaching[1])) };
        self.merge(frame.exits, frame.start.1, frame.loop_start);
    }

    /// What a `Phi` of the old body comes to.
    pub(super) fn selection_result(&mut self, phi: Value) -> Value {
        let operands = [0, 1].map(|index| self.module.operands(phi)[index].value());
        match self.arms {
            Arms::Taken(arm) => return operands[arm],
            Arms::Both if operands[0] == operands[1] => return operands[0],
            Arms::Both => {}
            Arms::Reaching(arm) => self.module.operands_mut(phi)[1 - arm] = self.undefined(self.module[phi].ty).into(),
        }
        self.append(phi)
    }

    fn begin_loop(&mut self, marker: Value) {
        self.append(marker);
        let mut frame = self.frame(Kind::Loop);
        self.open_scope();
        self.tick(None);
        let locals = self.locals;
        for local in locals.written_in(self.index).iter().map(|&local| local as usize) {
            self.tick(Some(local));
            // One that is declared inside starts each round undefined.
            if locals.all[local].promoted && locals.all[local].first < self.index {
                let initial = self.current(local).into();
                self.phi(local, &[initial, initial]);
                self.values[self.out[self.out.len() - 1]].scratch = local as u32;
            }
        }
        (frame.body, frame.header_scope) = (self.here(), self.scope);
        self.b.frames.push(frame);
        self.open_scope();
    }

    fn begin_continuing(&mut self, marker: Value) {
        let Some(mut frame) = self.b.frames.last().copied() else { return };
        if frame.continues.count == 0 {
            self.append(marker);
            return;
        }
        if self.reachable {
            self.b.promotion.add_edge(&mut frame.continues, frame.body.0);
        }
        self.b.promotion.roll_back(frame.body.0);
        self.close_scope(frame.header_scope);
        self.open_scope();
        self.append(marker);
        self.reachable = true;
        self.merge(frame.continues, frame.body.1, frame.loop_start);
    }

    fn end_loop(&mut self, marker: Value) {
        let Some(mut frame) = self.b.frames.pop() else { return };
        if !self.reachable || self.condition(marker) == Some(true) {
            self.module.set_operands(marker, &[]);
        }
        for position in frame.start.1..frame.body.1 {
            let phi = self.out[position as usize];
            let initial = self.module.operands(phi)[0].value();
            let next = if self.reachable { self.current(self.values[phi].scratch as usize) } else { initial };
            self.module.operands_mut(phi)[1] = next.into();
            if [phi, self.values.resolve(initial)].contains(&self.values.resolve(next)) {
                self.values[phi].replacement = Some(initial);
            }
        }
        self.close_scope(frame.header_scope);
        let has_condition = !self.module.operands(marker).is_empty();
        self.leave(&mut frame, has_condition);
        self.finish(marker, &frame);
    }

    fn finish(&mut self, marker: Value, frame: &Frame) {
        self.append(marker);
        self.reachable = frame.exits.count > 0;
        self.merge(frame.exits, frame.start.1, self.loop_start());
    }

    fn begin_switch(&mut self, marker: Value) {
        let operands = self.module.operands(marker);
        let with_label = |label: Option<u64>| {
            let has_label = |case: &Value| {
                self.module
                    .operands(*case)
                    .iter()
                    .any(|one| one.as_value().and_then(|constant| self.module.bits(constant)) == label)
            };
            operands[2..].iter().map(|case| case.value()).find(has_label)
        };
        let (selector, default) = (self.module.bits(operands[0].value()), with_label(None));
        let chosen = selector.map(|bits| with_label(Some(bits)).or(default));
        if let Some(chosen) = chosen {
            let operands = [operands[0], operands[1], chosen.unwrap_or(marker).into()];
            self.module.set_operands(marker, &operands[..2 + usize::from(chosen.is_some())]);
        }
        self.append(marker);
        let mut frame = Frame { chosen: chosen.map(|case| case.unwrap_or(marker)), ..self.frame(Kind::Switch) };
        if chosen.unwrap_or(default).is_none() {
            self.leave(&mut frame, true);
        }
        self.b.frames.push(frame);
        self.reachable = false;
    }

    /// A switch on a constant keeps its one case, as the default, for the `Break`s inside to leave.
    fn case(&mut self, marker: Value) {
        let Some(mut frame) = self.b.frames.last().copied() else { return };
        match frame.chosen {
            Some(chosen) if chosen != marker => return,
            Some(_) => self.module.set_operands(marker, &[Operand::literal(0)]),
            None => {}
        }
        let mut entries = Edges::default();
        if self.reachable {
            self.b.promotion.add_edge(&mut entries, self.b.promotion.mark());
            self.b.promotion.add_edge(&mut entries, frame.start.0);
        }
        self.leave(&mut frame, false);
        self.append(marker);
        self.open_scope();
        self.reachable = true;
        self.merge(entries, frame.start.1, frame.loop_start);
    }

    fn end_switch(&mut self, marker: Value) {
        let Some(mut frame) = self.b.frames.pop() else { return };
        self.leave(&mut frame, self.reachable);
        self.finish(marker, &frame);
    }
}
