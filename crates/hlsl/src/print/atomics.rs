//! Atomic operations and barriers.

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::spv::{scope, semantics};
use halfshade_ir::{Operand, Scalar, Value};

use super::Printer;
use crate::analysis::Form;
use crate::table;
use crate::{RegisterClass, ShaderModel};

const WORKGROUP: i128 = scope::WORKGROUP as i128;
const SHARED_MEMORY: i128 = semantics::SHARED_MEMORY as i128;
const DEVICE_MEMORY: i128 = (semantics::BUFFER_MEMORY | semantics::COUNTER_MEMORY | semantics::IMAGE_MEMORY) as i128;

/// The rest of the intrinsic's name, and the value that it takes if the operation has none.
fn intrinsic(op: Op) -> Option<(&'static str, &'static str)> {
    Some(match op {
        Op::AtomicLoad => ("Or", "0"),
        Op::AtomicStore | Op::AtomicExchange => ("Exchange", ""),
        Op::AtomicCompareExchange => ("CompareExchange", ""),
        Op::AtomicIIncrement => ("Add", "1"),
        Op::AtomicIDecrement => ("Add", "-1"),
        Op::AtomicIAdd | Op::AtomicISub => ("Add", ""),
        Op::AtomicSMin | Op::AtomicUMin => ("Min", ""),
        Op::AtomicSMax | Op::AtomicUMax => ("Max", ""),
        Op::AtomicAnd => ("And", ""),
        Op::AtomicOr => ("Or", ""),
        Op::AtomicXor => ("Xor", ""),
        _ => return None,
    })
}

impl Printer<'_> {
    /// Writes the statements of an atomic operation, and returns whether the instruction is one that HLSL has.
    pub(super) fn atomic(&mut self, value: Value) -> bool {
        let (op, operands) = (self.module[value].op, self.module.operands(value));
        let Some((verb, implied)) = intrinsic(op) else { return false };
        let (pointer, ty) = (operands[0].value(), self.ty(operands[0]));
        let is_buffer = self.module[pointer].class() == Some(StorageClass::StorageBuffer);
        let suffix = match ty.scalar().filter(|_| ty.is_scalar()) {
            Some(Scalar::I32 | Scalar::U32) => "",
            Some(Scalar::I64 | Scalar::U64) => "64",
            Some(Scalar::F32) if verb == "Exchange" => "Float",
            _ => return false,
        };
        if !suffix.is_empty() {
            self.require(ShaderModel::V6_6, "an atomic operation on a 64-bit integer or a float");
        }
        // The old value comes back through an argument, which an exchange cannot do without.
        let has_result = self.plan[value].form != Form::Statement || verb.ends_with("Exchange");
        if has_result && self.plan[value].form != Form::Hoisted {
            put!(self, ty, " ", self.name_local(value), ";");
            self.new_line();
        }
        if is_buffer && self.resource_of(pointer).is_some_and(|found| found.class == RegisterClass::ShaderResource) {
            put!(self, Operand::from(value), " = ");
            self.load(pointer);
            put!(self, ";");
            return true;
        }
        if is_buffer {
            self.with_address(pointer, |printer, address| {
                printer.buffer(address);
                put!(printer, ".Interlocked", verb, suffix, "(");
                printer.offset(address, 1);
            });
        } else if self.module[pointer].op == Op::ImageTexelPointer {
            let place = self.module.operands(pointer);
            put!(self, "Interlocked", verb, "(", place[0], "[", place[1], "]");
        } else {
            put!(self, "Interlocked", verb, "(", operands[0]);
        }
        put!(self, ", ");
        match *operands {
            _ if !implied.is_empty() => put!(self, ty, "(", implied, ")"),
            [.., new, expected] if op == Op::AtomicCompareExchange => put!(self, expected, ", ", new),
            [.., operand] if op == Op::AtomicISub => {
                table::find(Op::SNegate, ty).inspect(|row| _ = self.apply(Op::SNegate, row, ty, &[operand]));
            }
            [.., operand] => _ = self.anchored(operand, false),
            [] => {}
        }
        if has_result {
            put!(self, ", ", Operand::from(value));
        }
        put!(self, ");");
        true
    }

    /// The lanes of a wave run together, so a barrier for a subgroup only orders memory.
    pub(super) fn barrier(&mut self, value: Value) {
        let operands = self.module.operands(value);
        let word = |operand: Option<&Operand>| operand.and_then(|operand| self.module.default_integer(operand.value()));
        let semantics = word(operands.last()).unwrap_or(SHARED_MEMORY | DEVICE_MEMORY);
        let waits = self.module[value].op == Op::ControlBarrier && word(operands.first()) == Some(WORKGROUP);
        let memory = match (semantics & SHARED_MEMORY != 0, semantics & DEVICE_MEMORY != 0) {
            _ if self.in_graphics => "Device",
            (true, true) => "All",
            (false, true) => "Device",
            (_, false) => "Group",
        };
        put!(self, memory, "MemoryBarrier", if waits { "WithGroupSync();" } else { "();" });
    }
}
