//! Makes a program from a seed: its types, buffers, globals and functions. The interpreter then finds each operation
//! whose result is undefined, and a constant takes its place.

mod expression;
mod statement;

use std::rc::Rc;

use fastrand::Rng;
use halfshade::Language;
use halfshade_ir::Scalar;

use crate::interpret::{self, Fault};
use crate::operations::wrap;
use crate::program::{
    Buffer, Expr, Function, Kind, Member, Number, ONE, Packing, Program, Role, Statement, Storage, Type, Variable,
};

/// The most numbers in a value.
const MAX_NUMBERS: usize = 24;
/// The variable into which a program folds the values that it meets. It is the first member of the first buffer.
const TRACE: usize = 0;

struct Generator {
    rng: Rng,
    program: Program,
    /// The program's own few types. With few, a value of each is easy to find.
    scalars: Vec<Scalar>,
    types: Vec<Type>,
    visible: Vec<usize>,
    /// The result of the function at hand.
    result: Type,
    /// How many more statements and calls it may get.
    statements: u32,
    calls: u32,
}

pub fn generate(language: Language, seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    loop {
        let mut generator = Generator::new(language, rng.fork());
        generator.fill();
        if generator.repair() {
            return generator.program;
        }
    }
}

impl Generator {
    fn new(language: Language, mut rng: Rng) -> Generator {
        let mut scalars = vec![Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32];
        for _ in 0..rng.u32(..4) {
            scalars.push(if language == Language::Wgsl { Scalar::F16 } else { Scalar::ALL[rng.usize(1..12)] });
        }
        let program = Program { language, is_terse: rng.bool(), ..Program::default() };
        let (types, visible) = Default::default();
        Generator { rng, program, scalars, types, visible, result: Type::Void, statements: 0, calls: 0 }
    }

    fn is_glsl(&self) -> bool {
        !self.program.is_wgsl()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.rng.usize(..all.len())].clone()
    }

    fn scalar(&mut self, suits: impl Fn(Scalar) -> bool) -> Scalar {
        let suitable: Vec<Scalar> = self.scalars.iter().copied().filter(|&scalar| suits(scalar)).collect();
        self.pick(&suitable)
    }

    fn number(&mut self, scalar: Scalar) -> Number {
        let near = Number::from(self.rng.i32(-4..9));
        match self.rng.u32(..8) {
            _ if scalar == Scalar::Bool => near & 1,
            0 | 1 if scalar.is_float() => near * ONE / 2,
            _ if scalar.is_float() => near * ONE,
            0 => wrap(scalar, self.rng.i128(..)),
            1 => wrap(scalar, (1 << self.rng.u32(..scalar.bits())) + near / 4),
            2 => wrap(scalar, (1 << (scalar.bits() - 1)) + near / 4),
            3 => wrap(scalar, near),
            _ => near.abs(),
        }
    }

    fn literal(&mut self, ty: &Type) -> Expr {
        Expr::constant(ty, &mut |scalar| self.number(scalar))
    }

    fn ty(&mut self) -> Type {
        self.types[self.rng.usize(..self.types.len())].clone()
    }

    fn new_type(&mut self) -> Type {
        match self.rng.u32(..8) {
            _ if self.types.len() < 4 => Type::Vector(self.scalar(|_| true), self.rng.usize(1..=4)),
            0 | 1 => Type::Vector(self.scalar(|_| true), self.rng.usize(1..=4)),
            2 | 3 => Type::Matrix(self.scalar(Scalar::is_float), self.rng.usize(2..=4), self.rng.usize(2..=4)),
            4 | 5 => Type::Array(Rc::new(self.ty()), self.rng.usize(1..=4)),
            _ => Type::Struct(self.program.structs.len(), (0..self.rng.u32(1..=4)).map(|_| self.ty()).collect()),
        }
    }

    fn variable(&mut self, ty: Type, role: Role) -> usize {
        self.program.variables.push(Variable { ty, role, is_unsized: false });
        self.program.variables.len() - 1
    }

    fn member(&mut self, binding: usize, ty: Type) -> Member {
        let initial = ty.scalars().into_iter().map(|scalar| self.number(scalar)).collect();
        let (row_major, align) = (self.is_glsl() && self.rng.bool(), self.one_in(8).then_some(32));
        let variable = self.variable(ty, Role::Member(binding));
        self.visible.push(variable);
        Member { variable, row_major, align, initial }
    }

    fn buffer(&mut self, storage: Storage) {
        let binding = self.program.buffers.len();
        let packings = [Packing::Std430, Packing::Std140, Packing::Scalar];
        let packing = if self.is_glsl() { self.pick(&packings) } else { Packing::Std430 };
        let mut members = Vec::from_iter((binding == 0).then(|| self.member(0, Type::U32)));
        // naga lacks `uniform_buffer_standard_layout`, so few programs need it.
        let is_flat = !self.is_glsl() && storage == Storage::Uniform && !self.one_in(16);
        let count = self.rng.usize(2..=5);
        while members.len() < count {
            let ty =
                if self.one_in(4) { Type::Vector(self.scalar(|_| true), self.rng.usize(1..=4)) } else { self.ty() };
            let is_shareable = self.is_glsl() || !ty.scalars().contains(&Scalar::Bool);
            if is_shareable && !(is_flat && ty.scalar().is_none()) {
                let is_unsized = members.len() + 1 == count && storage != Storage::Uniform && self.rng.bool();
                let is_small = ty.scalars().iter().all(|scalar| scalar.bits() < 32);
                let member = self.member(binding, if is_unsized { Type::Array(Rc::new(ty), 4) } else { ty });
                self.program.variables[member.variable].is_unsized = is_unsized;
                // HLSL needs the buffer to end with a whole word.
                members.push(if is_unsized && is_small { Member { align: Some(32), ..member } } else { member });
            }
        }
        self.program.buffers.push(Buffer { storage, packing, members });
    }

    fn global(&mut self) -> Statement {
        let role = self.pick(&[Role::Private, Role::Private, Role::Shared, Role::Constant, Role::Specialized]);
        let (ty, role) = match role {
            Role::Specialized if self.is_glsl() => (Type::Vector(self.scalar(|_| true), 1), role),
            Role::Specialized => (self.ty(), Role::Constant),
            _ => (self.ty(), role),
        };
        let value = match role {
            Role::Shared => None,
            Role::Constant => Some(self.constant_expression(&ty)),
            Role::Private if self.is_glsl() && self.rng.bool() => Some(self.expression(&ty, 1)),
            _ => Some(self.literal(&ty)),
        };
        let variable = self.variable(ty, role);
        self.visible.push(variable);
        Statement::Declare(variable, value)
    }

    fn function(&mut self, is_main: bool) {
        let (outer, mut parameters, mut body) = (self.visible.len(), Vec::new(), Vec::new());
        self.result = if is_main || self.one_in(4) { Type::Void } else { self.ty() };
        (self.statements, self.calls) = if is_main { (12, 4) } else { (self.rng.u32(..7), 1) };
        for _ in 0..if is_main { 0 } else { self.rng.u32(..4) } {
            let (ty, role) = (self.ty(), self.pick(&[Role::In, Role::In, Role::InOut, Role::Out]));
            parameters.push(self.variable(ty, if role == Role::Out && !self.is_glsl() { Role::InOut } else { role }));
        }
        self.visible.extend(&parameters);
        let unset = if is_main { Role::Shared } else { Role::Out };
        for variable in self.visible.clone() {
            if self.is_glsl() && self.program.variables[variable].role == unset {
                let target = self.name(variable);
                let value = self.expression(&target.ty, 1);
                body.push(Statement::Expression(target.assign("", value)));
            }
        }
        while self.statements > 0 {
            self.statement(&mut body, statement::Within::default());
        }
        self.observe_from(if is_main { 0 } else { outer }, &mut body);
        if self.result != Type::Void {
            body.push(Statement::Return(Some(self.expression(&self.result.clone(), 2))));
        }
        self.visible.truncate(outer);
        self.program.functions.push(Function { result: self.result.clone(), parameters, body });
    }

    fn fill(&mut self) {
        while self.types.len() < 9 {
            let ty = self.new_type();
            if ty.len() <= MAX_NUMBERS {
                self.program.structs.extend(matches!(ty, Type::Struct(..)).then(|| ty.clone()));
                self.types.push(ty);
            }
        }
        self.buffer(Storage::Buffer);
        self.visible.retain(|&variable| variable != TRACE);
        for _ in 0..self.rng.u32(1..=2) {
            let storage = self.pick(&[Storage::Buffer, Storage::ReadOnly, Storage::Uniform]);
            self.buffer(storage);
        }
        self.program.globals = (0..self.rng.u32(..4)).map(|_| self.global()).collect();
        (0..self.rng.u32(..4)).for_each(|_| self.function(false));
        self.function(true);
    }

    /// Returns whether the program has come out well defined.
    fn repair(&mut self) -> bool {
        for _ in 0..100 {
            let faulty = match interpret::run(&self.program) {
                Ok(_) => return true,
                Err(Fault::Whole) => return false,
                Err(Fault::At(faulty)) => faulty,
            };
            let mut program = std::mem::take(&mut self.program);
            program.visit_expressions(&mut |expr| match expr.kind {
                _ if !std::ptr::eq(expr, faulty) => {}
                _ if expr.ty == Type::Void => *expr = Expr::all(&Type::I32, 0),
                Kind::Literal(_) => expr.kind = Kind::Literal(0),
                _ => *expr = self.literal(&expr.ty),
            });
            self.program = program;
        }
        false
    }
}
