//! The values of promoted variables along structured control flow.
//!
//! A journal records what each scope overwrites, so leaving a scope costs as much as it changed. An edge into a
//! merge point is the list of changes since its structure began, and merging edges makes the `Phi`s.

use halfshade_ir::spv::Op;
use halfshade_ir::{Flags, List, Module, Operand, Value};

use super::Simplifier;
use crate::locals::Locals;

#[derive(Clone, Copy)]
struct Slot {
    /// `None` while the variable is undefined.
    value: Option<Value>,
    /// The scope whose journal has its earlier value.
    logged_in: u32,
    /// Its row in the merge that is under way, if the row names it.
    row: u32,
}

/// The edges into one merge point so far, as a list that is linked backward through [`State::edges`].
#[derive(Clone, Copy, Default)]
pub struct Edges {
    last: u32,
    pub count: u32,
}

#[derive(Default)]
pub struct State {
    slots: Vec<Slot>,
    journal: Vec<(u32, Slot)>,
    changes: Vec<(u32, Option<Value>)>,
    edges: Vec<(List, u32)>,
    /// For the merge that is under way: its locals, and their values on each edge.
    rows: Vec<u32>,
    cells: Vec<Option<Value>>,
}

impl State {
    pub fn reset(&mut self, module: &Module, locals: &Locals) {
        self.slots.clear();
        self.slots.extend(locals.all.iter().map(|local| Slot {
            value: module.operands(local.variable).first().map(|initial| initial.value()),
            logged_in: 0,
            row: 0,
        }));
        self.journal.clear();
        self.changes.clear();
        self.edges.clear();
    }

    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    pub fn roll_back(&mut self, mark: usize) {
        for (local, slot) in self.journal.drain(mark..).rev() {
            self.slots[local as usize] = slot;
        }
    }

    /// Adds an edge from here, where the variables are as the journal has changed them since `mark`.
    pub fn add_edge(&mut self, edges: &mut Edges, mark: usize) {
        let start = self.changes.len();
        self.changes.extend(self.journal[mark..].iter().map(|&(local, _)| (local, self.slots[local as usize].value)));
        self.edges.push((List::since(start, &self.changes), edges.last));
        *edges = Edges { last: self.edges.len() as u32 - 1, count: edges.count + 1 };
    }

    /// Fills `rows` and `cells` for a merge.
    fn tabulate(&mut self, edges: Edges) {
        let (count, mut at) = (edges.count as usize, edges.last);
        self.rows.clear();
        self.cells.clear();
        for column in (0..count).rev() {
            let (changes, previous) = self.edges[at as usize];
            for &(local, value) in &self.changes[changes.range()] {
                let slot = &mut self.slots[local as usize];
                if self.rows.get(slot.row as usize) != Some(&local) {
                    slot.row = self.rows.len() as u32;
                    self.rows.push(local);
                    self.cells.extend(std::iter::repeat_n(slot.value, count));
                }
                self.cells[slot.row as usize * count + column] = value;
            }
            at = previous;
        }
    }
}

impl Simplifier<'_> {
    #[inline]
    pub(super) fn current(&mut self, local: usize) -> Value {
        self.or_undefined(self.b.promotion.slots[local].value, local)
    }

    #[inline]
    fn or_undefined(&mut self, value: Option<Value>, local: usize) -> Value {
        value.unwrap_or_else(|| self.undefined(self.module[self.locals.all[local].variable].ty))
    }

    #[inline]
    pub(super) fn assign(&mut self, local: usize, value: Value) {
        let state = &mut self.b.promotion;
        let slot = &mut state.slots[local];
        if slot.logged_in != self.scope {
            state.journal.push((local as u32, *slot));
        }
        (slot.value, slot.logged_in) = (Some(value), self.scope);
    }

    pub(super) fn phi(&mut self, local: usize, operands: &[Operand]) -> Value {
        let variable = self.module[self.locals.all[local].variable];
        let phi = self.module.add(Op::Phi, variable.ty, variable.flags & Flags::RELAXED, operands);
        self.assign(local, phi);
        self.append(phi)
    }

    /// Joins edges whose changes are rolled back. The values after place `outside` in the new body have gone out of
    /// scope. `loop_start` is the index of the innermost loop that may run earlier code again, or 0.
    pub(super) fn merge(&mut self, edges: Edges, outside: u32, loop_start: u32) {
        self.b.promotion.tabulate(edges);
        let (count, mut operands) = (edges.count as usize, std::mem::take(&mut self.b.operands));
        for row in 0..self.b.promotion.rows.len() {
            let index = self.b.promotion.rows[row] as usize;
            let local = self.locals.all[index];
            if local.last < self.index && local.first >= loop_start {
                continue;
            }
            let cells = &self.b.promotion.cells[row * count..][..count];
            match cells[0] {
                first
                    if cells.iter().all(|&cell| cell == first)
                        && first.is_none_or(|value| self.values[value].position <= outside) =>
                {
                    first.into_iter().for_each(|value| self.assign(index, value));
                }
                _ => {
                    operands.clear();
                    for column in 0..count {
                        operands.push(self.or_undefined(self.b.promotion.cells[row * count + column], index).into());
                    }
                    self.phi(index, &operands);
                }
            }
        }
        self.b.operands = operands;
    }
}
