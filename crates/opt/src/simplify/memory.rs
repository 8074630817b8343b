//! Loads and stores: of promoted variables, which vanish, and of memory, whose last known value is reused.
//!
//! Each local has a clock that ticks at every write to it. All other writable memory shares one, since any two
//! bindings may be one buffer. What was read or written at the same time on the clock is still there.

use halfshade_ir::spv::Op;
use halfshade_ir::{Flags, Operand, Value};

use super::Simplifier;
use crate::effects::is_plain_data;
use crate::locals::Locals;

#[derive(Clone, Copy)]
struct Known {
    pointer: Value,
    value: Value,
    time: u32,
    scope: u32,
}

#[derive(Default)]
pub struct State {
    /// A pointer's `scratch` is its index here, if the entry there names it.
    known: Vec<Known>,
    local_clocks: Vec<u32>,
    shared_clock: u32,
    /// The variables and undefined values that go at the start of the function.
    pub hoisted: Vec<Value>,
    path: Vec<Operand>,
}

impl State {
    pub fn reset(&mut self, locals: &Locals) {
        self.known.clear();
        self.local_clocks.clear();
        self.local_clocks.resize(locals.all.len(), 0);
    }
}

impl Simplifier<'_> {
    /// The promoted local that a pointer leads into.
    #[inline]
    pub(super) fn promoted(&self, pointer: Value) -> Option<usize> {
        Locals::of(self.module, self.values, pointer).filter(|&local| self.locals.all[local].promoted)
    }

    pub(super) fn declare(&mut self, variable: Value) {
        match self.promoted(variable) {
            Some(_) => {}
            None if self.reachable => _ = self.append(variable),
            None => self.b.memory.hoisted.push(variable),
        }
    }

    /// The time on a pointer's clock, unless what it points to can change at any moment.
    fn time(&self, pointer: Value) -> Option<u32> {
        match Locals::of(self.module, self.values, pointer) {
            Some(local) => Some(self.b.memory.local_clocks[local]),
            None if self.rules.is_immutable(self.module, pointer) => Some(0),
            None => (!self.rules.is_watched).then_some(self.b.memory.shared_clock),
        }
    }

    pub(super) fn tick(&mut self, local: Option<usize>) {
        let memory = &mut self.b.memory;
        let clock = local.map_or(&mut memory.shared_clock, |local| &mut memory.local_clocks[local]);
        *clock = clock.wrapping_add(1);
    }

    /// Forgets what an instruction of unknown effect may change.
    pub(super) fn clobber(&mut self, instruction: Value) {
        self.tick(None);
        for index in 0..self.module.operands(instruction).len() {
            if let Some(pointer) = self.module.operands(instruction)[index].as_value() {
                self.tick(Locals::of(self.module, self.values, pointer));
            }
        }
    }

    fn remember(&mut self, pointer: Value, value: Value) {
        if let Some(time) = self.time(pointer).filter(|_| is_plain_data(self.module, value)) {
            self.values[pointer].scratch = self.b.memory.known.len() as u32;
            self.b.memory.known.push(Known { pointer, value, time, scope: self.scope });
        }
    }

    fn recall(&self, pointer: Value) -> Option<Value> {
        let known =
            self.b.memory.known.get(self.values[pointer].scratch as usize).filter(|known| known.pointer == pointer)?;
        (self.b.scopes[known.scope as usize] && Some(known.time) == self.time(pointer)).then_some(known.value)
    }

    /// Operands for a `CompositeExtract` or `CompositeInsert`: `head`, and the constant path of a pointer.
    fn with_path(&mut self, head: &[Value], mut pointer: Value) -> Vec<Operand> {
        let mut operands = std::mem::take(&mut self.b.memory.path);
        operands.clear();
        while self.module[pointer].op == Op::AccessChain {
            let chain = self.module.operands(pointer);
            operands.extend(
                chain[1..]
                    .iter()
                    .rev()
                    .map(|index| Operand::literal(self.module.bits(index.value()).unwrap_or(0) as u32)),
            );
            pointer = chain[0].value();
        }
        operands.extend(head.iter().rev().map(|&value| Operand::from(value)));
        operands.reverse();
        operands
    }

    pub(super) fn load(&mut self, load: Value) -> Value {
        let (pointer, instruction) = (self.module.operands(load)[0].value(), self.module[load]);
        let Some(local) = self.promoted(pointer) else {
            if let Some(value) = self.recall(pointer).filter(|_| !self.values[load].pinned) {
                return value;
            }
            self.remember(pointer, load);
            return self.append(load);
        };
        let whole = self.current(local);
        if self.module[pointer].op == Op::Variable {
            return whole;
        }
        let operands = self.with_path(&[whole], pointer);
        let part = self.compute(Op::CompositeExtract, instruction.ty, instruction.flags & Flags::RELAXED, &operands);
        self.b.memory.path = operands;
        part
    }

    pub(super) fn store(&mut self, store: Value) {
        let [pointer, mut value] = [0, 1].map(|index| self.module.operands(store)[index].value());
        let Some(local) = self.promoted(pointer) else {
            self.tick(Locals::of(self.module, self.values, pointer));
            self.remember(pointer, value);
            self.append(store);
            return;
        };
        if self.module[pointer].op != Op::Variable {
            let (whole, variable) = (self.current(local), self.module[self.locals.all[local].variable]);
            let operands = self.with_path(&[value, whole], pointer);
            value = self.compute(Op::CompositeInsert, variable.ty, variable.flags & Flags::RELAXED, &operands);
            self.b.memory.path = operands;
        }
        self.assign(local, value);
    }
}
