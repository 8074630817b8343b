//! Derivatives and interpolation (GLSL 4.60 §8.14).

use halfshade_ir::spv::{Op, Std450, StorageClass};
use halfshade_ir::{Operand, Scalar, ScalarSet, Value};

use super::graphics::quads::require_derivatives;
use crate::expression::NodeKind;
use crate::extension::Ext::*;
use crate::parse::Parser;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER, Stages};

const HAS_QUADS: Stages = Stages::FRAGMENT.union(Stages::WORKGROUP);
const DERIVATIVE: FunctionRow = family(&Gate::ALWAYS.stages(HAS_QUADS))
    .over(ScalarSet::FLOATS)
    .check(|parser, call| require_derivatives(parser, call.token));
const CONTROLLED: FunctionRow = DERIVATIVE.gate(
    &Gate::since(450, NEVER)
        .or(&[ARB_derivative_control, KHR_compute_shader_derivatives, NV_compute_shader_derivatives])
        .stages(HAS_QUADS),
);
const INTERPOLATE: FunctionRow = family(
    &Gate::since(400, 320)
        .or(&[OES_shader_multisample_interpolation, ARB_gpu_shader5, NV_gpu_shader5])
        .stages(Stages::FRAGMENT),
)
.over(ScalarSet::FLOATS)
.shapes(Shapes::SHORT)
.precision(ResultPrecision::FirstArgument)
.check(check_interpolant);
pub const INTERPOLANT: Parameter = T.mode(Mode::Unevaluated);

const fn derivative(family: FunctionRow, name: &'static str, op: Op) -> FunctionRow {
    family.row(name, T, &[T], Recipe::Custom(in_32_bits)).data(op.0 as u32)
}

const fn interpolation(name: &'static str, parameters: &'static [Parameter], instruction: Std450) -> FunctionRow {
    INTERPOLATE.row(name, T, parameters, Recipe::Custom(interpolate)).data(instruction.op().0 as u32)
}

pub const TABLE: Table = Table {
    functions: &[
        derivative(DERIVATIVE, "dFdx", Op::DPdx),
        derivative(DERIVATIVE, "dFdy", Op::DPdy),
        derivative(DERIVATIVE, "fwidth", Op::Fwidth),
        derivative(CONTROLLED, "dFdxFine", Op::DPdxFine),
        derivative(CONTROLLED, "dFdyFine", Op::DPdyFine),
        derivative(CONTROLLED, "fwidthFine", Op::FwidthFine),
        derivative(CONTROLLED, "dFdxCoarse", Op::DPdxCoarse),
        derivative(CONTROLLED, "dFdyCoarse", Op::DPdyCoarse),
        derivative(CONTROLLED, "fwidthCoarse", Op::FwidthCoarse),
        interpolation("interpolateAtCentroid", &[INTERPOLANT], Std450::InterpolateAtCentroid),
        interpolation("interpolateAtSample", &[INTERPOLANT, INT], Std450::InterpolateAtSample),
        interpolation(
            "interpolateAtOffset",
            &[INTERPOLANT, Parameter::of(Pattern::Vector(2))],
            Std450::InterpolateAtOffset,
        ),
    ],
    ..Table::EMPTY
};

/// SPIR-V has derivatives of 32-bit values only.
fn in_32_bits(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let wide = parser.ir.convert(values[0], Scalar::F32);
    let result = parser.ir.unary(Op(call.row.data as u16), parser.ir.module[wide].ty, wide);
    parser.ir.convert(result, call.scalar)
}

pub fn check_interpolant(parser: &mut Parser, call: &mut Call) {
    let node = *parser.node(parser.argument(call.arguments, 0));
    let is_input = node.class == Some(StorageClass::Input) && node.ty == call.generic;
    parser.ensure(is_input, node.token, "only a floating-point input, or a part of one, can be interpolated");
    let is_component = match node.kind {
        NodeKind::Swizzle(..) => true,
        NodeKind::Part(base, _) => parser.node(base).ty.is_vector(),
        _ => false,
    };
    if is_component {
        parser.require(&const { Gate::since(440, NEVER) }, node.token, "interpolating a swizzle");
    }
}

fn interpolate(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    interpolate_with(parser, call, Op(call.row.data as u16), &[], values)
}

/// A swizzle is interpolated as the whole vector, and then applied. `head` comes before the operands.
pub fn interpolate_with(parser: &mut Parser, call: &Call, op: Op, head: &[Operand], values: &[Value]) -> Value {
    let argument = parser.argument(call.arguments, 0);
    // An input of doubles is flat, so it is the same everywhere.
    if call.scalar == Scalar::F64 {
        return parser.late_value(argument);
    }
    let flags = std::mem::take(&mut parser.ir.flags);
    let pointer = parser.place(argument).pointer;
    parser.ir.flags = flags;
    let start = parser.operand_stack.len();
    parser.operand_stack.extend(head);
    parser.operand_stack.extend([pointer].iter().chain(&values[1..]).map(|&value| Operand::from(value)));
    let whole = parser.emit_from_stack(op, parser.ir[pointer].ty, start);
    if let NodeKind::Swizzle(_, swizzle) = parser.node(argument).kind {
        parser.shuffle(whole, swizzle.components())
    } else {
        whole
    }
}
