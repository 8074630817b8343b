//! GL_ARB_fragment_shader_interlock, with the shading-rate orders of GL_NV_shading_rate_image.

use halfshade_ir::spv::{ExecutionMode, Op};

use crate::extension::Ext::*;
use crate::language::layouts::input_mode;
use crate::parse::Parser;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, Stages};
use crate::table::layout::ModeGroup;

const INTERLOCK: &Gate = &Gate::extension(&[ARB_fragment_shader_interlock]).stages(Stages::FRAGMENT);
const SHADING_RATE: &Gate = &Gate::extension(&[NV_shading_rate_image]).stages(Stages::FRAGMENT);
const ORDER: ModeGroup = ModeGroup::Named("interlock");
const BOUNDARY: FunctionRow = family(INTERLOCK).check(check_boundary);

pub const TABLE: Table = Table {
    layouts: &[
        input_mode("pixel_interlock_ordered", ExecutionMode::PixelInterlockOrderedEXT, ORDER, INTERLOCK),
        input_mode("pixel_interlock_unordered", ExecutionMode::PixelInterlockUnorderedEXT, ORDER, INTERLOCK),
        input_mode("sample_interlock_ordered", ExecutionMode::SampleInterlockOrderedEXT, ORDER, INTERLOCK),
        input_mode("sample_interlock_unordered", ExecutionMode::SampleInterlockUnorderedEXT, ORDER, INTERLOCK),
        input_mode(
            "shading_rate_interlock_ordered",
            ExecutionMode::ShadingRateInterlockOrderedEXT,
            ORDER,
            SHADING_RATE,
        ),
        input_mode(
            "shading_rate_interlock_unordered",
            ExecutionMode::ShadingRateInterlockUnorderedEXT,
            ORDER,
            SHADING_RATE,
        ),
    ],
    functions: &[
        BOUNDARY.row("beginInvocationInterlockARB", VOID, &[], op(Op::BeginInvocationInterlockEXT)).data(0),
        BOUNDARY.row("endInvocationInterlockARB", VOID, &[], op(Op::EndInvocationInterlockEXT)).data(1),
    ],
    ..Table::EMPTY
};

fn check_boundary(parser: &mut Parser, call: &mut Call) {
    if !parser.is_always_reached() {
        parser.error_about(call.token, "must be called in `main`, outside control flow and before any `return`");
    }
    let boundaries = &mut parser.interface.graphics.interlock;
    let is_repeated = boundaries[call.row.data as usize].replace(call.token).is_some();
    if is_repeated {
        parser.error_about(call.token, "can be called only once");
    } else if boundaries[0].is_none() {
        parser.error_about(call.token, "must come after `beginInvocationInterlockARB`");
    }
}

pub fn finish(parser: &mut Parser) {
    if parser.interface.graphics.interlock[0].is_some() {
        parser.modes.set_default(ExecutionMode::PixelInterlockOrderedEXT, ORDER, None);
    }
}
