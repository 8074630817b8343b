//! Functions, and the statements that are not control flow.

use halfshade_ir::spv::{ExecutionModel, Op, StorageClass};
use halfshade_ir::{Flags, Operand, Type, Value};

use super::Printer;
use crate::analysis::Form;
use crate::names::Kind;
use crate::table::{self, Effect};

impl Printer<'_> {
    pub(super) fn function(&mut self, function: Value) {
        let (module, body) = (self.module, self.module.body(function));
        self.plan.run(module, self.reach, body);
        (self.body, self.temporaries, self.in_compute, self.in_graphics) = (body, 0, false, false);
        self.position =
            module.debug.as_ref().and_then(|tables| tables.functions.get(&function)).map(|found| found.position);
        let mut own_entry = None;
        for entry in self.reach.entries_of(module, function) {
            let is_compute = module.entry_points[entry].model == ExecutionModel::GLCompute;
            *(if is_compute { &mut self.in_compute } else { &mut self.in_graphics }) = true;
            own_entry = own_entry.or(Some(entry).filter(|&entry| module.entry_points[entry].function == function));
        }
        self.b.aliases.clear();
        self.b.aliases.extend(self.plan.aliases.iter().copied());
        let mark = self.b.names.mark();
        self.b.leaves.clear();
        put!(self, "\n");
        self.depth = 1;
        match own_entry {
            Some(entry) => self.entry_point(entry),
            None => self.signature(function),
        }
        for index in 0..self.plan.hoisted.len() {
            self.new_line();
            self.declare_zeroed(self.plan.hoisted[index]);
        }
        if !self.statements(module[function].ty) {
            self.finish(module[function].ty);
        }
        put!(self, "\n}\n");
        self.b.names.release(mark);
    }

    fn signature(&mut self, function: Value) {
        let module = self.module;
        put!(self, module[function].ty, " ", Operand::from(function), "(");
        let parameters = self.body.iter().take_while(|&&value| module[value].op == Op::FunctionParameter);
        for (index, &parameter) in parameters.enumerate() {
            self.separator(index);
            let (ty, name) = (module[parameter].ty, self.name_local(parameter));
            put!(
                self,
                if module[parameter].class().is_some_and(|class| class != StorageClass::UniformConstant) {
                    "inout "
                } else {
                    ""
                }
            );
            self.declarator(ty, name);
            if let Some(image) = self.combined_image(ty) {
                put!(self, ", ");
                self.sampler_type(image.depth);
                put!(self, " ", self.name_sampler(parameter, Kind::Local));
                self.dimensions(ty);
            }
        }
        put!(self, ") {");
    }

    /// What runs where control reaches the end of a function.
    fn finish(&mut self, result: Type) {
        self.copy_outputs();
        if result != Type::VOID {
            self.new_line();
            self.return_zero(result);
        }
    }

    pub(super) fn return_zero(&mut self, result: Type) {
        put!(self, "return");
        if result != Type::VOID {
            put!(self, " ");
            self.zero(result);
        }
        put!(self, ";");
    }

    /// Declares a value or a variable up to its name.
    pub(super) fn begin_declaration(&mut self, value: Value) {
        let instruction = &self.module[value];
        let is_precise = instruction.flags.contains(Flags::PRECISE) && table::contracts(instruction.op);
        put!(self, if is_precise { "precise " } else { "" });
        let name = self.name_local(value);
        self.declarator(instruction.ty, name);
    }

    /// DXIL's validator refuses a shader that stores an undefined value, which GLSL allows.
    pub(super) fn declare_zeroed(&mut self, value: Value) {
        self.begin_declaration(value);
        put!(self, " = ");
        self.zero(self.module[value].ty);
        put!(self, ";");
    }

    /// An instruction that is written where it stands, from the start of a line.
    pub(super) fn statement(&mut self, value: Value) {
        let (module, form) = (self.module, self.plan[value].form);
        let (op, operands) = (module[value].op, module.operands(value));
        match op {
            Op::Variable => return self.declare_zeroed(value),
            Op::Store | Op::FunctionCall if module[value].ty == Type::VOID || form == Form::Statement => {
                self.effect(value)
            }
            Op::ImageWrite => self.image_operation(value),
            Op::ControlBarrier | Op::MemoryBarrier => return self.barrier(value),
            Op::DemoteToHelperInvocation => put!(self, "discard"),
            _ if table::effect(op) == Effect::Writes => {
                if !self.atomic(value) {
                    self.refuse_value(value);
                }
                return;
            }
            Op::CompositeInsert => {
                self.define(value, |printer| put!(printer, operands[1]));
                self.new_line();
                put!(self, Operand::from(value));
                self.literal_path(module[value].ty, &operands[2..]);
                put!(self, " = ", operands[0]);
            }
            Op::VectorInsertDynamic => {
                self.define(value, |printer| put!(printer, operands[0]));
                self.new_line();
                put!(self, Operand::from(value), "[", operands[2], "] = ", operands[1]);
            }
            // `?:` takes neither structs nor arrays.
            Op::Select if !module[value].ty.is_numeric() => {
                self.define(value, |printer| put!(printer, operands[2]));
                self.new_line();
                put!(self, "if (", operands[0], ") ", Operand::from(value), " = ", operands[1]);
            }
            _ if form == Form::Hoisted && crate::analysis::is_aggregate(module, value) => {
                let built = self.temporary();
                self.declarator(module[value].ty, built);
                put!(self, " = ");
                self.operation(value);
                put!(self, "; ", Operand::from(value), " = ", built);
            }
            _ => return self.define(value, |printer| _ = printer.operation(value)),
        }
        put!(self, ";");
    }

    pub(super) fn define(&mut self, value: Value, write: impl FnOnce(&mut Self)) {
        if self.plan[value].form == Form::Hoisted {
            put!(self, Operand::from(value))
        } else {
            self.begin_declaration(value)
        }
        put!(self, " = ");
        write(self);
        put!(self, ";");
    }

    /// A store or a call, as an expression or a declaration, which the header of a `for` can hold too.
    pub(super) fn effect(&mut self, value: Value) {
        let operands = self.module.operands(value);
        if self.module[value].op == Op::FunctionCall {
            self.operation(value);
        } else if self.is_in_buffer(operands[0].value()) {
            self.store(operands[0].value(), operands[1]);
        } else if self.module[operands[0].value()].op == Op::Variable && !self.is_declared(operands[0].value()) {
            self.begin_declaration(operands[0].value());
            put!(self, " = ");
            self.initializer(operands[1].value());
        } else {
            let (start, stored) = (self.out.len(), operands[1].value());
            put!(self, operands[0]);
            let middle = self.out.len();
            self.assignment(operands[0], stored, true);
            // DXC 1.8 never ends on a global struct or array that is assigned to itself.
            let is_copy = !self.module[stored].ty.is_numeric() && !self.plan[stored].is_pinned;
            if is_copy && self.out[middle..].strip_prefix(" = ") == Some(&self.out[start..middle]) {
                let is_in_header = self.out[..start].trim_end_matches(' ').ends_with([';', ',']);
                self.out.replace_range(start.., if is_in_header { "0" } else { "" });
            }
        }
    }

    fn is_declared(&self, variable: Value) -> bool {
        self.b.ids[variable.index()].is_set() || self.module[variable].class() != Some(StorageClass::Function)
    }

    /// What follows the target: ` = a`, ` += a` or `++`.
    pub(super) fn assignment(&mut self, target: Operand, value: Value, may_overflow: bool) {
        let (module, operands) = (self.module, self.module.operands(value));
        let is_inline = |value: Value| self.plan[value].form == Form::Inline;
        let path = |pointer: Value| (module[pointer].op == Op::AccessChain).then(|| module.operands(pointer));
        let is_target = |pointer: Value| {
            target == pointer.into() || path(pointer).is_some_and(|own| Some(own) == path(target.value()))
        };
        let reads_target = |operand: Operand| {
            operand.as_value().is_some_and(|old| {
                module[old].op == Op::Load && is_inline(old) && is_target(module.operands(old)[0].value())
            })
        };
        let operator = match *operands {
            [left, _] if is_inline(value) && reads_target(left) && !self.plan[value].is_pinned => {
                let ty = module[value].ty;
                table::find(module[value].op, ty).and_then(|row| self.compound_operator(row, ty, operands))
            }
            _ => None,
        };
        let Some((operator, ty)) = operator else { return put!(self, " = ", Operand::from(value)) };
        let ty = if may_overflow { ty } else { module[value].ty };
        let is_one = ty == module[value].ty && module.integer(operands[1].value()) == Some(1);
        match operator {
            " +" if is_one => put!(self, "++"),
            " -" if is_one => put!(self, "--"),
            _ => {
                put!(self, operator, "= ");
                self.with_sign_of(ty, self.without_splat(operands[1]).unwrap_or(operands[1]));
            }
        }
    }
}
