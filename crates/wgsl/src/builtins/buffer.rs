//! The lengths of arrays and buffers, and the views that reinterpret a `buffer` (§17.4, §17.14).

use halfshade_ir::spv::Op;
use halfshade_ir::words::{LAYOUT, Offset};
use halfshade_ir::{Type, Value};

use crate::Result;
use crate::check::Checker;
use crate::check::expression::{Expr, ExprKind, Phase, Val};
use crate::check::place::{Origin, Place, Window};
use crate::check::types::{Count, Form, Traits, Ty};
use crate::syntax::TokenId;

pub fn array_length(checker: &mut Checker, base: usize, token: TokenId) -> Result<Expr> {
    checker.check_count(1, base, token)?;
    let array = checker.stack[base];
    match (array.kind, checker.types.form(array.ty)) {
        (ExprKind::Pointer(place), Form::Array(_, Count::Runtime)) => {
            Ok(Expr::runtime(Ty::U32, checker.array_length(place, array.ty), token))
        }
        _ => Err(checker.expected("a pointer to a runtime-sized array", array)),
    }
}

pub fn length(checker: &mut Checker, base: usize, token: TokenId) -> Result<Expr> {
    checker.check_count(1, base, token)?;
    Ok(Expr::runtime(Ty::U32, checker.buffer(checker.stack[base])?.1, token))
}

impl Checker {
    /// The place of a pointer to a buffer, and its size.
    fn buffer(&self, expr: Expr) -> Result<(Place, Value)> {
        if let (ExprKind::Pointer(place), Form::Buffer(_)) = (expr.kind, self.types.form(expr.ty))
            && let Some(window) = self.places.window(place)
        {
            return Ok((place, window.end));
        }
        Err(self.expected("a pointer to a `buffer`", expr))
    }

    /// Checks that a buffer has so many bytes. That of a parameter without a size is checked where it is passed.
    pub fn require_bytes(&mut self, buffer: Expr, bytes: u64, token: TokenId) -> Result {
        let (ExprKind::Pointer(place), Form::Buffer(count)) = (buffer.kind, self.types.form(buffer.ty)) else {
            return Ok(());
        };
        let (size, phase) = match (count, self.places.root(place).origin) {
            (Count::Constant(size), _) => (Some(size.into()), Phase::Const),
            (Count::Override { value, .. }, _) => (self.ir.bits(value), Phase::Override),
            (Count::Runtime, Origin::Parameter(index)) => {
                let required = &mut self.functions.parameters[index as usize].required_bytes;
                *required = bytes.max(*required);
                return Ok(());
            }
            (Count::Runtime, _) => return Ok(()),
        };
        match size.filter(|&size| size < bytes) {
            Some(size) => {
                self.refuse(phase, token, format!("this needs a buffer of {bytes} bytes, but the buffer has {size}"))
            }
            None => Ok(()),
        }
    }

    /// Where the runtime-sized array of a type starts, and its stride.
    fn tail(&mut self, ty: Ty) -> Option<(u64, u64)> {
        match self.types.form(ty) {
            Form::Array(_, Count::Runtime) => Some((0, self.extent(ty).stride)),
            Form::Struct(fields) => {
                let (_, stride) = self.tail(self.part_type(ty, fields.len - 1))?;
                Some((*self.layouts.offsets(&self.ir, self.ir.types.as_struct(ty.ir)?, LAYOUT).last()?, stride))
            }
            _ => None,
        }
    }

    /// A number of bytes as a `u32`, and its value if it is known before run time.
    fn bytes(&mut self, expr: Expr) -> Result<(Val, Option<u64>)> {
        let val = self.integer(expr)?;
        let known = self.ir.integer(val.value).filter(|_| val.phase != Phase::Runtime);
        if known.is_some_and(|bytes| bytes < 0) {
            self.refuse(val.phase, val.token, "a number of bytes cannot be negative")?;
        }
        Ok((Val { value: self.unsigned(val.value), ..val }, known.and_then(|bytes| bytes.try_into().ok())))
    }

    /// A view that does not fit in its buffer starts at the first byte instead, and has the least size.
    pub(super) fn view(&mut self, ty: Ty, is_sized: bool, base: usize, token: TokenId) -> Result<Expr> {
        self.check_count(2 + usize::from(is_sized), base, token)?;
        let (buffer, template) = (self.stack[base], self.stack[base - 1]);
        let (place, end) = self.buffer(buffer)?;
        if self.types.traits(ty).intersects(!(Traits::ARRAY | Traits::RUNTIME_SIZED)) {
            return Err(self.expected("a host-shareable type without atomics", template));
        }
        let (extent, tail) = (self.extent(ty), self.tail(ty));
        let least = tail.map_or(extent.size, |(start, stride)| start + stride);
        let (offset, known_offset) = self.bytes(self.stack[base + 1])?;
        if known_offset.is_some_and(|bytes| bytes % u64::from(extent.align) != 0) {
            self.refuse(offset.phase, offset.token, format!("the offset must be a multiple of {}", extent.align))?;
        }
        let (smallest, zero) = (self.ir.u32(least.min(u32::MAX.into()) as u32), self.ir.u32(0));
        let (mut size, mut needed) = (smallest, least);
        if is_sized {
            let (start, stride) = tail.ok_or_else(|| self.expected("a runtime-sized type", template))?;
            let (given, known) = self.bytes(self.stack[base + 2])?;
            if known.is_some_and(|bytes| bytes < least || (bytes - start) % stride != 0) {
                self.refuse(
                    given.phase,
                    given.token,
                    format!("the size must be {least}, or more by a multiple of {stride}"),
                )?;
            }
            (size, needed) = (given.value, known.filter(|_| given.phase == Phase::Const).unwrap_or(least));
        }
        self.require_bytes(buffer, needed + known_offset.filter(|_| offset.phase == Phase::Const).unwrap_or(0), token)?;
        let mask = self.ir.u32(!(extent.align - 1));
        let (start, room) =
            (self.op(Op::BitwiseAnd, Type::U32, [offset.value, mask]), self.op(Op::ISub, Type::U32, [end, size]));
        let [first, rest @ ..] =
            [[smallest, size], [size, end], [start, room]].map(|pair| self.op(Op::ULessThanEqual, Type::BOOL, pair));
        let fits = rest.into_iter().fold(first, |all, next| self.op(Op::LogicalAnd, Type::BOOL, [all, next]));
        let start = self.op(Op::Select, Type::U32, [fits, start, zero]);
        let mut window = Window { offset: Offset::of(&self.ir, start), end };
        if is_sized {
            let size = self.op(Op::Select, Type::U32, [fits, size, smallest]);
            window.end = self.op(Op::IAdd, Type::U32, [start, size]);
        }
        Ok(Expr { ty, kind: ExprKind::Pointer(self.places.with_window(place, window)), token })
    }
}
