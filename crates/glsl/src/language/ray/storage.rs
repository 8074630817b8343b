//! The memory that ray-tracing stages share: payloads, callable data, hit attributes and shader records.

use halfshade_ir::spv::{Decoration, Op, StorageClass as Class};
use halfshade_ir::{Type, Value};

use super::{CALLING, HIT, HIT_GROUP, TRACING, gate};
use crate::extension::Ext::*;
use crate::parse::{Marks, Parser, Qualifiers, Storage, TokenId, VariableId};
use crate::table::Table;
use crate::table::gate::{Gate, Stages};
use crate::table::keyword::{Keyword, KeywordRow, keyword};
use crate::table::layout::{Effect, layout, places};

pub const SHADER_RECORD: Effect = Effect::Named("shader record");
const RECEIVING: Stages = HIT.union(Stages::MISS);

const fn storage(name: &'static str, class: Class, gate: &'static Gate) -> KeywordRow {
    keyword(name, Keyword::Storage(Storage::Other(class)), gate)
}

pub const TABLE: Table = Table {
    keywords: &[
        storage("rayPayloadEXT", Class::RayPayloadKHR, &gate(&[EXT_ray_tracing], TRACING)),
        storage("rayPayloadNV", Class::RayPayloadKHR, &gate(&[NV_ray_tracing], TRACING)),
        storage("rayPayloadInEXT", Class::IncomingRayPayloadKHR, &gate(&[EXT_ray_tracing], RECEIVING)),
        storage("rayPayloadInNV", Class::IncomingRayPayloadKHR, &gate(&[NV_ray_tracing], RECEIVING)),
        storage("hitAttributeEXT", Class::HitAttributeKHR, &gate(&[EXT_ray_tracing], HIT_GROUP)),
        storage("hitAttributeNV", Class::HitAttributeKHR, &gate(&[NV_ray_tracing], HIT_GROUP)),
        storage("callableDataEXT", Class::CallableDataKHR, &gate(&[EXT_ray_tracing], CALLING)),
        storage("callableDataNV", Class::CallableDataKHR, &gate(&[NV_ray_tracing], CALLING)),
        storage("callableDataInEXT", Class::IncomingCallableDataKHR, &gate(&[EXT_ray_tracing], Stages::CALLABLE)),
        storage("callableDataInNV", Class::IncomingCallableDataKHR, &gate(&[NV_ray_tracing], Stages::CALLABLE)),
        storage("hitObjectAttributeEXT", Class::HitObjectAttributeEXT, super::hit_object::EXT),
        storage("hitObjectAttributeNV", Class::HitObjectAttributeNV, super::hit_object::NV),
        keyword(
            "shadercallcoherent",
            Keyword::Mark(Marks::SHADER_CALL_COHERENT),
            &gate(&[EXT_ray_tracing], Stages::RAY_TRACING),
        ),
    ],
    layouts: &[
        layout(
            "shaderrecordext",
            SHADER_RECORD,
            places!(BUFFER | BLOCK),
            &gate(&[EXT_ray_tracing], Stages::RAY_TRACING),
        ),
        layout("shaderrecordnv", SHADER_RECORD, places!(BUFFER | BLOCK), &gate(&[NV_ray_tracing], Stages::RAY_TRACING)),
    ],
    ..Table::EMPTY
};

/// The variables among which a `location` picks one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Payload,
    Callable,
    AttributeExt,
    AttributeNv,
}

impl Space {
    pub const ALL: [Space; 4] = [Space::Payload, Space::Callable, Space::AttributeExt, Space::AttributeNv];

    fn of(storage: Storage) -> Option<Space> {
        match storage.class() {
            Class::RayPayloadKHR | Class::IncomingRayPayloadKHR => Some(Space::Payload),
            Class::CallableDataKHR | Class::IncomingCallableDataKHR => Some(Space::Callable),
            Class::HitObjectAttributeEXT => Some(Space::AttributeExt),
            Class::HitObjectAttributeNV => Some(Space::AttributeNv),
            _ => None,
        }
    }

    pub fn keyword(self) -> &'static str {
        ["rayPayloadEXT", "callableDataEXT", "hitObjectAttributeEXT", "hitObjectAttributeNV"][self as usize]
    }

    pub fn find(self, parser: &Parser, location: i128) -> Option<VariableId> {
        parser.interface.ray_variables.get(&(self, location.try_into().ok()?)).copied()
    }
}

/// Takes note of a new variable or block whose storage is an extension's.
pub fn declare(parser: &mut Parser, id: VariableId, qualifiers: &Qualifiers) {
    if let Some(key) = Space::of(qualifiers.storage).zip(parser.decoration_value(qualifiers, Decoration::Location)) {
        parser.interface.ray_variables.entry(key).or_insert(id);
    }
}

fn space_of_value(parser: &Parser, value: Value) -> Option<Space> {
    Space::of(Storage::Other(parser.ir[value].class()?))
}

/// The rules for a variable or a block whose storage is an extension's.
pub fn check_variable(parser: &mut Parser, qualifiers: &Qualifiers, ty: Type, name: TokenId) {
    let space = Space::of(qualifiers.storage);
    if qualifiers.storage.class() == Class::HitAttributeKHR {
        parser.ensure(qualifiers.layout.len == 0, name, "a hit attribute takes no layout qualifier");
    } else if space.is_none() {
        return;
    }
    parser.require_sized(ty, name);
    parser.ensure(!parser.holds_descriptors(ty), name, "an opaque type cannot pass between ray-tracing stages");
    let Some((space, location)) = space.zip(parser.decoration_value(qualifiers, Decoration::Location)) else { return };
    let Some(&rival) = space.find(parser, location.into()).map(|id| parser.variable(id)) else { return };
    // The rule for all locations covers the plain variables of one storage qualifier.
    let is_block = |ty| parser.block_of(ty).is_some();
    if rival.storage != qualifiers.storage || is_block(ty) || is_block(parser.ir[rival.value].ty) {
        parser.error(name, format!("location {location} overlaps that of an earlier declaration"));
    }
}

/// Whether the module keeps the locations. Only GL_NV_ray_tracing's instructions name a variable by one.
fn has_locations(parser: &Parser) -> bool {
    let mut code = parser.ir.functions.iter().flat_map(|function| parser.ir.body(function.value));
    parser.dialect.has(NV_ray_tracing)
        && (!parser.dialect.has(EXT_ray_tracing)
            || code.any(|&value| matches!(parser.ir[value].op, Op::TraceNV | Op::ExecuteCallableNV)))
}

pub fn finish(parser: &mut Parser) {
    if !has_locations(parser) {
        let mut annotations = std::mem::take(&mut parser.ir.annotations);
        annotations.retain(|&(value, annotation)| {
            annotation.decoration != Decoration::Location || space_of_value(parser, value).is_none()
        });
        parser.ir.annotations = annotations;
    }
    for (class, what) in [
        (Class::IncomingRayPayloadKHR, "incoming payload"),
        (Class::IncomingCallableDataKHR, "incoming callable data"),
        (Class::HitAttributeKHR, "hit attribute"),
        (Class::ShaderRecordBufferKHR, "shader record"),
    ] {
        parser.keep_one(what, |parser, variable| parser.ir[variable].class() == Some(class));
    }
}
