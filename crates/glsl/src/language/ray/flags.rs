//! The ray flags and the other constants, and the declarations that ask the device for a way to traverse:
//! GL_EXT_ray_flags_primitive_culling, GL_EXT_opacity_micromap and its ray query mode.

use halfshade_ir::spv::{Capability, Decoration, ExecutionMode};
use halfshade_ir::{Scalar, Type, Value};

use super::gate;
use crate::expression::NodeId;
use crate::extension::Ext::*;
use crate::parse::{Binding, Marks, Parse, Parser, Precision, Qualifiers, Storage, TokenId};
use crate::table::Table;
use crate::table::gate::{Gate, NEVER, Stages};
use crate::table::layout::{Effect, Places, layout};
use crate::table::variable::{Origin, VariableRow, constant, variable};
use crate::token::Kind;

const COMMON: &Gate = &Gate::since(460, NEVER).or(&[EXT_ray_tracing, EXT_ray_query, NV_ray_tracing]);
const CULLING: &Gate = &gate(&[EXT_ray_flags_primitive_culling], Stages::all());
const QUERY_MODE: &Gate = &gate(&[EXT_opacity_micromap_ray_query_mode], Stages::all());
const PRIMITIVE_CULLING: Effect = Effect::Named("primitive_culling");
const ENABLE_MICROMAPS: &str = "gl_EnableOpacityMicromapEXT";

const fn flag(name: &'static str, value: i64) -> VariableRow {
    constant(name, Type::U32, value, COMMON)
}

pub const TABLE: Table = Table {
    layouts: &[layout("primitive_culling", PRIMITIVE_CULLING, Places::empty(), CULLING)],
    variables: &[
        flag("gl_RayFlagsNoneEXT", 0),
        flag("gl_RayFlagsOpaqueEXT", 1),
        flag("gl_RayFlagsNoOpaqueEXT", 2),
        flag("gl_RayFlagsTerminateOnFirstHitEXT", 4),
        flag("gl_RayFlagsSkipClosestHitShaderEXT", 8),
        flag("gl_RayFlagsCullBackFacingTrianglesEXT", 16),
        flag("gl_RayFlagsCullFrontFacingTrianglesEXT", 32),
        flag("gl_RayFlagsCullOpaqueEXT", 64),
        flag("gl_RayFlagsCullNoOpaqueEXT", 128),
        flag("gl_RayFlagsNoneNV", 0),
        flag("gl_RayFlagsOpaqueNV", 1),
        flag("gl_RayFlagsNoOpaqueNV", 2),
        flag("gl_RayFlagsTerminateOnFirstHitNV", 4),
        flag("gl_RayFlagsSkipClosestHitShaderNV", 8),
        flag("gl_RayFlagsCullBackFacingTrianglesNV", 16),
        flag("gl_RayFlagsCullFrontFacingTrianglesNV", 32),
        flag("gl_RayFlagsCullOpaqueNV", 64),
        flag("gl_RayFlagsCullNoOpaqueNV", 128),
        flag("gl_RayFlagsSkipBuiltinPrimitivesNV", 256),
        constant("gl_RayFlagsSkipTrianglesEXT", Type::U32, 256, CULLING),
        constant("gl_RayFlagsSkipAABBEXT", Type::U32, 512, CULLING),
        variable(
            "gl_RayFlagsForceOpacityMicromap2StateEXT",
            Type::U32,
            Origin::Custom(force_two_states),
            &gate(&[EXT_opacity_micromap], Stages::all()),
        ),
        constant(ENABLE_MICROMAPS, Type::BOOL, 0, QUERY_MODE),
        flag("gl_HitKindFrontFacingTriangleEXT", 254),
        flag("gl_HitKindBackFacingTriangleEXT", 255),
        flag("gl_RayQueryCandidateIntersectionEXT", 0),
        flag("gl_RayQueryCommittedIntersectionEXT", 1),
        flag("gl_RayQueryCommittedIntersectionNoneEXT", 0),
        flag("gl_RayQueryCommittedIntersectionTriangleEXT", 1),
        flag("gl_RayQueryCommittedIntersectionGeneratedEXT", 2),
        flag("gl_RayQueryCandidateIntersectionTriangleEXT", 0),
        flag("gl_RayQueryCandidateIntersectionAABBEXT", 1),
        constant("gl_ClusterIDNoneNV", Type::I32, -1, COMMON),
    ],
    ..Table::EMPTY
};

const TWO_STATES: u32 = 1024;

/// Asks for what these ray flags need of the device, be they named or written as a number.
pub fn require_flags(parser: &mut Parser, flags: Option<u64>) {
    if flags.is_some_and(|flags| flags as u32 & TWO_STATES != 0) {
        parser.ir.require(Capability::RayTracingOpacityMicromapKHR);
        parser.ir.require_extension("SPV_EXT_opacity_micromap");
    }
}

fn force_two_states(parser: &mut Parser, token: TokenId) -> NodeId {
    require_flags(parser, Some(TWO_STATES.into()));
    let value = parser.ir.u32(TWO_STATES);
    parser.value_node(value, token)
}

/// Reads the rest of a global declaration, if it has one of the forms that only these extensions have.
#[inline]
pub fn declaration(parser: &mut Parser, qualifiers: &Qualifiers) -> Parse<bool> {
    if parser.peek() == Kind::Semicolon
        && let Some(item) = parser.layout_item(qualifiers, PRIMITIVE_CULLING)
    {
        let is_alone = qualifiers.storage == Storage::None && qualifiers.marks.is_empty() && qualifiers.layout.len == 1;
        parser.ensure(is_alone, item.token, "this must stand alone, as in `layout(primitive_culling);`");
        parser.ir.require(Capability::RayTraversalPrimitiveCullingKHR);
        parser.advance();
        return Ok(true);
    }
    if parser.dialect.has(EXT_opacity_micromap_ray_query_mode) { micromap_mode(parser, qualifiers) } else { Ok(false) }
}

/// `layout(constant_id = N) gl_EnableOpacityMicromapEXT;` or `const bool gl_EnableOpacityMicromapEXT = true;`.
fn micromap_mode(parser: &mut Parser, qualifiers: &Qualifiers) -> Parse<bool> {
    let is_word = |distance, word| {
        parser.peek_at(distance) == Kind::Identifier && parser.text(parser.position + distance) == word
    };
    let has_type = is_word(0, "bool");
    if !is_word(has_type.into(), ENABLE_MICROMAPS) {
        return Ok(false);
    }
    parser.position += u32::from(has_type);
    let name = parser.advance();
    let initializer = if parser.eat(Kind::Equal) { Some(parser.conditional_expression()?) } else { None };
    parser.expect(Kind::Semicolon)?;
    let id = parser.layout_value(qualifiers, Effect::ConstantId);
    let form = (has_type, qualifiers.storage, qualifiers.marks, qualifiers.layout.len);
    let value = match (form, id, initializer) {
        ((false, Storage::None, marks, 1), Some(id), None) if marks.is_empty() => Some(specialized(parser, id, name)),
        ((true, Storage::None, Marks::CONST, 0), _, Some(node)) => {
            parser.static_value(node).filter(|&value| parser.ir[value].ty == Type::BOOL)
        }
        _ => None,
    };
    let Some(value) = value else {
        let hint =
            format!("write `layout(constant_id = N) {ENABLE_MICROMAPS};` or `const bool {ENABLE_MICROMAPS} = true;`");
        parser.error_with_hint(name, format!("`{ENABLE_MICROMAPS}` cannot be redeclared in this way"), hint);
        return Ok(true);
    };
    if parser.binding(name) != Binding::None {
        parser.error_about(name, "can be redeclared only once, and before any use");
    }
    let variable = parser.add_variable(value, name, &Qualifiers::of(Storage::None, Marks::CONST), Precision::None);
    parser.names.bind_globally(parser.token(name).symbol(), Binding::Variable(variable));
    Ok(true)
}

fn specialized(parser: &mut Parser, id: u32, name: TokenId) -> Value {
    if parser.interface.constant_ids.insert(id, ()).is_some() {
        parser.error(name, format!("`constant_id` {id} is already in use"));
    }
    let value = parser.ir.specialization_constant(Scalar::Bool, 0);
    parser.ir.decorate(value, Decoration::SpecId, &[id]);
    parser.name_value(value, name);
    value
}

pub fn finish(parser: &mut Parser) {
    if QUERY_MODE.is_open(&parser.dialect) {
        let symbol = parser.intern(ENABLE_MICROMAPS);
        let enable = match parser.names.binding(symbol) {
            Binding::Variable(id) => parser.variable(id).value,
            _ if parser.asks_for(QUERY_MODE) => parser.ir.bool(false),
            _ => return,
        };
        parser.modes.extra.push((ExecutionMode::OpacityMicromapIdKHR, parser.ir.add_list(&[enable.into()])));
    }
}
