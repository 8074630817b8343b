//! Calls, and the choice among the overloads of a shader's own functions (GLSL 4.60 §6.1).

use halfshade_ir::spv::ImageFormat;
use halfshade_ir::{List, Type, TypeKind};

use super::convert::Fit;
use super::{Node, NodeId, NodeKind};
use crate::parse::{Binding, FunctionId, Marks, Parameter, Parser, Storage, TokenId};
use crate::table::Row;
use crate::table::function::Call;

/// Past this number of overloads, a name's choices are remembered.
const FEW_OVERLOADS: usize = 32;
/// How many of those choices a shader may ask for, each of which looks at every overload.
const MAX_SEARCHES: usize = 8192;

/// What a call's arguments make of the overloads of its name.
#[derive(Clone, Copy)]
pub enum Choice {
    Own(FunctionId),
    Builtin(Call),
    Ambiguous,
    None,
}

/// The overloads that can take a call's arguments, with how each argument fits.
pub(super) struct Candidates<T> {
    overloads: Vec<T>,
    pub fits: Vec<Fit>,
}

impl<T: Copy> Candidates<T> {
    pub fn new() -> Candidates<T> {
        Candidates { overloads: Vec::new(), fits: Vec::new() }
    }

    /// Keeps the overload if `fits` has gained one entry for each of the `count` arguments.
    pub fn offer(&mut self, overload: T, count: usize) {
        if self.fits.len() == (self.overloads.len() + 1) * count {
            self.overloads.push(overload);
        }
        self.fits.truncate(self.overloads.len() * count);
    }

    pub fn is_empty(&self) -> bool {
        self.overloads.is_empty()
    }

    /// The overload that is, against each other one, better for some argument and worse for none.
    pub fn best(&self, count: usize, is_better: impl Fn(Fit, Fit) -> bool) -> Option<T> {
        let fits = |index: usize| &self.fits[index * count..][..count];
        let wins = |a: usize, b: usize| fits(a).iter().zip(fits(b)).any(|(&x, &y)| is_better(x, y));
        let beats = |a: usize, b: usize| wins(a, b) && !wins(b, a);
        let mut indices = 0..self.overloads.len();
        let best = indices.clone().reduce(|best, next| if beats(next, best) { next } else { best })?;
        indices.all(|other| other == best || beats(best, other)).then(|| self.overloads[best])
    }
}

impl Parser {
    /// `name(arguments)`.
    pub(super) fn call(&mut self, name: TokenId, arguments: List) -> NodeId {
        let own = match self.binding(name) {
            Binding::Function(latest) => Some(latest),
            Binding::None => None,
            Binding::Poisoned => return self.poison(name),
            _ => return self.fail(name, format!("`{}` is not a function", self.text(name))),
        };
        if self.any_poison(arguments) {
            return self.poison(name);
        }
        let choice = match own {
            Some(latest) if self.functions.get(latest).overload_count > FEW_OVERLOADS => {
                self.choose_among_many(name, latest, arguments)
            }
            _ => self.choose(name, own, arguments),
        };
        match choice {
            Choice::Own(id) => self.own_call(id, arguments, name),
            Choice::Builtin(call) => self.builtin_call(call),
            Choice::Ambiguous => self.ambiguous(name, arguments),
            Choice::None => self.no_overload(name, own, arguments),
        }
    }

    #[cold]
    fn choose_among_many(&mut self, name: TokenId, latest: FunctionId, arguments: List) -> Choice {
        let key = (latest, (0..arguments.len as usize).map(|index| self.argument_type(arguments, index)).collect());
        match self.functions.choices.get(&key) {
            // That of a built-in names the arguments of its own call.
            Some(Choice::Builtin(_)) => return self.choose(name, None, arguments),
            Some(&known) => return known,
            None => {}
        }
        self.functions.searches += 1;
        if self.functions.searches > MAX_SEARCHES {
            self.give_up(name, &format!("different calls of names with over {FEW_OVERLOADS} overloads"), MAX_SEARCHES);
        }
        let choice = self.choose(name, Some(latest), arguments);
        self.functions.choices.insert(key, choice);
        choice
    }

    #[inline]
    fn choose(&mut self, name: TokenId, own: Option<FunctionId>, arguments: List) -> Choice {
        let is_exact = |&id: &FunctionId| {
            let types = self.arguments[arguments.range()].iter().map(|&argument| self.node(argument).ty);
            self.functions.parameters(id).iter().map(|parameter| parameter.ty).eq(types)
        };
        if let Some(id) = own.and_then(|latest| self.functions.overloads(latest).find(is_exact)) {
            return Choice::Own(id);
        }
        if let Some(call) = self.exact_builtin(name, arguments) {
            return Choice::Builtin(call);
        }
        let candidates = self.own_candidates(own, arguments);
        // Without the sized types, the specification ranks no conversion of `int` above another, but for `double`.
        let ranks_all = self.has_explicit_types();
        let is_better = |a: Fit, b: Fit| {
            a < b && (ranks_all || a <= Fit::Promotion || (a, b) == (Fit::IntegerToFloat, Fit::IntegerToDouble))
        };
        // The sized types have three ranks. The finer ones above only break their ties, as glslang does.
        let count = arguments.len as usize;
        let by_rank = ranks_all.then(|| candidates.best(count, |a, b| a < b && a <= Fit::Promotion)).flatten();
        match by_rank.or_else(|| candidates.best(count, is_better)) {
            Some(id) => Choice::Own(id),
            None if !candidates.is_empty() => Choice::Ambiguous,
            None => match self.inexact_builtin(name, arguments) {
                Ok(call) => Choice::Builtin(call),
                Err(true) => Choice::Ambiguous,
                Err(false) => Choice::None,
            },
        }
    }

    /// A built-in function of a built-in variable, for a name at `token` that stands for such a call.
    pub fn apply_builtin(&mut self, function: &str, variable: &str, token: TokenId) -> NodeId {
        let written = self.token(token).value;
        self.pp.tokens[token as usize].value = self.intern(variable).0;
        let argument = match self.resolve_variable(token) {
            Binding::Variable(id) => self.variable_node(id, token),
            _ => self.fail(token, format!("this needs `{variable}`, which is hidden here")),
        };
        self.node_stack.push(argument);
        let arguments = self.take_arguments(self.node_stack.len() - 1);
        self.pp.tokens[token as usize].value = self.intern(function).0;
        let call = self.exact_builtin(token, arguments);
        self.pp.tokens[token as usize].value = written;
        call.map_or(argument, |call| self.builtin_call(call))
    }

    fn own_candidates(&mut self, latest: Option<FunctionId>, arguments: List) -> Candidates<FunctionId> {
        let (mut candidates, count, mut next) = (Candidates::new(), arguments.len as usize, latest);
        while let Some(id) = next {
            let function = *self.functions.get(id);
            next = function.previous;
            if function.parameters.len != arguments.len
                && !(function.variadic && function.parameters.len < arguments.len)
            {
                continue;
            }
            for index in 0..count {
                let given = self.argument_type(arguments, index);
                let fit = self
                    .functions
                    .parameters(id)
                    .get(index)
                    .copied()
                    .map_or(Some(Fit::Exact), |parameter| self.parameter_fit(&parameter, given));
                candidates.fits.extend(fit);
            }
            candidates.offer(id, count);
        }
        candidates
    }

    fn parameter_fit(&mut self, parameter: &Parameter, given: Type) -> Option<Fit> {
        match parameter.qualifiers.storage {
            _ if parameter.by_reference.is_some() => {
                let [a, b] = [given, parameter.ty].map(|ty| self.with_image_format(ty, ImageFormat::Unknown));
                (a == b).then_some(if given == parameter.ty { Fit::Exact } else { Fit::Promotion })
            }
            Storage::Out => self.fit(parameter.ty, given),
            Storage::InOut => self.fit(given, parameter.ty).and(self.fit(parameter.ty, given)),
            _ => self.fit(given, parameter.ty),
        }
    }

    fn own_call(&mut self, id: FunctionId, arguments: List, name: TokenId) -> NodeId {
        let (function, errors) = (*self.functions.get(id), self.errors);
        for index in 0..function.parameters.len as usize {
            let (Parameter { ty, qualifiers, by_reference, .. }, argument) =
                (self.functions.parameters(id)[index], self.argument(arguments, index));
            let node = *self.node(argument);
            if by_reference.is_some() && function.intrinsic.is_none() {
                self.check_passed_by_reference(&node, ty, qualifiers.marks);
                if crate::language::heap::holds(self, argument) {
                    let message = "a descriptor in a heap cannot be passed to a function";
                    self.error_with_hint(node.token, message, "pass its index instead");
                }
            } else if qualifiers.marks.contains(Marks::BY_REFERENCE) {
                self.ensure(
                    node.class.is_some() && !matches!(node.kind, NodeKind::Swizzle(..)),
                    node.token,
                    "this argument must be a variable",
                );
            } else if matches!(qualifiers.storage, Storage::Out | Storage::InOut) {
                self.check_writable(argument, node.token);
            } else if by_reference.is_none() {
                self.excuse_read(argument);
                let converted = self.coerce(argument, ty, node.token, "pass");
                self.propagate_precision(converted, qualifiers.precision);
                self.set_argument(arguments, index, converted);
                let is_known = self.static_value(converted).is_some_and(|value| self.ir[value].is_constant());
                self.ensure(
                    is_known || !qualifiers.marks.contains(Marks::LITERAL),
                    node.token,
                    "this argument must be a constant",
                );
            }
        }
        if self.errors > errors || function.result == Type::ERROR {
            return self.poison(name);
        }
        if function.intrinsic.is_none() {
            self.functions.note_call(id, name);
        }
        let node =
            self.derived(NodeKind::Call(id, arguments), function.result, name, &self.arguments[arguments.range()]);
        self.add_node(Node {
            precision: function.precision,
            marks: function.marks & Marks::NON_UNIFORM,
            constant: false,
            cheap: false,
            ..node
        })
    }

    fn check_passed_by_reference(&mut self, argument: &Node, ty: Type, marks: Marks) {
        self.ensure(
            argument.class.is_some(),
            argument.token,
            "only a variable of this type can be passed to a function",
        );
        self.ensure(
            argument.class != Some(halfshade_ir::spv::StorageClass::TileAttachmentQCOM),
            argument.token,
            "a tile attachment cannot be passed to a function: use it there by its name",
        );
        if matches!(self.ir.types.kind(self.ir.types.without_arrays(ty)), TypeKind::Image(image) if image.storage) {
            let dropped = (argument.marks - marks) & (Marks::MEMORY - Marks::RESTRICT);
            self.ensure(
                dropped.is_empty(),
                argument.token,
                "the parameter must have every memory qualifier of this argument",
            );
            self.ensure(
                argument.ty == ty,
                argument.token,
                "the parameter must have the format qualifier of this argument",
            );
        }
    }

    /// A call as its name and its arguments' types.
    pub fn spell_call(&self, name: TokenId, arguments: List) -> String {
        let types: Vec<String> =
            (0..arguments.len as usize).map(|index| self.spell(self.argument_type(arguments, index))).collect();
        format!("{}({})", self.text(name), types.join(", "))
    }

    #[cold]
    fn ambiguous(&mut self, name: TokenId, arguments: List) -> NodeId {
        let message = format!("the call `{}` suits several overloads equally well", self.spell_call(name, arguments));
        self.error_with_hint(name, message, "convert the arguments to the parameter types of one of them");
        self.poison(name)
    }

    #[cold]
    fn no_overload(&mut self, name: TokenId, own: Option<FunctionId>, arguments: List) -> NodeId {
        const SHOWN: usize = 6;
        let mut forms: Vec<String> = Vec::new();
        let overloads: Vec<FunctionId> =
            own.into_iter().flat_map(|latest| self.functions.overloads(latest)).take(SHOWN).collect();
        for id in overloads {
            if self.functions.parameters(id).iter().any(|parameter| parameter.ty == Type::ERROR) {
                return self.poison(name);
            }
            forms.push(
                self.functions
                    .parameters(id)
                    .iter()
                    .map(|parameter| self.spell(parameter.ty))
                    .collect::<Vec<_>>()
                    .join(", "),
            );
        }
        for index in self.rows(name) {
            if let Row::Function(row) = self.names.row(index)
                && row.gate.is_open(&self.dialect)
            {
                forms.push(self.spell_parameters(row));
            }
        }
        if forms.is_empty() {
            self.undeclared(name, "the function");
        } else {
            forms.dedup();
            forms.truncate(SHOWN);
            let hint = format!("it takes ({})", forms.join(") or ("));
            self.error_with_hint(
                name,
                format!("no overload suits the call `{}`", self.spell_call(name, arguments)),
                hint,
            );
        }
        self.poison(name)
    }
}
