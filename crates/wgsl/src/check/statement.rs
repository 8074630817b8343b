//! Assignments and control flow (§9).

use halfshade_ir::spv::Op;
use halfshade_ir::{Map, Operand, Scalar, Stage, Type, Value};

use super::Checker;
use super::expression::{Expr, ExprKind, Phase, Val};
use super::place::Place;
use super::types::{ABSTRACT_INT, Access, Ty};
use crate::Result;
use crate::syntax::{Kind, NodeKind, TokenId};

/// A chain of `else if` that would nest deeper than this becomes a sequence of `if`s on a flag.
const MAX_CHAIN_DEPTH: u32 = 48;

struct Chain {
    /// How many of the IR's `If`s are open for it.
    open: u32,
    /// The variable that tells whether a branch has been taken.
    flag: Option<Value>,
}

struct Switch {
    selector: Val,
    begin: Value,
    first_clause: usize,
    first_selector: usize,
}

#[derive(Default)]
pub struct Flow {
    /// Where the code of the right side of each open `&&` or `||` starts.
    pub short_circuits: Vec<usize>,
    chains: Vec<Chain>,
    /// The sum of the chains' open `If`s.
    depth: u32,
    switches: Vec<Switch>,
    /// The `Case`, the number of selectors and whether it is the default, of each clause of the open switches.
    clauses: Vec<(Value, usize, bool)>,
    selectors: Vec<Val>,
}

impl Flow {
    pub fn clear(&mut self) {
        self.short_circuits.clear();
        self.chains.clear();
        self.depth = 0;
        self.switches.clear();
        self.clauses.clear();
        self.selectors.clear();
    }
}

impl Checker {
    pub(super) fn statement(&mut self, kind: NodeKind, token: TokenId) -> Result {
        match kind {
            NodeKind::Locate => self.locate(token),
            NodeKind::Reread => {
                let target = self.pop();
                let value = self.writable(target).and_then(|place| self.load(place, target.ty, target.token))?;
                self.stack.extend([target, value.into()]);
            }
            NodeKind::Assign(operator) => self.assign(operator, token)?,
            NodeKind::Increment(operator) => {
                let old = self.stack[self.stack.len() - 1];
                let scalar = old.ty.scalar().filter(|_| old.ty.is_integer());
                let scalar = scalar.ok_or_else(|| self.expected("an `i32` or a `u32` to count with", old))?;
                let one = Expr::runtime(old.ty, self.ir.constant(scalar, 1), token);
                self.stack.push(one);
                self.assign(Some(operator), token)?;
            }
            NodeKind::Phony => match self.pop() {
                Expr { kind: ExprKind::Value(..) | ExprKind::Pointer(_) | ExprKind::Handle(_), .. } => {}
                expr => return Err(self.expected("a value", expr)),
            },
            NodeKind::CallStatement => _ = self.pop(),
            NodeKind::Return { has_value } => self.return_statement(has_value, token)?,
            NodeKind::Break => self.marker(Op::Break),
            NodeKind::Continue => self.marker(Op::Continue),
            NodeKind::Discard => {
                self.restrict(&[Stage::Fragment], token);
                self.marker(Op::DemoteToHelperInvocation);
            }
            NodeKind::If { conditions } => self.begin_chain(conditions)?,
            NodeKind::Else(_) => self.else_clause(),
            NodeKind::ElseIf => self.condition().map(|condition| self.take_branch(condition))?,
            NodeKind::EndIf(_) => {
                self.close_chain();
                self.flow.chains.pop();
            }
            NodeKind::Switch => {
                let (selector, flow) = (self.pop_value()?, &mut self.flow);
                let (first_clause, first_selector) = (flow.clauses.len(), flow.selectors.len());
                flow.switches.push(Switch {
                    selector,
                    begin: self.ir.effect(Op::BeginSwitch, &[]),
                    first_clause,
                    first_selector,
                });
            }
            NodeKind::Case { selectors, default } => self.case(selectors.into(), default)?,
            NodeKind::EndSwitch(_) => self.end_switch()?,
            NodeKind::Loop { .. } => self.marker(Op::Loop),
            NodeKind::While => self.condition().map(|condition| _ = self.ir.effect(Op::While, &[condition.into()]))?,
            NodeKind::Continuing => self.marker(Op::Continuing),
            NodeKind::EndLoop { break_if: true, .. } => {
                let leaves = self.condition()?;
                let repeats = self.ir.unary(Op::LogicalNot, Type::BOOL, leaves);
                self.ir.effect(Op::EndLoop, &[repeats.into()]);
            }
            NodeKind::EndLoop { .. } => self.marker(Op::EndLoop),
            _ => {}
        }
        Ok(())
    }

    pub fn marker(&mut self, op: Op) {
        self.ir.effect(op, &[]);
    }

    pub fn begin_if(&mut self, condition: Value) {
        self.ir.effect(Op::If, &[condition.into(), Operand::literal(0)]);
    }

    fn condition(&mut self) -> Result<Value> {
        let expr = self.pop();
        Ok(self.expect(expr, Ty::BOOL)?.value)
    }

    fn writable(&self, target: Expr) -> Result<Place> {
        let hint = match target.kind {
            ExprKind::Reference(_) if !self.types.is_constructible(target.ty) => {
                return Err(self.not_copyable(target.ty, "assigned", target.token));
            }
            ExprKind::Reference(place) if place.access.contains(Access::WRITE) => return Ok(place),
            ExprKind::Reference(place) => {
                let message = format!("this is read-only memory in the `{}` address space", place.space.name());
                return Err(self.syntax.error_with_hint(
                    target.token,
                    message,
                    "shaders write to `var<storage, read_write>`",
                ));
            }
            ExprKind::Pointer(_) => "to write through a pointer, put `*` before it",
            _ if target.ty.ir.is_vector() && self.syntax.token(target.token - 1).kind == Kind::Period => {
                "a swizzle of several components is a value; assign them one by one"
            }
            _ => "only a `var` or a part of one can change",
        };
        Err(self.syntax.error_with_hint(target.token, "this cannot be assigned to", hint))
    }

    fn assign(&mut self, operator: Option<Kind>, token: TokenId) -> Result {
        let mut source = self.pop();
        if let Some(operator) = operator {
            let old = self.pop_value()?;
            source = self.operate(operator, old, self.value(source)?, token)?.into();
        }
        let target = self.pop();
        let (place, value) = (self.writable(target)?, self.expect(source, target.ty)?);
        self.store(place, value)
    }

    fn return_statement(&mut self, has_value: bool, token: TokenId) -> Result {
        let function = self.functions.enclosing();
        if has_value == (function.result == Ty::VOID) {
            return Err(match has_value {
                true => self.error(token, "the function has no return type, so it cannot return a value"),
                false => self.error(token, format!("the function must return `{}`", self.type_name(function.result))),
            });
        }
        if has_value {
            let expr = self.pop();
            let val = self.expect(expr, function.result)?;
            if function.stage.is_none() {
                self.ir.effect(Op::ReturnValue, &[val.value.into()]);
                return Ok(());
            }
            self.store_outputs(val);
        }
        self.marker(Op::Return);
        Ok(())
    }

    fn chain(&mut self) -> &mut Chain {
        self.flow.chains.last_mut().expect("the parser nests the markers of an `if`")
    }

    fn begin_chain(&mut self, conditions: u32) -> Result {
        let condition = self.condition()?;
        let flag = (conditions > 2 && self.flow.depth + conditions > MAX_CHAIN_DEPTH).then(|| {
            let (flag, yes) = (self.ir.local_variable(Type::BOOL), self.ir.bool(true));
            self.ir.set_name(flag, "undecided");
            self.store_value(flag, yes);
            flag
        });
        self.flow.chains.push(Chain { open: 0, flag });
        self.take_branch(condition);
        Ok(())
    }

    fn open_if(&mut self, condition: Value) {
        self.begin_if(condition);
        self.chain().open += 1;
        self.flow.depth += 1;
    }

    fn take_branch(&mut self, condition: Value) {
        self.open_if(condition);
        if let Some(flag) = self.chain().flag {
            let no = self.ir.bool(false);
            self.store_value(flag, no);
        }
    }

    fn else_clause(&mut self) {
        let Some(flag) = self.chain().flag else { return self.marker(Op::Else) };
        self.close_chain();
        let undecided = self.ir.emit(Op::Load, Type::BOOL, &[flag.into()]);
        self.open_if(undecided);
    }

    fn close_chain(&mut self) {
        let open = std::mem::take(&mut self.chain().open);
        self.flow.depth -= open;
        (0..open).for_each(|_| self.marker(Op::EndIf));
    }

    /// No clause falls through.
    fn end_clause(&mut self) {
        if self.ir.code.last().is_some_and(|&last| self.ir[last].op != Op::BeginSwitch && !self.ir[last].op.is_jump()) {
            self.marker(Op::Break);
        }
    }

    fn case(&mut self, count: usize, is_default: bool) -> Result {
        let base = self.stack.len() - count;
        for index in base..self.stack.len() {
            let selector = self.value(self.stack[index])?;
            self.ensure(selector.phase == Phase::Const, selector.token, "a case selector must be a const-expression")?;
            self.flow.selectors.push(selector);
        }
        self.stack.truncate(base);
        self.end_clause();
        let marker = self.ir.effect(Op::Case, &[]);
        self.flow.clauses.push((marker, count, is_default));
        Ok(())
    }

    /// The selectors have one type, which any of them may be the first to tell.
    fn end_switch(&mut self) -> Result {
        self.end_clause();
        self.marker(Op::EndSwitch);
        let switch = self.flow.switches.pop().expect("the parser nests the markers of a `switch`");
        let mut scalar = ABSTRACT_INT;
        for &val in [switch.selector].iter().chain(&self.flow.selectors[switch.first_selector..]) {
            let own =
                val.ty.scalar().filter(|_| val.ty.is_integer()).ok_or_else(|| self.expected("`i32` or `u32`", val))?;
            scalar = Checker::common(scalar, own).ok_or_else(|| self.mismatch(Ty::of(Type::of(scalar)), val))?;
        }
        let scalar = if scalar == ABSTRACT_INT { Scalar::I32 } else { scalar };
        let selector = self.convert_components(switch.selector, scalar)?.value;
        let (start, mut next, mut seen) = (self.operands.len(), switch.first_selector, Map::default());
        self.operands.extend([selector.into(), Operand::literal(0)]);
        for clause in switch.first_clause..self.flow.clauses.len() {
            let ((marker, count, is_default), own) = (self.flow.clauses[clause], self.operands.len());
            for index in next..next + count {
                let val = self.convert_components(self.flow.selectors[index], scalar)?;
                if let Some(earlier) = seen.insert(val.value, val.token) {
                    let message = format!("there is already a case for {}", self.ir.integer(val.value).unwrap_or(0));
                    return Err(self.syntax.error_with_note(val.token, message, earlier, "it is here"));
                }
                self.operands.push(val.value.into());
            }
            next += count;
            self.operands.extend(is_default.then_some(Operand::literal(0)));
            self.ir.set_operands(marker, &self.operands[own..]);
            self.operands.truncate(own);
            self.operands.push(marker.into());
        }
        self.ir.set_operands(switch.begin, &self.operands[start..]);
        self.operands.truncate(start);
        self.flow.clauses.truncate(switch.first_clause);
        self.flow.selectors.truncate(switch.first_selector);
        Ok(())
    }
}
