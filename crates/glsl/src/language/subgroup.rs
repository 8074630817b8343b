//! GL_KHR_shader_subgroup, with extended types, rotation and GL_NV_shader_subgroup_partitioned.

use halfshade_ir::spv::{BuiltIn, Op};
use halfshade_ir::{Scalar, ScalarSet, SpirvVersion, Type};

use super::barrier::{ACQUIRE_RELEASE, ALL_MEMORY, BUFFER_MEMORY, IMAGE_MEMORY, SHARED_MEMORY, SUBGROUP};
use super::{NUMBERS, UVEC4};
use crate::extension::Ext::{self, *};
use crate::parse::{Marks, Parser};
use crate::table::Table;
use crate::table::function::Slot::{Argument, Constant, From, Literal};
use crate::table::function::*;
use crate::table::gate::{Gate, Stages};
use crate::table::variable::{VariableRow, input};

const fn gate(extensions: &'static [Ext]) -> Gate {
    Gate::extension(extensions).spirv(SpirvVersion::V1_3)
}

const BASIC: Gate = gate(&[KHR_shader_subgroup_basic]);
const VOTE: &Gate = &gate(&[KHR_shader_subgroup_vote]);
const BALLOT: Gate = gate(&[KHR_shader_subgroup_ballot]);
const SHUFFLE: &Gate = &gate(&[KHR_shader_subgroup_shuffle]);
const RELATIVE: &Gate = &gate(&[KHR_shader_subgroup_shuffle_relative]);
const ARITHMETIC: &Gate = &gate(&[KHR_shader_subgroup_arithmetic]);
const CLUSTERED: &Gate = &gate(&[KHR_shader_subgroup_clustered]);
const QUAD: &Gate = &gate(&[KHR_shader_subgroup_quad]);
const ROTATE: &Gate = &gate(&[KHR_shader_subgroup_rotate]);
const PARTITIONED: &Gate = &gate(&[NV_shader_subgroup_partitioned]);

const BITS: ScalarSet = ScalarSet::INTEGERS.or(ScalarSet::one(Scalar::Bool));
const MASK: Parameter = fixed(UVEC4);
const SCOPE: Slot = Constant(SUBGROUP);

/// An operation whose operands are the scope and then the arguments.
const fn group(gate: &'static Gate) -> FunctionRow {
    family(gate)
        .over(NUMBERS.or(BITS))
        .operands(&[SCOPE, From(0)])
        .precision(ResultPrecision::FirstArgument)
        .check(check_type)
}

const fn ballot(
    name: &'static str,
    result: Parameter,
    parameters: &'static [Parameter],
    instruction: Op,
) -> FunctionRow {
    group(&BALLOT).highp().row(name, result, parameters, op(instruction))
}

const fn fence(name: &'static str, operands: &'static [Slot]) -> FunctionRow {
    family(&BASIC).row(name, VOID, &[], op(Op::MemoryBarrier)).operands(operands)
}

/// In a ray tracing stage, an invocation may move to another subgroup at a call.
const fn moving(row: VariableRow, gate: &'static Gate) -> VariableRow {
    VariableRow { gate, ..row.marks(Marks::VOLATILE) }
}

macro_rules! variables {
    ($($name:literal $builtin:ident $ty:expr, $gate:ident $(.$precision:ident)?;)*) => {
        &[
            $(
                moving(input($name, $ty, BuiltIn::$builtin, &$gate)$(.$precision())?, &$gate.spirv(SpirvVersion::V1_0).stages(Stages::RAY_TRACING.difference(Stages::ANY_HIT))),
                input($name, $ty, BuiltIn::$builtin, &$gate.spirv(SpirvVersion::V1_0))$(.$precision())?,
            )*
            input("gl_NumSubgroups", Type::U32, BuiltIn::NumSubgroups, &BASIC.stages(Stages::WORKGROUP)),
            input("gl_SubgroupID", Type::U32, BuiltIn::SubgroupId, &BASIC.stages(Stages::WORKGROUP)),
        ]
    };
}

/// Each reduction as a whole, as scans, in clusters and in partitions; then the other rows.
macro_rules! functions {
    ($($name:literal $scalars:ident $recipe:expr,)*; $($rows:expr,)*) => {
        &[
            $(
                group(ARITHMETIC).over($scalars).row(concat!("subgroup", $name), T, &[T], $recipe).operands(&[SCOPE, Literal(0), From(0)]),
                group(ARITHMETIC).over($scalars).row(concat!("subgroupInclusive", $name), T, &[T], $recipe).operands(&[SCOPE, Literal(1), From(0)]),
                group(ARITHMETIC).over($scalars).row(concat!("subgroupExclusive", $name), T, &[T], $recipe).operands(&[SCOPE, Literal(2), From(0)]),
                clustered(CLUSTERED).over($scalars).row(concat!("subgroupClustered", $name), T, &[T, CLUSTER], $recipe).operands(&[SCOPE, Literal(3), From(0)]),
                partitioned($scalars, concat!("subgroupPartitioned", $name, "NV"), $recipe).operands(&[SCOPE, Literal(6), From(0)]),
                partitioned($scalars, concat!("subgroupPartitionedInclusive", $name, "NV"), $recipe).operands(&[SCOPE, Literal(7), From(0)]),
                partitioned($scalars, concat!("subgroupPartitionedExclusive", $name, "NV"), $recipe).operands(&[SCOPE, Literal(8), From(0)]),
            )*
            $($rows,)*
        ]
    };
}

const CLUSTER: Parameter = UINT.mode(Mode::Constant);

const fn clustered(gate: &'static Gate) -> FunctionRow {
    group(gate).check(|parser, call| {
        check_type(parser, call);
        let size = parser.static_value(parser.argument(call.arguments, call.arguments.len as usize - 1));
        let size = size.and_then(|size| parser.ir.bits(size));
        parser.ensure(size.is_none_or(u64::is_power_of_two), call.token, "the cluster size must be a power of two");
    })
}

const fn partitioned(scalars: ScalarSet, name: &'static str, recipe: Recipe) -> FunctionRow {
    group(PARTITIONED).over(scalars).row(name, T, &[T, MASK], recipe).check(check_partitioned)
}

fn check_partitioned(parser: &mut Parser, call: &mut Call) {
    check_type(parser, call);
    parser.ir.require_extension("SPV_NV_shader_subgroup_partitioned");
}

const fn swap(name: &'static str, operands: &'static [Slot]) -> FunctionRow {
    group(QUAD).row(name, T, &[T], op(Op::GroupNonUniformQuadSwap)).operands(operands)
}

/// The invocation to read from must be a constant before SPIR-V 1.5.
const fn broadcast(gate: &'static Gate, name: &'static str, instruction: Op) -> FunctionRow {
    group(gate).row(name, T, &[T, UINT], op(instruction)).check(|parser, call| {
        check_type(parser, call);
        if parser.static_value(parser.argument(call.arguments, 1)).is_none() {
            parser.require(
                &const { Gate::ALWAYS.spirv(SpirvVersion::V1_5) },
                call.token,
                "broadcasting from an invocation that is not constant",
            );
        }
    })
}

pub const TABLE: Table = Table {
    variables: variables! {
        "gl_SubgroupSize" SubgroupSize Type::U32, BASIC.mediump;
        "gl_SubgroupInvocationID" SubgroupLocalInvocationId Type::U32, BASIC.mediump;
        "gl_SubgroupEqMask" SubgroupEqMask UVEC4, BALLOT;
        "gl_SubgroupGeMask" SubgroupGeMask UVEC4, BALLOT;
        "gl_SubgroupGtMask" SubgroupGtMask UVEC4, BALLOT;
        "gl_SubgroupLeMask" SubgroupLeMask UVEC4, BALLOT;
        "gl_SubgroupLtMask" SubgroupLtMask UVEC4, BALLOT;
    },
    functions: functions! {
        "Add" NUMBERS ops(Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd, Op::Nop),
        "Mul" NUMBERS ops(Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul, Op::Nop),
        "Min" NUMBERS ops(Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin, Op::Nop),
        "Max" NUMBERS ops(Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax, Op::Nop),
        "And" BITS ops(Op::Nop, Op::GroupNonUniformBitwiseAnd, Op::GroupNonUniformBitwiseAnd, Op::GroupNonUniformLogicalAnd),
        "Or" BITS ops(Op::Nop, Op::GroupNonUniformBitwiseOr, Op::GroupNonUniformBitwiseOr, Op::GroupNonUniformLogicalOr),
        "Xor" BITS ops(Op::Nop, Op::GroupNonUniformBitwiseXor, Op::GroupNonUniformBitwiseXor, Op::GroupNonUniformLogicalXor),
        ;
        family(&BASIC).row("subgroupBarrier", VOID, &[], op(Op::ControlBarrier)).operands(&[SCOPE, SCOPE, Constant(ALL_MEMORY | ACQUIRE_RELEASE)]),
        fence("subgroupMemoryBarrier", &[SCOPE, Constant(ALL_MEMORY | ACQUIRE_RELEASE)]),
        fence("subgroupMemoryBarrierBuffer", &[SCOPE, Constant(BUFFER_MEMORY | ACQUIRE_RELEASE)]),
        fence("subgroupMemoryBarrierImage", &[SCOPE, Constant(IMAGE_MEMORY | ACQUIRE_RELEASE)]),
        fence("subgroupMemoryBarrierShared", &[SCOPE, Constant(SHARED_MEMORY | ACQUIRE_RELEASE)]).gate(&BASIC.stages(Stages::WORKGROUP)),
        group(&BASIC).highp().row("subgroupElect", BOOL, &[], op(Op::GroupNonUniformElect)),
        group(VOTE).only(Scalar::Bool).row("subgroupAll", BOOL, &[BOOL], op(Op::GroupNonUniformAll)),
        group(VOTE).only(Scalar::Bool).row("subgroupAny", BOOL, &[BOOL], op(Op::GroupNonUniformAny)),
        group(VOTE).row("subgroupAllEqual", BOOL, &[T], op(Op::GroupNonUniformAllEqual)),
        broadcast(&BALLOT, "subgroupBroadcast", Op::GroupNonUniformBroadcast),
        group(&BALLOT).row("subgroupBroadcastFirst", T, &[T], op(Op::GroupNonUniformBroadcastFirst)),
        ballot("subgroupBallot", MASK, &[BOOL], Op::GroupNonUniformBallot),
        ballot("subgroupInverseBallot", BOOL, &[MASK], Op::GroupNonUniformInverseBallot),
        ballot("subgroupBallotBitExtract", BOOL, &[MASK, UINT], Op::GroupNonUniformBallotBitExtract),
        ballot("subgroupBallotBitCount", UINT, &[MASK], Op::GroupNonUniformBallotBitCount).operands(&[SCOPE, Literal(0), From(0)]),
        ballot("subgroupBallotInclusiveBitCount", UINT, &[MASK], Op::GroupNonUniformBallotBitCount).operands(&[SCOPE, Literal(1), From(0)]),
        ballot("subgroupBallotExclusiveBitCount", UINT, &[MASK], Op::GroupNonUniformBallotBitCount).operands(&[SCOPE, Literal(2), From(0)]),
        ballot("subgroupBallotFindLSB", UINT, &[MASK], Op::GroupNonUniformBallotFindLSB),
        ballot("subgroupBallotFindMSB", UINT, &[MASK], Op::GroupNonUniformBallotFindMSB),
        group(SHUFFLE).row("subgroupShuffle", T, &[T, UINT], op(Op::GroupNonUniformShuffle)),
        group(SHUFFLE).row("subgroupShuffleXor", T, &[T, UINT], op(Op::GroupNonUniformShuffleXor)),
        group(RELATIVE).row("subgroupShuffleUp", T, &[T, UINT], op(Op::GroupNonUniformShuffleUp)),
        group(RELATIVE).row("subgroupShuffleDown", T, &[T, UINT], op(Op::GroupNonUniformShuffleDown)),
        group(ROTATE).row("subgroupRotate", T, &[T, UINT], op(Op::GroupNonUniformRotateKHR)),
        clustered(ROTATE).row("subgroupClusteredRotate", T, &[T, UINT, CLUSTER], op(Op::GroupNonUniformRotateKHR)),
        broadcast(QUAD, "subgroupQuadBroadcast", Op::GroupNonUniformQuadBroadcast),
        swap("subgroupQuadSwapHorizontal", &[SCOPE, Argument(0), Constant(0)]),
        swap("subgroupQuadSwapVertical", &[SCOPE, Argument(0), Constant(1)]),
        swap("subgroupQuadSwapDiagonal", &[SCOPE, Argument(0), Constant(2)]),
        group(PARTITIONED).highp().row("subgroupPartitionNV", MASK, &[T], op(Op::GroupNonUniformPartitionNV)).operands(&[From(0)]).check(check_partitioned),
    },
    ..Table::EMPTY
};

fn check_type(parser: &mut Parser, call: &mut Call) {
    let gate = match call.scalar {
        Scalar::I8 | Scalar::U8 => &const { Gate::extension(&[EXT_shader_subgroup_extended_types_int8]) },
        Scalar::I16 | Scalar::U16 => &const { Gate::extension(&[EXT_shader_subgroup_extended_types_int16]) },
        Scalar::I64 | Scalar::U64 => &const { Gate::extension(&[EXT_shader_subgroup_extended_types_int64]) },
        Scalar::F16 => &const { Gate::extension(&[EXT_shader_subgroup_extended_types_float16]) },
        _ => return,
    };
    if call.generic != Type::VOID && !gate.is_open(&parser.dialect) {
        parser.require(gate, call.token, &format!("a subgroup operation on a `{}`", parser.spell(call.generic)));
    }
}
