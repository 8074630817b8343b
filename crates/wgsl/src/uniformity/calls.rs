//! The rules for calls, and the summary of a function that they use (§15.2.3, §15.2.7).

use halfshade_ir::diagnostic::Diagnostic;

use super::graph::{Label, Vertex};
use super::{Item, START, Scope, Uniformity};
use crate::Result;
use crate::builtins::{Class, Row};
use crate::check::function::Function;
use crate::check::{Checker, Entity};
use crate::syntax::words::Symbol;
use crate::syntax::{Level, Node, TokenId};

/// The call of a built-in function that needs something to be uniform.
#[derive(Clone, Copy)]
pub struct Trigger {
    pub level: Level,
    pub token: TokenId,
    pub class: Class,
    /// It is an argument of that call, and not its control flow, that must be uniform.
    pub is_argument: bool,
}

#[derive(Clone, Copy)]
pub struct Requirement {
    pub vertex: Vertex,
    pub trigger: Trigger,
    /// The call in this function that leads to the trigger, and which of the callee's inputs it is about.
    pub call: TokenId,
    pub input: Vertex,
}

/// Something that a function yields.
#[derive(Clone, Default)]
struct Outcome {
    may_be_non_uniform: bool,
    inputs: Vec<Vertex>,
    /// Indices into the summary's hubs.
    hubs: Vec<u32>,
}

/// A function's inputs are the first vertices of its graph.
#[derive(Clone, Default)]
pub struct Summary {
    required: Vec<(Vertex, Trigger)>,
    /// What several outcomes depend on, so that many outputs of many inputs do not cost their product.
    hubs: Vec<Outcome>,
    result: Outcome,
    /// By the number of a pointer parameter.
    outputs: Vec<(u32, Outcome)>,
}

impl Uniformity {
    /// The arguments are on the stack from `base` on.
    pub(super) fn call(&mut self, checker: &Checker, symbol: Symbol, base: usize, node: Node) -> Item {
        let entity =
            checker.syntax.declaration_of(symbol).map(|declaration| checker.globals[declaration as usize].entity);
        match (entity, symbol.function()) {
            (Some(Entity::Function(index)), _) => Item::value(self.call_function(index as usize, base, node.token)),
            (None, Some(row)) => self.call_builtin(checker, row, base, node),
            _ => Item::value(self.join_arguments(base)),
        }
    }

    fn join_arguments(&mut self, base: usize) -> Vertex {
        self.stack[base..].iter().fold(self.control, |all, argument| self.graph.join(all, argument.vertex))
    }

    fn require(&mut self, requirement: Requirement) {
        if self.is_reachable && requirement.trigger.level != Level::Off {
            self.requirements.push(requirement);
        }
    }

    fn call_builtin(&mut self, checker: &Checker, row: &Row, base: usize, Node { token, filters, .. }: Node) -> Item {
        let (class, is_subgroup_scope) = (row.class, self.scope == Scope::Subgroup);
        let level = match class {
            Class::Barrier if !is_subgroup_scope => Level::Error,
            Class::Derivative if !is_subgroup_scope => filters.derivative_uniformity,
            _ if class.is_subgroup() && is_subgroup_scope => filters.subgroup_uniformity,
            _ => Level::Off,
        };
        let trigger = Trigger { level, token, class, is_argument: false };
        self.require(Requirement { vertex: self.control, trigger, call: token, input: START });
        if let Some(last) =
            self.stack[base..].last().filter(|_| matches!(class, Class::Barrier | Class::SubgroupRelative))
        {
            self.require(Requirement {
                vertex: last.vertex,
                trigger: Trigger { is_argument: true, ..trigger },
                call: token,
                input: START,
            });
        }
        match class {
            Class::View => Item { is_pointer: true, ..self.stack[base].part(self.join_arguments(base)) },
            Class::Const | Class::Barrier => Item::value(self.join_arguments(base)),
            Class::Runtime if !checker.mutable_loads.contains_key(&token) => Item::value(self.join_arguments(base)),
            Class::SubgroupUniform if is_subgroup_scope => Item::value(self.join_arguments(base)),
            _ => Item::value(self.graph.add(Label::Result, token, &[])),
        }
    }

    /// What the caller gives for one of the callee's inputs.
    fn input(&mut self, input: Vertex, base: usize) -> Vertex {
        let Some(index) = input.checked_sub(1) else { return self.control };
        let argument = self.stack[base + index as usize / 2];
        if index % 2 == 0 { argument.vertex } else { self.contents(argument) }
    }

    /// The callee's hubs are the vertices from `hubs` on.
    fn link_outcome(&mut self, vertex: Vertex, outcome: &Outcome, hubs: Vertex, base: usize) {
        for &input in &outcome.inputs {
            let target = self.input(input, base);
            self.graph.link(vertex, target);
        }
        outcome.hubs.iter().for_each(|&hub| self.graph.link(vertex, hubs + hub));
    }

    fn call_function(&mut self, index: usize, base: usize, token: TokenId) -> Vertex {
        let summary = std::mem::take(&mut self.summaries[self.scope as usize][index]);
        for &(input, trigger) in &summary.required {
            let vertex = self.input(input, base);
            self.require(Requirement { vertex, trigger, call: token, input });
        }
        self.graph.work += 2 * summary.required.len();
        let hubs = self.graph.empty() + 1;
        let shared = summary.hubs.iter().map(|outcome| (outcome, [Label::None, Label::WrittenNonUniform]));
        let written = summary.outputs.iter().map(|output| (&output.1, [Label::Written, Label::WrittenNonUniform]));
        let outcomes = shared.chain(written).chain([(&summary.result, [Label::None, Label::Result])]);
        let mut result = hubs;
        for (outcome, labels) in outcomes.clone() {
            result = self.graph.add(labels[usize::from(outcome.may_be_non_uniform)], token, &[self.control]);
        }
        // All outputs depend on the contents from before the call, so none is assigned until all are linked.
        (hubs..).zip(outcomes).for_each(|(vertex, (outcome, _))| self.link_outcome(vertex, outcome, hubs, base));
        for (value, &(number, _)) in (hubs + summary.hubs.len() as Vertex..).zip(&summary.outputs) {
            self.assign(self.stack[base + number as usize], value);
        }
        self.summaries[self.scope as usize][index] = summary;
        result
    }

    /// `None` means that the function takes more steps than are `allowed`.
    pub(super) fn summarize(
        &mut self,
        checker: &Checker,
        function: Function,
        warnings: &mut Vec<Diagnostic>,
        allowed: usize,
    ) -> Result<Option<Summary>> {
        if self.graph.steps() > allowed {
            return Ok(None);
        }
        let (mut summary, last_input) = (Summary::default(), 2 * function.parameters.len);
        self.requirements.sort_by_key(|requirement| requirement.trigger.level);
        self.graph.begin_search();
        for &requirement in &self.requirements {
            if let Some(source) = self.graph.reach(requirement.vertex) {
                let explain = || super::report::explain(&checker.syntax, requirement, &self.graph.path(source));
                if requirement.trigger.level == Level::Error {
                    return Err(explain().into());
                }
                crate::warn(warnings, explain);
            }
            let inputs = self.graph.reached.iter().filter(|&&vertex| vertex <= last_input);
            summary.required.extend(inputs.map(|&input| (input, requirement.trigger)));
        }
        let roots = self.outputs.iter().map(|output| output.1).chain([self.result]);
        let hubs = match self.outputs.len() {
            0 => Vec::new(),
            count => self.graph.make_hubs(roots, last_input + 1, count),
        };
        let mut outcome = |vertex: Vertex| {
            if self.graph.steps() > allowed {
                return Outcome::default();
            }
            self.graph.begin_search();
            let may_be_non_uniform = self.graph.reach(vertex).is_some();
            let inputs = self.graph.reached.iter().copied().filter(|input| (1..=last_input).contains(input)).collect();
            let hubs = self.graph.reached[1..].iter().filter_map(|&reached| self.graph.hub(reached)).collect();
            Outcome { may_be_non_uniform, inputs, hubs }
        };
        summary.hubs = hubs.into_iter().map(&mut outcome).collect();
        summary.result = outcome(self.result);
        summary.outputs = self.outputs.iter().map(|&(number, vertex)| (number, outcome(vertex))).collect();
        Ok((self.graph.steps() <= allowed).then_some(summary))
    }
}
