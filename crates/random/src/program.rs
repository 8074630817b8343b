//! A compute shader as a tree, which prints as GLSL or as WGSL.

use std::rc::Rc;

use halfshade::Language;
use halfshade_ir::Scalar;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    /// A scalar if it has one component.
    Vector(Scalar, usize),
    /// Columns and rows.
    Matrix(Scalar, usize, usize),
    Array(Rc<Type>, usize),
    /// Its index in [`Program::structs`], and its members.
    Struct(usize, Rc<[Type]>),
}

impl Type {
    pub const BOOL: Type = Type::Vector(Scalar::Bool, 1);
    pub const I32: Type = Type::Vector(Scalar::I32, 1);
    pub const U32: Type = Type::Vector(Scalar::U32, 1);

    /// The components, columns, elements or members. A scalar has none.
    pub fn parts(&self) -> Vec<Type> {
        match *self {
            Type::Void | Type::Vector(_, 1) => Vec::new(),
            Type::Vector(scalar, count) => vec![Type::Vector(scalar, 1); count],
            Type::Matrix(scalar, columns, rows) => vec![Type::Vector(scalar, rows); columns],
            Type::Array(ref element, count) => vec![Type::clone(element); count],
            Type::Struct(_, ref members) => members.to_vec(),
        }
    }

    /// The type of each number in a value, in order.
    pub fn scalars(&self) -> Vec<Scalar> {
        match *self {
            Type::Vector(scalar, count) => vec![scalar; count],
            _ => self.parts().iter().flat_map(Type::scalars).collect(),
        }
    }

    pub fn len(&self) -> usize {
        match *self {
            Type::Void => 0,
            Type::Vector(_, count) => count,
            Type::Matrix(_, columns, rows) => columns * rows,
            Type::Array(ref element, count) => element.len() * count,
            Type::Struct(_, ref members) => members.iter().map(Type::len).sum(),
        }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        if let Type::Vector(scalar, _) | Type::Matrix(scalar, ..) = *self { Some(scalar) } else { None }
    }
}

/// An integer or a Boolean as it is, and a float in units of 1/[`ONE`]. Only exact results count as defined.
pub type Number = i128;
pub const ONE: Number = 256;

/// The numbers of a value, in the order of [`Type::scalars`].
pub type Value = Vec<Number>;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A scalar.
    Literal(Number),
    Variable(usize),
    Member(usize),
    Index,
    Swizzle(Vec<usize>),
    /// Also converts.
    Construct,
    Bitcast,
    Unary(&'static str),
    Binary(&'static str),
    /// By GLSL's name, or by WGSL's where GLSL has none.
    Builtin(&'static str),
    Length,
    Call(usize),
    Conditional,
    /// With the operator of a compound assignment, or "".
    Assign(&'static str),
    /// `+` or `-`, and whether it yields the old value.
    Step(&'static str, bool),
    Comma,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub ty: Type,
    pub kind: Kind,
    pub operands: Vec<Expr>,
}

impl Expr {
    pub fn new(ty: &Type, kind: Kind, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr { ty: ty.clone(), kind, operands: operands.into() }
    }

    pub fn constant(ty: &Type, value: &mut dyn FnMut(Scalar) -> Number) -> Expr {
        match *ty {
            Type::Vector(scalar, 1) => Expr::new(ty, Kind::Literal(value(scalar)), []),
            _ => {
                let parts: Vec<Expr> = ty.parts().iter().map(|part| Expr::constant(part, value)).collect();
                Expr::new(ty, Kind::Construct, parts)
            }
        }
    }

    /// A whole number in every component.
    pub fn all(ty: &Type, number: Number) -> Expr {
        Expr::constant(ty, &mut |scalar| if scalar.is_float() { number * ONE } else { number })
    }

    pub fn binary(self, operator: &'static str, right: Expr) -> Expr {
        Expr::new(&self.ty.clone(), Kind::Binary(operator), [self, right])
    }

    pub fn assign(self, operator: &'static str, right: Expr) -> Expr {
        Expr::new(&self.ty.clone(), Kind::Assign(operator), [self, right])
    }

    pub fn convert(self, ty: &Type) -> Expr {
        if self.ty == *ty { self } else { Expr::new(ty, Kind::Construct, [self]) }
    }

    /// The variable that this is a part of, if it is a place.
    pub fn root(&self) -> Option<usize> {
        match self.kind {
            Kind::Variable(variable) => Some(variable),
            Kind::Member(_) | Kind::Index | Kind::Swizzle(_) => self.operands[0].root(),
            _ => None,
        }
    }

    pub fn visit(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        visit(self);
        self.operands.iter_mut().for_each(|operand| operand.visit(visit));
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Local,
    Private,
    Shared,
    /// Set once, at run time.
    Let,
    Constant,
    Specialized,
    /// Only its loop writes it.
    Counter,
    In,
    /// In WGSL, these two are pointers.
    Out,
    InOut,
    /// A member of the buffer at this binding.
    Member(usize),
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    pub role: Role,
    /// An array that is declared without its length.
    pub is_unsized: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Declare(usize, Option<Expr>),
    Expression(Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Loop {
        tests_first: bool,
        condition: Expr,
        step: Option<Expr>,
        body: Vec<Statement>,
    },
    /// A label of `None` is `default`. Only GLSL falls through.
    Switch(Expr, Vec<(Vec<Option<Number>>, Vec<Statement>)>),
    Break,
    Continue,
    Return(Option<Expr>),
}

impl Statement {
    /// The expressions that stand directly in it, and its blocks.
    pub fn contents(&mut self) -> (Vec<&mut Expr>, Vec<&mut Vec<Statement>>) {
        match self {
            Statement::Declare(_, value) | Statement::Return(value) => (value.iter_mut().collect(), Vec::new()),
            Statement::Expression(value) => (vec![value], Vec::new()),
            Statement::If(condition, then, otherwise) => (vec![condition], vec![then, otherwise]),
            Statement::Loop { condition, step, body, .. } => {
                ([condition].into_iter().chain(step).collect(), vec![body])
            }
            Statement::Switch(selector, cases) => (vec![selector], cases.iter_mut().map(|case| &mut case.1).collect()),
            Statement::Break | Statement::Continue => Default::default(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub result: Type,
    pub parameters: Vec<usize>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Packing {
    Std140,
    /// Also WGSL's.
    Std430,
    Scalar,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub variable: usize,
    pub row_major: bool,
    /// An alignment that the source asks for.
    pub align: Option<usize>,
    pub initial: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Buffer,
    ReadOnly,
    Uniform,
}

#[derive(Clone, Debug)]
pub struct Buffer {
    pub storage: Storage,
    pub packing: Packing,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub language: Language,
    /// Whether the text leaves out the conversions and suffixes that the language supplies.
    pub is_terse: bool,
    pub structs: Vec<Type>,
    pub variables: Vec<Variable>,
    /// By binding.
    pub buffers: Vec<Buffer>,
    /// Declarations.
    pub globals: Vec<Statement>,
    /// Callees first, and `main` last.
    pub functions: Vec<Function>,
}

impl Program {
    pub fn is_wgsl(&self) -> bool {
        self.language == Language::Wgsl
    }

    /// Each block, before those within it.
    pub fn visit_blocks(&mut self, visit: &mut dyn FnMut(&mut Vec<Statement>)) {
        let mut pending: Vec<_> = self.functions.iter_mut().map(|it| &mut it.body).chain([&mut self.globals]).collect();
        while let Some(block) = pending.pop() {
            visit(block);
            pending.extend(block.iter_mut().flat_map(|statement| statement.contents().1));
        }
    }

    pub fn visit_expressions(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        self.visit_blocks(&mut |block| {
            block.iter_mut().flat_map(|statement| statement.contents().0).for_each(|root| root.visit(visit))
        });
    }
}
