//! Atomic, synchronization and subgroup functions.

use halfshade_ir::spv::Op;
use halfshade_ir::spv::scope::{DEVICE, SUBGROUP, WORKGROUP};
use halfshade_ir::spv::semantics::ACQUIRE_RELEASE;
pub use halfshade_ir::spv::semantics::{BUFFER_MEMORY, IMAGE_MEMORY, SHARED_MEMORY};
use halfshade_ir::{Operand, Scalar, Type, Value};

use super::Call;
use crate::Result;
use crate::check::Checker;
use crate::check::expression::{Expr, ExprKind, Phase};
use crate::check::place::Place;
use crate::check::types::{Access, Form, ResultOf, Space, Ty};
use crate::syntax::TokenId;

/// SPIR-V's memory semantics.
const RELAXED: u32 = 0;
/// SPIR-V's group operations.
pub const REDUCE: u32 = 0;
pub const INCLUSIVE: u32 = 1;
pub const EXCLUSIVE: u32 = 2;

const BALLOT: Type = Type::vector(Scalar::U32, 4);

/// What a subgroup instruction has besides its scope and its value.
#[derive(Clone, Copy)]
pub enum Extra {
    None,
    Operation(u32),
    Direction(u32),
    /// The second argument, which is below this bound.
    Below(u32),
    /// The same, and a const-expression.
    ConstBelow(u32),
}

impl Checker {
    pub fn barrier(&mut self, memory: u32) {
        let operands = [WORKGROUP, WORKGROUP, ACQUIRE_RELEASE | memory].map(|word| self.ir.u32(word).into());
        self.ir.effect(Op::ControlBarrier, &operands);
    }

    /// `ops` are for `i32` and `u32`.
    pub(super) fn atomic(&mut self, ops: [Op; 2], base: usize, token: TokenId) -> Result<Expr> {
        let count = match ops[0] {
            Op::AtomicLoad => 0,
            Op::AtomicCompareExchange => 2,
            _ => 1,
        };
        self.check_count(1 + count, base, token)?;
        let target = self.stack[base];
        let (ExprKind::Pointer(place), Form::Atomic(scalar)) = (target.kind, self.types.form(target.ty)) else {
            return Err(self.expected("a pointer to an atomic, as in `&counter`", target));
        };
        let (op, ty) = (ops[usize::from(scalar == Scalar::U32)], Ty::of(target.ty.ir));
        let mut values = [self.ir.u32(RELAXED); 3];
        for (value, index) in values[1..].iter_mut().zip(base + 1..self.stack.len()) {
            *value = self.expect(self.stack[index], ty)?.value;
        }
        if op != Op::AtomicCompareExchange {
            let value = self.atomic_instruction(op, place, target.ty, &values[1..=count]);
            return Ok(if op == Op::AtomicStore { Expr::nothing(token) } else { Expr::runtime(ty, value, token) });
        }
        let [semantics, expected, new] = values;
        let old = self.atomic_instruction(op, place, target.ty, &[semantics, new, expected]);
        let (exchanged, result) = (
            self.op(Op::IEqual, Type::BOOL, [old, expected]),
            self.intern(Form::Result(ResultOf::CompareExchange, ty.ir)),
        );
        Ok(Expr::runtime(result, self.op(Op::CompositeConstruct, result.ir, [old, exchanged]), token))
    }

    fn atomic_instruction(&mut self, op: Op, place: Place, ty: Ty, rest: &[Value]) -> Value {
        let (access, result) = match op {
            Op::AtomicLoad => (Access::READ, ty.ir),
            Op::AtomicStore => (Access::WRITE, Type::VOID),
            _ => (Access::READ_WRITE, ty.ir),
        };
        let scope = self.ir.u32(if place.space == Space::Workgroup { WORKGROUP } else { DEVICE });
        let head = [self.pointer(place, ty, access), scope, self.ir.u32(RELAXED)];
        self.emit_all(op, result, head.iter().chain(rest).map(|&value| value.into()))
    }

    pub(super) fn emit_all(&mut self, op: Op, ty: Type, operands: impl IntoIterator<Item = Operand>) -> Value {
        let start = self.operands.len();
        self.operands.extend(operands);
        let value = self.ir.emit(op, ty, &self.operands[start..]);
        self.operands.truncate(start);
        value
    }

    pub(super) fn group_operation(&mut self, call: &Call, count: usize, op: Op, extra: Extra) -> Result<Value> {
        let (operation, last) = match extra {
            Extra::None => (None, None),
            Extra::Operation(operation) => (Some(Operand::literal(operation)), None),
            Extra::Direction(direction) => (None, Some(self.ir.u32(direction))),
            Extra::Below(bound) | Extra::ConstBelow(bound) => {
                let index = call.arguments[1];
                let may_vary = matches!(extra, Extra::Below(_));
                self.ensure(
                    may_vary || index.phase == Phase::Const,
                    index.token,
                    "this invocation must be a const-expression",
                )?;
                if self.ir.integer(index.value).is_some_and(|number| !(0..bound.into()).contains(&number)) {
                    self.refuse(index.phase, index.token, format!("this argument must be from 0 to {}", bound - 1))?;
                }
                (None, Some(self.unsigned(index.value)))
            }
        };
        let (scope, value) = (Some(self.ir.u32(SUBGROUP).into()), (count > 0).then(|| call.arguments[0].value.into()));
        let operands = [scope, operation, value, last.map(Operand::from)];
        let result = self.emit_all(op, call.result, operands.into_iter().flatten());
        let source = last.and_then(|last| self.source_invocation(op, last));
        Ok(source.map_or(result, |source| self.zero_unless_active(source, result)))
    }

    /// The invocation that a broadcast or a relative shuffle reads. As in Tint, a plain shuffle is not guarded.
    fn source_invocation(&mut self, op: Op, argument: Value) -> Option<Value> {
        let relation = match op {
            Op::GroupNonUniformBroadcast => return Some(argument),
            Op::GroupNonUniformShuffleUp => Op::ISub,
            Op::GroupNonUniformShuffleDown => Op::IAdd,
            Op::GroupNonUniformShuffleXor => Op::BitwiseXor,
            _ => return None,
        };
        // Counting the invocations below this one needs no built-in input.
        let (scope, all) = (self.ir.u32(SUBGROUP), self.ir.splat_number(BALLOT, u32::MAX.into()));
        let operands = [scope.into(), Operand::literal(EXCLUSIVE), all.into()];
        let own = self.emit_all(Op::GroupNonUniformBallotBitCount, Type::U32, operands);
        Some(self.op(relation, Type::U32, [own, argument]))
    }

    /// What an inactive invocation holds is any one value to WGSL, but undefined to SPIR-V and DXIL. It becomes zero.
    fn zero_unless_active(&mut self, invocation: Value, value: Value) -> Value {
        let [scope, zero, one, three, five, last_bit, count] =
            [SUBGROUP, 0, 1, 3, 5, 31, 128].map(|word| self.ir.u32(word));
        let vote = self.ir.bool(true);
        let active = self.emit_all(Op::GroupNonUniformBallot, BALLOT, [scope.into(), vote.into()]);
        let word = self.op(Op::ShiftRightLogical, Type::U32, [invocation, five]);
        let word = self.op(Op::BitwiseAnd, Type::U32, [word, three]);
        let word = self.op(Op::VectorExtractDynamic, Type::U32, [active, word]);
        let bit = self.op(Op::BitwiseAnd, Type::U32, [invocation, last_bit]);
        let bit = self.op(Op::ShiftRightLogical, Type::U32, [word, bit]);
        let bit = self.op(Op::BitwiseAnd, Type::U32, [bit, one]);
        let is_set = self.op(Op::INotEqual, Type::BOOL, [bit, zero]);
        let exists = self.op(Op::ULessThan, Type::BOOL, [invocation, count]);
        let is_active = self.op(Op::LogicalAnd, Type::BOOL, [exists, is_set]);
        let ty = self.ir[value].ty;
        let (is_active, nothing) =
            (self.ir.splat(ty.with_scalar(Scalar::Bool), is_active), self.ir.splat_number(ty, 0.0));
        self.op(Op::Select, ty, [is_active, value, nothing])
    }
}

pub fn uniform_load(checker: &mut Checker, base: usize, token: TokenId) -> Result<Expr> {
    checker.check_count(1, base, token)?;
    let source = checker.stack[base];
    let ExprKind::Pointer(place @ Place { space: Space::Workgroup, .. }) = source.kind else {
        return Err(checker.expected("a pointer into the `workgroup` address space", source));
    };
    checker.barrier(SHARED_MEMORY);
    let result = match checker.types.form(source.ty) {
        Form::Atomic(_) => Expr::runtime(
            Ty::of(source.ty.ir),
            checker.atomic_instruction(Op::AtomicLoad, place, source.ty, &[]),
            token,
        ),
        _ => checker.load(place, source.ty, token)?.into(),
    };
    checker.barrier(SHARED_MEMORY);
    Ok(result)
}
