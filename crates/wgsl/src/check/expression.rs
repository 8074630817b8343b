//! What an expression stands for, and the simplest ones: literals and names.

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::Op;
use halfshade_ir::{Operand, Scalar, Type, Value};

use super::place::Place;
use super::types::{ABSTRACT_FLOAT, ABSTRACT_INT, Form, Ty};
use super::{Checker, Entity};
use crate::Result;
use crate::syntax::words::{Meaning, Symbol};
use crate::syntax::{Extensions, Kind, TokenId};

/// When the language evaluates an expression. The IR may fold one of a later phase too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Const,
    Override,
    Runtime,
}

#[derive(Clone, Copy)]
pub struct Expr {
    /// Of a reference or a pointer: the store type.
    pub ty: Ty,
    pub kind: ExprKind,
    pub token: TokenId,
}

#[derive(Clone, Copy)]
pub enum ExprKind {
    Value(Value, Phase),
    Reference(Place),
    Pointer(Place),
    /// A texture or a sampler, as the pointer to it.
    Handle(Value),
    Type,
    Enumerant(Symbol),
    /// A call that returns nothing.
    Nothing,
}

/// A value of a constructible type. An abstract one is always a constant.
#[derive(Clone, Copy)]
pub struct Val {
    pub ty: Ty,
    pub value: Value,
    pub phase: Phase,
    pub token: TokenId,
}

impl From<Val> for Expr {
    #[inline]
    fn from(Val { ty, value, phase, token }: Val) -> Expr {
        Expr { ty, kind: ExprKind::Value(value, phase), token }
    }
}

impl Expr {
    pub fn nothing(token: TokenId) -> Expr {
        Expr { ty: Ty::VOID, kind: ExprKind::Nothing, token }
    }

    pub fn runtime(ty: Ty, value: Value, token: TokenId) -> Expr {
        Expr { ty, kind: ExprKind::Value(value, Phase::Runtime), token }
    }
}

/// The components of a constant scalar or vector, as `T`.
#[derive(Clone, Copy)]
pub struct Lanes<T> {
    lanes: [T; 4],
    count: usize,
}

impl<T> std::ops::Deref for Lanes<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.lanes[..self.count]
    }
}

impl Checker {
    #[inline]
    pub fn value(&self, expr: Expr) -> Result<Val> {
        match expr.kind {
            ExprKind::Value(value, phase) => Ok(Val { ty: expr.ty, value, phase, token: expr.token }),
            _ => Err(self.expected("a value", expr)),
        }
    }

    pub fn as_type(&self, expr: Expr) -> Result<Ty> {
        if matches!(expr.kind, ExprKind::Type) { Ok(expr.ty) } else { Err(self.expected("a type", expr)) }
    }

    pub fn describe(&self, expr: Expr) -> String {
        match expr.kind {
            ExprKind::Value(..) | ExprKind::Handle(_) | ExprKind::Reference(_) => {
                format!("`{}`", self.type_name(expr.ty))
            }
            ExprKind::Pointer(place) => format!("`{}`", self.pointer_name(place.space, expr.ty, place.access)),
            ExprKind::Type => format!("the type `{}`", self.type_name(expr.ty)),
            ExprKind::Enumerant(symbol) => format!("the enumerant `{}`", self.syntax.name(symbol)),
            ExprKind::Nothing => format!("a call of `{}`, which returns nothing", self.syntax.text(expr.token)),
        }
    }

    #[cold]
    pub fn expected(&self, what: &str, found: impl Into<Expr>) -> Box<Diagnostic> {
        let found = found.into();
        self.error(found.token, format!("expected {what}, found {}", self.describe(found)))
    }

    #[cold]
    pub fn mismatch(&self, wanted: Ty, found: impl Into<Expr>) -> Box<Diagnostic> {
        self.expected(&format!("`{}`", self.type_name(wanted)), found)
    }

    pub(super) fn literal(&mut self, token: TokenId) -> Result<Val> {
        let literal = self.syntax.token(token);
        let scalar = match literal.kind {
            Kind::AbstractInt => ABSTRACT_INT,
            Kind::AbstractFloat => ABSTRACT_FLOAT,
            Kind::I32 => Scalar::I32,
            Kind::U32 => Scalar::U32,
            Kind::F32 => Scalar::F32,
            Kind::F16 => self.syntax.require(Extensions::F16, token).map(|()| Scalar::F16)?,
            _ => Scalar::Bool,
        };
        let bits = match scalar {
            Scalar::Bool => (literal.kind == Kind::True).into(),
            _ => self.syntax.literals[literal.data as usize],
        };
        Ok(Val { ty: Ty::of(Type::of(scalar)), value: self.ir.constant(scalar, bits), phase: Phase::Const, token })
    }

    /// A name that is not local. It takes its template arguments off the stack.
    pub(super) fn name(&mut self, symbol: Symbol, templates: usize, token: TokenId) -> Result<Expr> {
        let Some(declaration) = self.syntax.declaration_of(symbol) else {
            let base = self.stack.len() - templates;
            let expr = match symbol.meaning() {
                Meaning::Space(_) | Meaning::Access(_) | Meaning::Format(..) => {
                    self.forbid_templates(templates, token)?;
                    Expr { ty: Ty::VOID, kind: ExprKind::Enumerant(symbol), token }
                }
                meaning => {
                    Expr { ty: self.specifier(meaning, base..base + templates, token)?, kind: ExprKind::Type, token }
                }
            };
            self.stack.truncate(base);
            return Ok(expr);
        };
        self.forbid_templates(templates, token)?;
        match self.globals[declaration as usize].entity {
            Entity::Expr(Expr { ty, kind: ExprKind::Reference(mut place), .. }) => {
                if self.functions.current.is_none() {
                    let message = format!("the variable `{}` can only be used in functions", self.syntax.text(token));
                    return Err(self.error(token, message));
                }
                if let Form::Buffer(bytes) = self.types.form(ty) {
                    place = self.whole_buffer(place, bytes);
                }
                Ok(Expr { ty, kind: ExprKind::Reference(place), token })
            }
            Entity::Expr(expr) => Ok(Expr { token, ..expr }),
            Entity::Computed(ty, variable) => {
                let value = self.ir.emit(Op::Load, ty.ir, &[variable.into()]);
                Ok(Val { ty, value, phase: Phase::Override, token }.into())
            }
            _ => Err(self.uncalled(token)),
        }
    }

    #[cold]
    pub(super) fn uncalled(&self, token: TokenId) -> Box<Diagnostic> {
        self.error(token, format!("`{}` is a function, and can only be called", self.syntax.text(token)))
    }

    #[inline]
    pub fn forbid_templates(&self, count: usize, token: TokenId) -> Result {
        if count == 0 {
            return Ok(());
        }
        Err(self.error(token, format!("`{}` takes no template arguments", self.syntax.text(token))))
    }

    #[inline]
    fn lanes<T: Copy + Default>(&self, value: Value, read: impl Fn(Scalar, u64) -> T) -> Option<Lanes<T>> {
        let instruction = &self.ir[value];
        let scalar = instruction.ty.scalar().filter(|_| instruction.is_constant())?;
        let mut lanes = Lanes { lanes: [T::default(); 4], count: instruction.ty.rows() as usize };
        match self.ir.bits(value) {
            Some(bits) => lanes.lanes[0] = read(scalar, bits),
            None => {
                for (lane, part) in lanes.lanes.iter_mut().zip(self.ir.operands(value)) {
                    *lane = read(scalar, self.ir.bits(part.value())?);
                }
            }
        }
        Some(lanes)
    }

    /// The components of an integer scalar or vector, if it is a constant in the IR.
    pub fn integers(&self, value: Value) -> Option<Lanes<i128>> {
        self.lanes(value, Scalar::to_i128)
    }

    /// The components of a floating-point scalar or vector, if it is a constant in the IR.
    pub fn floats(&self, value: Value) -> Option<Lanes<f64>> {
        self.lanes(value, Scalar::decode)
    }

    fn is_finite(&self, value: Value) -> bool {
        match (self.ir.bits(value), self.ir[value].ty.scalar()) {
            (Some(bits), Some(scalar)) => !scalar.is_float() || scalar.decode(bits).is_finite(),
            _ => self.ir.operands(value).iter().all(|part| self.is_finite(part.value())),
        }
    }

    /// The result of a computation. Before run time, an infinity or a NaN is an error (§15.7.2).
    #[inline]
    pub fn computed(&mut self, ty: Ty, value: Value, phase: Phase, token: TokenId) -> Result<Val> {
        if phase != Phase::Runtime && self.ir[value].is_constant() && !self.is_finite(value) {
            let message = format!("the result is infinite or undefined as `{}`", self.type_name(ty));
            self.refuse(phase, token, message)?;
        }
        Ok(Val { ty, value, phase, token })
    }

    /// An operation whose operands are all values.
    #[inline]
    pub fn op<const N: usize>(&mut self, op: Op, ty: Type, operands: [Value; N]) -> Value {
        self.ir.op(op, ty, &operands.map(Operand::from))
    }

    /// The zero value of a constructible type.
    pub fn zero(&mut self, ty: Type) -> Value {
        if ty.is_matrix() {
            let column = self.zero(ty.part());
            self.ir.composite(ty, &[column.into(); 4][..ty.columns() as usize])
        } else if ty.is_numeric() {
            self.ir.splat_number(ty, 0.0)
        } else {
            self.ir.null(ty)
        }
    }

    /// Part `index` of a composite value.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        match self.ir.types.part(self.ir[composite].ty, index) {
            Some(ty) if self.ir[composite].op == Op::ConstantNull => self.zero(ty),
            _ => self.ir.extract(composite, index),
        }
    }

    /// The value of a const-expression of an integer type.
    pub fn const_integer(&mut self, expr: Expr, what: &str) -> Result<i128> {
        let val = self.integer(expr)?;
        let number = self.ir.integer(val.value).filter(|_| val.phase == Phase::Const);
        number.ok_or_else(|| self.error(val.token, format!("{what} must be a const-expression")))
    }

    /// An `i32` or a `u32`.
    pub fn integer(&mut self, expr: Expr) -> Result<Val> {
        let val = self.value(expr)?;
        if val.ty.is_integer() { self.concretize(val) } else { Err(self.expected("`i32` or `u32`", val)) }
    }
}
