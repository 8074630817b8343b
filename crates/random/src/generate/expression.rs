//! Expressions of a wanted type.

use halfshade_ir::Scalar;

use super::Generator;
use crate::program::{Expr, Kind, Number, Role, Storage, Type};

/// How the names start of the functions that a peer refuses in a constant's initializer.
const UNFOLDED: [&str; 8] = ["transpose", "mix", "bit", "find", "fma", "matrixCompMult", "sign", "select"];

/// How an expression is going to be used.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    Write,
    /// As a pointer of WGSL's.
    Point,
}

fn holds(whole: &Type, wanted: &Type, with_swizzle: bool) -> bool {
    match (whole, wanted) {
        _ if whole == wanted => true,
        (Type::Vector(own, size), Type::Vector(scalar, count)) => {
            own == scalar && *size > 1 && (*count == 1 || (with_swizzle && count <= size))
        }
        _ => whole.parts().iter().any(|part| holds(part, wanted, with_swizzle)),
    }
}

impl Generator {
    pub(super) fn name(&self, variable: usize) -> Expr {
        Expr::new(&self.program.variables[variable].ty, Kind::Variable(variable), [])
    }

    /// A member, or an element that may be picked at run time.
    pub(super) fn part(&mut self, whole: Expr, index: usize, depth: u32) -> Expr {
        let parts = whole.ty.parts();
        if let Type::Struct(..) = whole.ty {
            return Expr::new(&parts[index], Kind::Member(index), [whole]);
        }
        let ty = self.pick(&[Type::I32, Type::U32]);
        let picked = match depth > 0 && self.rng.bool() {
            true => self.expression(&Type::U32, depth - 1).binary("%", Expr::all(&Type::U32, parts.len() as Number)),
            false => Expr::all(&ty, index as Number),
        };
        Expr::new(&parts[index], Kind::Index, [whole, picked.convert(&ty)])
    }

    fn descend(&mut self, whole: Expr, ty: &Type, usage: Use, depth: u32) -> Expr {
        let with_swizzle = usage == Use::Read || self.is_glsl();
        match (&whole.ty, ty) {
            (&Type::Vector(_, size @ 2..), &Type::Vector(_, count)) if usage != Use::Point => {
                if count == size && (!with_swizzle || self.rng.bool()) {
                    return whole;
                } else if count == 1 && self.one_in(3) {
                    let index = self.rng.usize(..size);
                    return self.part(whole, index, depth);
                }
                // A longer swizzle may come first, for the next to pick from.
                let length = if with_swizzle && self.one_in(4) { self.rng.usize(count..=size) } else { count };
                let mut components: Vec<usize> = (0..size).collect();
                self.rng.shuffle(&mut components);
                components.truncate(length);
                if usage == Use::Read && self.one_in(4) {
                    components[0] = components[length - 1];
                }
                let picked = Type::Vector(ty.scalar().unwrap_or(Scalar::U32), length);
                let swizzled = Expr::new(&picked, Kind::Swizzle(components), [whole]);
                if length == count { swizzled } else { self.descend(swizzled, ty, usage, depth) }
            }
            _ if whole.ty == *ty => whole,
            _ => {
                let parts = whole.ty.parts();
                let fitting: Vec<usize> = (0..parts.len()).filter(|&at| self.offers(&parts[at], ty, usage)).collect();
                let index = self.pick(&fitting);
                let part = self.part(whole, index, depth);
                self.descend(part, ty, usage, depth)
            }
        }
    }

    fn offers(&self, whole: &Type, ty: &Type, usage: Use) -> bool {
        match usage {
            // No pointer leads to a component of a vector.
            Use::Point if whole != ty => {
                !matches!(whole, Type::Vector(..)) && whole.parts().iter().any(|part| self.offers(part, ty, usage))
            }
            _ => holds(whole, ty, usage == Use::Read || self.is_glsl()),
        }
    }

    fn allows(&self, variable: usize, usage: Use) -> bool {
        match self.program.variables[variable].role {
            Role::Local | Role::Out | Role::InOut => true,
            Role::In if self.is_glsl() => true,
            Role::Private | Role::Shared => usage != Use::Point,
            Role::Member(binding) if self.program.buffers[binding].storage == Storage::Buffer => usage != Use::Point,
            _ => usage == Use::Read,
        }
    }

    /// A variable or a part of one, other than those of `taken`.
    fn place(&mut self, ty: &Type, usage: Use, depth: u32, taken: &[usize]) -> Option<Expr> {
        let suits = |&variable: &usize| {
            let own = &self.program.variables[variable];
            let is_whole = own.is_unsized && own.ty == *ty;
            self.allows(variable, usage) && self.offers(&own.ty, ty, usage) && !is_whole && !taken.contains(&variable)
        };
        let suitable: Vec<usize> = self.visible.iter().copied().filter(suits).collect();
        // The later of two, since locals are what the optimizer works on.
        let variable = self.rng.choice(&suitable).max(self.rng.choice(&suitable))?;
        Some(self.descend(self.name(*variable), ty, usage, depth))
    }

    fn call(&mut self, result: Option<&Type>, depth: u32) -> Option<Expr> {
        self.calls.checked_sub(1)?;
        let suits = |&at: &usize| result.is_none_or(|ty| self.program.functions[at].result == *ty);
        let suitable: Vec<usize> = (0..self.program.functions.len()).filter(suits).collect();
        let (index, mut taken, mut arguments) = (self.rng.choice(suitable)?, Vec::new(), Vec::new());
        self.calls -= 1;
        for parameter in self.program.functions[index].parameters.clone() {
            let own = self.program.variables[parameter].clone();
            let usage = if self.is_glsl() { Use::Write } else { Use::Point };
            arguments.push(match own.role {
                Role::In => self.expression(&own.ty, depth),
                _ => self.place(&own.ty, usage, depth, &taken).inspect(|place| taken.extend(place.root()))?,
            });
        }
        Some(Expr::new(&self.program.functions[index].result, Kind::Call(index), arguments))
    }

    fn assignment(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let target = self.place(ty, Use::Write, depth, &[])?;
        let Some(scalar) = ty.scalar().filter(|&scalar| scalar != Scalar::Bool && !self.one_in(3)) else {
            return Some(target.assign("", self.expression(ty, depth)));
        };
        if self.one_in(5) && (self.is_glsl() || (scalar.is_integer() && ty.len() == 1)) {
            return Some(Expr::new(ty, Kind::Step(self.pick(&["+", "-"]), self.rng.bool()), [target]));
        }
        let (operator, right) = self.operation(ty, depth);
        Some(target.assign(operator, right))
    }

    /// An assignment or a call, as far as there can be one.
    pub(super) fn effect(&mut self, depth: u32) -> Expr {
        for _ in 0..8 {
            let mut ty = self.ty();
            while !ty.parts().is_empty() && self.one_in(3) {
                ty = self.pick(&ty.parts());
            }
            let call = if self.one_in(3) { self.call(None, depth - 1) } else { None };
            if let Some(effect) = call.or_else(|| self.assignment(&ty, depth - 1)) {
                return effect;
            }
        }
        self.expression(&Type::U32, depth - 1)
    }

    /// An operator and a right operand that take a left operand of `ty` to that type again.
    fn operation(&mut self, ty: &Type, depth: u32) -> (&'static str, Expr) {
        let scalar = ty.scalar().unwrap_or(Scalar::U32);
        let operators = ["+", "-", "*", "/", "+", "%", "&", "|", "^", "<<", ">>"];
        let operator = self.pick(&operators[..if scalar.is_float() { 5 } else { 11 }]);
        let is_matrix = matches!(ty, Type::Matrix(..));
        let takes_scalar =
            self.is_glsl() || if is_matrix { operator == "*" } else { operators[..6].contains(&operator) };
        let own = if takes_scalar && self.one_in(3) { Type::Vector(scalar, 1) } else { ty.clone() };
        let right = match (operator, &own) {
            ("/", _) if is_matrix && !self.is_glsl() => return ("-", self.expression(ty, depth)),
            ("/", _) if scalar.is_float() => Expr::all(&own, self.pick(&[2, -2, 4, 1])),
            ("/" | "%", _) if self.is_glsl() || self.rng.bool() => {
                self.expression(&own, depth).binary("|", Expr::all(&own, 1))
            }
            ("<<" | ">>", _) => {
                let amount = if self.is_glsl() { self.scalar(Scalar::is_integer) } else { Scalar::U32 };
                let (amount, masks) = (Type::Vector(amount, own.len()), self.is_glsl() || self.rng.bool());
                let value = self.expression(&amount, depth);
                if masks { value.binary("&", Expr::all(&amount, Number::from(scalar.bits()) - 1)) } else { value }
            }
            ("*", &Type::Matrix(_, size, _)) => self.expression(&Type::Matrix(scalar, size, size), depth),
            ("*", &Type::Vector(_, size @ 2..)) if scalar.is_float() && self.one_in(4) => {
                self.expression(&Type::Matrix(scalar, size, size), depth)
            }
            _ => self.expression(&own, depth),
        };
        (operator, right)
    }

    fn apply(&mut self, ty: &Type, kind: Kind, operands: &[Type], depth: u32) -> Expr {
        Expr::new(ty, kind, operands.iter().map(|operand| self.expression(operand, depth)).collect::<Vec<_>>())
    }

    pub(super) fn constant_expression(&mut self, ty: &Type) -> Expr {
        let (visible, calls) = (self.visible.clone(), std::mem::take(&mut self.calls));
        self.visible.retain(|&variable| self.program.variables[variable].role == Role::Constant);
        let mut value = self.expression(ty, 2);
        let spares_peer = !self.one_in(16);
        value.visit(&mut |expr| {
            while expr.kind == Kind::Comma {
                *expr = expr.operands.swap_remove(1);
            }
            let is_unfolded =
                matches!(expr.kind, Kind::Builtin(name) if UNFOLDED.iter().any(|it| name.starts_with(it)));
            if spares_peer && (is_unfolded || expr.kind == Kind::Bitcast) {
                *expr = self.literal(&expr.ty);
            }
        });
        (self.visible, self.calls) = (visible, calls);
        value
    }

    pub(super) fn expression(&mut self, ty: &Type, depth: u32) -> Expr {
        let inner = depth.saturating_sub(1);
        let made = match (self.rng.u32(..24), ty) {
            _ if depth == 0 => None,
            (0..=3, _) => None,
            (4..=6, _) => self.call(Some(ty), inner),
            (7, _) if self.is_glsl() => {
                Some(self.apply(ty, Kind::Conditional, &[Type::BOOL, ty.clone(), ty.clone()], inner))
            }
            (8 | 9, _) if self.is_glsl() => self.assignment(ty, inner),
            (10, _) if self.is_glsl() && self.one_in(3) => {
                Some(Expr::new(ty, Kind::Comma, [self.effect(depth), self.expression(ty, inner)]))
            }
            (11, _) => Some(self.ty()).filter(|whole| holds(whole, ty, true)).map(|whole| {
                let whole = self.expression(&whole, inner);
                self.descend(whole, ty, Use::Read, inner)
            }),
            (12..=14, _) => Some(self.construction(ty, inner)),
            (_, &Type::Vector(Scalar::Bool, count)) => Some(self.truth(count, inner)),
            (15..=19, Type::Vector(..) | Type::Matrix(..)) => {
                let left = self.expression(ty, inner);
                let (operator, right) = self.operation(ty, inner);
                let swaps = matches!(operator, "+" | "-" | "*") && right.ty.len() == 1 && self.rng.bool();
                Some(Expr::new(ty, Kind::Binary(operator), if swaps { [right, left] } else { [left, right] }))
            }
            (_, &Type::Matrix(scalar, columns, rows)) => Some(self.matrix(scalar, columns, rows, inner)),
            (_, &Type::Vector(scalar, count)) if scalar.is_float() => Some(self.float(scalar, count, inner)),
            (_, &Type::Vector(scalar, count)) => Some(self.integer(scalar, count, inner)),
            _ => None,
        };
        let made = made.or_else(|| if self.one_in(6) { None } else { self.place(ty, Use::Read, depth, &[]) });
        made.unwrap_or_else(|| self.literal(ty))
    }

    fn construction(&mut self, ty: &Type, depth: u32) -> Expr {
        let is_glsl = self.is_glsl();
        let operands = match (ty, self.rng.u32(..4)) {
            _ if !is_glsl && self.one_in(12) => Vec::new(),
            (&Type::Vector(_, count), choice) if choice < 2 || count == 1 => {
                let longest = if is_glsl && self.one_in(4) { 4 } else { count };
                vec![Type::Vector(self.scalar(|_| true), self.rng.usize(count..=longest))]
            }
            (&Type::Vector(scalar, _), 2) => vec![Type::Vector(scalar, 1)],
            (&Type::Vector(scalar, mut rest), _) => std::iter::from_fn(|| {
                let count = self.rng.choice(1..rest + 1)?;
                rest -= count;
                Some(Type::Vector(if is_glsl && self.one_in(3) { self.scalar(|_| true) } else { scalar }, count))
            })
            .collect(),
            (&Type::Matrix(scalar, ..), 0) if is_glsl => vec![Type::Vector(scalar, 1)],
            (&Type::Matrix(_, columns, rows), 1) => {
                let size = if is_glsl { (self.rng.usize(2..=4), self.rng.usize(2..=4)) } else { (columns, rows) };
                vec![Type::Matrix(self.scalar(Scalar::is_float), size.0, size.1)]
            }
            (&Type::Matrix(scalar, 2, rows), 2) => vec![Type::Vector(scalar, 1); 2 * rows],
            _ => ty.parts(),
        };
        self.apply(ty, Kind::Construct, &operands, if operands.len() > 2 { 0 } else { depth })
    }

    fn truth(&mut self, count: usize, depth: u32) -> Expr {
        let ty = Type::Vector(Scalar::Bool, count);
        let numbers = Type::Vector(self.scalar(|scalar| scalar != Scalar::Bool), count);
        let (kind, operands) = match (count, self.rng.u32(..10)) {
            (1, 0) => (Kind::Unary("!"), vec![Type::BOOL]),
            (1, 1 | 2) => (Kind::Binary(self.pick(&["&&", "||"])), vec![Type::BOOL; 2]),
            (1, 3) if self.is_glsl() => (Kind::Binary("^^"), vec![Type::BOOL; 2]),
            (1, 4) => {
                (Kind::Builtin(self.pick(&["any", "all"])), vec![Type::Vector(Scalar::Bool, self.rng.usize(2..=4))])
            }
            (1, 5) if self.is_glsl() => (Kind::Binary(self.pick(&["==", "!="])), vec![self.ty(); 2]),
            (_, 3) if !self.is_glsl() => (Kind::Binary(self.pick(&["&", "|"])), vec![ty.clone(); 2]),
            (1, _) => (Kind::Binary(self.pick(&["<", ">", "<=", ">=", "==", "!="])), vec![numbers; 2]),
            (_, 0) => (Kind::Builtin("not"), vec![ty.clone()]),
            (_, 1) => (Kind::Builtin("select"), vec![ty.clone(); 3]),
            _ => {
                let names = ["lessThan", "greaterThan", "lessThanEqual", "greaterThanEqual", "equal", "notEqual"];
                (Kind::Builtin(self.pick(&names)), vec![numbers; 2])
            }
        };
        self.apply(&ty, kind, &operands, depth)
    }

    fn matrix(&mut self, scalar: Scalar, columns: usize, rows: usize, depth: u32) -> Expr {
        let (ty, inner) = (Type::Matrix(scalar, columns, rows), self.rng.usize(2..=3));
        let (kind, operands) = match self.rng.u32(..if self.is_glsl() { 5 } else { 2 }) {
            0 => (Kind::Builtin("transpose"), vec![Type::Matrix(scalar, rows, columns)]),
            1 => (Kind::Binary("*"), vec![Type::Matrix(scalar, inner, rows), Type::Matrix(scalar, columns, inner)]),
            2 => (Kind::Builtin("outerProduct"), vec![Type::Vector(scalar, rows), Type::Vector(scalar, columns)]),
            3 => (Kind::Builtin("matrixCompMult"), vec![ty.clone(); 2]),
            _ => (Kind::Unary("-"), vec![ty.clone()]),
        };
        self.apply(&ty, kind, &operands, depth)
    }

    /// The operations that integers and floats have in common.
    fn ordered(&mut self, scalar: Scalar, count: usize, depth: u32) -> Expr {
        let ty = Type::Vector(scalar, count);
        let other = if self.is_glsl() && self.one_in(3) { Type::Vector(scalar, 1) } else { ty.clone() };
        let has_sign = scalar.is_signed() || scalar.is_float();
        let (kind, operands) = match self.rng.u32(..6) {
            0 if has_sign || self.is_glsl() => (Kind::Unary("-"), vec![ty.clone()]),
            1 if has_sign => (Kind::Builtin(self.pick(&["abs", "sign"])), vec![ty.clone()]),
            2 => {
                let picks = if self.is_glsl() || self.rng.bool() { count } else { 1 };
                (Kind::Builtin("select"), vec![ty.clone(), ty.clone(), Type::Vector(Scalar::Bool, picks)])
            }
            3 if self.rng.bool() => (Kind::Builtin("clamp"), vec![ty.clone(), other.clone(), other]),
            3 => {
                let operands = [self.expression(&ty, depth), Expr::all(&other, 1), Expr::all(&other, 7)];
                return Expr::new(&ty, Kind::Builtin("clamp"), operands);
            }
            _ => (Kind::Builtin(self.pick(&["min", "max"])), vec![ty.clone(), other]),
        };
        self.apply(&ty, kind, &operands, depth)
    }

    fn float(&mut self, scalar: Scalar, count: usize, depth: u32) -> Expr {
        let (ty, size) = (Type::Vector(scalar, count), self.rng.usize(2..=4));
        let (kind, operands) = match (self.rng.u32(..12), count) {
            (0 | 1, _) => {
                (Kind::Builtin(self.pick(&["floor", "ceil", "trunc", "roundEven", "fract"])), vec![ty.clone()])
            }
            (2, _) => (Kind::Builtin(self.pick(&["fma", "mix"])), vec![ty.clone(); 3]),
            (3, _) => (Kind::Builtin("step"), vec![ty.clone(); 2]),
            (4 | 5, 1) => (Kind::Builtin("dot"), vec![Type::Vector(scalar, size); 2]),
            (4, _) => (Kind::Binary("*"), vec![Type::Matrix(scalar, size, count), Type::Vector(scalar, size)]),
            (5, _) => (Kind::Binary("*"), vec![Type::Vector(scalar, size), Type::Matrix(scalar, count, size)]),
            (6, 3) => (Kind::Builtin("cross"), vec![ty.clone(); 2]),
            (7, _) if self.is_glsl() => {
                let divisor = Expr::all(&Type::Vector(scalar, self.pick(&[1, count])), self.pick(&[2, 4, -2]));
                return Expr::new(&ty, Kind::Builtin("mod"), [self.expression(&ty, depth), divisor]);
            }
            _ => return self.ordered(scalar, count, depth),
        };
        self.apply(&ty, kind, &operands, depth)
    }

    fn integer(&mut self, scalar: Scalar, count: usize, depth: u32) -> Expr {
        let (ty, is_word) = (Type::Vector(scalar, count), scalar.bits() == 32);
        let counted =
            if self.is_glsl() { Type::Vector(self.pick(&[Scalar::I32, Scalar::U32]), count) } else { ty.clone() };
        let (kind, operands) = match self.rng.u32(..12) {
            0 => (Kind::Unary("~"), vec![ty.clone()]),
            1 if is_word => (Kind::Builtin("bitfieldReverse"), vec![ty.clone()]),
            2 | 3 if is_word && (scalar.is_signed() || !self.is_glsl()) => {
                let names = ["bitCount", "findLSB", "findMSB", "countLeadingZeros", "countTrailingZeros"];
                (Kind::Builtin(self.pick(&names[..if self.is_glsl() { 3 } else { 5 }])), vec![counted])
            }
            4 if is_word => {
                let (name, values) = self.pick(&[("bitfieldExtract", 1), ("bitfieldInsert", 2)]);
                let (mut made, ty) =
                    (self.apply(&ty, Kind::Builtin(name), &vec![ty.clone(); values], depth), Type::U32);
                for _ in 0..2 {
                    let mask = Expr::all(&ty, if self.is_glsl() { 15 } else { 47 });
                    let amount = self.expression(&ty, 0).binary("&", mask);
                    made.operands.push(amount.convert(if self.is_glsl() { &Type::I32 } else { &ty }));
                }
                return made;
            }
            5 if is_word => (Kind::Bitcast, vec![Type::Vector(Scalar::F32, count)]),
            6 if count == 1 && !self.is_glsl() => {
                (Kind::Builtin("dot"), vec![Type::Vector(scalar, self.rng.usize(2..=4)); 2])
            }
            7 if count == 1 => return self.length().map_or_else(|| self.literal(&ty), |length| length.convert(&ty)),
            _ => return self.ordered(scalar, count, depth),
        };
        self.apply(&ty, kind, &operands, depth)
    }

    fn length(&mut self) -> Option<Expr> {
        let has_length = |&variable: &usize| {
            let own = &self.program.variables[variable];
            own.is_unsized || (self.is_glsl() && matches!(own.ty, Type::Array(..) | Type::Matrix(..)))
        };
        let suitable: Vec<usize> = self.visible.iter().copied().filter(has_length).collect();
        let array = self.rng.choice(suitable)?;
        Some(Expr::new(if self.is_glsl() { &Type::I32 } else { &Type::U32 }, Kind::Length, [self.name(array)]))
    }
}
