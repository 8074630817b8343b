//! Hit objects: GL_EXT_shader_invocation_reorder and GL_NV_shader_invocation_reorder.

use halfshade_ir::StructId;
use halfshade_ir::spv::Decoration;

use super::*;
use crate::extension::Ext::*;
use crate::parse::Qualifiers;
use crate::table::keyword::{Keyword, keyword};
use crate::table::layout::{Effect, layout, places};

pub const EXT: &Gate = &gate(&[EXT_shader_invocation_reorder], TRACING);
pub const NV: &Gate = &gate(&[NV_shader_invocation_reorder], TRACING);
const EXT_REORDER: &Gate = &EXT.stages(Stages::RAY_GENERATION);
const NV_REORDER: &Gate = &NV.stages(Stages::RAY_GENERATION);
const SPHERES: &Gate = &gate(&[NV_linear_swept_spheres], TRACING);

const OBJECT_EXT: Parameter = object(Op::TypeHitObjectEXT);
const OBJECT_NV: Parameter = object(Op::TypeHitObjectNV);
const ADDRESS: Parameter = vector(Scalar::U32, 2);

const fn ext(name: &'static str, result: Parameter, op: Op) -> FunctionRow {
    function(EXT, name, result, &[OBJECT_EXT], op)
}

const fn nv(name: &'static str, result: Parameter, op: Op) -> FunctionRow {
    function(NV, name, result, &[OBJECT_NV], op)
}

const RECORDS: [(Effect, Decoration); 2] = [
    (Effect::Named("hitObjectShaderRecordEXT"), Decoration::HitObjectShaderRecordBufferEXT),
    (Effect::Named("hitObjectShaderRecordNV"), Decoration::HitObjectShaderRecordBufferNV),
];

/// Marks a block as the layout of a hit object's shader record, if its qualifiers say so.
pub fn mark_record(parser: &mut Parser, qualifiers: &Qualifiers, block: StructId) {
    for (effect, decoration) in RECORDS {
        if parser.layout_item(qualifiers, effect).is_some() {
            parser.ir.types.struct_mut(block).annotation = Some(parser.ir.annotation(decoration, &[]));
        }
    }
}

/// The order of `N` arguments that end in a hint, its bits and a payload: SPIR-V has the payload first.
const fn hint_last<const N: usize>() -> [Slot; N] {
    let (mut slots, mut index) = ([Slot::Argument(0); N], 0);
    while index < N {
        let argument = if index < N - 3 {
            index
        } else if index == N - 3 {
            N - 1
        } else {
            index - 1
        };
        slots[index] = Slot::Argument(argument as u8);
        index += 1;
    }
    slots
}

pub const TABLE: Table = Table {
    keywords: &[
        keyword(
            "hitObjectEXT",
            Keyword::Type(|parser| Ok(parser.ir.types.opaque(Op::TypeHitObjectEXT, &[]))),
            &const { EXT.stages(Stages::all()) },
        ),
        keyword(
            "hitObjectNV",
            Keyword::Type(|parser| Ok(parser.ir.types.opaque(Op::TypeHitObjectNV, &[]))),
            &const { NV.stages(Stages::all()) },
        ),
    ],
    layouts: &[
        layout("hitobjectshaderrecordext", RECORDS[0].0, places!(BUFFER | BLOCK), EXT),
        layout("hitobjectshaderrecordnv", RECORDS[1].0, places!(BUFFER | BLOCK), NV),
    ],
    functions: &[
        ext("hitObjectRecordEmptyEXT", VOID, Op::HitObjectRecordEmptyEXT),
        ext("hitObjectIsEmptyEXT", BOOL, Op::HitObjectIsEmptyEXT),
        ext("hitObjectIsHitEXT", BOOL, Op::HitObjectIsHitEXT),
        ext("hitObjectIsMissEXT", BOOL, Op::HitObjectIsMissEXT),
        ext("hitObjectGetRayTMinEXT", FLOAT, Op::HitObjectGetRayTMinEXT),
        ext("hitObjectGetRayTMaxEXT", FLOAT, Op::HitObjectGetRayTMaxEXT),
        ext("hitObjectGetWorldRayOriginEXT", POINT, Op::HitObjectGetWorldRayOriginEXT),
        ext("hitObjectGetWorldRayDirectionEXT", POINT, Op::HitObjectGetWorldRayDirectionEXT),
        ext("hitObjectGetObjectRayOriginEXT", POINT, Op::HitObjectGetObjectRayOriginEXT),
        ext("hitObjectGetObjectRayDirectionEXT", POINT, Op::HitObjectGetObjectRayDirectionEXT),
        ext("hitObjectGetObjectToWorldEXT", TRANSFORM, Op::HitObjectGetObjectToWorldEXT),
        ext("hitObjectGetWorldToObjectEXT", TRANSFORM, Op::HitObjectGetWorldToObjectEXT),
        ext("hitObjectGetInstanceCustomIndexEXT", INT, Op::HitObjectGetInstanceCustomIndexEXT),
        ext("hitObjectGetInstanceIdEXT", INT, Op::HitObjectGetInstanceIdEXT),
        ext("hitObjectGetGeometryIndexEXT", INT, Op::HitObjectGetGeometryIndexEXT),
        ext("hitObjectGetPrimitiveIndexEXT", INT, Op::HitObjectGetPrimitiveIndexEXT),
        ext("hitObjectGetHitKindEXT", UINT, Op::HitObjectGetHitKindEXT),
        ext("hitObjectGetCurrentTimeEXT", FLOAT, Op::HitObjectGetCurrentTimeEXT),
        ext("hitObjectGetShaderBindingTableRecordIndexEXT", UINT, Op::HitObjectGetShaderBindingTableRecordIndexEXT),
        ext("hitObjectGetShaderRecordBufferHandleEXT", ADDRESS, Op::HitObjectGetShaderRecordBufferHandleEXT),
        ext("hitObjectGetRayFlagsEXT", UINT, Op::HitObjectGetRayFlagsEXT),
        locating(
            EXT,
            "hitObjectTraceRayEXT",
            &[OBJECT_EXT, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, LOCATION],
            Op::HitObjectTraceRayEXT,
            Space::Payload,
        ),
        locating(
            EXT,
            "hitObjectTraceRayMotionEXT",
            &[OBJECT_EXT, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, LOCATION],
            Op::HitObjectTraceRayMotionEXT,
            Space::Payload,
        ),
        locating(
            EXT,
            "hitObjectExecuteShaderEXT",
            &[OBJECT_EXT, LOCATION],
            Op::HitObjectExecuteShaderEXT,
            Space::Payload,
        ),
        locating(
            EXT,
            "hitObjectGetAttributesEXT",
            &[OBJECT_EXT, LOCATION],
            Op::HitObjectGetAttributesEXT,
            Space::AttributeExt,
        ),
        function(
            EXT,
            "hitObjectRecordMissEXT",
            VOID,
            &[OBJECT_EXT, UINT, UINT, POINT, FLOAT, POINT, FLOAT],
            Op::HitObjectRecordMissEXT,
        ),
        function(
            EXT,
            "hitObjectRecordMissMotionEXT",
            VOID,
            &[OBJECT_EXT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT],
            Op::HitObjectRecordMissMotionEXT,
        ),
        function(EXT_REORDER, "reorderThreadEXT", VOID, &[UINT, UINT], Op::ReorderThreadWithHintEXT),
        function(EXT_REORDER, "reorderThreadEXT", VOID, &[OBJECT_EXT], Op::ReorderThreadWithHitObjectEXT),
        function(EXT_REORDER, "reorderThreadEXT", VOID, &[OBJECT_EXT, UINT, UINT], Op::ReorderThreadWithHitObjectEXT),
        function(
            EXT,
            "hitObjectSetShaderBindingTableRecordIndexEXT",
            VOID,
            &[OBJECT_EXT, UINT],
            Op::HitObjectSetShaderBindingTableRecordIndexEXT,
        ),
        function(
            EXT,
            "hitObjectGetIntersectionTriangleVertexPositionsEXT",
            VOID,
            &[OBJECT_EXT, array_out(VEC3, 3)],
            Op::HitObjectGetIntersectionTriangleVertexPositionsEXT,
        ),
        locating(
            EXT,
            "hitObjectRecordFromQueryEXT",
            &[OBJECT_EXT, QUERY, UINT, LOCATION],
            Op::HitObjectRecordFromQueryEXT,
            Space::AttributeExt,
        ),
        locating(
            EXT,
            "hitObjectRecordFromQueryEXT",
            &[OBJECT_EXT, QUERY, UINT, LOCATION, UINT],
            Op::HitObjectRecordFromQueryEXT,
            Space::AttributeExt,
        ),
        locating(
            EXT_REORDER,
            "hitObjectReorderExecuteEXT",
            &[OBJECT_EXT, LOCATION],
            Op::HitObjectReorderExecuteShaderEXT,
            Space::Payload,
        ),
        locating(
            EXT_REORDER,
            "hitObjectReorderExecuteEXT",
            &[OBJECT_EXT, UINT, UINT, LOCATION],
            Op::HitObjectReorderExecuteShaderEXT,
            Space::Payload,
        )
        .operands(&hint_last::<4>()),
        locating(
            EXT_REORDER,
            "hitObjectTraceReorderExecuteEXT",
            &[OBJECT_EXT, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, LOCATION],
            Op::HitObjectTraceReorderExecuteEXT,
            Space::Payload,
        ),
        locating(
            EXT_REORDER,
            "hitObjectTraceReorderExecuteEXT",
            &[OBJECT_EXT, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, UINT, UINT, LOCATION],
            Op::HitObjectTraceReorderExecuteEXT,
            Space::Payload,
        )
        .operands(&hint_last::<14>()),
        locating(
            EXT_REORDER,
            "hitObjectTraceMotionReorderExecuteEXT",
            &[OBJECT_EXT, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, LOCATION],
            Op::HitObjectTraceMotionReorderExecuteEXT,
            Space::Payload,
        ),
        locating(
            EXT_REORDER,
            "hitObjectTraceMotionReorderExecuteEXT",
            &[OBJECT_EXT, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, UINT, UINT, LOCATION],
            Op::HitObjectTraceMotionReorderExecuteEXT,
            Space::Payload,
        )
        .operands(&hint_last::<15>()),
        nv("hitObjectRecordEmptyNV", VOID, Op::HitObjectRecordEmptyNV),
        nv("hitObjectIsEmptyNV", BOOL, Op::HitObjectIsEmptyNV),
        nv("hitObjectIsHitNV", BOOL, Op::HitObjectIsHitNV),
        nv("hitObjectIsMissNV", BOOL, Op::HitObjectIsMissNV),
        nv("hitObjectGetRayTMinNV", FLOAT, Op::HitObjectGetRayTMinNV),
        nv("hitObjectGetRayTMaxNV", FLOAT, Op::HitObjectGetRayTMaxNV),
        nv("hitObjectGetWorldRayOriginNV", POINT, Op::HitObjectGetWorldRayOriginNV),
        nv("hitObjectGetWorldRayDirectionNV", POINT, Op::HitObjectGetWorldRayDirectionNV),
        nv("hitObjectGetObjectRayOriginNV", POINT, Op::HitObjectGetObjectRayOriginNV),
        nv("hitObjectGetObjectRayDirectionNV", POINT, Op::HitObjectGetObjectRayDirectionNV),
        nv("hitObjectGetObjectToWorldNV", TRANSFORM, Op::HitObjectGetObjectToWorldNV),
        nv("hitObjectGetWorldToObjectNV", TRANSFORM, Op::HitObjectGetWorldToObjectNV),
        nv("hitObjectGetInstanceCustomIndexNV", INT, Op::HitObjectGetInstanceCustomIndexNV),
        nv("hitObjectGetInstanceIdNV", INT, Op::HitObjectGetInstanceIdNV),
        nv("hitObjectGetGeometryIndexNV", INT, Op::HitObjectGetGeometryIndexNV),
        nv("hitObjectGetPrimitiveIndexNV", INT, Op::HitObjectGetPrimitiveIndexNV),
        nv("hitObjectGetHitKindNV", UINT, Op::HitObjectGetHitKindNV),
        nv("hitObjectGetCurrentTimeNV", FLOAT, Op::HitObjectGetCurrentTimeNV),
        nv("hitObjectGetShaderBindingTableRecordIndexNV", UINT, Op::HitObjectGetShaderBindingTableRecordIndexNV),
        nv("hitObjectGetShaderRecordBufferHandleNV", ADDRESS, Op::HitObjectGetShaderRecordBufferHandleNV),
        locating(
            NV,
            "hitObjectTraceRayNV",
            &[OBJECT_NV, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, LOCATION],
            Op::HitObjectTraceRayNV,
            Space::Payload,
        ),
        locating(
            NV,
            "hitObjectTraceRayMotionNV",
            &[OBJECT_NV, SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, LOCATION],
            Op::HitObjectTraceRayMotionNV,
            Space::Payload,
        ),
        locating(NV, "hitObjectExecuteShaderNV", &[OBJECT_NV, LOCATION], Op::HitObjectExecuteShaderNV, Space::Payload),
        locating(
            NV,
            "hitObjectGetAttributesNV",
            &[OBJECT_NV, LOCATION],
            Op::HitObjectGetAttributesNV,
            Space::AttributeNv,
        ),
        function(
            NV,
            "hitObjectRecordMissNV",
            VOID,
            &[OBJECT_NV, UINT, POINT, FLOAT, POINT, FLOAT],
            Op::HitObjectRecordMissNV,
        ),
        function(
            NV,
            "hitObjectRecordMissMotionNV",
            VOID,
            &[OBJECT_NV, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT],
            Op::HitObjectRecordMissMotionNV,
        ),
        function(NV_REORDER, "reorderThreadNV", VOID, &[UINT, UINT], Op::ReorderThreadWithHintNV),
        function(NV_REORDER, "reorderThreadNV", VOID, &[OBJECT_NV], Op::ReorderThreadWithHitObjectNV),
        function(NV_REORDER, "reorderThreadNV", VOID, &[OBJECT_NV, UINT, UINT], Op::ReorderThreadWithHitObjectNV),
        locating(
            NV,
            "hitObjectRecordHitNV",
            &[OBJECT_NV, SCENE, INT, INT, INT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, LOCATION],
            Op::HitObjectRecordHitNV,
            Space::AttributeNv,
        ),
        locating(
            NV,
            "hitObjectRecordHitMotionNV",
            &[OBJECT_NV, SCENE, INT, INT, INT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, LOCATION],
            Op::HitObjectRecordHitMotionNV,
            Space::AttributeNv,
        ),
        locating(
            NV,
            "hitObjectRecordHitWithIndexNV",
            &[OBJECT_NV, SCENE, INT, INT, INT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, LOCATION],
            Op::HitObjectRecordHitWithIndexNV,
            Space::AttributeNv,
        ),
        locating(
            NV,
            "hitObjectRecordHitWithIndexMotionNV",
            &[OBJECT_NV, SCENE, INT, INT, INT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, LOCATION],
            Op::HitObjectRecordHitWithIndexMotionNV,
            Space::AttributeNv,
        ),
        nv("hitObjectIsSphereHitNV", BOOL, Op::HitObjectIsSphereHitNV).gate(SPHERES),
        nv("hitObjectIsLSSHitNV", BOOL, Op::HitObjectIsLSSHitNV).gate(SPHERES),
        nv("hitObjectGetSpherePositionNV", POINT, Op::HitObjectGetSpherePositionNV).gate(SPHERES),
        nv("hitObjectGetSphereRadiusNV", FLOAT, Op::HitObjectGetSphereRadiusNV).gate(SPHERES),
        function(
            SPHERES,
            "hitObjectGetLSSPositionsNV",
            VOID,
            &[OBJECT_NV, array_out(VEC3, 2)],
            Op::HitObjectGetLSSPositionsNV,
        ),
        function(
            SPHERES,
            "hitObjectGetLSSRadiiNV",
            VOID,
            &[OBJECT_NV, array_out(Type::F32, 2)],
            Op::HitObjectGetLSSRadiiNV,
        ),
        nv("hitObjectGetClusterIdNV", INT, Op::HitObjectGetClusterIdNV)
            .gate(&gate(&[NV_cluster_acceleration_structure], TRACING)),
    ],
    ..Table::EMPTY
};
