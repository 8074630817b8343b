//! The geometry shader's functions (GLSL 4.60 §8.13).

use halfshade_ir::spv::Op;

use crate::extension::Ext::*;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER, Stages};

const GEOMETRY: FunctionRow = family(&Gate::ALWAYS.stages(Stages::GEOMETRY));
const STREAMS: FunctionRow =
    family(&Gate::since(400, NEVER).or(&[ARB_gpu_shader5, NV_gpu_shader5]).stages(Stages::GEOMETRY));

pub const TABLE: Table = Table {
    functions: &[
        GEOMETRY.row("EmitVertex", VOID, &[], op(Op::EmitVertex)),
        GEOMETRY.row("EndPrimitive", VOID, &[], op(Op::EndPrimitive)),
        STREAMS.row("EmitStreamVertex", VOID, &[INT.mode(Mode::Constant)], op(Op::EmitStreamVertex)),
        STREAMS.row("EndStreamPrimitive", VOID, &[INT.mode(Mode::Constant)], op(Op::EndStreamPrimitive)),
    ],
    ..Table::EMPTY
};
