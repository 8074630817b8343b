//! Checks declarations and lowers them to IR, in one run over their nodes.

mod access;
mod alias;
mod attribute;
pub mod budget;
mod builtin_values;
mod call;
mod construct;
pub mod convert;
mod debug;
mod declaration;
mod entry;
pub mod expression;
pub mod function;
pub mod operator;
mod overrides;
pub mod place;
mod specifier;
pub mod stage_io;
mod statement;
pub mod types;
mod zeroing;

use std::ops::Range;

use expression::{Expr, ExprKind, Phase, Val};
use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::layout::Layouts;
use halfshade_ir::{Builder, Map, Operand, Stage, Value};
use types::{Access, Ty};

use crate::builtins::Mentions;
use crate::syntax::{Node, NodeKind, Syntax, TokenId};
use crate::uniformity::Uniformity;
use crate::{Options, Result};

/// Checking stops after errors in so many declarations.
const MAX_ERRORS: usize = 100;
/// How many nodes are checked between two looks at the budget.
const BUDGET_INTERVAL: usize = 16;
/// SPIR-V's number for WGSL.
const SOURCE_LANGUAGE: u32 = 10;
pub const STAGES: [Stage; 3] = [Stage::Vertex, Stage::Fragment, Stage::Compute];

#[derive(Clone, Copy, Default)]
pub enum Entity {
    /// Not checked yet, or faulty.
    #[default]
    Unchecked,
    Assertion,
    Expr(Expr),
    /// An override that is computed when the shader starts, and the variable that holds it.
    Computed(Ty, Value),
    Function(u32),
}

/// What is known of a module-scope declaration.
#[derive(Default)]
pub struct Global {
    pub entity: Entity,
    /// For each of [`STAGES`], something in the declaration that it does not allow.
    forbidden: [Option<TokenId>; 3],
    /// A fault that counts only if an entry point of the output uses the declaration.
    pipeline_error: Option<Box<Diagnostic>>,
    /// The IR variable, and its group and binding.
    variable: Option<Value>,
    binding: Option<(u32, u32)>,
    needs_initializer: bool,
    /// The latest search that reached it.
    visit: u32,
}

#[derive(Default)]
pub struct Checker {
    pub syntax: Syntax,
    pub ir: Builder,
    pub diagnostics: Vec<Diagnostic>,
    pub types: types::Types,
    pub layouts: Layouts,
    pub globals: Vec<Global>,
    pub functions: function::Functions,
    pub places: place::Places,
    /// What the local names of the function stand for.
    pub locals: Vec<Expr>,
    pub stack: Vec<Expr>,
    /// The operands of the instruction that is being put together.
    pub operands: Vec<Operand>,
    pub mentions: Mentions,
    /// The calls of `textureLoad` in this function that read a read-write texture.
    pub mutable_loads: Map<TokenId, ()>,
    declaration: u32,
    /// How many short-circuiting operators keep the current expression from being evaluated.
    unevaluated: u32,
    attributes: attribute::Attributes,
    flow: statement::Flow,
    entry: entry::Entry,
    overrides: overrides::Overrides,
    aliases: alias::Aliases,
    budget: budget::Budget,
    /// What abstract arrays have been converted to, and whether that was unevaluated, which hides its faults.
    conversions: Map<(Value, Ty, bool), Value>,
    /// The variables that hold the constants which are indexed at run time.
    tables: Map<Value, Value>,
    uniformity: Uniformity,
}

impl Checker {
    fn reset(&mut self) {
        self.ir.clear();
        self.budget = Default::default();
        self.ir.source_language = (SOURCE_LANGUAGE, 0);
        self.types.clear();
        self.layouts.clear();
        self.globals.clear();
        self.globals.resize_with(self.syntax.declarations.len(), Global::default);
        self.functions.clear();
        self.places.clear();
        self.overrides.clear();
        self.aliases.reset(self.syntax.uses.len());
        self.conversions.clear();
        self.tables.clear();
        self.uniformity.clear();
        self.entry.reset();
        self.mentions = Mentions::of(&self.syntax);
    }

    pub fn check_module(&mut self, options: &Options) -> Result {
        self.reset();
        self.begin_recording(options.debug_info);
        let mut errors = 0;
        for position in 0..self.syntax.order.len() {
            let declaration = self.syntax.order[position];
            let is_faulty = |used: u32| matches!(self.globals[used as usize].entity, Entity::Unchecked);
            if errors > 0 && self.syntax.dependencies(declaration).any(is_faulty) {
                continue;
            }
            let nodes = self.syntax.declarations[declaration as usize].nodes.range();
            self.begin(declaration);
            if let Err(error) = self.run(nodes, options) {
                if errors == MAX_ERRORS {
                    return Err(Diagnostic::error(None, format!("stopping at the limit of {MAX_ERRORS} errors")).into());
                }
                if self.is_over_budget() {
                    return Err(error);
                }
                self.diagnostics.push(*error);
                self.global().entity = Entity::Unchecked;
                errors += 1;
            }
        }
        if errors > 0 {
            return Ok(());
        }
        self.lower_instances(options)?;
        self.finish_overrides(options)?;
        self.finish_entry_points(options)
    }

    fn begin(&mut self, declaration: u32) {
        (self.declaration, self.unevaluated) = (declaration, 0);
        self.ir.code.clear();
        self.stack.clear();
        self.operands.clear();
        self.flow.clear();
        self.attributes = Default::default();
        self.types.pending.clear();
        self.functions.current = None;
    }

    fn run(&mut self, nodes: Range<usize>, options: &Options) -> Result {
        for index in nodes {
            if index % BUDGET_INTERVAL == 0 {
                self.check_budget()?;
            }
            let Node { kind, token, load, .. } = self.syntax.nodes[index];
            let expr = match kind {
                NodeKind::Literal => self.literal(token)?.into(),
                NodeKind::Local(number) => Expr { token, ..self.locals[number as usize] },
                NodeKind::Name { symbol, templates } => self.name(symbol, templates.into(), token)?,
                NodeKind::Call { symbol, templates, arguments } => {
                    let is_statement = self.syntax.nodes[index + 1].kind == NodeKind::CallStatement;
                    self.call(symbol, templates.into(), arguments.into(), is_statement, token)?
                }
                NodeKind::Unary(operator) => self.unary(operator, token)?,
                NodeKind::Binary(operator) => self.binary(operator, token)?.into(),
                NodeKind::Index => self.index(token)?,
                NodeKind::Member => self.member(token)?,
                _ => {
                    self.step(kind, index, token, options)?;
                    continue;
                }
            };
            let expr = match expr.kind {
                ExprKind::Reference(place) if load => self.load(place, expr.ty, token)?.into(),
                _ => expr,
            };
            self.stack.push(expr);
        }
        self.check_budget()
    }

    /// A node that yields nothing.
    fn step(&mut self, kind: NodeKind, index: usize, token: TokenId, options: &Options) -> Result {
        match kind {
            NodeKind::ShortCircuit(operator) => self.begin_short_circuit(operator),
            NodeKind::Attribute { name, arguments } => self.attribute(name, arguments.into(), token),
            NodeKind::Declare { binding, templates, typed, initialized } => {
                self.declare(binding, templates.into(), [typed, initialized], token, options)
            }
            NodeKind::Alias => self.alias(token),
            NodeKind::StructMember => self.struct_member(token),
            NodeKind::Struct => self.structure(token),
            NodeKind::ConstAssert => self.const_assert(token),
            NodeKind::Function => self.begin_function(token),
            NodeKind::Parameter => self.parameter(token),
            NodeKind::Result => self.result(token),
            NodeKind::Body => self.begin_body(index, token, options),
            NodeKind::EndFunction => self.end_function(index),
            _ => self.statement(kind, token),
        }
    }

    /// The declaration that is being checked.
    fn global(&mut self) -> &mut Global {
        &mut self.globals[self.declaration as usize]
    }

    #[cold]
    pub fn error(&self, token: TokenId, message: impl Into<String>) -> Box<Diagnostic> {
        self.syntax.error(token, message)
    }

    #[inline]
    pub fn ensure(&self, holds: bool, token: TokenId, message: &str) -> Result {
        if holds { Ok(()) } else { Err(self.error(token, message)) }
    }

    /// A fault in the value of an expression: an error at once if it is a const-expression, and when a pipeline is made
    /// if it is an override-expression. Where this returns, the caller goes on as it would at run time.
    #[cold]
    pub fn refuse(&mut self, phase: Phase, token: TokenId, message: impl Into<String>) -> Result {
        match phase {
            _ if self.unevaluated > 0 => {}
            Phase::Const => return Err(self.error(token, message)),
            Phase::Override => {
                let error = self.error(token, message);
                self.global().pipeline_error.get_or_insert(error);
            }
            Phase::Runtime => {}
        }
        Ok(())
    }

    /// Notes that the declaration is for these stages only.
    pub fn restrict(&mut self, allowed: &[Stage], token: TokenId) {
        for (stage, forbidden) in STAGES.iter().zip(&mut self.global().forbidden) {
            if !allowed.contains(stage) {
                forbidden.get_or_insert(token);
            }
        }
    }

    /// Gives a value the name that a token spells.
    fn set_name(&mut self, value: Value, token: TokenId) {
        let name = self.syntax.text(token);
        self.budget.add_name(name);
        self.ir.set_name(value, name);
    }

    /// Whether a module-scope variable may change while the shader runs.
    pub fn is_mutable(&self, declaration: u32) -> bool {
        match self.globals[declaration as usize].entity {
            Entity::Expr(Expr { kind: ExprKind::Reference(place), .. }) => place.access.contains(Access::WRITE),
            _ => false,
        }
    }

    #[inline]
    fn pop(&mut self) -> Expr {
        self.stack.pop().expect("the parser puts a node after its operands")
    }

    #[inline]
    fn pop_value(&mut self) -> Result<Val> {
        let expr = self.pop();
        self.value(expr)
    }
}
