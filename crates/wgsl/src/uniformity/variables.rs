//! The assignments that reach each point of a function (§15.2.5).
//!
//! Assignments are logged, so that a branch costs as much as it assigns, however many variables there are.

use halfshade_ir::Map;

use super::graph::{Graph, Vertex};
use crate::check::budget::ENTRY_STEPS;

/// A point where several ways through a statement meet.
pub struct Junction {
    id: u32,
    /// The length of the log where the statement starts.
    start: usize,
    pub ways: u32,
    /// The variables that some way has assigned.
    assigned: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Variable {
    value: Vertex,
    /// One more than the index of its latest entry in the log, or 0.
    logged: usize,
    /// The latest arrival that has seen it.
    arrival: u32,
}

#[derive(Default)]
pub struct Variables {
    /// By the number of the local name.
    variables: Vec<Variable>,
    /// Each variable that has been assigned, as it was before.
    log: Vec<(u32, Variable)>,
    /// No entry before this one in the log can stand for a new assignment.
    floor: usize,
    /// By junction and variable: its value there, and how many ways have assigned it.
    merged: Map<(u32, u32), (Vertex, u32)>,
    counter: u32,
}

impl Variables {
    pub fn reset(&mut self, count: usize) {
        self.variables.clear();
        self.variables.resize(count, Variable::default());
        self.log.clear();
        self.merged.clear();
        (self.floor, self.counter) = (0, 0);
    }

    pub fn get(&self, variable: u32) -> Vertex {
        self.variables[variable as usize].value
    }

    pub fn set(&mut self, variable: u32, value: Vertex) {
        let entry = &mut self.variables[variable as usize];
        if entry.logged <= self.floor {
            self.log.push((variable, *entry));
            entry.logged = self.log.len();
        }
        entry.value = value;
    }

    /// A state to come back to.
    pub fn mark(&mut self) -> usize {
        self.floor = self.log.len();
        self.floor
    }

    pub fn undo(&mut self, mark: usize) {
        for (variable, before) in self.log.drain(mark..).rev() {
            self.variables[variable as usize] = before;
        }
        self.floor = mark;
    }

    pub fn junction(&mut self) -> Junction {
        self.counter += 1;
        Junction { id: self.counter, start: self.mark(), ways: 0, assigned: Vec::new() }
    }

    /// Control goes from here to a junction.
    pub fn arrive(&mut self, junction: &mut Junction, graph: &mut Graph) {
        self.counter += 1;
        junction.ways += 1;
        graph.work += self.log.len() - junction.start;
        for &(variable, _) in &self.log[junction.start..] {
            let entry = &mut self.variables[variable as usize];
            if std::mem::replace(&mut entry.arrival, self.counter) != self.counter {
                let (vertex, ways) = self.merged.entry((junction.id, variable)).or_insert_with(|| {
                    junction.assigned.push(variable);
                    graph.work += ENTRY_STEPS;
                    (graph.empty(), 0)
                });
                graph.link(*vertex, entry.value);
                *ways += 1;
            }
        }
    }

    /// Goes on from a junction. `floor` is the mark of the way that holds its statement.
    pub fn leave(&mut self, junction: &Junction, floor: usize, graph: &mut Graph) {
        self.undo(junction.start);
        self.floor = floor;
        for &variable in &junction.assigned {
            let Some((vertex, ways)) = self.merged.remove(&(junction.id, variable)) else { continue };
            if ways < junction.ways {
                graph.link(vertex, self.get(variable));
            }
            self.set(variable, vertex);
        }
    }
}
