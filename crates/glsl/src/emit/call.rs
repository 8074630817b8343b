//! The instructions for calls. An `out` argument is copied back from a temporary after the call (GLSL 4.60 §6.1.1).

use halfshade_ir::spv::Op;
use halfshade_ir::{List, Operand, Type, TypeKind, Value};

use crate::expression::{Node, NodeId};
use crate::language::barrier::{DEVICE, QUEUE_FAMILY};
use crate::parse::{FunctionId, Marks, Parser, Storage};
use crate::table::function::{Call, Mode, Recipe, Slot};

impl Parser {
    /// The temporary that stands for an `out` or `inout` argument. [`Parser::copy_back`] finishes the job.
    fn pass_out(&mut self, argument: NodeId, ty: Type, is_read: bool) -> Value {
        let (place, temporary) = (self.place(argument), self.ir.local_variable(ty));
        if is_read {
            let value = self.load(&place);
            let value = self.converted(value, ty);
            self.ir.effect(Op::Store, &[temporary.into(), value.into()]);
        }
        self.place_stack.push((place, temporary));
        temporary
    }

    fn converted(&mut self, value: Value, ty: Type) -> Value {
        self.ir.types.component(ty).map_or(value, |scalar| self.ir.convert(value, scalar))
    }

    fn copy_back(&mut self, start: usize) {
        for index in start..self.place_stack.len() {
            let (place, temporary) = self.place_stack[index];
            let value = self.ir.emit(Op::Load, self.ir.module[temporary].ty, &[temporary.into()]);
            let value = self.converted(value, self.node(place.node).ty);
            self.store(&place, value);
        }
        self.place_stack.truncate(start);
    }

    pub(super) fn call_value(&mut self, node: &Node, id: FunctionId, arguments: List) -> Value {
        let function = *self.functions.get(id);
        let (start, first_place) = (self.operand_stack.len(), self.place_stack.len());
        let op = match function.intrinsic {
            None => {
                self.operand_stack.push(function.value.into());
                Op::FunctionCall
            }
            Some(crate::parse::Intrinsic { set: Some(set), number }) => {
                let number = self.ir.literal(number);
                self.operand_stack.extend([set.into(), number]);
                Op::ExtInst
            }
            Some(intrinsic) => Op(intrinsic.number as u16),
        };
        for index in 0..arguments.len as usize {
            let argument = self.argument(arguments, index);
            let operand = match self.functions.parameters(id).get(index).copied() {
                Some(parameter) if parameter.qualifiers.marks.contains(Marks::BY_REFERENCE) => {
                    self.pointer(argument).into()
                }
                Some(parameter) if parameter.qualifiers.marks.contains(Marks::LITERAL) => {
                    Operand::inline(self.value(argument))
                }
                Some(parameter)
                    if parameter.by_reference.is_some()
                        && (function.intrinsic.is_none() || self.is_stateful(parameter.ty)) =>
                {
                    self.pointer(argument).into()
                }
                Some(parameter) if matches!(parameter.qualifiers.storage, Storage::Out | Storage::InOut) => {
                    self.pass_out(argument, parameter.ty, parameter.qualifiers.storage == Storage::InOut).into()
                }
                _ => self.value(argument).into(),
            };
            self.operand_stack.push(operand);
        }
        let result = self.flagged(node, |parser| parser.ir.emit(op, node.ty, &parser.operand_stack[start..]));
        if function.intrinsic.is_some() {
            if let Err(fault) = halfshade_ir::check_types(&self.ir, Type::VOID, result) {
                self.error(node.token, format!("this call's `spirv_instruction` is not valid SPIR-V: {fault}"));
            }
            for index in start..self.operand_stack.len() {
                if let Some(value) = self.operand_stack[index].as_value() {
                    self.keep_sampler_by_use(value);
                }
            }
        }
        self.operand_stack.truncate(start);
        self.copy_back(first_place);
        result
    }

    pub(super) fn builtin_value(&mut self, node: &Node, mut call: Call) -> Value {
        let (first_place, mut target) = (self.place_stack.len(), None);
        let mut values = self.spare_values.pop().unwrap_or_default();
        for index in 0..call.arguments.len as usize {
            let (argument, parameter) = (self.argument(call.arguments, index), call.row.parameter(index));
            match parameter.mode {
                Mode::In | Mode::Constant | Mode::Literal => values.push(self.value(argument)),
                Mode::Splat => {
                    let scalar = self.value(argument);
                    values.push(self.ir.splat(call.generic, scalar));
                }
                Mode::Out | Mode::InOut => {
                    let ty = self.instantiate(parameter.pattern, &call).unwrap_or(self.node(argument).ty);
                    values.push(self.pass_out(argument, ty, parameter.mode == Mode::InOut));
                }
                Mode::Result | Mode::Updated => {
                    let place = self.place(argument);
                    values.push(if parameter.mode == Mode::Updated { self.load(&place) } else { place.pointer });
                    (target, call.result) = (Some(place), self.node(argument).ty);
                }
                Mode::Pointer => values.push(self.pointer(argument)),
                Mode::Unevaluated => values.push(self.ir.bool(false)),
            }
        }
        let result = self.flagged(node, |parser| parser.follow_recipe(call.row.recipe, &call, &values));
        for &value in &values {
            self.keep_sampler_by_use(value);
        }
        if let Some(place) = target {
            self.store(&place, result);
        }
        values.clear();
        self.spare_values.push(values);
        self.copy_back(first_place);
        result
    }

    /// A combined sampler must be made in the block that uses it, but a later argument may have branched.
    #[inline]
    fn keep_sampler_by_use(&mut self, value: Value) {
        if matches!(self.ir[value].op, Op::SampledImage | Op::CopyObject) {
            self.move_sampler(value);
        }
    }

    fn move_sampler(&mut self, sampler: Value) {
        if !matches!(self.ir.types.kind(self.ir[sampler].ty), TypeKind::SampledImage(_)) {
            return;
        }
        let Some(from) = self.ir.code.iter().rposition(|&value| value == sampler) else { return };
        let after = &self.ir.code[from + 1..];
        let Some(distance) = after.iter().position(|&value| self.ir.operands(value).contains(&sampler.into())) else {
            return;
        };
        // A call branches once it is inlined.
        if after[..distance].iter().any(|&value| matches!(self.ir[value].op, Op::If | Op::FunctionCall)) {
            self.ir.code[from..=from + distance].rotate_left(1);
            if self.ir[sampler].op == Op::CopyObject {
                self.keep_sampler_by_use(self.ir.operands(sampler)[0].value());
            }
        }
    }

    /// Appends the code of a recipe, for a call whose arguments have these values.
    pub fn follow_recipe(&mut self, recipe: Recipe, call: &Call, values: &[Value]) -> Value {
        let start = self.operand_stack.len();
        let op = match recipe {
            Recipe::Custom(emit) => return emit(self, call, values),
            Recipe::Op(ops) => ops.pick(call.scalar),
            Recipe::Extended(set, numbers) => {
                let set = self.ir.string(set);
                self.operand_stack.extend([set.into(), Operand::literal(numbers.pick(call.scalar).into())]);
                Op::ExtInst
            }
        };
        let operand = |index: usize| {
            if call.row.parameter(index).mode == Mode::Literal {
                Operand::inline(values[index])
            } else {
                values[index].into()
            }
        };
        for &slot in call.row.operands {
            match slot {
                Slot::Argument(index) => self.operand_stack.push(operand(index.into())),
                Slot::From(first) => self.operand_stack.extend((first.into()..values.len()).map(operand)),
                Slot::Constant(word) => self.operand_stack.push(self.ir.u32(word).into()),
                Slot::Literal(word) => self.operand_stack.push(Operand::literal(word)),
                Slot::With(push) => push(self, call, values),
                Slot::DeviceScope => {
                    let scope = self.device_scope();
                    self.operand_stack.push(scope.into());
                }
            }
        }
        self.emit_from_stack(op, call.result, start)
    }

    pub fn device_scope(&mut self) -> Value {
        self.ir.module.u32(if self.ir.module.vulkan_memory_model { QUEUE_FAMILY } else { DEVICE })
    }

    /// [`Parser::static_value`] where a constant is due, which the length of a cooperative matrix then counts as.
    pub fn specialized_value(&mut self, id: NodeId) -> Option<Value> {
        if self.static_value(id).is_some() || !self.is_constant_expression(id) {
            return self.static_value(id);
        }
        let length = self.ir.code.len();
        self.ir.specializes_lengths = true;
        let value = self.value(id);
        self.ir.specializes_lengths = false;
        self.ir.code.truncate(length);
        self.ir[value].is_static().then_some(value)
    }

    /// Evaluates an argument that its row leaves unevaluated, from inside a custom recipe.
    pub fn late_value(&mut self, argument: NodeId) -> Value {
        let flags = std::mem::take(&mut self.ir.flags);
        let value = self.value(argument);
        self.ir.flags = flags;
        value
    }

    /// Writes a value to an argument that its row leaves unevaluated, from inside a custom recipe.
    pub fn late_store(&mut self, argument: NodeId, value: Value) {
        let flags = std::mem::take(&mut self.ir.flags);
        let (place, value) = (self.place(argument), self.converted(value, self.node(argument).ty));
        self.store(&place, value);
        self.ir.flags = flags;
    }
}
