//! Built-in functions (§17). Each is one generic row: a signature, and a recipe for its instructions.

mod buffer;
mod collective;
mod integer;
mod numeric;
mod table;
mod texture;

pub use collective::SHARED_MEMORY;
use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::Op;
use halfshade_ir::{Operand, Scalar, ScalarSet, Stage, Type};
pub use table::ROWS;

use crate::Result;
use crate::check::Checker;
use crate::check::convert::is_feasible;
use crate::check::expression::{Expr, Phase, Val};
use crate::check::operator::kind_index;
use crate::check::types::{ABSTRACT_FLOAT, ABSTRACT_INT, Ty, is_abstract};
use crate::syntax::{Extensions, Syntax, TokenId};

/// A parameter or a result, in terms of the row's generic type `T`.
#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    T,
    Component,
    /// A component is repeated to fill a `T`.
    TOrComponent,
    /// `bool`, or one for each component.
    Condition,
    /// A signed integer for each component.
    Exponent,
    /// `i32` or `u32`.
    Integer,
    Fixed(Type),
}

#[derive(Clone, Copy)]
enum Shape {
    ScalarOrVector,
    Vector,
    Vector3,
    Matrix,
    Square,
}

#[derive(Clone, Copy)]
struct Signature {
    scalars: ScalarSet,
    shape: Shape,
    parameters: &'static [Pattern],
    result: Pattern,
}

/// A call that suits its signature, with its arguments converted.
struct Call {
    arguments: [Val; 4],
    /// `T`, and its component type.
    generic: Type,
    scalar: Scalar,
    result: Type,
    phase: Phase,
    token: TokenId,
}

#[derive(Clone, Copy)]
enum Recipe {
    /// One instruction, for floating-point, signed and unsigned components.
    Op(Signature, [Op; 3]),
    /// Code that yields a value of the signature's result type.
    Lower(Signature, fn(&mut Checker, &Call) -> Result<halfshade_ir::Value>),
    /// Code that yields a value of a type that it tells.
    Typed(Signature, fn(&mut Checker, &Call) -> Result<Val>),
    /// A subgroup instruction, and what follows its scope.
    Group(Signature, [Op; 3], collective::Extra),
    Texture(texture::Function),
    Atomic([Op; 2]),
    Barrier(u32),
    /// It checks its arguments itself, which start at this place on the stack.
    Special(fn(&mut Checker, usize, TokenId) -> Result<Expr>),
    /// As `Special`, with a type as its template argument.
    Templated(fn(&mut Checker, Ty, usize, TokenId) -> Result<Expr>),
}

/// When a function is evaluated, and what it means for uniformity (§15.2.7).
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Const,
    Runtime,
    Atomic,
    /// It yields a pointer into its first argument.
    View,
    Derivative,
    Barrier,
    Subgroup,
    /// The result is uniform within the subgroup, if the arguments are.
    SubgroupUniform,
    /// The last argument must be the same throughout the subgroup.
    SubgroupRelative,
}

impl Class {
    pub fn is_subgroup(self) -> bool {
        matches!(self, Class::Subgroup | Class::SubgroupUniform | Class::SubgroupRelative)
    }
}

pub struct Row {
    pub name: &'static str,
    pub class: Class,
    recipe: Recipe,
}

impl Row {
    pub fn must_use(&self) -> bool {
        !matches!(self.recipe, Recipe::Atomic(_) | Recipe::Barrier(_) | Recipe::Texture(texture::Function::Store))
    }
}

/// Which kinds of built-in functions a module names.
#[derive(Clone, Copy, Default)]
pub struct Mentions {
    pub workgroup_scope: bool,
    pub subgroup_scope: bool,
    pub storage_barrier: bool,
    pub texture_barrier: bool,
}

impl Mentions {
    pub fn of(syntax: &Syntax) -> Mentions {
        let mut mentions = Mentions::default();
        let predeclared = syntax.uses.iter().filter(|one| one.declaration.is_none());
        for row in predeclared.filter_map(|one| syntax.token(one.token).symbol().function()) {
            mentions.workgroup_scope |= matches!(row.class, Class::Derivative | Class::Barrier);
            mentions.subgroup_scope |= row.class.is_subgroup();
            mentions.storage_barrier |= matches!(row.recipe, Recipe::Barrier(collective::BUFFER_MEMORY));
            mentions.texture_barrier |= matches!(row.recipe, Recipe::Barrier(collective::IMAGE_MEMORY));
        }
        mentions
    }

    pub fn needs_uniformity(self) -> bool {
        self.workgroup_scope || self.subgroup_scope
    }
}

impl Signature {
    /// `T`, for these arguments. Abstract numbers stay so only in a const-expression.
    fn infer(&self, arguments: &[Val], phase: Phase) -> Option<(Scalar, Type)> {
        let (mut scalar, mut shape, mut may_be_abstract) = (None, Type::F32, phase == Phase::Const);
        for (argument, &pattern) in arguments.iter().zip(self.parameters).rev() {
            let own = argument.ty.scalar()?;
            match pattern {
                Pattern::T | Pattern::Component | Pattern::TOrComponent => {
                    scalar = Some(scalar.map_or(Some(own), |so_far| Checker::common(so_far, own))?);
                    shape = if pattern == Pattern::T { argument.ty.ir } else { shape };
                }
                Pattern::Exponent => may_be_abstract &= is_abstract(own),
                _ => {}
            }
        }
        let Some(least) = scalar else { return Some((Scalar::F32, shape)) };
        let is_allowed =
            |&to: &Scalar| self.scalars.has(to) && is_feasible(least, to) && (may_be_abstract || !is_abstract(to));
        let scalar = [least, Scalar::I32, Scalar::U32, ABSTRACT_FLOAT, Scalar::F32].into_iter().find(is_allowed)?;
        let fits = match self.shape {
            Shape::ScalarOrVector => !shape.is_matrix(),
            Shape::Vector => shape.is_vector(),
            Shape::Vector3 => shape.is_vector() && shape.rows() == 3,
            Shape::Matrix => shape.is_matrix(),
            Shape::Square => shape.is_matrix() && shape.columns() == shape.rows(),
        };
        fits.then(|| (scalar, shape.with_scalar(scalar)))
    }

    fn describe(&self, name: &str) -> String {
        let pattern_name = |pattern: &Pattern| match *pattern {
            Pattern::T => "T".into(),
            Pattern::Component => "component of T".into(),
            Pattern::TOrComponent => "T or its component".into(),
            Pattern::Condition => "bool or vector of bool".into(),
            Pattern::Exponent => "i32 in the shape of T".into(),
            Pattern::Integer => "i32 or u32".into(),
            Pattern::Fixed(ty) => crate::check::types::numeric_name(ty),
        };
        let call = format!(
            "it is called as `{name}({})`",
            self.parameters.iter().map(pattern_name).collect::<Vec<_>>().join(", ")
        );
        let shape = match self.shape {
            _ if !self.parameters.contains(&Pattern::T) => return call,
            Shape::ScalarOrVector => "scalar or vector",
            Shape::Vector => "vector",
            Shape::Vector3 => "`vec3`",
            Shape::Matrix => "matrix",
            Shape::Square => "square matrix",
        };
        let scalars: Vec<_> =
            self.scalars.iter().filter(|&one| !is_abstract(one)).map(crate::check::types::scalar_name).collect();
        format!("{call}, where T is a {shape} of {}", scalars.join(", "))
    }
}

impl Pattern {
    /// The type that an argument of the type `given` must convert to.
    fn instantiate(self, generic: Type, scalar: Scalar, given: Type) -> Type {
        match self {
            Pattern::TOrComponent if given.is_scalar() => Type::of(scalar),
            Pattern::T | Pattern::TOrComponent => generic,
            Pattern::Component => Type::of(scalar),
            Pattern::Condition if given.is_scalar() => Type::BOOL,
            Pattern::Condition => generic.with_scalar(Scalar::Bool),
            Pattern::Exponent => generic.with_scalar(if is_abstract(scalar) { ABSTRACT_INT } else { Scalar::I32 }),
            Pattern::Integer if given == Type::U32 => given,
            Pattern::Integer => Type::I32,
            Pattern::Fixed(ty) => ty,
        }
    }
}

impl Checker {
    /// The arguments are on the stack from `base` on, after the template arguments.
    pub fn call_builtin(&mut self, row: &Row, templates: usize, base: usize, token: TokenId) -> Result<Expr> {
        match row.class {
            Class::Const => {}
            _ if self.functions.current.is_none() => {
                return Err(self.error(token, format!("`{}` can only be called in a function", row.name)));
            }
            Class::Derivative => self.restrict(&[Stage::Fragment], token),
            Class::Barrier => self.restrict(&[Stage::Compute], token),
            class if class.is_subgroup() => {
                self.syntax.require(Extensions::SUBGROUPS, token)?;
                self.restrict(&[Stage::Fragment, Stage::Compute], token);
            }
            _ => {}
        }
        if !matches!(row.recipe, Recipe::Templated(_)) {
            self.forbid_templates(templates, token)?;
        }
        let (call, value) = match row.recipe {
            Recipe::Op(signature, ops) => {
                let call = self.match_signature(row, signature, base, token)?;
                let (op, operands) =
                    (ops[kind_index(call.scalar).min(2)], call.arguments.map(|val| Operand::from(val.value)));
                let operands = &operands[..signature.parameters.len()];
                let is_folded = row.class == Class::Const;
                let value = if is_folded {
                    self.ir.op(op, call.result, operands)
                } else {
                    self.ir.emit(op, call.result, operands)
                };
                (call, value)
            }
            Recipe::Lower(signature, lower) => {
                let call = self.match_signature(row, signature, base, token)?;
                let value = lower(self, &call)?;
                (call, value)
            }
            Recipe::Group(signature, ops, extra) => {
                let call = self.match_signature(row, signature, base, token)?;
                let value = self.group_operation(
                    &call,
                    signature.parameters.len(),
                    ops[kind_index(call.scalar).min(2)],
                    extra,
                )?;
                (call, value)
            }
            Recipe::Typed(signature, lower) => {
                let call = self.match_signature(row, signature, base, token)?;
                let val = lower(self, &call)?;
                return self.computed(val.ty, val.value, call.phase, token).map(Expr::from);
            }
            Recipe::Texture(function) => return self.texture_call(function, base, token),
            Recipe::Atomic(ops) => return self.atomic(ops, base, token),
            Recipe::Barrier(memory) => {
                self.check_count(0, base, token)?;
                self.barrier(memory);
                return Ok(Expr::nothing(token));
            }
            Recipe::Special(lower) => return lower(self, base, token),
            Recipe::Templated(lower) if templates == 1 => {
                return lower(self, self.as_type(self.stack[base - 1])?, base, token);
            }
            Recipe::Templated(_) => return Err(self.error(token, format!("this is written `{}<T>(...)`", row.name))),
        };
        self.computed(Ty::of(call.result), value, call.phase, token).map(Expr::from)
    }

    fn match_signature(&mut self, row: &Row, signature: Signature, base: usize, token: TokenId) -> Result<Call> {
        let count = signature.parameters.len();
        self.check_count(count, base, token)?;
        let mut phase = if row.class == Class::Const { Phase::Const } else { Phase::Runtime };
        let first = if count > 0 {
            self.value(self.stack[base])?
        } else {
            Val { ty: Ty::BOOL, value: self.ir.bool(false), phase, token }
        };
        let mut arguments = [first; 4];
        for (argument, &expr) in arguments.iter_mut().zip(&self.stack[base..]) {
            *argument = self.value(expr)?;
            phase = phase.max(argument.phase);
        }
        let refuse = |this: &Self| this.no_overload(base, token, signature.describe(row.name));
        let (scalar, generic) = signature.infer(&arguments[..count], phase).ok_or_else(|| refuse(self))?;
        for (argument, &pattern) in arguments.iter_mut().zip(signature.parameters) {
            let wanted = Ty::of(pattern.instantiate(generic, scalar, argument.ty.ir));
            if !self.converts(argument.ty, wanted) {
                return Err(refuse(self));
            }
            *argument = self.convert(*argument, wanted)?;
            if pattern == Pattern::TOrComponent && wanted.ir != generic {
                argument.value = self.ir.splat(generic, argument.value);
            }
        }
        Ok(Call {
            arguments,
            generic,
            scalar,
            result: signature.result.instantiate(generic, scalar, generic),
            phase,
            token,
        })
    }

    #[cold]
    fn no_overload(&self, base: usize, token: TokenId, hint: String) -> Box<Diagnostic> {
        let message = format!("`{}` does not take {}", self.syntax.text(token), self.describe_arguments(base));
        self.syntax.error_with_hint(token, message, &hint)
    }
}

impl Call {
    /// The IR values of the first arguments.
    fn values<const N: usize>(&self) -> [halfshade_ir::Value; N] {
        std::array::from_fn(|index| self.arguments[index].value)
    }
}
