//! Task and mesh shaders: GL_EXT_mesh_shader and GL_NV_mesh_shader.

use halfshade_ir::layout::Rule;
use halfshade_ir::spv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};
use halfshade_ir::{Scalar, ScalarSet, Stage, Type};

use super::fragment::RATE;
use crate::extension::Ext::*;
use crate::extension::ExtSet;
use crate::language::layouts::output_mode;
use crate::language::variables::{CLIP, CULL};
use crate::language::{IVEC3, VEC4};
use crate::parse::{Marks, Parser, Qualifiers, Storage, TokenId, Variable, VariableId};
use crate::resources::Limit::{self, *};
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, Stages};
use crate::table::keyword::{Keyword, keyword};
use crate::table::layout::{Effect, ModeGroup, Places, layout, places};
use crate::table::variable::{BlockRow, Length, Origin, VariableRow, in_block, input, member, output, variable};

const BOTH_STAGES: Stages = Stages::TASK.union(Stages::MESH);
const PRIMITIVE_STAGES: Stages = Stages::MESH.union(Stages::FRAGMENT);
const EXT: Gate = Gate::extension(&[EXT_mesh_shader]).stages(Stages::MESH);
const NV: Gate = Gate::extension(&[NV_mesh_shader]).stages(Stages::MESH);
const NV_BOTH: &Gate = &NV.stages(BOTH_STAGES);
const MESH: &Gate = &Gate::extension(&[EXT_mesh_shader, NV_mesh_shader]).stages(Stages::MESH);
const EITHER: ExtSet = ExtSet::of(MESH.extensions);
const ALWAYS: &Gate = &Gate::ALWAYS;
const OPEN: Length = Length::Implicit(None);
const TASK_BLOCK: Places = places!(IN | OUT | BLOCK);
const TASK_MEMBER: Places = places!(IN | OUT | MEMBER);

const POSITION: VariableRow = member("gl_Position", VEC4, BuiltIn::Position, ALWAYS);
const POINT_SIZE: VariableRow = member("gl_PointSize", Type::F32, BuiltIn::PointSize, ALWAYS);
const CLIP_DISTANCE: VariableRow = member("gl_ClipDistance", Type::F32, BuiltIn::ClipDistance, ALWAYS).array(CLIP);
const CULL_DISTANCE: VariableRow = member("gl_CullDistance", Type::F32, BuiltIn::CullDistance, ALWAYS).array(CULL);
const PRIMITIVE_ID: VariableRow = member("gl_PrimitiveID", Type::I32, BuiltIn::PrimitiveId, ALWAYS);
const LAYER: VariableRow = member("gl_Layer", Type::I32, BuiltIn::Layer, ALWAYS);
const VIEWPORT: VariableRow = member("gl_ViewportIndex", Type::I32, BuiltIn::ViewportIndex, ALWAYS);

/// A member that is an array with an element for each view.
const fn per_view(name: &'static str, ty: Type, builtin: BuiltIn) -> VariableRow {
    member(name, ty, builtin, ALWAYS).marks(Marks::PER_VIEW)
}

const fn block(name: &'static str, instance: &'static str, marks: Marks, members: &'static [VariableRow]) -> BlockRow {
    BlockRow { name, instance: Some(instance), storage: Storage::Out, marks, members }
}

const VERTICES: &BlockRow = &block(
    "gl_MeshPerVertexEXT",
    "gl_MeshVerticesEXT",
    Marks::empty(),
    &[POSITION, POINT_SIZE, CLIP_DISTANCE, CULL_DISTANCE],
);
const PRIMITIVES: &BlockRow = &block(
    "gl_MeshPerPrimitiveEXT",
    "gl_MeshPrimitivesEXT",
    Marks::PER_PRIMITIVE,
    &[
        PRIMITIVE_ID,
        LAYER,
        VIEWPORT,
        member("gl_CullPrimitiveEXT", Type::BOOL, BuiltIn::CullPrimitiveEXT, ALWAYS),
        member("gl_PrimitiveShadingRateEXT", Type::I32, BuiltIn::PrimitiveShadingRateKHR, &RATE),
    ],
);
const NV_VERTICES: &BlockRow = &block(
    "gl_MeshPerVertexNV",
    "gl_MeshVerticesNV",
    Marks::empty(),
    &[
        POSITION,
        POINT_SIZE,
        CLIP_DISTANCE,
        CULL_DISTANCE,
        per_view("gl_PositionPerViewNV", VEC4, BuiltIn::PositionPerViewNV),
        per_view("gl_ClipDistancePerViewNV", Type::F32, BuiltIn::ClipDistancePerViewNV).array(CLIP),
        per_view("gl_CullDistancePerViewNV", Type::F32, BuiltIn::CullDistancePerViewNV).array(CULL),
    ],
);
const NV_PRIMITIVES: &BlockRow = &block(
    "gl_MeshPerPrimitiveNV",
    "gl_MeshPrimitivesNV",
    Marks::PER_PRIMITIVE,
    &[
        PRIMITIVE_ID,
        LAYER,
        VIEWPORT,
        member("gl_ViewportMask", Type::I32, BuiltIn::ViewportMaskNV, ALWAYS).array(OPEN),
        per_view("gl_LayerPerViewNV", Type::I32, BuiltIn::LayerPerViewNV),
        per_view("gl_ViewportMaskPerViewNV", Type::I32, BuiltIn::ViewportMaskPerViewNV).array(OPEN),
    ],
);

const MESH_SIZE_NV: [Limit; 3] = [MaxMeshWorkGroupSizeX_NV, MaxMeshWorkGroupSizeY_NV, MaxMeshWorkGroupSizeZ_NV];
const TASK_SIZE_NV: [Limit; 3] = [MaxTaskWorkGroupSizeX_NV, MaxTaskWorkGroupSizeY_NV, MaxTaskWorkGroupSizeZ_NV];
const MESH_SIZE: [Limit; 3] = [MaxMeshWorkGroupSizeX_EXT, MaxMeshWorkGroupSizeY_EXT, MaxMeshWorkGroupSizeZ_EXT];
const TASK_SIZE: [Limit; 3] = [MaxTaskWorkGroupSizeX_EXT, MaxTaskWorkGroupSizeY_EXT, MaxTaskWorkGroupSizeZ_EXT];

const fn limit(name: &'static str, limits: &'static [Limit]) -> VariableRow {
    variable(
        name,
        if limits.len() == 1 { Type::I32 } else { IVEC3 },
        Origin::Limit(limits),
        &const { Gate::since(450, 320) },
    )
}

const fn indices(name: &'static str, size: u32, builtin: BuiltIn) -> VariableRow {
    output(name, Type::vector(Scalar::U32, size), builtin, &EXT).array(OPEN)
}

pub const TABLE: Table = Table {
    keywords: &[
        keyword("perprimitiveEXT", Keyword::Mark(Marks::PER_PRIMITIVE), &EXT.stages(PRIMITIVE_STAGES)),
        keyword("perprimitiveNV", Keyword::Mark(Marks::PER_PRIMITIVE), &NV.stages(PRIMITIVE_STAGES)),
        keyword("perviewNV", Keyword::Mark(Marks::PER_VIEW), &NV),
        keyword("taskNV", Keyword::Mark(Marks::PER_TASK), NV_BOTH),
        keyword(
            "taskPayloadSharedEXT",
            Keyword::Storage(Storage::Other(StorageClass::TaskPayloadWorkgroupEXT)),
            &EXT.stages(BOTH_STAGES),
        ),
    ],
    layouts: &[
        output_mode("lines", ExecutionMode::OutputLinesEXT, ModeGroup::OutputPrimitive, MESH),
        output_mode("triangles", ExecutionMode::OutputTrianglesEXT, ModeGroup::OutputPrimitive, MESH),
        output_mode("max_primitives", ExecutionMode::OutputPrimitivesEXT, ModeGroup::Alone, MESH).number(),
        layout("std140", Effect::Rule(Rule::Std140), TASK_BLOCK, NV_BOTH),
        layout("std430", Effect::Rule(Rule::Std430), TASK_BLOCK, NV_BOTH),
        layout("row_major", Effect::RowMajor(true), TASK_BLOCK.union(TASK_MEMBER), NV_BOTH),
        layout("column_major", Effect::RowMajor(false), TASK_BLOCK.union(TASK_MEMBER), NV_BOTH),
        layout("align", Effect::Align, TASK_BLOCK.union(TASK_MEMBER), NV_BOTH).number(),
        layout("offset", Effect::Offset, TASK_MEMBER, NV_BOTH).number(),
    ],
    variables: &[
        in_block("gl_MeshPerVertexEXT", VERTICES, &EXT),
        in_block("gl_MeshVerticesEXT", VERTICES, &EXT),
        in_block("gl_MeshPerPrimitiveEXT", PRIMITIVES, &EXT),
        in_block("gl_MeshPrimitivesEXT", PRIMITIVES, &EXT),
        indices("gl_PrimitivePointIndicesEXT", 1, BuiltIn::PrimitivePointIndicesEXT),
        indices("gl_PrimitiveLineIndicesEXT", 2, BuiltIn::PrimitiveLineIndicesEXT),
        indices("gl_PrimitiveTriangleIndicesEXT", 3, BuiltIn::PrimitiveTriangleIndicesEXT),
        in_block("gl_MeshPerVertexNV", NV_VERTICES, &NV),
        in_block("gl_MeshVerticesNV", NV_VERTICES, &NV),
        in_block("gl_MeshPerPrimitiveNV", NV_PRIMITIVES, &NV),
        in_block("gl_MeshPrimitivesNV", NV_PRIMITIVES, &NV),
        output("gl_PrimitiveIndicesNV", Type::U32, BuiltIn::PrimitiveIndicesNV, &NV).array(OPEN),
        output("gl_PrimitiveCountNV", Type::U32, BuiltIn::PrimitiveCountNV, &NV),
        output("gl_TaskCountNV", Type::U32, BuiltIn::TaskCountNV, &NV.stages(Stages::TASK)),
        input("gl_MeshViewCountNV", Type::U32, BuiltIn::MeshViewCountNV, NV_BOTH),
        input("gl_MeshViewIndicesNV", Type::U32, BuiltIn::MeshViewIndicesNV, NV_BOTH)
            .array(Length::Limit(MaxMeshViewCountNV)),
        limit("gl_MaxMeshOutputVerticesNV", &[MaxMeshOutputVerticesNV]),
        limit("gl_MaxMeshOutputPrimitivesNV", &[MaxMeshOutputPrimitivesNV]),
        limit("gl_MaxMeshViewCountNV", &[MaxMeshViewCountNV]),
        limit("gl_MaxMeshWorkGroupSizeNV", &MESH_SIZE_NV),
        limit("gl_MaxTaskWorkGroupSizeNV", &TASK_SIZE_NV),
    ],
    functions: &[
        family(&EXT).row("SetMeshOutputsEXT", VOID, &[UINT, UINT], op(Op::SetMeshOutputsEXT)).check(check_counts),
        family(&EXT.stages(Stages::TASK)).row("EmitMeshTasksEXT", VOID, &[UINT, UINT, UINT], op(Op::EmitMeshTasksEXT)),
        family(&NV)
            .row("writePackedPrimitiveIndices4x8NV", VOID, &[UINT, UINT], op(Op::WritePackedPrimitiveIndices4x8NV))
            .check(|parser, call| parser.use_builtin("gl_PrimitiveIndicesNV", call.token)),
    ],
};

/// The limits on the workgroup size of a task or mesh shader.
pub fn workgroup_limits(parser: &Parser) -> [Limit; 3] {
    match (parser.dialect.stage, parser.names_extension(NV_mesh_shader)) {
        (Stage::Task, true) => TASK_SIZE_NV,
        (Stage::Task, false) => TASK_SIZE,
        (_, true) => MESH_SIZE_NV,
        (_, false) => MESH_SIZE,
    }
}

/// The limit on `max_vertices` or `max_primitives`.
pub fn output_limit(parser: &Parser, mode: ExecutionMode) -> Limit {
    match (mode, parser.names_extension(NV_mesh_shader)) {
        (ExecutionMode::OutputVertices, true) => MaxMeshOutputVerticesNV,
        (ExecutionMode::OutputVertices, false) => MaxMeshOutputVerticesEXT,
        (_, true) => MaxMeshOutputPrimitivesNV,
        (_, false) => MaxMeshOutputPrimitivesEXT,
    }
}

fn check_counts(parser: &mut Parser, call: &mut Call) {
    let maxima =
        [(ExecutionMode::OutputVertices, "max_vertices"), (ExecutionMode::OutputPrimitivesEXT, "max_primitives")];
    for (index, (mode, name)) in maxima.into_iter().enumerate() {
        let count = call.bits_of(parser, index);
        if let (Some(count), Some(most)) = (count, parser.modes.value(mode))
            && count > most.into()
        {
            parser.error(call.token, format!("{count} is more than `{name}`, which is {most}"));
        }
    }
}

fn vertices_per_primitive(parser: &Parser) -> Option<u32> {
    parser.modes.of_group(ModeGroup::OutputPrimitive).map(|mode| match mode {
        ExecutionMode::OutputPoints => 1,
        ExecutionMode::OutputLinesEXT => 2,
        _ => 3,
    })
}

/// The length of a built-in array of indices, once the shader has said it.
pub fn index_count(parser: &Parser, row: &VariableRow) -> Option<u32> {
    let primitives = parser.modes.value(ExecutionMode::OutputPrimitivesEXT)?;
    match row.origin {
        Origin::Variable(_, BuiltIn::PrimitiveIndicesNV) => {
            Some(primitives.saturating_mul(vertices_per_primitive(parser)?))
        }
        _ => Some(primitives),
    }
}

/// The type of one vertex's or primitive's part of a `perviewNV` output, with its outer dimension sized or checked.
pub fn size_views(parser: &mut Parser, ty: Type, token: TokenId) -> Type {
    let Some((element, length)) = parser.ir.types.as_array(ty) else {
        parser.ensure(ty == Type::ERROR, token, "a `perviewNV` output needs an array dimension for the views");
        return ty;
    };
    let count = parser.view_count();
    let fits = length.is_none_or(|length| length == count);
    parser.ensure(fits, token, "the dimension for the views must be `gl_MaxMeshViewCountNV`, or have no size");
    parser.ir.array(element, Some(count))
}

/// Takes note of a new stage input or output.
pub fn declare(parser: &mut Parser, id: VariableId, qualifiers: &Qualifiers) {
    let Variable { value, token, marks, .. } = *parser.variable(id);
    let ty = parser.ir[value].ty;
    let block = parser.block_of(ty);
    if marks.contains(Marks::PER_TASK) {
        parser.ensure(block.is_some(), token, "only a block can be `taskNV`");
        let has_location = parser.decoration_value(qualifiers, Decoration::Location).is_some();
        parser.ensure(!has_location, token, "a `taskNV` block has no `location`");
        declare_task_memory(parser, id);
    }
    if marks.contains(Marks::PER_VIEW)
        && block.is_none()
        && let Some((element, length)) = parser.ir.types.as_array(ty)
    {
        let element = size_views(parser, element, token);
        parser.require_sized(element, token);
        parser.ir[value].ty = parser.ir.array(element, length);
    }
    if parser.dialect.stage == Stage::Fragment && parser.dialect.extensions.intersects(EITHER) {
        flatten_per_primitive(parser, id);
    }
}

/// Vulkan wants `Flat` on every input that cannot be interpolated, though a per-primitive one never is.
fn flatten_per_primitive(parser: &mut Parser, id: VariableId) {
    let Variable { value, marks, .. } = *parser.variable(id);
    let needs_flat = |parser: &Parser, marks: Marks, ty| {
        let exact = parser.ir.types.contents(ty).scalars.and(ScalarSet::INTEGERS.or(ScalarSet::one(Scalar::F64)));
        marks & (Marks::PER_PRIMITIVE | Marks::FLAT) == Marks::PER_PRIMITIVE && !exact.is_empty()
    };
    let (ty, flat) = (parser.ir[value].ty, parser.ir.annotation(Decoration::Flat, &[]));
    let Some(block) = parser.block_of(ty) else {
        let annotation = needs_flat(parser, marks, ty).then_some((value, flat));
        return parser.ir.annotations.extend(annotation);
    };
    for index in 0..parser.structs.members(block).len() {
        if needs_flat(parser, parser.structs.members(block)[index].marks, parser.ir.types.members(block)[index].ty) {
            parser.ir.types.annotate_member(block, index, flat);
        }
    }
}

/// Takes note of what a task shader hands to its mesh shaders.
pub fn declare_task_memory(parser: &mut Parser, id: VariableId) {
    let Variable { value, token, storage, .. } = *parser.variable(id);
    if parser.interface.graphics.task_memory.replace(id).is_some() {
        parser.error_with_hint(token, "a shader can have only one task payload", "gather the data in one struct");
    }
    if !storage.is_stage_io() {
        parser.require_sized(parser.ir[value].ty, token);
        parser.ensure(parser.block_of(parser.ir[value].ty).is_none(), token, "the task payload cannot be a block");
    }
}

/// Gives the clip and cull distances and the masks of each view the size that their indices call for.
fn size_per_view_members(parser: &mut Parser, ty: Type) {
    let Some(block) = parser.block_of(ty) else { return };
    for index in 0..parser.structs.members(block).len() {
        let (info, ty) = (parser.structs.members(block)[index], parser.ir.types.members(block)[index].ty);
        if let Some((one_view, views)) = parser.ir.types.as_array(ty)
            && let Some((element, None)) = parser.ir.types.as_array(one_view)
        {
            let length = parser.ir.u32(info.implicit_length.max(1));
            let one_view = parser.ir.array(element, Some(length));
            parser.ir.types.members_mut(block)[index].ty = parser.ir.array(one_view, views);
        }
    }
}

/// `EmitMeshTasksEXT` names the payload, which may be declared after the call.
fn pass_payload(parser: &mut Parser, id: VariableId) {
    let (payload, module) = (parser.variable(id).value, &mut parser.ir.module);
    let code = module.functions.iter().flat_map(|function| module.body(function.value));
    let launches: Vec<_> = code.copied().filter(|&value| module[value].op == Op::EmitMeshTasksEXT).collect();
    for launch in launches {
        if let [x, y, z] = *module.operands(launch) {
            module.set_operands(launch, &[x, y, z, payload.into()]);
        }
    }
}

pub fn finish(parser: &mut Parser) {
    for index in 0..parser.interface.arrayed.len() {
        let Variable { value, token, builtin, .. } = *parser.variable(parser.interface.arrayed[index]);
        size_per_view_members(parser, parser.ir[value].ty);
        if let Some(row) = builtin.filter(|row| row.gate.extensions == EXT.extensions)
            && vertices_per_primitive(parser).is_some_and(|count| count != row.ty.rows())
        {
            parser.error_about(token, "does not suit the output primitive that the shader declares");
        }
    }
    if let Some(id) = parser.interface.graphics.task_memory {
        pass_payload(parser, id);
    }
}
