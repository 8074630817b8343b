//! The constant folder.

use crate::spv::Op;
use crate::{Flags, Module, Operand, Scalar, Type, Value};

impl Module {
    /// The result of an operation whose value operands are all constants or specialization constants: a constant, or
    /// an operation that SPIR-V can defer to specialization time. `None` leaves it for run time.
    pub fn fold(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Option<Value> {
        (op == Op::CompositeConstruct).then(|| self.static_operation(op, ty, Flags::SPECIALIZATION, operands))
    }

    /// The integer that a constant or specialization expression has when nothing is specialized.
    pub fn default_integer(&self, value: Value) -> Option<i128> {
        self.integer(value)
    }
}

impl Scalar {
    /// The bits of the value of this floating-point type that is nearest to `value`, ties to even.
    pub fn encode(self, value: f64) -> u64 {
        if self == Scalar::F64 { value.to_bits() } else { (value as f32).to_bits().into() }
    }

    /// The value of these bits of this floating-point type.
    pub fn decode(self, bits: u64) -> f64 {
        if self == Scalar::F64 { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() }
    }
}
