//! The forward pass. It writes a new body in which each instruction has met what is known at its place: the values
//! of variables, the expressions computed so far, and which code can run.

mod algebra;
mod flow;
mod memory;
mod promotion;

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use halfshade_ir::spv::Op;
use halfshade_ir::{Flags, Map, Module, Operand, ScalarSet, Type, Value};
use hashbrown::HashTable;

use crate::effects::{Effect, MemoryRules, effect_of, is_plain_access, is_plain_data};
use crate::locals::Locals;
use crate::values::Values;

/// The memory that the pass keeps from one function to the next.
#[derive(Default)]
pub struct Buffers {
    /// Pure instructions, by operation and operands. One counts only while its scope is open.
    expressions: HashTable<Value>,
    /// Whether each scope is still open. A scope is a run of code that each of its instructions dominates the rest of.
    scopes: Vec<bool>,
    frames: Vec<flow::Frame>,
    promotion: promotion::State,
    memory: memory::State,
    undefined: Map<Type, Value>,
    operands: Vec<Operand>,
}

pub struct Simplifier<'a> {
    module: &'a mut Module,
    values: &'a mut Values,
    locals: &'a Locals,
    rules: MemoryRules,
    b: &'a mut Buffers,
    out: &'a mut Vec<Value>,
    /// The index in the old body of the instruction at hand, from 1 on.
    index: u32,
    scope: u32,
    reachable: bool,
    /// How the `Phi`s after the last `EndIf` resolve.
    arms: flow::Arms,
    /// The 8- and 16-bit types that the function has been seen to compute with. A constant of another would need a
    /// capability that storing it does not.
    computed: ScalarSet,
}

pub fn simplify(
    module: &mut Module,
    values: &mut Values,
    locals: &Locals,
    b: &mut Buffers,
    rules: MemoryRules,
    body: &[Value],
    out: &mut Vec<Value>,
) {
    out.clear();
    // Clearing takes as long as the table is large, which one long function must not make every later one pay.
    b.expressions.clear();
    b.expressions.shrink_to(body.len().max(1024), |_| 0);
    b.scopes.clear();
    b.scopes.push(true);
    b.undefined.clear();
    b.promotion.reset(module, locals);
    b.memory.reset(locals);
    let (arms, computed) = (flow::Arms::Both, ScalarSet::EMPTY);
    let mut simplifier =
        Simplifier { module, values, locals, rules, b, out, index: 0, scope: 0, reachable: true, arms, computed };
    // How many structures that cannot be reached are open.
    let mut skipped = 0;
    for &value in body {
        simplifier.index += 1;
        match simplifier.module[value].op {
            _ if simplifier.reachable => simplifier.instruction(value),
            Op::If | Op::Loop | Op::BeginSwitch => skipped += 1,
            Op::EndIf | Op::EndLoop | Op::EndSwitch if skipped > 0 => skipped -= 1,
            Op::Else | Op::EndIf | Op::Continuing | Op::EndLoop | Op::Case | Op::EndSwitch if skipped == 0 => {
                simplifier.instruction(value)
            }
            // A later case of a switch may use it.
            Op::Variable => simplifier.declare(value),
            _ => {}
        }
    }
    // The variables of the function stand at its start, where every use can see them.
    let Simplifier { module, b, out, .. } = simplifier;
    let parameters = out.iter().take_while(|&&value| module[value].op == Op::FunctionParameter).count();
    out.splice(parameters..parameters, b.memory.hoisted.drain(..));
}

fn hash(module: &Module, value: Value) -> u64 {
    FixedState::default().hash_one((module[value].op, module[value].ty, module.operands(value)))
}

impl Simplifier<'_> {
    #[inline]
    fn instruction(&mut self, value: Value) {
        self.values.update_operands(self.module, value);
        let result = match self.module[value].op {
            Op::Variable => return self.declare(value),
            Op::Load if is_plain_access(self.module, value) => self.load(value),
            Op::Store if is_plain_access(self.module, value) => return self.store(value),
            Op::AccessChain if self.promoted(value).is_some() => return,
            Op::Phi => self.selection_result(value),
            op if (Op::If..=Op::Continue).contains(&op) || op.is_jump() => return self.control(value),
            Op::Locate | Op::FunctionParameter => self.append(value),
            op => match effect_of(op) {
                Effect::Pure
                    if !self.values[value].pinned
                        && (is_plain_data(self.module, value) || self.module[value].class().is_some()) =>
                {
                    self.pure(value)
                }
                Effect::Pure | Effect::Observes => self.append(value),
                Effect::Unknown => {
                    self.clobber(value);
                    self.append(value)
                }
            },
        };
        if result != value {
            self.values[value].replacement = Some(result);
        }
    }

    #[inline]
    fn append(&mut self, value: Value) -> Value {
        self.out.push(value);
        let info = &mut self.values[value];
        (info.position, info.scope) = (self.out.len() as u32, self.scope);
        value
    }

    /// A new pure instruction, or what it comes to.
    fn compute(&mut self, op: Op, ty: Type, flags: Flags, operands: &[Operand]) -> Value {
        let value = self.module.add(op, ty, flags, operands);
        self.pure(value)
    }

    /// What a pure instruction comes to: a constant, something simpler, an earlier equal one, or itself.
    fn pure(&mut self, value: Value) -> Value {
        if let Some(result) = self.fold(value).or_else(|| self.rewrite(value)) {
            return result;
        }
        let module = &*self.module;
        let is_equal = |&other: &Value| {
            let (a, b) = (module[value], module[other]);
            (a.op, a.ty, a.flags) == (b.op, b.ty, b.flags) && module.operands(value) == module.operands(other)
        };
        let known = self
            .b
            .expressions
            .entry(hash(module, value), is_equal, |&other| hash(module, other))
            .or_insert(value)
            .into_mut();
        if *known != value && self.b.scopes[self.values[*known].scope as usize] {
            return *known;
        }
        *known = value;
        self.append(value)
    }

    #[inline]
    fn fold(&mut self, value: Value) -> Option<Value> {
        let instruction = self.module[value];
        let small = self.module.types.contents(instruction.ty).scalars.and(ScalarSet::SMALL);
        if !small.is_empty()
            && instruction.class().is_none()
            && !matches!(instruction.op, Op::FConvert | Op::SConvert | Op::UConvert | Op::CopyObject)
        {
            self.computed = self.computed.or(small);
        }
        let operands = self.module.operands(value);
        let is_static =
            operands.iter().all(|operand| operand.as_value().is_none_or(|operand| self.module[operand].is_static()));
        if !is_static || !small.without(self.computed).is_empty() || instruction.flags.contains(Flags::NON_UNIFORM) {
            return None;
        }
        self.b.operands.clear();
        self.b.operands.extend_from_slice(operands);
        self.module.fold(instruction.op, instruction.ty, &self.b.operands)
    }

    /// The value of a variable that has not been written.
    fn undefined(&mut self, ty: Type) -> Value {
        *self.b.undefined.entry(ty).or_insert_with(|| {
            let value = self.module.add(Op::Undef, ty, Flags::empty(), &[]);
            self.b.memory.hoisted.push(value);
            value
        })
    }

    fn open_scope(&mut self) {
        self.scope = self.b.scopes.len() as u32;
        self.b.scopes.push(true);
    }

    fn close_scope(&mut self, outer: u32) {
        if self.scope != outer {
            self.b.scopes[self.scope as usize] = false;
        }
        self.scope = outer;
    }
}
