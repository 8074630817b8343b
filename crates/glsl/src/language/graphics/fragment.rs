//! Small extensions of the fragment stage: barycentrics, shading rates and densities, coverage, stencil export, the
//! timing of the tests, helper invocations and blend equations.

use halfshade_ir::Type;
use halfshade_ir::spv::{BuiltIn, Decoration, ExecutionMode, Op};

use crate::extension::Ext::{self, *};
use crate::language::layouts::input_mode;
use crate::language::{IVEC2, VEC3};
use crate::parse::{Marks, Parser, Variable};
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER, Stages};
use crate::table::keyword::{Keyword, keyword};
use crate::table::layout::{Effect, LayoutRow, ModeGroup, layout, places};
use crate::table::variable::{Origin, VariableRow, constant, input, output};

const fn fragment(extensions: &'static [Ext]) -> Gate {
    Gate::extension(extensions).stages(Stages::FRAGMENT)
}

const BARYCENTRIC: &Gate = &fragment(&[EXT_fragment_shader_barycentric]);
const NV_BARYCENTRIC: &Gate = &fragment(&[NV_fragment_shader_barycentric]);
const DENSITY: &Gate = &fragment(&[EXT_fragment_invocation_density]);
const RATE_IMAGE: &Gate = &fragment(&[NV_shading_rate_image]);
pub const RATE: Gate = Gate::extension(&[EXT_fragment_shading_rate]);
const EARLY_AND_LATE: &Gate = &fragment(&[AMD_shader_early_and_late_fragment_tests]);
const BLEND: &Gate = &Gate::since(NEVER, 320).or(&[KHR_blend_equation_advanced]).stages(Stages::FRAGMENT);
const FRONT: ModeGroup = ModeGroup::Stencil { back: false };
const BACK: ModeGroup = ModeGroup::Stencil { back: true };

const fn nv_barycentric(name: &'static str, builtin: BuiltIn) -> VariableRow {
    input(name, VEC3, builtin, NV_BARYCENTRIC).on_declare(|parser, _, _| require_nv_barycentric(parser))
}

const fn rate_image(name: &'static str, ty: Type, builtin: BuiltIn) -> VariableRow {
    input(name, ty, builtin, RATE_IMAGE).on_declare(|parser, _, _| parser.ir.require_extension("SPV_NV_shading_rate"))
}

const fn stencil(name: &'static str, mode: ExecutionMode, face: ModeGroup) -> LayoutRow {
    layout(name, Effect::Mode(mode, face), places!(OUT | VARIABLE), EARLY_AND_LATE)
}

/// With SPIR-V any blend equation may be used, so these promises need no code.
const fn blend(name: &'static str) -> LayoutRow {
    layout(name, Effect::Named("blend_support"), places!(OUT | DEFAULT), BLEND)
}

pub const TABLE: Table = Table {
    keywords: &[
        keyword("pervertexEXT", Keyword::Mark(Marks::PER_VERTEX), BARYCENTRIC),
        keyword("pervertexNV", Keyword::Mark(Marks::PER_VERTEX), NV_BARYCENTRIC),
    ],
    layouts: &[
        input_mode(
            "post_depth_coverage",
            ExecutionMode::PostDepthCoverage,
            ModeGroup::Alone,
            &fragment(&[ARB_post_depth_coverage, EXT_post_depth_coverage]),
        ),
        input_mode(
            "early_and_late_fragment_tests_amd",
            ExecutionMode::EarlyAndLateFragmentTestsAMD,
            ModeGroup::Alone,
            EARLY_AND_LATE,
        ),
        stencil("stencil_ref_unchanged_front_amd", ExecutionMode::StencilRefUnchangedFrontAMD, FRONT),
        stencil("stencil_ref_greater_front_amd", ExecutionMode::StencilRefGreaterFrontAMD, FRONT),
        stencil("stencil_ref_less_front_amd", ExecutionMode::StencilRefLessFrontAMD, FRONT),
        stencil("stencil_ref_unchanged_back_amd", ExecutionMode::StencilRefUnchangedBackAMD, BACK),
        stencil("stencil_ref_greater_back_amd", ExecutionMode::StencilRefGreaterBackAMD, BACK),
        stencil("stencil_ref_less_back_amd", ExecutionMode::StencilRefLessBackAMD, BACK),
        layout(
            "override_coverage",
            Effect::Decorate(Decoration::OverrideCoverageNV),
            places!(OUT | VARIABLE),
            &fragment(&[NV_sample_mask_override_coverage]),
        ),
        blend("blend_support_multiply"),
        blend("blend_support_screen"),
        blend("blend_support_overlay"),
        blend("blend_support_darken"),
        blend("blend_support_lighten"),
        blend("blend_support_colordodge"),
        blend("blend_support_colorburn"),
        blend("blend_support_hardlight"),
        blend("blend_support_softlight"),
        blend("blend_support_difference"),
        blend("blend_support_exclusion"),
        blend("blend_support_hsl_hue"),
        blend("blend_support_hsl_saturation"),
        blend("blend_support_hsl_color"),
        blend("blend_support_hsl_luminosity"),
        blend("blend_support_all_equations"),
    ],
    variables: &[
        input("gl_BaryCoordEXT", VEC3, BuiltIn::BaryCoordKHR, BARYCENTRIC),
        input("gl_BaryCoordNoPerspEXT", VEC3, BuiltIn::BaryCoordNoPerspKHR, BARYCENTRIC),
        nv_barycentric("gl_BaryCoordNV", BuiltIn::BaryCoordKHR),
        nv_barycentric("gl_BaryCoordNoPerspNV", BuiltIn::BaryCoordNoPerspKHR),
        input("gl_FragSizeEXT", IVEC2, BuiltIn::FragSizeEXT, DENSITY),
        input("gl_FragInvocationCountEXT", Type::I32, BuiltIn::FragInvocationCountEXT, DENSITY),
        rate_image("gl_FragmentSizeNV", IVEC2, BuiltIn::FragSizeEXT),
        rate_image("gl_InvocationsPerPixelNV", Type::I32, BuiltIn::FragInvocationCountEXT),
        input("gl_ShadingRateEXT", Type::I32, BuiltIn::ShadingRateKHR, &RATE.stages(Stages::FRAGMENT)),
        output(
            "gl_PrimitiveShadingRateEXT",
            Type::I32,
            BuiltIn::PrimitiveShadingRateKHR,
            &RATE.stages(Stages::VERTEX.union(Stages::GEOMETRY)),
        ),
        constant("gl_ShadingRateFlag2VerticalPixelsEXT", Type::I32, 1, &RATE),
        constant("gl_ShadingRateFlag4VerticalPixelsEXT", Type::I32, 2, &RATE),
        constant("gl_ShadingRateFlag2HorizontalPixelsEXT", Type::I32, 4, &RATE),
        constant("gl_ShadingRateFlag4HorizontalPixelsEXT", Type::I32, 8, &RATE),
        input(
            "gl_FragFullyCoveredNV",
            Type::BOOL,
            BuiltIn::FullyCoveredEXT,
            &fragment(&[NV_conservative_raster_underestimation]),
        ),
        output("gl_FragStencilRefARB", Type::I32, BuiltIn::FragStencilRefEXT, &fragment(&[ARB_shader_stencil_export])),
        output("gl_FragDepthEXT", Type::F32, BuiltIn::FragDepth, &fragment(&[EXT_frag_depth])),
    ],
    functions: &[family(&fragment(&[EXT_demote_to_helper_invocation])).row(
        "helperInvocationEXT",
        BOOL,
        &[],
        op(Op::IsHelperInvocationEXT),
    )],
};

fn require_nv_barycentric(parser: &mut Parser) {
    parser.ir.require_extension("SPV_NV_fragment_shader_barycentric");
}

/// Whether an input, or a member of a block of inputs, has this mark.
fn has_input(parser: &Parser, mark: Marks) -> bool {
    parser.interface.declared.iter().any(|&id| {
        let Variable { value, marks, .. } = *parser.variable(id);
        let block = parser.ir.types.as_struct(parser.ir.types.without_arrays(parser.ir[value].ty));
        marks.contains(mark)
            || block.is_some_and(|block| parser.structs.members(block).iter().any(|one| one.marks.contains(mark)))
    })
}

/// Vulkan allows no use of `FragDepth` in a shader that leaves the depth alone.
fn check_depth_is_written(parser: &mut Parser) {
    let is_depth = |row: &VariableRow| matches!(row.origin, Origin::Variable(_, BuiltIn::FragDepth));
    let mut builtins = parser.interface.builtins.iter().map(|&id| parser.variable(id));
    if !parser.modes.has(ExecutionMode::DepthReplacing)
        && let Some(depth) = builtins.find(|variable| variable.used && variable.builtin.is_some_and(is_depth))
    {
        let hint = "the fragment's own depth is `gl_FragCoord.z`";
        parser.error_with_hint(depth.token, "`gl_FragDepth` is read, but never written", hint);
    }
}

pub fn finish(parser: &mut Parser) {
    if parser.errors == 0 {
        check_depth_is_written(parser);
    }
    if parser.asks_for(NV_BARYCENTRIC) && !parser.asks_for(BARYCENTRIC) && has_input(parser, Marks::PER_VERTEX) {
        require_nv_barycentric(parser);
    }
    if parser.names_extension(NV_mesh_shader) && has_input(parser, Marks::PER_PRIMITIVE) {
        parser.ir.require_extension("SPV_NV_mesh_shader");
    }
    if parser.modes.of_group(FRONT).or(parser.modes.of_group(BACK)).is_some() {
        parser.ir.require_extension("SPV_AMD_shader_early_and_late_fragment_tests");
    }
    if parser.modes.has(ExecutionMode::PostDepthCoverage) && !parser.modes.has(ExecutionMode::EarlyFragmentTests) {
        if parser.dialect.has(ARB_post_depth_coverage) {
            parser.modes.set_default(ExecutionMode::EarlyFragmentTests, ModeGroup::Alone, None);
        } else {
            parser.global_error("`post_depth_coverage` needs early tests", "add `layout(early_fragment_tests) in;`");
        }
    }
}
