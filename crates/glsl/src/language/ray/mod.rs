//! Ray tracing and ray queries: what the rows of their extensions share.

mod flags;
mod hit_object;
mod pipeline;
mod query;
mod storage;

use halfshade_ir::spv::{Capability, Op};
use halfshade_ir::{Scalar, Type, Value};

pub use self::flags::declaration;
pub use self::hit_object::mark_record;

pub use self::storage::{SHADER_RECORD, Space, check_variable, declare};
use super::{VEC2, VEC3};
use crate::extension::Ext;
use crate::parse::Parser;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, Stages};

pub const TABLES: &[&Table] = &[&flags::TABLE, &hit_object::TABLE, &pipeline::TABLE, &query::TABLE, &storage::TABLE];

/// The stages that can trace a ray.
const TRACING: Stages = Stages::RAY_GENERATION.union(Stages::CLOSEST_HIT).union(Stages::MISS);
const CALLING: Stages = TRACING.union(Stages::CALLABLE);
const HIT: Stages = Stages::ANY_HIT.union(Stages::CLOSEST_HIT);
/// The stages that look at a primitive.
const HIT_GROUP: Stages = HIT.union(Stages::INTERSECTION);

const fn gate(extensions: &'static [Ext], stages: Stages) -> Gate {
    Gate::extension(extensions).vulkan().stages(stages)
}

const MAT4X3: Type = Type::matrix(Scalar::F32, 4, 3);

const SCENE: Parameter = Parameter::of(Pattern::Opaque(Op::TypeAccelerationStructureKHR));
const QUERY: Parameter = object(Op::TypeRayQueryKHR);
const POINT: Parameter = fixed(VEC3);
const BARYCENTRICS: Parameter = fixed(VEC2);
const TRANSFORM: Parameter = fixed(MAT4X3);
/// The `location` of a variable, which SPIR-V takes as a pointer to that variable.
const LOCATION: Parameter = INT.mode(Mode::Constant);

const fn object(ty: Op) -> Parameter {
    Parameter::of(Pattern::Opaque(ty)).mode(Mode::Pointer)
}

const fn array_out(element: Type, length: u32) -> Parameter {
    Parameter::of(Pattern::Array(element, length)).mode(Mode::Out)
}

/// A function that is one instruction. SPIR-V takes a constant `bool` as an integer, and yields an `out` array.
const fn function(
    gate: &'static Gate,
    name: &'static str,
    result: Parameter,
    parameters: &'static [Parameter],
    op: Op,
) -> FunctionRow {
    family(gate).row(name, result, parameters, Recipe::Custom(instruction)).data(op.0 as u32)
}

/// A procedure with a [`LOCATION`] in this space among its parameters.
const fn locating(
    gate: &'static Gate,
    name: &'static str,
    parameters: &'static [Parameter],
    op: Op,
    space: Space,
) -> FunctionRow {
    function(gate, name, VOID, parameters, op).data(op.0 as u32 | (space as u32) << 16).check(check_location)
}

fn space_of(row: &FunctionRow) -> Space {
    Space::ALL[(row.data >> 16) as usize]
}

fn check_location(parser: &mut Parser, call: &mut Call) {
    let Some(index) = call.row.parameters.iter().position(|parameter| parameter.mode == Mode::Constant) else { return };
    let (argument, space) = (parser.argument(call.arguments, index), space_of(call.row));
    let Some(location) = parser.constant_integer(argument, "a location") else { return };
    match space.find(parser, location) {
        Some(id) => parser.variable_mut(id).used = true,
        None => parser.error_with_hint(
            call.token,
            format!("no `{}` variable has location {location}", space.keyword()),
            format!("declare one with `layout(location = {location})` before this call"),
        ),
    }
}

fn instruction(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let (mut operands, mut result, mut target) = (parser.spare_values.pop().unwrap_or_default(), call.result, None);
    for (parameter, &value) in call.row.parameters.iter().zip(values) {
        match parameter.mode {
            Mode::Out => (result, target) = (parser.ir[value].ty, Some(value)),
            Mode::Constant if parser.ir[value].ty == Type::BOOL => operands.push(parser.ir.convert(value, Scalar::I32)),
            Mode::Constant => {
                let found = parser.ir.integer(value).and_then(|location| space_of(call.row).find(parser, location));
                operands.push(found.map_or(value, |id| parser.variable(id).value));
            }
            _ => operands.push(value),
        }
    }
    let value = parser.follow_recipe(op(Op(call.row.data as u16)), &Call { result, ..*call }, &operands);
    operands.clear();
    parser.spare_values.push(operands);
    target.map_or(value, |target| parser.ir.effect(Op::Store, &[target.into(), value.into()]))
}

/// The checks and the declarations that need the whole shader.
pub fn finish(parser: &mut Parser) {
    flags::finish(parser);
    if Stages::RAY_TRACING.has(parser.dialect.stage) {
        if parser.names_extension(Ext::NV_ray_tracing) {
            parser.ir.require(Capability::RayTracingNV);
        }
        storage::finish(parser);
    }
}
