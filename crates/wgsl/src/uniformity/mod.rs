//! Uniformity analysis (§15.2). It runs on one checked function at a time, after those that it calls, and once for
//! each scope that the module's built-in functions need.

mod calls;
mod flow;
mod graph;
mod report;
mod variables;

use std::ops::Range;

use graph::{Graph, Label, Vertex};
use halfshade_ir::Stage;
use halfshade_ir::diagnostic::Diagnostic;

use crate::Result;
use crate::check::budget::MAX_STEPS;
use crate::check::expression::{Expr, ExprKind};
use crate::check::function::Function;
use crate::check::types::{Access, Field, Space};
use crate::check::{Checker, Entity};
use crate::syntax::{Binding, Kind, Node, NodeKind, TokenId};

/// The invocations that must agree. What is uniform in one scope is so in the next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// Or the draw.
    #[default]
    Workgroup,
    Subgroup,
}

/// The control flow at the start of the function. The value and the contents of each parameter follow it.
const START: Vertex = 0;

#[derive(Clone, Copy)]
enum Memory {
    /// In the `function` address space, with the number of the variable or the parameter.
    Local {
        number: u32,
        is_whole: bool,
    },
    /// With the name through which it is reached.
    Mutable(TokenId),
    ReadOnly,
}

/// An expression.
#[derive(Clone, Copy)]
struct Item {
    /// Its value; of a reference or a pointer, its address.
    vertex: Vertex,
    memory: Option<Memory>,
    is_pointer: bool,
}

impl Item {
    fn value(vertex: Vertex) -> Item {
        Item { vertex, memory: None, is_pointer: false }
    }

    /// A reference to a part.
    fn part(self, vertex: Vertex) -> Item {
        let memory = match self.memory {
            Some(Memory::Local { number, .. }) => Some(Memory::Local { number, is_whole: false }),
            memory => memory,
        };
        Item { vertex, memory, is_pointer: false }
    }
}

#[derive(Default)]
pub struct Uniformity {
    /// For each scope and function.
    summaries: [Vec<calls::Summary>; 2],
    scope: Scope,
    graph: Graph,
    variables: variables::Variables,
    locals: Vec<Item>,
    stack: Vec<Item>,
    frames: Vec<flow::Frame>,
    requirements: Vec<calls::Requirement>,
    /// The control flow at the current point, and whether anything reaches it.
    control: Vertex,
    is_reachable: bool,
    result: Vertex,
    /// The number of each pointer parameter into the `function` address space, and its contents on return.
    outputs: Vec<(u32, Vertex)>,
}

impl Uniformity {
    pub fn clear(&mut self) {
        self.summaries.iter_mut().for_each(Vec::clear);
    }

    /// Adds its warnings and its steps to those of the module.
    pub fn analyze(
        &mut self,
        checker: &Checker,
        index: u32,
        nodes: Range<usize>,
        warnings: &mut Vec<Diagnostic>,
        steps: &mut usize,
    ) -> Result {
        let scopes =
            [(Scope::Workgroup, checker.mentions.workgroup_scope), (Scope::Subgroup, checker.mentions.subgroup_scope)];
        for (scope, _) in scopes.into_iter().filter(|scope| scope.1) {
            self.scope = scope;
            let function = checker.functions.list[index as usize];
            self.begin(checker, function);
            let allowed = MAX_STEPS.saturating_sub(*steps);
            for index in nodes.clone() {
                self.node(checker, index);
                if self.graph.steps() > allowed {
                    break;
                }
            }
            self.leave_function();
            let summary = self.summarize(checker, function, warnings, allowed);
            *steps += self.graph.steps();
            let Some(summary) = summary? else { return Err(checker.over_budget(*steps)) };
            let summaries = &mut self.summaries[scope as usize];
            summaries.resize_with(index as usize, Default::default);
            summaries.push(summary);
        }
        Ok(())
    }

    fn begin(&mut self, checker: &Checker, function: Function) {
        self.graph.clear();
        self.variables.reset(checker.locals.len());
        self.locals.clear();
        self.stack.clear();
        self.frames.clear();
        self.requirements.clear();
        self.outputs.clear();
        (0..=2 * function.parameters.len).for_each(|_| _ = self.graph.empty());
        (self.control, self.is_reachable, self.result) = (START, true, self.graph.empty());
        for (number, parameter) in (0..).zip(&checker.functions.parameters[function.parameters.range()]) {
            let mut item = Item::value(1 + 2 * number);
            if let ExprKind::Pointer(place) = checker.locals[number as usize].kind {
                item.is_pointer = true;
                item.memory = Some(match place.space {
                    Space::Function => Memory::Local { number, is_whole: true },
                    _ if place.access.contains(Access::WRITE) => Memory::Mutable(parameter.token),
                    _ => Memory::ReadOnly,
                });
                self.variables.set(number, item.vertex + 1);
                if place.space == Space::Function {
                    self.outputs.push((number, self.graph.empty()));
                }
            } else if let Some(stage) = function.stage {
                let is_uniform = |field: Field| {
                    stage == Stage::Compute
                        && field
                            .io
                            .builtin
                            .and_then(|builtin| builtin.uniform_in)
                            .is_some_and(|scope| scope <= self.scope)
                };
                let whole = Field { token: parameter.token, ty: parameter.ty, io: parameter.io };
                if !(0..).map_while(|index| checker.leaf(whole, index)).all(is_uniform) {
                    item.vertex = self.graph.add(Label::Input, parameter.token, &[]);
                }
            }
            self.locals.push(item);
        }
    }

    fn pop(&mut self) -> Item {
        self.stack.pop().expect("the parser puts a node after its operands")
    }

    fn drop_items(&mut self, count: usize) {
        self.stack.truncate(self.stack.len() - count);
    }

    fn node(&mut self, checker: &Checker, index: usize) {
        let node @ Node { kind, token, load, .. } = checker.syntax.nodes[index];
        let item = match kind {
            NodeKind::Literal => Item::value(self.control),
            NodeKind::Local(number) => {
                let local = self.locals[number as usize];
                Item { vertex: self.graph.join(local.vertex, self.control), ..local }
            }
            NodeKind::Name { symbol, templates } => {
                self.drop_items(templates.into());
                let variable = checker.syntax.declaration_of(symbol).filter(|&declaration| {
                    matches!(
                        checker.globals[declaration as usize].entity,
                        Entity::Expr(Expr { kind: ExprKind::Reference(_), .. })
                    )
                });
                let memory =
                    variable.map(
                        |variable| if checker.is_mutable(variable) { Memory::Mutable(token) } else { Memory::ReadOnly },
                    );
                Item { memory, ..Item::value(self.control) }
            }
            NodeKind::Call { symbol, templates, arguments } => {
                let result = self.call(checker, symbol, self.stack.len() - usize::from(arguments), node);
                self.drop_items(usize::from(templates) + usize::from(arguments));
                result
            }
            NodeKind::Unary(operator) => Item { is_pointer: operator == Kind::And, ..self.pop() },
            NodeKind::Binary(Kind::AndAnd | Kind::OrOr) => self.end_short_circuit(),
            NodeKind::Binary(_) | NodeKind::Index => {
                let (right, left) = (self.pop(), self.pop());
                left.part(self.graph.join(left.vertex, right.vertex))
            }
            NodeKind::Member => {
                let base = self.pop();
                base.part(base.vertex)
            }
            _ => return self.statement(checker, node, index),
        };
        let is_loaded = load && item.memory.is_some() && !item.is_pointer;
        let item = if is_loaded { Item::value(self.contents(item)) } else { item };
        self.stack.push(item);
    }

    /// What a reference or a pointer leads to.
    fn contents(&mut self, view: Item) -> Vertex {
        match view.memory {
            Some(Memory::Local { number, .. }) => self.graph.join(view.vertex, self.variables.get(number)),
            Some(Memory::Mutable(token)) => self.graph.add(Label::Memory, token, &[]),
            _ => view.vertex,
        }
    }

    /// `value` is a vertex of its own, which gets the other dependencies of the assignment.
    fn assign(&mut self, target: Item, value: Vertex) {
        if let Some(Memory::Local { number, is_whole }) = target.memory {
            self.graph.link(value, target.vertex);
            if !is_whole {
                self.graph.link(value, self.variables.get(number));
            }
            self.variables.set(number, value);
        }
    }

    fn statement(&mut self, checker: &Checker, Node { kind, token, .. }: Node, index: usize) {
        match kind {
            NodeKind::Declare { binding, templates, typed, initialized } => {
                let mut item = if initialized { self.pop() } else { Item::value(self.control) };
                self.drop_items(usize::from(templates) + usize::from(typed));
                if item.memory.is_none() {
                    item.vertex = self.graph.add(Label::Assignment, token, &[item.vertex]);
                }
                if binding == Binding::Var {
                    let number = self.locals.len() as u32;
                    self.variables.set(number, item.vertex);
                    item = Item { memory: Some(Memory::Local { number, is_whole: true }), ..Item::value(self.control) };
                }
                self.locals.push(item);
            }
            NodeKind::Reread => {
                let old = self.contents(self.stack[self.stack.len() - 1]);
                self.stack.push(Item::value(old));
            }
            NodeKind::Assign(_) | NodeKind::Increment(_) => {
                let value = self.graph.add(Label::Assignment, token, &[]);
                for _ in 0..1 + usize::from(matches!(kind, NodeKind::Assign(Some(_)))) {
                    let operand = self.pop();
                    self.graph.link(value, operand.vertex);
                }
                let target = self.pop();
                self.assign(target, value);
            }
            NodeKind::Phony | NodeKind::CallStatement | NodeKind::ConstAssert => self.drop_items(1),
            _ => self.control_flow(checker, kind, token, index),
        }
    }
}
