//! Calls (§11.2).
//!
//! SPIR-V and HLSL pass only whole local variables by reference. For any other pointer, the callee gets an instance of
//! its own that knows the variable and the members on the way, and takes the indices as arguments.

use halfshade_ir::spv::Op;
use halfshade_ir::{Operand, Value};

use super::expression::{Expr, ExprKind};
use super::function::Instance;
use super::place::Place;
use super::types::{Count, Form, Space, Ty};
use super::{Checker, Entity};
use crate::Result;
use crate::syntax::TokenId;
use crate::syntax::words::{Meaning, Symbol};

/// What the records of an instance count for in the budget.
const INSTANCE_SIZE: usize = 16;

impl Checker {
    /// Takes the template arguments and the arguments off the stack.
    pub(super) fn call(
        &mut self,
        symbol: Symbol,
        templates: usize,
        count: usize,
        is_statement: bool,
        token: TokenId,
    ) -> Result<Expr> {
        let base = self.stack.len() - count;
        let (result, must_use) = if let Some(declaration) = self.syntax.declaration_of(symbol) {
            self.forbid_templates(templates, token)?;
            match self.globals[declaration as usize].entity {
                Entity::Function(index) => {
                    (self.call_function(index, base, token)?, self.functions.list[index as usize].must_use)
                }
                Entity::Expr(Expr { ty, kind: ExprKind::Type, .. }) => (self.construct(ty, base, token)?.into(), true),
                _ => {
                    return Err(self.error(token, format!("`{}` is not a function or a type", self.syntax.text(token))));
                }
            }
        } else if let Some(row) = symbol.function() {
            (self.call_builtin(row, templates, base, token)?, row.must_use())
        } else {
            let ty = match symbol.meaning() {
                Meaning::Shape(columns, rows) if templates == 0 => {
                    self.infer_shape(columns.into(), rows.into(), base, token)?
                }
                Meaning::Array if templates == 0 => self.infer_array(base, token)?,
                meaning => self.specifier(meaning, base - templates..base, token)?,
            };
            (self.construct(ty, base, token)?.into(), true)
        };
        if is_statement && must_use {
            let message = format!("the result of `{}` must be used", self.syntax.text(token));
            return Err(self.syntax.error_with_hint(token, message, "to drop it, write `_ = ` before the call"));
        }
        self.stack.truncate(base - templates);
        Ok(result)
    }

    pub fn check_count(&self, wanted: usize, base: usize, token: TokenId) -> Result {
        let (given, name) = (self.stack.len() - base, || self.syntax.text(token));
        let plural = if wanted == 1 { "" } else { "s" };
        if given == wanted {
            Ok(())
        } else {
            Err(self.error(token, format!("`{}` takes {wanted} argument{plural}, not {given}", name())))
        }
    }

    fn call_function(&mut self, index: u32, base: usize, token: TokenId) -> Result<Expr> {
        let function = self.functions.list[index as usize];
        self.ensure(
            self.functions.current.is_some(),
            token,
            "a function of the shader can only be called from another",
        )?;
        self.ensure(function.stage.is_none(), token, "an entry point cannot be called")?;
        self.check_count(function.parameters.len as usize, base, token)?;
        let (start, mut has_pointers) = (self.operands.len(), false);
        self.operands.push(function.value.into());
        self.functions.key.clear();
        self.functions.key.push(index);
        let mut needs_instance = function.is_generic;
        for (position, parameter) in function.parameters.range().enumerate() {
            let (argument, ty) = (self.stack[base + position], self.functions.parameters[parameter].ty);
            match (self.types.form(ty), argument.kind) {
                (Form::Pointer(space, store, access), ExprKind::Pointer(place))
                    if (place.space, place.access) == (space, access) && self.may_point_to(argument.ty, store) =>
                {
                    self.pass_pointer(place, store);
                    self.require_bytes(argument, self.functions.parameters[parameter].required_bytes, token)?;
                    (has_pointers, needs_instance) = (true, needs_instance || place.step != 0);
                }
                (_, ExprKind::Handle(pointer)) if argument.ty == ty => self.operands.push(pointer.into()),
                _ => {
                    let value = self.expect(argument, ty)?.value;
                    self.operands.push(value.into());
                }
            }
        }
        let current = self.functions.current.unwrap_or_default();
        if has_pointers && !current.is_instance {
            self.check_aliasing(function, base)?;
        }
        if current.is_instance {
            self.budget.extra_size += self.functions.key.len();
        }
        if needs_instance && !current.is_draft {
            self.operands[start] = self.instance(index, base).into();
        }
        let value = self.ir.emit(Op::FunctionCall, function.result.ir, &self.operands[start..]);
        self.operands.truncate(start);
        Ok(if function.result == Ty::VOID {
            Expr::nothing(token)
        } else {
            Expr::runtime(function.result, value, token)
        })
    }

    /// A pointer to a buffer converts to one that knows less of it.
    fn may_point_to(&self, given: Ty, wanted: Ty) -> bool {
        match (self.types.form(given), self.types.form(wanted)) {
            (Form::Buffer(_), Form::Buffer(Count::Runtime)) => true,
            (Form::Buffer(Count::Constant(given)), Form::Buffer(Count::Constant(wanted))) => given >= wanted,
            _ => given == wanted,
        }
    }

    /// Pushes the operands that stand for a pointer, and adds its shape to the key of the instance.
    fn pass_pointer(&mut self, place: Place, store: Ty) {
        let root = self.places.root(place).pointer;
        let key = &mut self.functions.key;
        if place.space == Space::Function {
            self.operands.push(root.into());
            key.push(self.ir[root].ty.index() as u32);
        } else {
            key.push(root.index() as u32);
        }
        let start = self.operands.len();
        for step in self.places.steps(place) {
            key.push(if step.is_member { self.ir.bits(step.index).unwrap_or(0) as u32 + 1 } else { 0 });
            self.operands.extend((!step.is_member).then_some(Operand::from(step.index)));
        }
        self.operands[start..].reverse();
        key.push(u32::MAX);
        if let Some(window) = self.places.window(place) {
            let end = match self.types.form(store) {
                Form::Buffer(Count::Constant(bytes)) => self.ir.u32(bytes),
                _ => window.end,
            };
            self.operands.extend([window.offset.value(&mut self.ir), end].map(Operand::from));
        }
    }

    /// The instance for the key that the arguments have built. A new one is lowered after all declarations.
    fn instance(&mut self, index: u32, base: usize) -> Value {
        let functions = &mut self.functions;
        if let Some(&known) = functions.known.get(functions.key.as_slice()) {
            return known;
        }
        let function = functions.list[index as usize];
        let nodes = self.syntax.declarations[function.declaration as usize].nodes.len as usize;
        self.budget.extra_size += INSTANCE_SIZE + nodes + functions.key.len();
        let value = self.ir.declare_function(function.result.ir);
        let place = |expr: &Expr| if let ExprKind::Pointer(place) = expr.kind { Some(place) } else { None };
        functions.known.insert(functions.key.clone(), value);
        functions.instances.push(Instance {
            function: index,
            value,
            arguments: self.stack[base..].iter().map(place).collect(),
        });
        value
    }
}
