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
}

/// A function's inputs are the first vertices of its graph.
#[derive(Clone, Default)]
pub struct Summary {
    required: Vec<(Vertex, Trigger)>,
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

    fn outcome(&mut self, outcome: &Outcome, labels: [Label; 2], base: usize, token: TokenId) -> Vertex {
        let vertex = self.graph.add(labels[usize::from(outcome.may_be_non_uniform)], token, &[self.control]);
        for &input in &outcome.inputs {
            let target = self.input(input, base);
            self.graph.link(vertex, target);
        }
        vertex
    }

    fn call_function(&mut self, index: usize, base: usize, token: TokenId) -> Vertex {
        let summary = std::mem::take(&mut self.summaries[self.scope as usize][index]);
        for &(input, trigger) in &summary.required {
            let vertex = self.input(input, base);
            self.require(Requirement { vertex, trigger, call: token, input });
        }
        let result = self.outcome(&summary.result, [Label::None, Label::Result], base, token);
        // All outputs depend on the contents from before the call.
        let written = |(_, outcome): &(u32, Outcome)| {
            self.outcome(outcome, [Label::Written, Label::WrittenNonUniform], base, token)
        };
        let values: Vec<Vertex> = summary.outputs.iter().map(written).collect();
        for (&(number, _), value) in summary.outputs.iter().zip(values) {
            self.assign(self.stack[base + number as usize], value);
        }
        self.summaries[self.scope as usize][index] = summary;
        result
    }

    pub(super) fn summarize(
        &mut self,
        checker: &Checker,
        function: Function,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Summary> {
        let (mut summary, last_input) = (Summary::default(), 2 * function.parameters.len);
        self.requirements.sort_by_key(|requirement| requirement.trigger.level);
        self.graph.begin_search();
        for &requirement in &self.requirements {
            if let Some(source) = self.graph.reach(requirement.vertex) {
                let diagnostic = super::report::explain(&checker.syntax, requirement, &self.graph.path(source));
                if requirement.trigger.level == Level::Error {
                    return Err(diagnostic.into());
                }
                warnings.push(diagnostic);
            }
            let inputs = self.graph.reached.iter().filter(|&&vertex| vertex <= last_input);
            summary.required.extend(inputs.map(|&input| (input, requirement.trigger)));
        }
        let mut outcome = |vertex: Vertex| {
            self.graph.begin_search();
            let may_be_non_uniform = self.graph.reach(vertex).is_some();
            let inputs = self.graph.reached.iter().copied().filter(|input| (1..=last_input).contains(input)).collect();
            Outcome { may_be_non_uniform, inputs }
        };
        summary.result = outcome(self.result);
        summary.outputs = self.outputs.iter().map(|&(number, vertex)| (number, outcome(vertex))).collect();
        Ok(summary)
    }
}
