//! GL_EXT_ray_query, and what other extensions let a query ask.

use super::*;
use crate::extension::Ext::*;
use crate::table::keyword::{Keyword, keyword};

const GATE: &Gate = &gate(&[EXT_ray_query], Stages::all());
const SPHERES: &Gate = &gate(&[NV_linear_swept_spheres], Stages::all());
/// Picks the committed intersection or the candidate.
const COMMITTED: Parameter = BOOL.mode(Mode::Constant);

const fn of_query(name: &'static str, result: Parameter, op: Op) -> FunctionRow {
    function(GATE, name, result, &[QUERY], op)
}

const fn of_hit(name: &'static str, result: Parameter, op: Op) -> FunctionRow {
    function(GATE, name, result, &[QUERY, COMMITTED], op)
}

pub const TABLE: Table = Table {
    keywords: &[keyword(
        "rayQueryEXT",
        Keyword::Type(|parser| Ok(parser.ir.types.opaque(Op::TypeRayQueryKHR, &[]))),
        GATE,
    )],
    functions: &[
        function(
            GATE,
            "rayQueryInitializeEXT",
            VOID,
            &[QUERY, SCENE, UINT, UINT, POINT, FLOAT, POINT, FLOAT],
            Op::RayQueryInitializeKHR,
        )
        .check(|parser, call| super::flags::require_flags(parser, call.bits_of(parser, 2))),
        function(GATE, "rayQueryGenerateIntersectionEXT", VOID, &[QUERY, FLOAT], Op::RayQueryGenerateIntersectionKHR),
        of_query("rayQueryTerminateEXT", VOID, Op::RayQueryTerminateKHR),
        of_query("rayQueryConfirmIntersectionEXT", VOID, Op::RayQueryConfirmIntersectionKHR),
        of_query("rayQueryProceedEXT", BOOL, Op::RayQueryProceedKHR),
        of_query("rayQueryGetRayTMinEXT", FLOAT, Op::RayQueryGetRayTMinKHR),
        of_query("rayQueryGetRayFlagsEXT", UINT, Op::RayQueryGetRayFlagsKHR),
        of_query("rayQueryGetWorldRayOriginEXT", POINT, Op::RayQueryGetWorldRayOriginKHR),
        of_query("rayQueryGetWorldRayDirectionEXT", POINT, Op::RayQueryGetWorldRayDirectionKHR),
        of_query(
            "rayQueryGetIntersectionCandidateAABBOpaqueEXT",
            BOOL,
            Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        ),
        of_hit("rayQueryGetIntersectionTypeEXT", UINT, Op::RayQueryGetIntersectionTypeKHR),
        of_hit("rayQueryGetIntersectionTEXT", FLOAT, Op::RayQueryGetIntersectionTKHR),
        of_hit("rayQueryGetIntersectionInstanceCustomIndexEXT", INT, Op::RayQueryGetIntersectionInstanceCustomIndexKHR),
        of_hit("rayQueryGetIntersectionInstanceIdEXT", INT, Op::RayQueryGetIntersectionInstanceIdKHR),
        of_hit(
            "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT",
            UINT,
            Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        ),
        of_hit("rayQueryGetIntersectionGeometryIndexEXT", INT, Op::RayQueryGetIntersectionGeometryIndexKHR),
        of_hit("rayQueryGetIntersectionPrimitiveIndexEXT", INT, Op::RayQueryGetIntersectionPrimitiveIndexKHR),
        of_hit("rayQueryGetIntersectionBarycentricsEXT", BARYCENTRICS, Op::RayQueryGetIntersectionBarycentricsKHR),
        of_hit("rayQueryGetIntersectionFrontFaceEXT", BOOL, Op::RayQueryGetIntersectionFrontFaceKHR),
        of_hit("rayQueryGetIntersectionObjectRayDirectionEXT", POINT, Op::RayQueryGetIntersectionObjectRayDirectionKHR),
        of_hit("rayQueryGetIntersectionObjectRayOriginEXT", POINT, Op::RayQueryGetIntersectionObjectRayOriginKHR),
        of_hit("rayQueryGetIntersectionObjectToWorldEXT", TRANSFORM, Op::RayQueryGetIntersectionObjectToWorldKHR),
        of_hit("rayQueryGetIntersectionWorldToObjectEXT", TRANSFORM, Op::RayQueryGetIntersectionWorldToObjectKHR),
        of_hit("rayQueryIsSphereHitNV", BOOL, Op::RayQueryIsSphereHitNV).gate(SPHERES),
        of_hit("rayQueryIsLSSHitNV", BOOL, Op::RayQueryIsLSSHitNV).gate(SPHERES),
        of_hit("rayQueryGetIntersectionSpherePositionNV", POINT, Op::RayQueryGetIntersectionSpherePositionNV)
            .gate(SPHERES),
        of_hit("rayQueryGetIntersectionSphereRadiusNV", FLOAT, Op::RayQueryGetIntersectionSphereRadiusNV).gate(SPHERES),
        of_hit("rayQueryGetIntersectionLSSHitValueNV", FLOAT, Op::RayQueryGetIntersectionLSSHitValueNV).gate(SPHERES),
        function(
            SPHERES,
            "rayQueryGetIntersectionLSSPositionsNV",
            VOID,
            &[QUERY, COMMITTED, array_out(VEC3, 2)],
            Op::RayQueryGetIntersectionLSSPositionsNV,
        ),
        function(
            SPHERES,
            "rayQueryGetIntersectionLSSRadiiNV",
            VOID,
            &[QUERY, COMMITTED, array_out(Type::F32, 2)],
            Op::RayQueryGetIntersectionLSSRadiiNV,
        ),
        function(
            &gate(&[EXT_ray_tracing_position_fetch], Stages::all()),
            "rayQueryGetIntersectionTriangleVertexPositionsEXT",
            VOID,
            &[QUERY, COMMITTED, array_out(VEC3, 3)],
            Op::RayQueryGetIntersectionTriangleVertexPositionsKHR,
        ),
        of_hit("rayQueryGetIntersectionClusterIdNV", INT, Op::RayQueryGetIntersectionClusterIdNV)
            .gate(&gate(&[NV_cluster_acceleration_structure], Stages::all())),
    ],
    ..Table::EMPTY
};
