//! Function declarations (§11.1), and the instances that calls ask for.

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::words::Offset;
use halfshade_ir::{List, Map, Stage, Type, Value};

use super::expression::{Expr, ExprKind};
use super::place::{Origin, Place, Window};
use super::stage_io::Io;
use super::types::{Access, Form, Space, Ty};
use super::{Checker, Entity};
use crate::syntax::TokenId;
use crate::{Options, Result};

#[derive(Clone, Copy)]
pub struct Function {
    pub declaration: u32,
    /// The IR function that takes whole local variables for its pointers.
    pub value: Value,
    pub parameters: List,
    pub result: Ty,
    pub result_io: Io,
    pub must_use: bool,
    pub stage: Option<Stage>,
    /// It has a pointer parameter outside the `function` address space, so only its instances have code.
    pub is_generic: bool,
    /// The first node of its body.
    pub body: usize,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub token: TokenId,
    pub ty: Ty,
    pub io: Io,
    pub accessed: Access,
    /// For a pointer to a `buffer`: the least size that the views of it need.
    pub required_bytes: u64,
}

pub struct Instance {
    pub function: u32,
    pub value: Value,
    /// The pointers of the first call, whose shapes all its calls share.
    pub arguments: Vec<Option<Place>>,
}

#[derive(Clone, Copy, Default)]
pub struct Current {
    pub index: u32,
    /// A generic function is being checked, and its code is dropped.
    pub is_draft: bool,
    /// The function has been checked before.
    pub is_instance: bool,
}

#[derive(Default)]
pub struct Functions {
    pub list: Vec<Function>,
    pub parameters: Vec<Parameter>,
    pub current: Option<Current>,
    /// The function and the shapes of the pointers of the call that is being checked.
    pub key: Vec<u32>,
    pub known: Map<Vec<u32>, Value>,
    /// The instances that have no body yet.
    pub instances: Vec<Instance>,
}

impl Functions {
    pub fn clear(&mut self) {
        self.list.clear();
        self.parameters.clear();
        self.known.clear();
        self.instances.clear();
    }

    /// The function whose header is being checked.
    fn latest(&mut self) -> &mut Function {
        self.list.last_mut().expect("the parser puts a function before its parameters")
    }

    /// The function whose body is being checked.
    pub fn enclosing(&self) -> Function {
        self.list[self.current.unwrap_or_default().index as usize]
    }
}

impl Checker {
    pub(super) fn begin_function(&mut self, token: TokenId) -> Result {
        let attributes = std::mem::take(&mut self.attributes);
        self.prepare_entry_point(&attributes, token)?;
        let value = self.ir.declare_function(Type::VOID);
        self.set_name(value, token);
        self.record_global(value, token);
        self.functions.list.push(Function {
            declaration: self.declaration,
            value,
            parameters: List { start: self.functions.parameters.len() as u32, len: 0 },
            result: Ty::VOID,
            result_io: Io::default(),
            must_use: attributes.must_use,
            stage: attributes.stage,
            is_generic: false,
            body: 0,
        });
        Ok(())
    }

    /// The type on the stack, and the attributes before it.
    fn signature_type(&mut self, token: TokenId) -> Result<(Ty, Io)> {
        let (ty, io) = (self.pop(), std::mem::take(&mut self.attributes).io);
        let ty = self.as_type(ty)?;
        let is_entry_point = self.functions.latest().stage.is_some();
        self.ensure(
            is_entry_point || io.is_empty(),
            token,
            "only an entry point has attributes on its parameters and its result",
        )?;
        self.check_io(io, ty, token).map(|()| (ty, io))
    }

    pub(super) fn parameter(&mut self, token: TokenId) -> Result {
        let (ty, io) = self.signature_type(token)?;
        let form = self.types.form(ty);
        if !self.types.is_constructible(ty)
            && !matches!(form, Form::Pointer(..) | Form::Texture(_) | Form::Sampler { .. })
        {
            let message = format!("a parameter cannot be of the type `{}`", self.type_name(ty));
            return Err(self.syntax.error_with_hint(token, message, "pass a pointer to it"));
        }
        self.functions.parameters.push(Parameter { token, ty, io, accessed: Access::empty(), required_bytes: 0 });
        let function = self.functions.latest();
        function.parameters.len += 1;
        function.is_generic |= matches!(form, Form::Pointer(space, ..) if space != Space::Function);
        Ok(())
    }

    pub(super) fn result(&mut self, token: TokenId) -> Result {
        let (ty, io) = self.signature_type(token)?;
        if !self.types.is_constructible(ty) {
            return Err(self.not_copyable(ty, "returned", token));
        }
        let function = self.functions.latest();
        (function.result, function.result_io) = (ty, io);
        Ok(())
    }

    pub(super) fn begin_body(&mut self, node: usize, token: TokenId, options: &Options) -> Result {
        self.functions.latest().body = node + 1;
        let (function, index) = (*self.functions.latest(), self.functions.list.len() as u32 - 1);
        self.ensure(!function.must_use || function.result != Ty::VOID, token, "`@must_use` needs a return type")?;
        self.functions.current = Some(Current { index, is_draft: function.is_generic, is_instance: false });
        self.ir.code.clear();
        self.locals.clear();
        self.mutable_loads.clear();
        match function.stage {
            Some(stage) => self.begin_entry_point(function, stage, token, options),
            None => {
                self.ir[function.value].ty = function.result.ir;
                self.bind_parameters(function, &[]);
                Ok(())
            }
        }
    }

    fn ir_parameter(&mut self, class: Option<StorageClass>, ty: Type, token: TokenId, suffix: &str) -> Value {
        let value = match class {
            Some(class) => self.ir.pointer(Op::FunctionParameter, class, ty, &[]),
            None => self.ir.emit(Op::FunctionParameter, ty, &[]),
        };
        match suffix {
            "" => self.set_name(value, token),
            _ => {
                let name = format!("{}_{suffix}", self.syntax.text(token));
                self.budget.add_name(&name);
                self.ir.set_name(value, &name);
            }
        }
        value
    }

    /// `arguments` are those of an instance, or none.
    fn bind_parameters(&mut self, function: Function, arguments: &[Option<Place>]) {
        for (position, index) in function.parameters.range().enumerate() {
            let Parameter { token, ty, .. } = self.functions.parameters[index];
            let local = match self.types.form(ty) {
                Form::Pointer(space, store, access) => {
                    let place = match arguments.get(position).copied().flatten() {
                        Some(argument) => self.bind_like(argument, token),
                        None => {
                            let pointer = self.ir_parameter(Some(space.class()), store.ir, token, "");
                            let place = self.places.add_root(pointer, Origin::Parameter(index as u32), space, access);
                            if matches!(self.types.form(store), Form::Buffer(_)) {
                                self.bind_window(place, token)
                            } else {
                                place
                            }
                        }
                    };
                    Expr { ty: store, kind: ExprKind::Pointer(place), token }
                }
                Form::Texture(_) | Form::Sampler { .. } => {
                    let pointer = self.ir_parameter(Some(StorageClass::UniformConstant), ty.ir, token, "");
                    self.decorate_texture(pointer, ty);
                    Expr { ty, kind: ExprKind::Handle(pointer), token }
                }
                _ => Expr::runtime(ty, self.ir_parameter(None, ty.ir, token, ""), token),
            };
            self.locals.push(local);
        }
        for index in 0..self.locals.len() {
            if let Expr { kind: ExprKind::Value(value, _), token, .. } = self.locals[index] {
                self.record_local(value, token, Some(index as u32 + 1));
            }
        }
    }

    /// A pointer of the same shape as an argument, whose indices are parameters.
    fn bind_like(&mut self, argument: Place, token: TokenId) -> Place {
        let mut place = Place { step: 0, ..argument };
        if argument.space == Space::Function {
            let ty = self.ir[self.places.root(argument).pointer].ty;
            let pointer = self.ir_parameter(Some(StorageClass::Function), ty, token, "");
            place = self.places.add_root(pointer, Origin::Local, argument.space, argument.access);
        }
        let steps: Vec<_> = self.places.steps(argument).collect();
        for step in steps.into_iter().rev() {
            let index = if step.is_member { step.index } else { self.ir_parameter(None, Type::U32, token, "index") };
            place = self.places.extend(place, index, step.is_member);
        }
        if argument.window == 0 { place } else { self.bind_window(place, token) }
    }

    fn bind_window(&mut self, place: Place, token: TokenId) -> Place {
        let [start, end] = ["start", "end"].map(|suffix| self.ir_parameter(None, Type::U32, token, suffix));
        self.places.with_window(place, Window { offset: Offset::of(&self.ir, start), end })
    }

    pub(super) fn end_function(&mut self, node: usize) -> Result {
        let (function, current) = (self.functions.enclosing(), self.functions.current.unwrap_or_default());
        if !current.is_draft {
            self.ir.module.set_body(function.value, &self.ir.code);
        }
        self.record_accesses(function);
        self.global().entity = Entity::Function(current.index);
        if self.mentions.needs_uniformity() {
            let mut uniformity = std::mem::take(&mut self.uniformity);
            let (mut diagnostics, mut steps) = (std::mem::take(&mut self.diagnostics), self.budget.steps);
            let outcome = uniformity.analyze(self, current.index, function.body..node, &mut diagnostics, &mut steps);
            (self.uniformity, self.diagnostics, self.budget.steps) = (uniformity, diagnostics, steps);
            outcome?;
        }
        function.stage.map_or(Ok(()), |stage| self.end_entry_point(function, stage))
    }

    pub(super) fn lower_instances(&mut self, options: &Options) -> Result {
        while let Some(instance) = self.functions.instances.pop() {
            let function = self.functions.list[instance.function as usize];
            let declaration = self.syntax.declarations[function.declaration as usize];
            self.begin(function.declaration);
            self.functions.current = Some(Current { index: instance.function, is_draft: false, is_instance: true });
            self.locals.clear();
            self.set_name(instance.value, declaration.token);
            self.record_global(instance.value, declaration.token);
            self.bind_parameters(function, &instance.arguments);
            self.run(function.body..declaration.nodes.range().end - 1, options)?;
            self.ir.module.set_body(instance.value, &self.ir.code);
        }
        Ok(())
    }
}
