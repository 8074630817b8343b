//! Matches a call against the generic signatures of the built-in functions.

use halfshade_ir::{List, Scalar, ScalarSet, Type, TypeKind};

use super::call::Candidates;
use super::convert::Fit;
use super::{Node, NodeId, NodeKind};
use crate::parse::{Marks, Parser, Precision, TokenId};
use crate::table::Row;
use crate::table::function::{Call, FunctionRow, Mode, Parameter, Pattern, ResultPrecision, Shapes};

impl Call {
    pub fn type_of(&self, parser: &Parser, index: usize) -> Type {
        parser.argument_type(self.arguments, index)
    }

    /// The bits of an argument that is a constant.
    pub fn bits_of(&self, parser: &Parser, index: usize) -> Option<u64> {
        parser.ir.bits(parser.static_value(parser.argument(self.arguments, index))?)
    }

    /// Converts an argument implicitly, or reports that it cannot be.
    pub fn coerce(&self, parser: &mut Parser, index: usize, ty: Type) {
        let node = parser.argument(self.arguments, index);
        let converted = parser.coerce(node, ty, parser.node(node).token, "pass");
        parser.set_argument(self.arguments, index, converted);
    }

    /// Unless `condition` holds, reports the function's name followed by `rest`.
    pub fn ensure(&self, parser: &mut Parser, condition: bool, rest: &str) -> bool {
        if !condition {
            parser.error_about(self.token, rest);
        }
        condition
    }
}

impl Parser {
    pub fn shape_of(&self, ty: Type) -> Shapes {
        match self.ir.types.kind(ty) {
            TypeKind::Numeric if !ty.is_matrix() => Shapes::from_bits_retain(1 << (ty.rows() - 1)),
            TypeKind::Numeric if ty.rows() == ty.columns() => Shapes::SQUARE_MATRIX,
            TypeKind::Numeric => Shapes::OBLONG_MATRIX,
            TypeKind::LongVector { cooperative: true, .. } => Shapes::COOPERATIVE_VECTOR,
            TypeKind::LongVector { .. } => Shapes::LONG_VECTOR,
            _ => Shapes::empty(),
        }
    }

    /// The row at `index` if it is an available function that takes arguments of this number and shape, with `T` and
    /// `S` as the first argument that has them suggests.
    #[inline]
    fn bind_row(&self, index: usize, token: TokenId, arguments: List) -> Option<Call> {
        let Row::Function(row) = self.names.row(index) else { return None };
        let (count, has_rest) =
            (arguments.len as usize, row.parameters.last().is_some_and(|last| matches!(last.pattern, Pattern::Rest)));
        if !(count == row.parameters.len() || (has_rest && count + 1 >= row.parameters.len()))
            || !row.gate.is_open(&self.dialect)
        {
            return None;
        }
        let (mut shape, mut scalar) = (None, None);
        for (parameter, &argument) in row.parameters.iter().zip(&self.arguments[arguments.range()]) {
            let ty = self.node(argument).ty;
            if matches!(parameter.pattern, Pattern::T | Pattern::Like(_) | Pattern::Signed) {
                shape = shape.or(Some(ty));
            }
            if matches!(parameter.pattern, Pattern::T | Pattern::Vector(_)) {
                scalar = scalar.or(self.ir.types.component(ty));
            }
        }
        if shape.is_some_and(|shape| !row.shapes.intersects(self.shape_of(shape))) {
            return None;
        }
        let scalar = scalar.filter(|&scalar| row.scalars.has(scalar)).or(row.scalars.iter().next())?;
        Some(Call { row, token, arguments, generic: shape.unwrap_or(Type::VOID), scalar, result: Type::VOID })
    }

    /// The one type that a pattern stands for in a call, if there is just one.
    #[inline]
    pub fn instantiate(&mut self, pattern: Pattern, call: &Call) -> Option<Type> {
        Some(match pattern {
            Pattern::Fixed(ty) => ty,
            Pattern::T => self.ir.types.with_component(call.generic, call.scalar),
            Pattern::Vector(size) => Type::vector(call.scalar, size.into()),
            Pattern::Like(scalar) => self.ir.types.with_component(call.generic, scalar),
            Pattern::Signed => self.ir.types.with_component(call.generic, Scalar::integer(call.scalar.bits(), true)),
            Pattern::Long(scalar, length) => {
                let length = self.ir.u32(length);
                self.ir.vector(scalar, length)
            }
            Pattern::Array(element, length) => {
                let length = self.ir.u32(length);
                self.ir.array(element, Some(length))
            }
            Pattern::Opaque(op) => self.ir.types.opaque(op, &[]),
            Pattern::Same(index) => self.argument_type(call.arguments, index.into()),
            Pattern::Where(..) | Pattern::Rest => return None,
        })
    }

    #[inline]
    fn argument_fit(&mut self, call: &Call, index: usize) -> Option<Fit> {
        let (Parameter { pattern, mode }, given) =
            (call.row.parameter(index), self.argument_type(call.arguments, index));
        match (self.instantiate(pattern, call), mode) {
            (Some(wanted), _) if wanted == given => Some(Fit::Exact),
            (Some(_), Mode::Pointer | Mode::InOut | Mode::Updated) => None,
            (Some(wanted), Mode::Out | Mode::Result) => self.fit(wanted, given),
            (Some(wanted), _) => self.fit(given, wanted),
            (None, _) => match pattern {
                Pattern::Where(test, _) => test(&self.ir, given).then_some(Fit::Exact),
                _ => Some(Fit::Exact),
            },
        }
    }

    pub(super) fn exact_builtin(&mut self, name: TokenId, arguments: List) -> Option<Call> {
        self.rows(name).find_map(|row| {
            let call = self.bind_row(row, name, arguments)?;
            (0..arguments.len as usize).all(|index| self.argument_fit(&call, index) == Some(Fit::Exact)).then_some(call)
        })
    }

    /// The best overload with conversions, or else whether there were several.
    pub(super) fn inexact_builtin(&mut self, name: TokenId, arguments: List) -> Result<Call, bool> {
        let (mut candidates, count) = (Candidates::new(), arguments.len as usize);
        for row in self.rows(name) {
            let Some(call) = self.bind_row(row, name, arguments) else { continue };
            let is_generic = call
                .row
                .parameters
                .iter()
                .any(|parameter| matches!(parameter.pattern, Pattern::T | Pattern::Vector(_)));
            let others = if is_generic { call.row.scalars.and(self.arithmetic) } else { ScalarSet::EMPTY };
            for scalar in others.or(ScalarSet::one(call.scalar)).iter() {
                let call = Call { scalar, ..call };
                let fits = (0..count).map_while(|index| self.argument_fit(&call, index));
                candidates.fits.extend(fits);
                candidates.offer(call, count);
            }
        }
        candidates.best(count, |a, b| a < b).ok_or(!candidates.is_empty())
    }

    /// glslang lets an argument read `writeonly` memory, and shaders rely on that.
    #[inline]
    pub(super) fn excuse_read(&mut self, argument: NodeId) {
        let node = *self.node(argument);
        if node.marks.contains(Marks::WRITE_ONLY) && !self.ir.types.contents(node.ty).opaque {
            self.warning(node.token, "this reads `writeonly` memory".into());
            self.node_mut(argument).marks.remove(Marks::WRITE_ONLY);
        }
    }

    fn prepare_argument(&mut self, call: &Call, index: usize) {
        let (Parameter { pattern, mode }, argument) = (call.row.parameter(index), self.argument(call.arguments, index));
        let node = *self.node(argument);
        if !call.row.takes_storage_types
            && !self.require_arithmetic(node.ty, node.token, "passing a built-in function a")
        {
            return;
        }
        match mode {
            Mode::Out | Mode::InOut | Mode::Result | Mode::Updated => {
                self.check_writable(argument, node.token);
                return;
            }
            Mode::Pointer => {
                let is_variable = node.class.is_some() && !matches!(node.kind, NodeKind::Swizzle(..));
                self.ensure(is_variable, node.token, "this argument must be a variable");
                return;
            }
            Mode::Unevaluated => return,
            Mode::In | Mode::Splat | Mode::Constant | Mode::Literal => self.excuse_read(argument),
        }
        let converted =
            self.instantiate(pattern, call).map_or(argument, |ty| self.coerce(argument, ty, node.token, "pass"));
        self.set_argument(call.arguments, index, converted);
        let value = self.static_value(converted);
        if (mode == Mode::Constant && value.is_none())
            || (mode == Mode::Literal && value.is_none_or(|value| !self.ir[value].is_constant()))
        {
            self.error(
                node.token,
                format!("argument {} of `{}` must be a constant expression", index + 1, call.row.name),
            );
        }
    }

    pub fn builtin_call(&mut self, mut call: Call) -> NodeId {
        let (row, errors) = (call.row, self.errors);
        call.generic = self.ir.types.with_component(call.generic, call.scalar);
        call.result = self.instantiate(row.result, &call).unwrap_or(Type::VOID);
        for index in 0..call.arguments.len as usize {
            self.prepare_argument(&call, index);
        }
        if let Some(check) = row.check.filter(|_| self.errors == errors) {
            check(self, &mut call);
        }
        if self.errors > errors || call.result == Type::ERROR || self.any_poison(call.arguments) {
            return self.poison(call.token);
        }
        let arguments = &self.arguments[call.arguments.range()];
        let node = self.derived(NodeKind::Builtin(self.calls.len() as u32), call.result, call.token, arguments);
        let precision = match row.precision {
            _ if self.precision_key(call.result).is_none() => Precision::None,
            ResultPrecision::Arguments => node.precision,
            ResultPrecision::FirstArgument => self.node(arguments[0]).precision,
            ResultPrecision::Fixed(precision) if self.dialect.is_es() => precision,
            ResultPrecision::Fixed(_) => Precision::High,
        };
        self.calls.push(call);
        let constant = node.constant && call.result != Type::VOID && call.arguments.len > 0;
        self.add_node(Node { precision, constant, cheap: false, marks: Marks::empty(), ..node })
    }

    /// A row's parameters, for a message.
    pub(super) fn spell_parameters(&self, row: &FunctionRow) -> String {
        let spell = |parameter: &Parameter| match parameter.pattern {
            Pattern::Fixed(ty) => self.spell(ty),
            Pattern::T => "T".to_owned(),
            Pattern::Vector(1) => "scalar".to_owned(),
            Pattern::Vector(size) => format!("{size}-vector"),
            Pattern::Like(scalar) => format!("T of {}", self.spell(Type::of(scalar))),
            Pattern::Signed => "T of int".to_owned(),
            Pattern::Long(scalar, length) => format!("vector<{}, {length}>", self.spell(Type::of(scalar))),
            Pattern::Array(element, length) => format!("{}[{length}]", self.spell(element)),
            Pattern::Opaque(op) => format!("{op:?}").trim_start_matches("Type").to_owned(),
            Pattern::Where(_, description) => description.to_owned(),
            Pattern::Same(index) => format!("as argument {}", index + 1),
            Pattern::Rest => "...".to_owned(),
        };
        row.parameters.iter().map(spell).collect::<Vec<_>>().join(", ")
    }
}
