//! Quads of invocations: GL_EXT_shader_quad_control, and derivatives in workgroups (GL_KHR_compute_shader_derivatives
//! and NV's).

use halfshade_ir::spv::{Capability, ExecutionMode, Op};
use halfshade_ir::{SpirvVersion, Stage};

use crate::extension::Ext::*;
use crate::language::layouts::input_mode;
use crate::parse::{Parser, TokenId};
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, Stages};
use crate::table::layout::ModeGroup;

const CONTROL: &Gate = &Gate::extension(&[EXT_shader_quad_control]).stages(Stages::FRAGMENT);
const KHR: &Gate = &Gate::extension(&[KHR_compute_shader_derivatives]).stages(Stages::WORKGROUP);
const NV: &Gate = &Gate::extension(&[NV_compute_shader_derivatives]).stages(Stages::COMPUTE);
const EITHER: Gate =
    Gate::extension(&[KHR_compute_shader_derivatives, NV_compute_shader_derivatives]).stages(Stages::WORKGROUP);
const GROUPING: ModeGroup = ModeGroup::Named("derivative group");
const HOW_TO_GROUP: &str =
    "declare `layout(derivative_group_quadsKHR) in;` or `layout(derivative_group_linearKHR) in;`";
const VOTE: FunctionRow =
    family(&Gate::extension(&[EXT_shader_quad_control, KHR_shader_subgroup_vote]).spirv(SpirvVersion::V1_3))
        .row("", BOOL, &[BOOL], op(Op::Nop))
        .check(|parser, _| parser.ir.require(Capability::GroupNonUniformVote));

pub const TABLE: Table = Table {
    layouts: &[
        input_mode(
            "quad_derivatives",
            ExecutionMode::QuadDerivativesKHR,
            ModeGroup::Alone,
            &const { CONTROL.stages(Stages::FRAGMENT.union(Stages::WORKGROUP)) },
        ),
        input_mode("full_quads", ExecutionMode::RequireFullQuadsKHR, ModeGroup::Alone, CONTROL),
        input_mode("derivative_group_quadskhr", ExecutionMode::DerivativeGroupQuadsKHR, GROUPING, KHR),
        input_mode("derivative_group_linearkhr", ExecutionMode::DerivativeGroupLinearKHR, GROUPING, KHR),
        input_mode("derivative_group_quadsnv", ExecutionMode::DerivativeGroupQuadsKHR, GROUPING, NV),
        input_mode("derivative_group_linearnv", ExecutionMode::DerivativeGroupLinearKHR, GROUPING, NV),
    ],
    functions: &[
        VOTE.named("subgroupQuadAll", op(Op::GroupNonUniformQuadAllKHR)),
        VOTE.named("subgroupQuadAny", op(Op::GroupNonUniformQuadAnyKHR)),
    ],
    ..Table::EMPTY
};

/// Whether the invocations run in quads, so that derivatives and implicit levels of detail exist. KHR's extension
/// demands a grouping, which may yet come.
pub fn has_derivatives(parser: &Parser) -> bool {
    parser.dialect.stage == Stage::Fragment || parser.asks_for(KHR) || parser.modes.of_group(GROUPING).is_some()
}

pub fn require_derivatives(parser: &mut Parser, token: TokenId) {
    if parser.dialect.stage != Stage::Fragment
        && parser.require(&EITHER, token, &format!("this use of `{}`", parser.text(token)))
        && KHR.is_open(&parser.dialect)
        && parser.modes.of_group(GROUPING).is_none()
    {
        parser.error_with_hint(token, "derivatives need the invocations to be grouped in quads", HOW_TO_GROUP);
    }
}

pub fn finish(parser: &mut Parser) {
    let end = super::end_of_shader(parser);
    let Some(mode) = parser.modes.of_group(GROUPING) else {
        if parser.asks_for(KHR) {
            let message = "the shader enables GL_KHR_compute_shader_derivatives, but never groups its invocations";
            parser.error_with_hint(end, message, HOW_TO_GROUP);
        }
        return;
    };
    let is_khr = parser.asks_for(KHR) || (KHR.is_open(&parser.dialect) && !parser.asks_for(NV));
    parser.ir.require_extension(if is_khr {
        "SPV_KHR_compute_shader_derivatives"
    } else {
        "SPV_NV_compute_shader_derivatives"
    });
    let [x, y, z] = parser.modes.fixed_workgroup_size();
    if mode == ExecutionMode::DerivativeGroupQuadsKHR {
        let is_even = [x, y].iter().flatten().all(|size| size % 2 == 0);
        parser.ensure(is_even, end, "derivatives in quads need an even `local_size_x` and `local_size_y`");
    } else if let (Some(x), Some(y), Some(z)) = (x, y, z) {
        let count = x.wrapping_mul(y).wrapping_mul(z);
        parser.ensure(count % 4 == 0, end, "linear derivatives need a multiple of four invocations in a workgroup");
    }
}
