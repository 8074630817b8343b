//! Writes functions, and the instructions in them that are neither control flow nor memory accesses.

use halfshade_ir::spv::{Capability, Op, Std450};
use halfshade_ir::{Function, Linkage, Operand, Scalar, SpirvVersion, Type, Value};

use crate::composites::Time;
use crate::context::{Context, Id, Limit, Section};
use crate::grammar::Traits;

const STD450: &str = "GLSL.std.450";
const PARAMETERS: Limit = ("parameters of a function", 255);
const EXTENDED_ARGUMENTS: Limit = ("arguments of an extended instruction", 255);
const LOCALS: Limit = ("variables in a function", 524_287);
pub const INDEXES: Limit = ("indexes in one access", 255);

impl Context<'_> {
    /// Writes the functions that have an id, and those that get one meanwhile.
    pub fn write_functions(&mut self) {
        let mut next = 0;
        while let Some(&function) = self.b.functions.get(next).filter(|_| self.error.is_none()) {
            self.write_function(function);
            next += 1;
        }
    }

    fn write_function(&mut self, function: Value) {
        let module = self.module;
        let body = module.body(function);
        let count = body.iter().take_while(|&&value| module[value].op == Op::FunctionParameter).count();
        let (parameters, body) = body.split_at(count);
        self.within(PARAMETERS, count);

        let (id, result, start) = (self.id(function), self.ty(module[function].ty), self.open());
        self.push_words(&[0, result]);
        for &parameter in parameters {
            self.prepare_parameter(parameter);
            let ty = self.type_of(parameter);
            self.push(ty);
        }
        let signature = self.close_unique(Op::TypeFunction, start, 1);
        let Function { control, linkage, .. } = module.functions[module.function_index(function)];
        let is_imported = linkage == Some(Linkage::Import);
        if let Some(tables) = self.debug.filter(|_| !is_imported) {
            self.locate_function(tables, function);
        }
        self.put(Op::Function, &[result, id, control, signature]);
        self.b.needs.compute_with(module.types.contents(module[function].ty).scalars);
        self.decorate_flags(function, false);
        for &parameter in parameters {
            let words = [self.type_of(parameter), self.define(parameter)];
            self.put(Op::FunctionParameter, &words);
            self.decorate_flags(parameter, false);
        }
        if is_imported {
            self.put(Op::FunctionEnd, &[]);
            return self.b.sections[Section::Imported as usize].extend(self.b.code.drain(start..));
        }

        self.begin_body();
        let first_block = self.b.code.len();
        match self.debug {
            Some(tables) => self.write_located_body(tables, function, parameters, body),
            None => self.write_body(body),
        }
        self.end_body(module[function].ty);
        self.put(Op::FunctionEnd, &[]);
        let count = std::mem::take(&mut self.local_count);
        self.within(LOCALS, count);
        self.b.code.splice(first_block..first_block, self.b.sections[Section::Locals as usize].drain(..));
    }

    pub fn write_body(&mut self, body: &[Value]) {
        let module = self.module;
        let mut rest = body;
        while let [value, after @ ..] = rest {
            let (value, op) = (*value, module[*value].op);
            let operands = module.operands(value);
            rest = after;
            // GL_EXT_spirv_intrinsics can give any opcode any operands. Those are written as they are.
            let values = |count: usize| {
                operands.get(..count).is_some_and(|head| head.iter().all(|one| one.as_value().is_some()))
            };
            match op {
                Op::Load if values(1) && module[operands[0].value()].class().is_some() => {
                    self.write_load(value, operands)
                }
                Op::Store if values(2) && module[operands[0].value()].class().is_some() => self.write_store(operands),
                Op::AccessChain | Op::InBoundsAccessChain if values(operands.len().max(1)) => {
                    self.write_access_chain(value, operands)
                }
                // These are declared where they are first used, which also serves a variable declared in dead code.
                Op::Variable | Op::Undef => {}
                Op::Locate | Op::Declare => {}
                Op::Dereference => self.dereference(value, operands[0].value()),
                Op::ImageTexelPointer if values(3) => self.write_texel_pointer(value, operands),
                Op::CompositeConstruct if values(operands.len()) => {
                    let id = self.construct(Time::Run, module[value].ty, operands);
                    self.finish_result(value, id, false);
                }
                Op::Select if values(3) => {
                    let id = self.select(Time::Run, module[value].ty, operands);
                    self.finish_result(value, id, false);
                }
                Op::SampledImage | Op::Image if values(1) && self.is_bare_image(module[value].ty) => {
                    let id = self.id(operands[0].value());
                    self.slot(value).id = id;
                }
                Op::ConstantDataKHR => self.write_constant_data(value, operands),
                Op::Phi => self.write_phi(value, operands),
                Op::ExtInst if values(1) => self.write_extended(value, operands),
                _ if op >= Op::If || op.is_jump() => {
                    self.write_control(value, operands, rest);
                    rest = self.skip_dead_code(rest);
                }
                _ => match op.std450() {
                    Some(instruction) => self.write_std450(value, instruction, operands),
                    None => self.write_plain(value, operands),
                },
            }
        }
    }

    /// Records the id of an instruction that computes with its operands.
    #[inline]
    pub fn finish_result(&mut self, value: Value, id: Id, is_arithmetic: bool) {
        self.slot(value).id = id;
        self.demand_arithmetic(value);
        self.decorate_flags(value, is_arithmetic);
    }

    /// An instruction that SPIR-V has as it is.
    #[inline]
    pub fn write_plain(&mut self, value: Value, operands: &[Operand]) {
        let instruction = &self.module[value];
        let (op, traits) = (instruction.op, Traits::of(instruction.op, instruction.ty != Type::VOID));
        if op == Op::CopyObject && instruction.class().is_some() {
            self.id(operands[0].value());
            *self.slot(value) = *self.slot(operands[0].value());
        }
        let id = if traits.has_result() { self.fresh() } else { 0 };
        let start = if traits.has_type() {
            let ty = self.type_of(value);
            self.open_result(ty, id)
        } else {
            let start = self.open();
            self.b.code.extend(traits.has_result().then_some(id));
            start
        };
        if traits.is_demanding() {
            self.demand_operation(value, operands);
            self.push_with_memory_access(op, operands);
        } else {
            self.push_operands(operands);
        }
        self.close(op, start);
        if matches!(op, Op::CompositeExtract | Op::CompositeInsert) {
            self.within(INDEXES, operands.len().saturating_sub(if op == Op::CompositeInsert { 2 } else { 1 }));
        } else if op == Op::Dot {
            self.demand_operation(value, operands);
        }
        self.finish_result(value, id, traits.is_arithmetic());
    }

    fn write_from_set(&mut self, value: Value, head: &[u32], operands: &[Operand], is_arithmetic: bool) {
        let (ty, id) = (self.type_of(value), self.fresh());
        let start = self.open_result(ty, id);
        self.push_words(head);
        self.push_operands(operands);
        self.close(Op::ExtInst, start);
        self.finish_result(value, id, is_arithmetic);
    }

    fn write_std450(&mut self, value: Value, instruction: Std450, operands: &[Operand]) {
        if (Std450::InterpolateAtCentroid..=Std450::InterpolateAtOffset).contains(&instruction) {
            self.b.needs.require(Capability::InterpolationFunction);
            if self.module[value].ty.scalar() == Some(Scalar::F16) {
                self.b.needs.require_extension("SPV_AMD_gpu_shader_half_float");
            }
        }
        let set = self.std450();
        self.write_from_set(value, &[set, instruction.0.into()], operands, instruction == Std450::Fma);
    }

    fn write_extended(&mut self, value: Value, operands: &[Operand]) {
        let module = self.module;
        let name = operands[0].value();
        let text = module.string_text(name).unwrap_or_default();
        self.within(EXTENDED_ARGUMENTS, operands.len().saturating_sub(2));
        let set = match self.b.imports.iter().find(|import| module.string_text(import.0) == Some(text)) {
            Some(import) => import.1,
            None if text == STD450 => self.std450(),
            None => {
                let id = self.import(text);
                self.b.imports.push((name, id));
                id
            }
        };
        self.write_from_set(value, &[set], &operands[1..], false);
    }

    fn std450(&mut self) -> Id {
        if self.std450 == 0 {
            self.std450 = self.import(STD450);
        }
        self.std450
    }

    pub fn import(&mut self, name: &str) -> Id {
        if name.starts_with("SPV_") {
            self.b.needs.require_extension(name);
        } else if name.starts_with("NonSemantic.") && self.before(SpirvVersion::V1_6) {
            self.b.needs.require_extension("SPV_KHR_non_semantic_info");
        }
        let id = self.fresh();
        self.put_text(Section::Imports, Op::ExtInstImport, &[id], name);
        id
    }
}
