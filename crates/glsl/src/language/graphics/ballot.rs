//! The subgroup operations that predate GL_KHR_shader_subgroup: GL_ARB_shader_ballot, GL_ARB_shader_group_vote, the
//! votes of GLSL 4.60 and of GL_NV_gpu_shader5, and the reductions of GL_AMD_shader_ballot.

use halfshade_ir::spv::{BuiltIn, Capability, Op};
use halfshade_ir::{Scalar, ScalarSet, Type, Value};

use super::amd::{BALLOT as AMD_BALLOT, require_ballot};
use crate::expression::NodeId;
use crate::extension::Ext::*;
use crate::language::UVEC4;
use crate::language::barrier::SUBGROUP;
use crate::parse::{Parser, TokenId};
use crate::table::Table;
use crate::table::function::Slot::{Constant, From, Literal};
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER};
use crate::table::variable::{Origin, VariableRow, input, variable};

const BALLOT: &Gate = &Gate::extension(&[ARB_shader_ballot]);
const SIZE: &VariableRow = &shared_input("gl_SubGroupSizeARB", Type::U32, BuiltIn::SubgroupSize, BALLOT);
const MASK: Type = Type::of(Scalar::U64);
pub const WORDS: ScalarSet = ScalarSet::of(&[Scalar::F32, Scalar::I32, Scalar::U32]);
const READ: FunctionRow = family(BALLOT).over(WORDS).shapes(Shapes::SHORT).precision(ResultPrecision::FirstArgument);
const CORE_VOTE: FunctionRow = vote(&Gate::since(460, NEVER));
const ARB_VOTE: FunctionRow = vote(&Gate::extension(&[ARB_shader_group_vote]));
const NV_VOTE: FunctionRow = vote(&Gate::extension(&[NV_gpu_shader5]));
const REDUCTION: FunctionRow = family(AMD_BALLOT)
    .over(ScalarSet::FLOATS.or(ScalarSet::INTEGERS).without(ScalarSet::of(&[Scalar::I8, Scalar::U8])))
    .shapes(Shapes::SHORT)
    .row("", T, &[T], op(Op::Nop))
    .check(require_ballot);

const fn vote(gate: &'static Gate) -> FunctionRow {
    family(gate).row("", BOOL, &[BOOL], op(Op::Nop))
}

/// An input that GL_KHR_shader_subgroup has too, but which must not need that extension's capability.
const fn shared_input(name: &'static str, ty: Type, builtin: BuiltIn, gate: &'static Gate) -> VariableRow {
    input(name, ty, builtin, gate).on_declare(|parser, _, _| parser.ir.require(Capability::SubgroupBallotKHR))
}

macro_rules! masks {
    ($($name:literal $builtin:ident,)*; $($rows:expr,)*) => {
        &[
            $(variable(
                $name,
                MASK,
                Origin::Custom(|parser, token| {
                    view(parser, &const { shared_input($name, UVEC4, BuiltIn::$builtin, BALLOT) }, MASK, token)
                }),
                BALLOT,
            ),)*
            $($rows,)*
        ]
    };
}

/// Each reduction as a whole and as scans, for uniform control flow and for any.
macro_rules! functions {
    ($($name:literal $uniform:expr, $any:expr;)* + $($rows:expr,)*) => {
        &[
            $(
                REDUCTION.named(concat!($name, "InvocationsAMD"), $uniform).operands(WHOLE),
                REDUCTION.named(concat!($name, "InvocationsInclusiveScanAMD"), $uniform).operands(INCLUSIVE),
                REDUCTION.named(concat!($name, "InvocationsExclusiveScanAMD"), $uniform).operands(EXCLUSIVE),
                REDUCTION.named(concat!($name, "InvocationsNonUniformAMD"), $any).operands(WHOLE),
                REDUCTION.named(concat!($name, "InvocationsInclusiveScanNonUniformAMD"), $any).operands(INCLUSIVE),
                REDUCTION.named(concat!($name, "InvocationsExclusiveScanNonUniformAMD"), $any).operands(EXCLUSIVE),
            )*
            $($rows,)*
        ]
    };
}

const WHOLE: &[Slot] = &[Constant(SUBGROUP), Literal(0), From(0)];
const INCLUSIVE: &[Slot] = &[Constant(SUBGROUP), Literal(1), From(0)];
const EXCLUSIVE: &[Slot] = &[Constant(SUBGROUP), Literal(2), From(0)];

pub const TABLE: Table = Table {
    variables: masks! {
        "gl_SubGroupEqMaskARB" SubgroupEqMask,
        "gl_SubGroupGeMaskARB" SubgroupGeMask,
        "gl_SubGroupGtMaskARB" SubgroupGtMask,
        "gl_SubGroupLeMaskARB" SubgroupLeMask,
        "gl_SubGroupLtMaskARB" SubgroupLtMask,
        ;
        *SIZE,
        variable(
            "gl_SIMDGroupSizeAMD",
            Type::I32,
            Origin::Custom(|parser, token| view(parser, SIZE, Type::I32, token)),
            &Gate::extension(&[AMD_gcn_shader]),
        ),
        shared_input("gl_SubGroupInvocationARB", Type::U32, BuiltIn::SubgroupLocalInvocationId, BALLOT),
    },
    functions: functions! {
        "min" ops(Op::GroupFMin, Op::GroupSMin, Op::GroupUMin, Op::Nop),
            ops(Op::GroupFMinNonUniformAMD, Op::GroupSMinNonUniformAMD, Op::GroupUMinNonUniformAMD, Op::Nop);
        "max" ops(Op::GroupFMax, Op::GroupSMax, Op::GroupUMax, Op::Nop),
            ops(Op::GroupFMaxNonUniformAMD, Op::GroupSMaxNonUniformAMD, Op::GroupUMaxNonUniformAMD, Op::Nop);
        "add" ops(Op::GroupFAdd, Op::GroupIAdd, Op::GroupIAdd, Op::Nop),
            ops(Op::GroupFAddNonUniformAMD, Op::GroupIAddNonUniformAMD, Op::GroupIAddNonUniformAMD, Op::Nop);
        +
        family(BALLOT).highp().row("ballotARB", fixed(MASK), &[BOOL], Recipe::Custom(ballot)),
        READ.row("readInvocationARB", T, &[T, UINT], op(Op::SubgroupReadInvocationKHR)),
        READ.row("readFirstInvocationARB", T, &[T], op(Op::SubgroupFirstInvocationKHR)),
        CORE_VOTE.named("anyInvocation", op(Op::SubgroupAnyKHR)),
        CORE_VOTE.named("allInvocations", op(Op::SubgroupAllKHR)),
        CORE_VOTE.named("allInvocationsEqual", op(Op::SubgroupAllEqualKHR)),
        ARB_VOTE.named("anyInvocationARB", op(Op::SubgroupAnyKHR)),
        ARB_VOTE.named("allInvocationsARB", op(Op::SubgroupAllKHR)),
        ARB_VOTE.named("allInvocationsEqualARB", op(Op::SubgroupAllEqualKHR)),
        NV_VOTE.named("anyThreadNV", op(Op::SubgroupAnyKHR)),
        NV_VOTE.named("allThreadsNV", op(Op::SubgroupAllKHR)),
        NV_VOTE.named("allThreadsEqualNV", op(Op::SubgroupAllEqualKHR)),
    },
    ..Table::EMPTY
};

/// SPIR-V's masks have four words, of which these extensions see the first two.
fn low_words(parser: &mut Parser, mask: Value) -> Value {
    let words = parser.shuffle(mask, &[0, 1]);
    parser.ir.unary(Op::Bitcast, MASK, words)
}

fn ballot(parser: &mut Parser, _: &Call, values: &[Value]) -> Value {
    let mask = parser.ir.emit(Op::SubgroupBallotKHR, UVEC4, &[values[0].into()]);
    low_words(parser, mask)
}

/// The input `row` as a value of another type. A module can have each built-in only once, and so in only one type.
fn view(parser: &mut Parser, row: &'static VariableRow, ty: Type, token: TokenId) -> NodeId {
    const VIEW: FunctionRow = family(BALLOT).highp();
    const AS_MASK: FunctionRow =
        VIEW.row("", fixed(MASK), &[ANY], Recipe::Custom(|parser, _, values| low_words(parser, values[0])));
    const AS_INT: FunctionRow = VIEW.row("", INT, &[ANY], op(Op::Bitcast));
    let id = parser.builtin_variable(row, token);
    let (node, start) = (parser.variable_node(id, token), parser.node_stack.len());
    parser.node_stack.push(node);
    let arguments = parser.take_arguments(start);
    let row = if ty == MASK { &AS_MASK } else { &AS_INT };
    parser.builtin_call(Call { row, token, arguments, generic: Type::VOID, scalar: Scalar::U32, result: ty })
}
