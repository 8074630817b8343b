//! The rules for the statements that branch (§15.2.6).

use super::graph::{Label, Vertex};
use super::variables::Junction;
use super::{Item, Memory, Uniformity};
use crate::check::Checker;
use crate::syntax::{Behaviors, NodeKind, TokenId};

/// A statement that has been opened, or a short-circuiting operator.
pub struct Frame {
    /// The control flow before it, and whether anything reaches it.
    outer: Vertex,
    was_reachable: bool,
    end: Junction,
    /// Where the current branch starts: its control flow, and the mark of the variables.
    branch: Vertex,
    mark: usize,
    /// The control flow at the ends of all branches so far, and of those up to the last that may jump away.
    all: Vertex,
    diverged: Vertex,
    kind: Kind,
}

enum Kind {
    /// Whether the branch is the final `else`.
    If {
        is_last: bool,
    },
    Switch {
        has_begun: bool,
    },
    /// With each variable's value at the start of an iteration.
    Loop {
        continuing: Junction,
        carried: Vec<(u32, Vertex)>,
    },
}

impl Uniformity {
    fn open(&mut self, kind: Kind, branch: Vertex) {
        let (outer, end, mark) = (self.control, self.variables.junction(), self.variables.mark());
        self.frames.push(Frame {
            outer,
            was_reachable: self.is_reachable,
            end,
            branch,
            mark,
            all: outer,
            diverged: outer,
            kind,
        });
        self.control = branch;
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the parser nests the markers of statements")
    }

    fn condition(&mut self, token: TokenId) -> Vertex {
        let value = self.pop().vertex;
        self.graph.add(Label::Condition, token, &[value])
    }

    /// Control goes from here to the end of the frame at this depth.
    fn arrive(&mut self, depth: Option<usize>) {
        if let Some(depth) = depth.filter(|_| self.is_reachable) {
            self.variables.arrive(&mut self.frames[depth].end, &mut self.graph);
        }
    }

    /// Ends a branch of the innermost frame, and goes back to where that began.
    fn end_branch(&mut self, may_jump: bool) {
        self.arrive(Some(self.frames.len() - 1));
        let Some(frame) = self.frames.last_mut() else { return };
        frame.all = self.graph.join(frame.all, self.control);
        if may_jump {
            frame.diverged = frame.all;
        }
        self.variables.undo(frame.mark);
        (self.control, self.is_reachable) = (frame.branch, frame.was_reachable);
    }

    fn close(&mut self) {
        let Some(frame) = self.frames.pop() else { return };
        let floor = self.frames.last().map_or(0, |outer| outer.mark);
        self.variables.leave(&frame.end, floor, &mut self.graph);
        self.control = if frame.was_reachable { frame.diverged } else { frame.outer };
        self.is_reachable = frame.end.ways > 0;
    }

    pub(super) fn leave_function(&mut self) {
        for &(number, output) in self.outputs.iter().filter(|_| self.is_reachable) {
            self.graph.link(output, self.variables.get(number));
        }
        self.is_reachable = false;
    }

    pub(super) fn end_short_circuit(&mut self) -> Item {
        let right = self.pop();
        self.end_branch(false);
        self.end_branch(false);
        self.close();
        right
    }

    fn innermost(&self, is_target: fn(&Kind) -> bool) -> Option<usize> {
        self.frames.iter().rposition(|frame| is_target(&frame.kind))
    }

    fn arrive_at_continuing(&mut self) {
        let depth = self.innermost(|kind| matches!(kind, Kind::Loop { .. })).filter(|_| self.is_reachable);
        if let Some(Kind::Loop { continuing, .. }) = depth.map(|depth| &mut self.frames[depth].kind) {
            self.variables.arrive(continuing, &mut self.graph);
        }
        self.is_reachable = false;
    }

    pub(super) fn control_flow(&mut self, checker: &Checker, kind: NodeKind, token: TokenId, index: usize) {
        match kind {
            NodeKind::If { .. } | NodeKind::ShortCircuit(_) => {
                let condition = self.condition(token);
                self.open(Kind::If { is_last: false }, condition);
            }
            NodeKind::Else(behaviors) => {
                self.end_branch(behaviors != Behaviors::NEXT);
                self.frame().kind = Kind::If { is_last: true };
            }
            NodeKind::ElseIf => {
                let (condition, mark) = (self.condition(token), self.variables.mark());
                let frame = self.frame();
                (frame.kind, frame.branch, frame.mark) = (Kind::If { is_last: false }, condition, mark);
                self.control = condition;
            }
            NodeKind::EndIf(behaviors) => {
                self.end_branch(behaviors != Behaviors::NEXT);
                if matches!(self.frame().kind, Kind::If { is_last: false }) {
                    self.end_branch(false);
                }
                self.close();
            }
            NodeKind::Switch => {
                let selector = self.condition(token);
                self.open(Kind::Switch { has_begun: false }, selector);
            }
            NodeKind::Case { selectors, .. } => {
                self.drop_items(selectors.into());
                if let Kind::Switch { has_begun: true } =
                    std::mem::replace(&mut self.frame().kind, Kind::Switch { has_begun: true })
                {
                    self.end_branch(false);
                }
            }
            NodeKind::EndSwitch(behaviors) => {
                self.end_branch(behaviors != Behaviors::NEXT);
                self.close();
            }
            NodeKind::Loop { length } => self.begin_loop(checker, index, length as usize),
            NodeKind::While => self.leave_loop_if(token),
            NodeKind::Continuing => self.continuing(),
            NodeKind::EndLoop { behaviors, break_if } => {
                if break_if {
                    self.leave_loop_if(token);
                }
                self.end_loop(behaviors);
            }
            NodeKind::Break => {
                self.arrive(self.innermost(|kind| !matches!(kind, Kind::If { .. })));
                self.is_reachable = false;
            }
            NodeKind::Continue => self.arrive_at_continuing(),
            NodeKind::Return { has_value } => {
                if let Some(value) = has_value.then(|| self.pop()).filter(|_| self.is_reachable) {
                    self.graph.link(self.result, value.vertex);
                }
                self.leave_function();
            }
            _ => {}
        }
    }

    /// Each variable that the loop mentions may carry a value from one iteration to the next.
    fn begin_loop(&mut self, checker: &Checker, index: usize, length: usize) {
        let (iteration, mut carried) = (self.graph.add(Label::None, 0, &[self.control]), Vec::new());
        for node in &checker.syntax.nodes[index + 1..][..length] {
            if let NodeKind::Local(local) = node.kind
                && let Some(&Item { memory: Some(Memory::Local { number, .. }), .. }) = self.locals.get(local as usize)
                && self.variables.get(number) < iteration
            {
                let value = self.graph.add(Label::None, 0, &[self.variables.get(number)]);
                self.variables.set(number, value);
                carried.push((number, value));
            }
        }
        self.graph.work += length + 2 * carried.len();
        let continuing = self.variables.junction();
        self.open(Kind::Loop { continuing, carried }, iteration);
    }

    fn leave_loop_if(&mut self, token: TokenId) {
        let condition = self.condition(token);
        self.arrive(Some(self.frames.len() - 1));
        if self.is_reachable {
            self.control = condition;
        }
    }

    fn continuing(&mut self) {
        self.arrive_at_continuing();
        if let Some(Frame { kind: Kind::Loop { continuing, .. }, mark, .. }) = self.frames.last() {
            self.variables.leave(continuing, *mark, &mut self.graph);
            self.is_reachable = continuing.ways > 0;
        }
    }

    fn end_loop(&mut self, behaviors: Behaviors) {
        let Some(frame) = self.frames.last_mut() else { return };
        if let Kind::Loop { carried, .. } = &frame.kind
            && self.is_reachable
        {
            carried.iter().for_each(|&(number, value)| self.graph.link(value, self.variables.get(number)));
            self.graph.link(frame.branch, self.control);
        }
        if behaviors.contains(Behaviors::RETURN) {
            frame.diverged = self.control;
        }
        self.close();
    }
}
