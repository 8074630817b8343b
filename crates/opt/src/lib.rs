//! The optimizer. Each function that stays is rewritten once, callees first:
//!
//! 1. [`inline`] splices in the calls that pay.
//! 2. [`split`] replaces local structs and arrays by their parts.
//! 3. [`simplify`] walks forward: it promotes locals, forwards stores, folds, and merges equal expressions.
//! 4. [`sweep`] drops what no effect depends on, and turns small branches into selections.
//!
//! No instruction is ever moved across another or across control flow, except pure arithmetic out of a small branch.

mod effects;
mod inline;
mod locals;
mod simplify;
mod specialize;
mod split;
mod sweep;
mod values;

use halfshade_ir::{Module, Value};
pub use specialize::specialize;

use crate::values::Values;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Inline only where the module gets no larger.
    pub for_size: bool,
    /// Keep in memory each local whose promotion would need a `Phi`, and keep names: the output is source text.
    pub keep_variables: bool,
    /// Also optimize and keep the functions that no entry point calls.
    pub keep_uncalled: bool,
}

/// Optimizes one module after another, and keeps its buffers between them.
#[derive(Default)]
pub struct Optimizer {
    values: Values,
    calls: inline::Calls,
    locals: locals::Locals,
    simplifier: simplify::Buffers,
    sweeper: sweep::Sweeper,
    /// A pass reads `body` and writes `spare`, and then they swap.
    body: Vec<Value>,
    spare: Vec<Value>,
}

impl Optimizer {
    pub fn run(&mut self, module: &mut Module, options: &Options) {
        self.values.reset(module);
        self.calls.analyze(module, options);
        let memory = effects::MemoryRules::of(module);
        for index in 0..self.calls.order.len() {
            let function = self.calls.order[index];
            self.optimize(module, function, memory, options);
        }
        // An expression on specialization constants is no part of the interface, unless it has a decoration.
        let mut interface = std::mem::take(&mut module.interface);
        interface.retain(|&value| self.values[value].pinned || !module[value].is_static());
        module.interface = interface;
        if !options.keep_variables && module.debug.is_none() {
            let mut names = std::mem::take(&mut module.names);
            names.retain(|&(value, _)| self.values[value].in_interface);
            module.names = names;
        }
    }

    fn optimize(&mut self, module: &mut Module, function: Value, memory: effects::MemoryRules, options: &Options) {
        let Optimizer { values, calls, locals, simplifier, sweeper, body, spare } = self;
        calls.expand(module, values, function, body);
        split::split_aggregates(module, values, body, spare);
        if !options.keep_uncalled && module.entry_points.iter().any(|entry| entry.function == function) {
            locals.adopt_privates(module, values, body);
        }
        locals.analyze(module, values, body, !options.keep_variables);
        simplify::simplify(module, values, locals, simplifier, memory, body, spare);
        sweeper.sweep(module, values, locals, spare, body);
        locals.clear(values);
        module.set_body(function, body);
        calls.note_optimized(module, values, function);
    }
}
