//! Function declarations and definitions (GLSL 4.60 §6.1).

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{List, Map, Type, Value};

use super::attribute::{Attributes, Subject};
use super::{Binding, Marks, Parse, Parser, Precision, Qualifiers, Storage, TokenId};
use crate::expression::Choice;
use crate::symbol::Symbol;
use crate::table::Row;
use crate::table::layout::Effect;
use crate::token::Kind;

/// SPIR-V's limit on the parameters of a function.
const MAX_PARAMETERS: usize = 255;
/// Each declaration looks at every overload of its name.
const MAX_OVERLOADS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub(super) u32);

/// The instruction that a call stands for: an opcode, or a number in the extended set that a string names.
#[derive(Clone, Copy)]
pub struct Intrinsic {
    pub set: Option<Value>,
    pub number: u32,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: Option<TokenId>,
    pub ty: Type,
    /// Its storage is `In`, `Out` or `InOut`.
    pub qualifiers: Qualifiers,
    /// The class of the variable, for a type such as a sampler that is passed as a pointer to the argument itself.
    pub by_reference: Option<StorageClass>,
}

#[derive(Clone, Copy)]
pub struct Function {
    pub value: Value,
    pub symbol: Symbol,
    pub token: TokenId,
    pub result: Type,
    pub precision: Precision,
    pub marks: Marks,
    pub parameters: List,
    /// Whether `...` follows its parameters.
    pub variadic: bool,
    pub defined: bool,
    pub intrinsic: Option<Intrinsic>,
    /// The overload that was declared before it.
    pub previous: Option<FunctionId>,
    /// How many overloads it and those before it are.
    pub overload_count: usize,
    /// Its run of [`Functions::calls`].
    pub(super) calls: List,
}

#[derive(Default)]
pub struct Functions {
    pub(super) all: Vec<Function>,
    parameters: Vec<Parameter>,
    /// Each call in a body: whom it calls, and where.
    pub(super) calls: Vec<(FunctionId, TokenId)>,
    /// The calls in global initializers.
    pub(super) initial_calls: Vec<(FunctionId, TokenId)>,
    /// For names with many overloads: what these argument types choose.
    pub choices: Map<(FunctionId, Vec<Type>), Choice>,
    /// How many of those choices have been made.
    pub searches: usize,
    pub current: Option<FunctionId>,
    entry_name: Option<Symbol>,
    pub(super) entry: Option<FunctionId>,
    /// The memory of the last body.
    spare_code: Vec<Value>,
}

impl Functions {
    pub fn reset(&mut self, entry_name: Symbol) {
        self.all.clear();
        self.parameters.clear();
        self.calls.clear();
        self.initial_calls.clear();
        self.searches = 0;
        (self.current, self.entry, self.entry_name) = (None, None, Some(entry_name));
    }

    #[inline]
    pub fn get(&self, id: FunctionId) -> &Function {
        &self.all[id.0 as usize]
    }

    #[inline]
    pub fn parameters(&self, id: FunctionId) -> &[Parameter] {
        &self.parameters[self.get(id).parameters.range()]
    }

    /// `latest` and the functions of its name that were declared before.
    pub fn overloads(&self, latest: FunctionId) -> impl Iterator<Item = FunctionId> + Clone {
        std::iter::successors(Some(latest), |&id| self.get(id).previous)
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.all.len() as u32).map(FunctionId)
    }

    /// Whether the parameters of a declared function have the types of those of a new one.
    pub(super) fn has_parameters_of(&self, old: FunctionId, new: &Function) -> bool {
        self.parameters(old).iter().map(|p| p.ty).eq(self.parameters[new.parameters.range()].iter().map(|p| p.ty))
    }

    pub fn note_call(&mut self, callee: FunctionId, token: TokenId) {
        if self.current.is_some() { &mut self.calls } else { &mut self.initial_calls }.push((callee, token));
    }

    pub fn is_in_entry_point(&self) -> bool {
        self.current.is_some() && self.current == self.entry
    }
}

impl Parser {
    /// A prototype or a definition, at its `(`.
    pub(super) fn function(
        &mut self,
        qualifiers: &Qualifiers,
        result: Type,
        name: TokenId,
        mut attributes: Attributes,
    ) -> Parse<()> {
        let qualifiers = &self.tidy_result(*qualifiers, name);
        let others = Qualifiers { marks: qualifiers.marks - Marks::PRECISE - Marks::NON_UNIFORM, ..*qualifiers };
        self.ensure(!others.has_more_than_precision(), name, "a function's result can only have a precision qualifier");
        self.require_sized(result, name);
        if !result.is_numeric() {
            self.ensure(
                !self.holds_descriptors(result) && !self.is_stateful(result),
                name,
                "a function cannot return an opaque type",
            );
        }
        let precision = self.declared_precision(result, qualifiers.precision, name);
        let start = self.functions.parameters.len();
        let variadic = self.parameter_list()?;
        if qualifiers.intrinsic.is_none() {
            // A function's pointers have one storage class, so any other variable is copied in and out.
            for parameter in &mut self.functions.parameters[start..] {
                if parameter.qualifiers.marks.contains(Marks::BY_REFERENCE) {
                    parameter.qualifiers.marks -= Marks::BY_REFERENCE;
                    parameter.qualifiers.storage = Storage::InOut;
                }
            }
            for index in start..self.functions.parameters.len() {
                let Parameter { name: own, ty, qualifiers, .. } = self.functions.parameters[index];
                let has_class = matches!(qualifiers.storage, Storage::Other(_)) && !self.holds_descriptors(ty);
                self.ensure(
                    !has_class && !qualifiers.marks.contains(Marks::LITERAL),
                    own.unwrap_or(name),
                    "only a parameter of a `spirv_instruction` can have this qualifier",
                );
            }
        }
        self.more_attributes(&mut attributes)?;
        self.check_attributes(&attributes, Subject::Function);
        let value = self.ir.declare_function(result);
        let function = Function {
            value,
            symbol: self.token(name).symbol(),
            token: name,
            result,
            precision,
            marks: qualifiers.marks,
            parameters: List::since(start, &self.functions.parameters),
            variadic,
            defined: false,
            intrinsic: qualifiers.intrinsic,
            previous: None,
            overload_count: 1,
            calls: List::default(),
        };
        self.ensure(!variadic || function.intrinsic.is_some(), name, "only a `spirv_instruction` can take `...`");
        let id = self.declare_function(function);
        let index = self.ir.function_index(self.functions.get(id).value);
        let control = std::mem::replace(&mut self.ir.functions[index].control, attributes.function);
        self.ensure(
            control == 0 || attributes.function & !control == 0,
            name,
            "these attributes contradict those of the earlier declaration",
        );
        self.ir.functions[index].control |= control;
        if self.peek() != Kind::LeftBrace || !self.names.is_global() {
            self.ensure(
                self.names.is_global() || !self.dialect.is_es(),
                name,
                "a function cannot be declared inside another in ESSL",
            );
            return self.expect(Kind::Semicolon).map(drop);
        }
        if self.functions.get(id).defined || function.intrinsic.is_some() {
            self.error_about(name, "already has a body");
        }
        let known = &mut self.functions.all[id.0 as usize];
        (known.parameters, known.token, known.defined) = (function.parameters, name, true);
        self.function_body(id)
    }

    /// Returns whether the list ends in `...`.
    fn parameter_list(&mut self) -> Parse<bool> {
        let (start, paren) = (self.functions.parameters.len(), self.advance());
        if self.eat(Kind::RightParen) {
            return Ok(false);
        }
        let variadic = loop {
            if self.eat(Kind::Ellipsis) {
                break true;
            }
            let token = self.position;
            let parameter = self.parameter()?;
            if parameter.ty != Type::VOID {
                self.functions.parameters.push(parameter);
            } else if token != paren + 1 || parameter.name.is_some() || self.peek() != Kind::RightParen {
                self.error(token, "a parameter cannot be `void`");
            }
            if !self.eat(Kind::Comma) {
                break false;
            }
        };
        if self.functions.parameters.len() - start > MAX_PARAMETERS {
            self.error(paren, format!("this function has more than the limit of {MAX_PARAMETERS} parameters"));
        }
        self.expect(Kind::RightParen).map(|_| variadic)
    }

    fn parameter(&mut self) -> Parse<Parameter> {
        let token = self.position;
        let mut qualifiers = self.qualifiers()?;
        let mut ty = self.type_specifier()?;
        let name = if self.peek() == Kind::Identifier { Some(self.identifier()?) } else { None };
        ty = self.array_dimensions(ty)?;
        ty = self.with_format(ty, &qualifiers);
        let at = name.unwrap_or(token);
        if self.eat(Kind::Equal) {
            self.error(at, "a parameter cannot have a default value");
            self.initializer(ty)?;
        }
        qualifiers.precision = self.declared_precision(ty, qualifiers.precision, at);
        if qualifiers.storage == Storage::None {
            qualifiers.storage = Storage::In;
        }
        self.require_sized(ty, at);
        self.require_arithmetic(ty, at, "a parameter of type");
        let only_format =
            self.layout_items(&qualifiers).iter().all(|item| matches!(item.row.effect, Effect::Format(..)));
        let fits = matches!(qualifiers.storage, Storage::In | Storage::Out | Storage::InOut | Storage::Other(_))
            && only_format;
        self.ensure(
            fits && !qualifiers.marks.intersects(Marks::STAGE_IO | Marks::INVARIANT),
            at,
            "a parameter cannot have this qualifier",
        );
        let is_output = matches!(qualifiers.storage, Storage::Out | Storage::InOut);
        self.ensure(!is_output || !qualifiers.marks.contains(Marks::CONST), at, "an `out` parameter cannot be `const`");
        if self.ir.types.contents(ty).reference {
            self.note_reference_marks(qualifiers.marks);
        }
        let mut by_reference = self.is_stateful(ty).then_some(StorageClass::Private);
        if self.holds_descriptors(ty) {
            self.ensure(!is_output, at, "a parameter of an opaque type cannot be `out`");
            by_reference =
                Some(if let Storage::Other(class) = qualifiers.storage { class } else { self.uniform_class(ty) });
            // A call cannot take a pointer into an array of tile images, so one of them goes by value.
            if crate::language::graphics::is_tile_image(&self.ir, self.ir.types.without_arrays(ty)) {
                by_reference = self.ir.types.as_array(ty).map(|_| StorageClass::TileImageEXT);
            }
        }
        Ok(Parameter { name, ty, qualifiers, by_reference })
    }

    pub(super) fn check_overload_count(&mut self, count: usize, name: TokenId) {
        if count > MAX_OVERLOADS {
            self.give_up(name, "overloads of one name", MAX_OVERLOADS);
        }
    }

    /// The earlier declaration of the same function, or else this one, which is added.
    fn declare_function(&mut self, mut function: Function) -> FunctionId {
        let (name, id) = (function.token, FunctionId(self.functions.all.len() as u32));
        match self.binding(name) {
            Binding::Function(latest) => {
                function.previous = Some(latest);
                function.overload_count += self.functions.get(latest).overload_count;
            }
            Binding::None | Binding::Poisoned => self.check_name(name),
            _ => self.error_about(name, "is already declared, and not as a function"),
        }
        let same_types = |&old: &FunctionId| self.functions.has_parameters_of(old, &function);
        let mut earlier = function.previous.and_then(|latest| self.functions.overloads(latest).find(same_types));
        let may_be_hidden =
            self.is_linking() || !self.names.is_global() || self.linker.functions.contains_key(&function.symbol);
        if earlier.is_none() {
            self.check_overload_count(function.overload_count, name);
        }
        if earlier.is_none() && may_be_hidden && function.intrinsic.is_none() {
            earlier = self.link_function(&function, id).inspect(|&old| {
                let known = &mut self.functions.all[old.0 as usize];
                (known.previous, known.overload_count) = (function.previous, function.overload_count);
                self.functions.choices.clear();
                self.names.bind(function.symbol, Binding::Function(old));
            });
        }
        if let Some(old) = earlier {
            let parameters = &self.functions.parameters[function.parameters.range()];
            let key = |p: &Parameter| (p.qualifiers.storage, p.qualifiers.marks & Marks::CONST, p.qualifiers.precision);
            let same_qualifiers = self.functions.parameters(old).iter().map(key).eq(parameters.iter().map(key));
            self.ensure(
                same_qualifiers,
                name,
                "the parameters' qualifiers differ from those of the earlier declaration",
            );
            let same_result = self.functions.get(old).result == function.result;
            self.ensure(same_result, name, "functions cannot differ by their result type alone");
            return old;
        }
        if self.dialect.is_es()
            && self
                .rows(name)
                .any(|row| matches!(self.names.row(row), Row::Function(row) if row.gate.is_open(&self.dialect)))
        {
            self.error_about(name, "is a built-in function, which ESSL does not let a shader overload");
        }
        if Some(function.symbol) == self.functions.entry_name {
            let is_plain = function.result == Type::VOID && function.parameters.len == 0;
            self.ensure(is_plain, name, "the entry point takes no parameters and returns `void`");
            self.functions.entry = Some(id);
        }
        self.ir[function.value].flags = function.precision.flags();
        self.name_value(function.value, name);
        self.functions.all.push(function);
        self.names.bind(function.symbol, Binding::Function(id));
        id
    }

    fn function_body(&mut self, id: FunctionId) -> Parse<()> {
        // Outside functions, the builder's code is that of the global initializers.
        std::mem::swap(&mut self.ir.code, &mut self.functions.spare_code);
        self.ir.code.clear();
        self.functions.current = Some(id);
        let first_call = self.functions.calls.len();
        self.flow.has_returned = false;
        let outcome = self.scoped(|parser| {
            parser.bind_parameters(id);
            parser.statement_list().inspect(|()| parser.locate_end(parser.position - 1))
        });
        let Function { value, result, token, .. } = *self.functions.get(id);
        if outcome.is_ok() && !matches!(result, Type::VOID | Type::ERROR) && !self.flow.has_returned {
            self.error_about(token, format!("returns a `{}`, but has no `return`", self.spell(result)));
        }
        self.record_function(value, token);
        self.ir.module.set_body(value, &self.ir.code);
        std::mem::swap(&mut self.ir.code, &mut self.functions.spare_code);
        self.functions.current = None;
        self.functions.all[id.0 as usize].calls = List::since(first_call, &self.functions.calls);
        outcome
    }

    pub(super) fn emit_parameters(&mut self, id: FunctionId) {
        for index in self.functions.get(id).parameters.range() {
            let Parameter { ty, qualifiers, by_reference, .. } = self.functions.parameters[index];
            let value = match by_reference.or((qualifiers.storage != Storage::In).then_some(StorageClass::Function)) {
                Some(class) => self.ir.pointer(Op::FunctionParameter, class, ty, &[]),
                None => self.ir.emit(Op::FunctionParameter, ty, &[]),
            };
            self.ir[value].flags = Parser::variable_flags(&qualifiers, qualifiers.precision);
        }
    }

    fn bind_parameters(&mut self, id: FunctionId) {
        self.emit_parameters(id);
        self.locate(self.functions.get(id).token);
        for (position, index) in self.functions.get(id).parameters.range().enumerate() {
            let Parameter { name: Some(name), ty, qualifiers, .. } = self.functions.parameters[index] else { continue };
            let (value, own) = (self.ir.code[position], Qualifiers::of(Storage::None, qualifiers.marks));
            self.name_value(value, name);
            let variable = if self.ir[value].class().is_some()
                || crate::language::graphics::is_tile_image(&self.ir, ty)
                || (qualifiers.marks.contains(Marks::CONST) && !self.ir.types.contents(ty).cooperative)
            {
                self.add_variable(value, name, &own, qualifiers.precision)
            } else {
                let copy = self.local(&own, ty, qualifiers.precision, name, None);
                self.ir.effect(Op::Store, &[self.variables[self.variables.len() - 1].value.into(), value.into()]);
                copy
            };
            self.declare(name, if ty == Type::ERROR { Binding::Poisoned } else { Binding::Variable(variable) });
            self.record_variable(variable, name, Some(position as u32 + 1));
        }
    }
}
