//! Where an invocation runs: GL_EXT_device_group, GL_NV_shader_sm_builtins and GL_ARM_shader_core_builtins.

use halfshade_ir::Type;
use halfshade_ir::spv::BuiltIn;

use crate::extension::Ext::*;
use crate::parse::Marks;
use crate::table::Table;
use crate::table::gate::{Gate, Stages};
use crate::table::variable::input;

const NV: Gate = Gate::extension(&[NV_shader_sm_builtins]);
const ARM: &Gate = &Gate::extension(&[ARM_shader_core_builtins]);
/// In these stages, an invocation may move to another processor at a call.
const MOVING: &Gate = &NV.stages(Stages::RAY_TRACING.difference(Stages::ANY_HIT));

pub const TABLE: Table = Table {
    variables: &[
        input("gl_DeviceIndex", Type::I32, BuiltIn::DeviceIndex, &Gate::extension(&[EXT_device_group])),
        input("gl_WarpsPerSMNV", Type::U32, BuiltIn::WarpsPerSMNV, &NV),
        input("gl_SMCountNV", Type::U32, BuiltIn::SMCountNV, &NV),
        input("gl_WarpIDNV", Type::U32, BuiltIn::WarpIDNV, MOVING).marks(Marks::VOLATILE),
        input("gl_WarpIDNV", Type::U32, BuiltIn::WarpIDNV, &NV),
        input("gl_SMIDNV", Type::U32, BuiltIn::SMIDNV, MOVING).marks(Marks::VOLATILE),
        input("gl_SMIDNV", Type::U32, BuiltIn::SMIDNV, &NV),
        input("gl_CoreIDARM", Type::U32, BuiltIn::CoreIDARM, ARM),
        input("gl_CoreCountARM", Type::U32, BuiltIn::CoreCountARM, ARM),
        input("gl_CoreMaxIDARM", Type::U32, BuiltIn::CoreMaxIDARM, ARM),
        input("gl_WarpIDARM", Type::U32, BuiltIn::WarpIDARM, ARM),
        input("gl_WarpMaxIDARM", Type::U32, BuiltIn::WarpMaxIDARM, ARM),
    ],
    ..Table::EMPTY
};
