//! Mesh shading, and the extensions of the graphics stages and of vendors.

mod amd;
mod ballot;
mod debug;
mod footprint;
mod fragment;
mod image_processing;
mod intel;
mod interlock;
mod legacy;
mod mesh;
mod processor;
pub mod quads;
mod tile;
pub mod views;

use halfshade_ir::spv::{Decoration, ExecutionMode, StorageClass};
use halfshade_ir::{Stage, Type, Value};

pub use self::mesh::{index_count, output_limit, size_views, workgroup_limits};
pub use self::tile::is_tile_image;
use crate::extension::Ext::*;
use crate::parse::{Marks, Parser, Qualifiers, Storage, TokenId, VariableId};
use crate::table::Table;
use crate::table::gate::Gate;
use crate::table::layout::Effect;

pub const TABLES: &[&Table] = &[
    &amd::TABLE,
    &ballot::TABLE,
    &debug::TABLE,
    &footprint::TABLE,
    &fragment::TABLE,
    &image_processing::TABLE,
    &intel::TABLE,
    &interlock::TABLE,
    &legacy::TABLE,
    &mesh::TABLE,
    &processor::TABLE,
    &quads::TABLE,
    &tile::TABLE,
    &views::TABLE,
];

const OUTER_LOCATIONS: Gate = Gate::since(330, 0).or(&[ARB_explicit_attrib_location, ARB_separate_shader_objects]);
const INNER_LOCATIONS: Gate = Gate::since(410, 0).or(&[ARB_separate_shader_objects]);

/// What these extensions remember about the shader so far.
#[derive(Default)]
pub struct State {
    /// The calls that begin and end the critical section.
    interlock: [Option<TokenId>; 2],
    /// `gl_TextureFootprint2DNV` and `gl_TextureFootprint3DNV`.
    footprints: [Option<Type>; 2],
    /// The pointers to the textures that are reserved for image processing, and the calls that reserve them.
    reserved_textures: Vec<(Value, TokenId)>,
    /// The decorations that those pointers and their samplers have got.
    reservations: halfshade_ir::Map<(Value, u16), ()>,
    task_memory: Option<VariableId>,
    view_count: Option<u32>,
    passes_through: bool,
    tile_rate: [Option<u32>; 3],
    /// The first use of a built-in that SPIR-V lacks.
    inexpressible: Option<TokenId>,
    /// The first use of `gl_FragColor` or `gl_FragData`.
    implicit_output: Option<TokenId>,
}

/// Checks a new global variable or block, and gives it what its qualifiers imply.
#[inline]
pub fn declare(parser: &mut Parser, id: VariableId, qualifiers: &Qualifiers) {
    match qualifiers.storage {
        Storage::In | Storage::Out => declare_stage_io(parser, id, qualifiers),
        Storage::Other(StorageClass::TaskPayloadWorkgroupEXT) => mesh::declare_task_memory(parser, id),
        Storage::Uniform | Storage::Other(_) => tile::declare(parser, id, qualifiers),
        _ => {}
    }
}

fn declare_stage_io(parser: &mut Parser, id: VariableId, qualifiers: &Qualifiers) {
    check_stage_io(parser, qualifiers, parser.variable(id).token);
    mesh::declare(parser, id, qualifiers);
}

/// Checks that the qualifiers of a stage input or output, or of a member of a block of them, suit the stage.
pub fn check_stage_io(parser: &mut Parser, qualifiers: &Qualifiers, token: TokenId) {
    views::declare(parser, qualifiers);
    let Qualifiers { storage, marks, .. } = *qualifiers;
    let place = (parser.dialect.stage, storage);
    let (mesh_output, fragment_input) = (place == (Stage::Mesh, Storage::Out), place == (Stage::Fragment, Storage::In));
    let rules = [
        (
            Marks::PER_PRIMITIVE,
            mesh_output || fragment_input,
            "only mesh outputs and fragment inputs can be per-primitive",
        ),
        (Marks::PER_VIEW, mesh_output, "only mesh outputs can be `perviewNV`"),
        (Marks::PER_VERTEX, fragment_input, "only fragment inputs can be per-vertex"),
        (Marks::PER_VERTEX, !marks.intersects(Marks::AUXILIARY), "a per-vertex input cannot be `centroid` or `sample`"),
        (
            Marks::PER_TASK,
            matches!(place, (Stage::Task, Storage::Out) | (Stage::Mesh, Storage::In)),
            "only task outputs and mesh inputs can be `taskNV`",
        ),
    ];
    for (mark, holds, message) in rules {
        parser.ensure(holds || !marks.contains(mark), token, message);
    }
    for index in 0..qualifiers.layout.len as usize {
        let item = parser.layout_items(qualifiers)[index];
        match item.row.effect {
            Effect::Rule(_) | Effect::RowMajor(_) | Effect::Offset | Effect::Align
                if !marks.contains(Marks::PER_TASK) =>
            {
                parser.error_about(item.token, "is for blocks in memory, not for stage inputs and outputs");
            }
            Effect::Decorate(Decoration::Location) => {
                let faces_the_api = matches!(place, (Stage::Vertex, Storage::In) | (Stage::Fragment, Storage::Out));
                let gate = if faces_the_api { &OUTER_LOCATIONS } else { &INNER_LOCATIONS };
                parser.require(gate, item.token, "a `location` here");
            }
            effect if effect.builtin().is_some() => {
                parser.error_about(item.token, "can stand only on a built-in variable")
            }
            _ => {}
        }
    }
}

/// Takes in a layout qualifier of a declaration without a variable, if it is no execution mode of its own.
pub fn set_default(parser: &mut Parser, name: &str, value: u32, token: TokenId) {
    let state = &mut parser.interface.graphics;
    let slot = match tile::RATES.iter().position(|&rate| rate == name) {
        Some(axis) => &mut state.tile_rate[axis],
        None if name == views::COUNT => &mut state.view_count,
        None => return,
    };
    if *slot.get_or_insert(value) != value {
        parser.error_about(token, "contradicts an earlier layout qualifier");
    }
    if tile::RATES[..2].contains(&name) && !value.is_power_of_two() {
        parser.error_about(token, "must be a power of two");
    }
}

/// Where a fault of the shader as a whole comes to light.
fn end_of_shader(parser: &Parser) -> TokenId {
    parser.pp.tokens.len() as TokenId - 1
}

/// The versions and extensions that have a stage.
fn stage_gate(stage: Stage) -> &'static Gate {
    match stage {
        Stage::Geometry => &const { Gate::since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader]) },
        Stage::TessControl | Stage::TessEvaluation => {
            &const { Gate::since(400, 320).or(&[EXT_tessellation_shader, OES_tessellation_shader, ARB_tessellation_shader]) }
        }
        Stage::Compute => &const { Gate::since(430, 310).or(&[ARB_compute_shader]) },
        Stage::Task | Stage::Mesh => &const { Gate::extension(&[EXT_mesh_shader, NV_mesh_shader]) },
        _ => &Gate::ALWAYS,
    }
}

/// The checks that need the whole shader.
pub fn finish(parser: &mut Parser) {
    let stage = parser.dialect.stage;
    if !stage_gate(stage).is_open(&parser.dialect) {
        parser.require(stage_gate(stage), end_of_shader(parser), &format!("a {} shader", stage.name()));
    }
    match stage {
        Stage::Fragment => {
            fragment::finish(parser);
            interlock::finish(parser);
        }
        Stage::TessControl => views::finish_control(parser),
        Stage::Geometry => views::finish_passthrough(parser),
        Stage::Task | Stage::Mesh => {
            mesh::finish(parser);
            quads::finish(parser);
        }
        Stage::Compute => {
            tile::finish(parser);
            quads::finish(parser);
        }
        _ => {}
    }
    image_processing::finish(parser);
    legacy::finish(parser);
}

/// Whether the shader leaves its workgroup size to the implementation.
pub fn has_tile_rate(parser: &Parser) -> bool {
    parser.modes.extra.iter().any(|mode| mode.0 == ExecutionMode::TileShadingRateQCOM)
}
