//! The variables and functions of the ray-tracing stages: GL_EXT_ray_tracing, GL_NV_ray_tracing, and the extensions
//! that add masks, motion and kinds of geometry to them.

use halfshade_ir::spv::{BuiltIn, Op};
use halfshade_ir::{Scalar, Type};

use super::*;
use crate::expression::NodeId;
use crate::extension::Ext::*;
use crate::language::{IVEC2, UVEC3};
use crate::parse::{Marks, Parse, TokenId};
use crate::table::keyword::{Keyword, keyword};
use crate::table::variable::{Length, Origin, VariableRow, input, variable};

/// The stages that run on behalf of a ray.
const RAY: Stages = HIT_GROUP.union(Stages::MISS);

const EXT_ANY: &Gate = &gate(&[EXT_ray_tracing], Stages::RAY_TRACING);
const EXT_RAY: &Gate = &EXT_ANY.stages(RAY);
const EXT_PRIMITIVE: &Gate = &EXT_ANY.stages(HIT_GROUP);
const EXT_HIT: &Gate = &EXT_ANY.stages(HIT);
const EXT_ANY_HIT: &Gate = &EXT_ANY.stages(Stages::ANY_HIT);
const EXT_INTERSECTION: &Gate = &EXT_ANY.stages(Stages::INTERSECTION);
const NV_ANY: &Gate = &gate(&[NV_ray_tracing], Stages::RAY_TRACING);
const NV_RAY: &Gate = &NV_ANY.stages(RAY);
const NV_PRIMITIVE: &Gate = &NV_ANY.stages(HIT_GROUP);
const NV_HIT: &Gate = &NV_ANY.stages(HIT);
const NV_ANY_HIT: &Gate = &NV_ANY.stages(Stages::ANY_HIT);
const EITHER_PRIMITIVE: &Gate = &gate(&[EXT_ray_tracing, NV_ray_tracing], HIT_GROUP);
const MOTION: &Gate = &gate(&[NV_ray_tracing_motion_blur], RAY);
const SPHERES: &Gate = &gate(&[NV_linear_swept_spheres], HIT);
const MICRO_HIT: &Gate = &gate(&[NV_displacement_micromap], HIT);
const MICRO_KIND: &Gate = &MICRO_HIT.stages(Stages::RAY_TRACING);
const MICRO_FETCH: &Gate = &MICRO_HIT.stages(Stages::RAY_GENERATION.union(Stages::COMPUTE).union(Stages::MESH));

const MICRO_VERTEX: &[Parameter] = &[SCENE, INT, INT, INT, fixed(IVEC2)];
const TRACE: &[Parameter] = &[SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, LOCATION];

const fn array(name: &'static str, ty: Type, length: u32, builtin: BuiltIn, gate: &'static Gate) -> VariableRow {
    input(name, ty, builtin, gate).array(Length::Fixed(length))
}

const fn transposed(name: &'static str, node: fn(&mut Parser, TokenId) -> NodeId) -> VariableRow {
    variable(name, Type::matrix(Scalar::F32, 3, 4), Origin::Custom(node), EXT_PRIMITIVE)
}

pub const TABLE: Table = Table {
    keywords: &[
        keyword(
            "accelerationStructureEXT",
            Keyword::Type(scene_type),
            &gate(&[EXT_ray_tracing, EXT_ray_query, NV_displacement_micromap], Stages::all()),
        ),
        keyword("accelerationStructureNV", Keyword::Type(scene_type), &const { NV_ANY.stages(Stages::all()) }),
        keyword("ignoreIntersectionEXT", Keyword::Effect(Op::IgnoreIntersectionKHR), EXT_ANY_HIT),
        keyword("terminateRayEXT", Keyword::Effect(Op::TerminateRayKHR), EXT_ANY_HIT),
    ],
    variables: &[
        input("gl_LaunchIDEXT", UVEC3, BuiltIn::LaunchIdKHR, EXT_ANY),
        input("gl_LaunchSizeEXT", UVEC3, BuiltIn::LaunchSizeKHR, EXT_ANY),
        input("gl_InstanceCustomIndexEXT", Type::I32, BuiltIn::InstanceCustomIndexKHR, EXT_PRIMITIVE),
        input("gl_WorldRayOriginEXT", VEC3, BuiltIn::WorldRayOriginKHR, EXT_RAY),
        input("gl_WorldRayDirectionEXT", VEC3, BuiltIn::WorldRayDirectionKHR, EXT_RAY),
        input("gl_ObjectRayOriginEXT", VEC3, BuiltIn::ObjectRayOriginKHR, EXT_PRIMITIVE),
        input("gl_ObjectRayDirectionEXT", VEC3, BuiltIn::ObjectRayDirectionKHR, EXT_PRIMITIVE),
        input("gl_RayTminEXT", Type::F32, BuiltIn::RayTminKHR, EXT_RAY),
        // Reporting an intersection shortens the ray.
        input("gl_RayTmaxEXT", Type::F32, BuiltIn::RayTmaxKHR, EXT_INTERSECTION).marks(Marks::VOLATILE),
        input("gl_RayTmaxEXT", Type::F32, BuiltIn::RayTmaxKHR, EXT_RAY),
        input("gl_HitTEXT", Type::F32, BuiltIn::RayTmaxKHR, EXT_HIT),
        input("gl_HitKindEXT", Type::U32, BuiltIn::HitKindKHR, EXT_HIT),
        input("gl_ObjectToWorldEXT", MAT4X3, BuiltIn::ObjectToWorldKHR, EXT_PRIMITIVE),
        input("gl_WorldToObjectEXT", MAT4X3, BuiltIn::WorldToObjectKHR, EXT_PRIMITIVE),
        input("gl_IncomingRayFlagsEXT", Type::U32, BuiltIn::IncomingRayFlagsKHR, EXT_RAY),
        input("gl_LaunchIDNV", UVEC3, BuiltIn::LaunchIdKHR, NV_ANY),
        input("gl_LaunchSizeNV", UVEC3, BuiltIn::LaunchSizeKHR, NV_ANY),
        input("gl_InstanceCustomIndexNV", Type::I32, BuiltIn::InstanceCustomIndexKHR, NV_PRIMITIVE),
        input("gl_WorldRayOriginNV", VEC3, BuiltIn::WorldRayOriginKHR, NV_RAY),
        input("gl_WorldRayDirectionNV", VEC3, BuiltIn::WorldRayDirectionKHR, NV_RAY),
        input("gl_ObjectRayOriginNV", VEC3, BuiltIn::ObjectRayOriginKHR, NV_PRIMITIVE),
        input("gl_ObjectRayDirectionNV", VEC3, BuiltIn::ObjectRayDirectionKHR, NV_PRIMITIVE),
        input("gl_RayTminNV", Type::F32, BuiltIn::RayTminKHR, NV_RAY),
        input("gl_RayTmaxNV", Type::F32, BuiltIn::RayTmaxKHR, NV_RAY),
        input("gl_HitTNV", Type::F32, BuiltIn::RayTmaxKHR, NV_HIT),
        input("gl_HitKindNV", Type::U32, BuiltIn::HitKindKHR, NV_HIT),
        input("gl_ObjectToWorldNV", MAT4X3, BuiltIn::ObjectToWorldKHR, NV_PRIMITIVE),
        input("gl_WorldToObjectNV", MAT4X3, BuiltIn::WorldToObjectKHR, NV_PRIMITIVE),
        input("gl_IncomingRayFlagsNV", Type::U32, BuiltIn::IncomingRayFlagsKHR, NV_RAY),
        input("gl_PrimitiveID", Type::I32, BuiltIn::PrimitiveId, EITHER_PRIMITIVE),
        input("gl_InstanceID", Type::I32, BuiltIn::InstanceId, EITHER_PRIMITIVE),
        input("gl_GeometryIndexEXT", Type::I32, BuiltIn::RayGeometryIndexKHR, EXT_PRIMITIVE),
        transposed("gl_ObjectToWorld3x4EXT", |parser, token| {
            parser.apply_builtin("transpose", "gl_ObjectToWorldEXT", token)
        }),
        transposed("gl_WorldToObject3x4EXT", |parser, token| {
            parser.apply_builtin("transpose", "gl_WorldToObjectEXT", token)
        }),
        input("gl_CullMaskEXT", Type::U32, BuiltIn::CullMaskKHR, &gate(&[EXT_ray_cull_mask], RAY)),
        input("gl_CurrentRayTimeNV", Type::F32, BuiltIn::CurrentRayTimeNV, MOTION),
        array(
            "gl_HitTriangleVertexPositionsEXT",
            VEC3,
            3,
            BuiltIn::HitTriangleVertexPositionsKHR,
            &gate(&[EXT_ray_tracing_position_fetch], HIT),
        ),
        array("gl_HitMicroTriangleVertexPositionsNV", VEC3, 3, BuiltIn::HitMicroTriangleVertexPositionsNV, MICRO_HIT),
        array(
            "gl_HitMicroTriangleVertexBarycentricsNV",
            VEC2,
            3,
            BuiltIn::HitMicroTriangleVertexBarycentricsNV,
            MICRO_HIT,
        ),
        input(
            "gl_HitKindFrontFacingMicroTriangleNV",
            Type::U32,
            BuiltIn::HitKindFrontFacingMicroTriangleNV,
            MICRO_KIND,
        ),
        input("gl_HitKindBackFacingMicroTriangleNV", Type::U32, BuiltIn::HitKindBackFacingMicroTriangleNV, MICRO_KIND),
        input("gl_ClusterIDNV", Type::I32, BuiltIn::ClusterIDNV, &gate(&[NV_cluster_acceleration_structure], HIT)),
        input("gl_HitIsSphereNV", Type::BOOL, BuiltIn::HitIsSphereNV, SPHERES),
        input("gl_HitIsLSSNV", Type::BOOL, BuiltIn::HitIsLSSNV, SPHERES),
        input("gl_HitSpherePositionNV", VEC3, BuiltIn::HitSpherePositionNV, SPHERES),
        input("gl_HitSphereRadiusNV", Type::F32, BuiltIn::HitSphereRadiusNV, SPHERES),
        array("gl_HitLSSPositionsNV", VEC3, 2, BuiltIn::HitLSSPositionsNV, SPHERES),
        array("gl_HitLSSRadiiNV", Type::F32, 2, BuiltIn::HitLSSRadiiNV, SPHERES),
    ],
    functions: &[
        locating(&const { EXT_ANY.stages(TRACING) }, "traceRayEXT", TRACE, Op::TraceRayKHR, Space::Payload).check(
            |parser, call| {
                super::flags::require_flags(parser, call.bits_of(parser, 1));
                super::check_location(parser, call);
            },
        ),
        locating(
            &const { MOTION.stages(TRACING) },
            "traceRayMotionNV",
            &[SCENE, UINT, UINT, UINT, UINT, UINT, POINT, FLOAT, POINT, FLOAT, FLOAT, LOCATION],
            Op::TraceRayMotionNV,
            Space::Payload,
        ),
        locating(
            &const { EXT_ANY.stages(CALLING) },
            "executeCallableEXT",
            &[UINT, LOCATION],
            Op::ExecuteCallableKHR,
            Space::Callable,
        ),
        function(EXT_INTERSECTION, "reportIntersectionEXT", BOOL, &[FLOAT, UINT], Op::ReportIntersectionKHR),
        // These two take the location itself.
        family(&const { NV_ANY.stages(TRACING) }).row("traceNV", VOID, TRACE, op(Op::TraceNV)),
        family(&const { NV_ANY.stages(CALLING) }).row(
            "executeCallableNV",
            VOID,
            &[UINT, LOCATION],
            op(Op::ExecuteCallableNV),
        ),
        function(
            &const { NV_ANY.stages(Stages::INTERSECTION) },
            "reportIntersectionNV",
            BOOL,
            &[FLOAT, UINT],
            Op::ReportIntersectionKHR,
        ),
        function(NV_ANY_HIT, "ignoreIntersectionNV", VOID, &[], Op::IgnoreIntersectionNV),
        function(NV_ANY_HIT, "terminateRayNV", VOID, &[], Op::TerminateRayNV),
        function(
            MICRO_FETCH,
            "fetchMicroTriangleVertexPositionNV",
            POINT,
            MICRO_VERTEX,
            Op::FetchMicroTriangleVertexPositionNV,
        ),
        function(
            MICRO_FETCH,
            "fetchMicroTriangleVertexBarycentricNV",
            BARYCENTRICS,
            MICRO_VERTEX,
            Op::FetchMicroTriangleVertexBarycentricNV,
        ),
    ],
    ..Table::EMPTY
};

fn scene_type(parser: &mut Parser) -> Parse<Type> {
    Ok(parser.ir.types.opaque(Op::TypeAccelerationStructureKHR, &[]))
}
