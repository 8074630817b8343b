// Every function of a ray query, on a local one and through a parameter.
// args: --target-env vulkan1.2
// has: OpRayQueryInitializeKHR OpRayQueryGetIntersectionTriangleVertexPositionsKHR OpFetchMicroTriangleVertexPositionNV
// has: Capability.RayQueryKHR Capability.RayQueryPositionFetchKHR
// lacks: Capability.RayTracingKHR
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing_position_fetch : require
#extension GL_NV_linear_swept_spheres : require
#extension GL_NV_displacement_micromap : require

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Result { float sum; };

void start(rayQueryEXT query, accelerationStructureEXT where) {
    rayQueryInitializeEXT(query, where, gl_RayFlagsNoneEXT, 0xff, vec3(0), 0, vec3(1), 100);
}

void main() {
    rayQueryEXT query;
    start(query, scene);
    rayQueryGenerateIntersectionEXT(query, 1);
    rayQueryTerminateEXT(query);
    rayQueryConfirmIntersectionEXT(query);
    sum += float(rayQueryProceedEXT(query));
    sum += float(rayQueryGetRayTMinEXT(query));
    sum += float(rayQueryGetRayFlagsEXT(query));
    sum += float(rayQueryGetWorldRayOriginEXT(query));
    sum += float(rayQueryGetWorldRayDirectionEXT(query));
    sum += float(rayQueryGetIntersectionCandidateAABBOpaqueEXT(query));
    sum += float(rayQueryGetIntersectionTypeEXT(query, true));
    sum += float(rayQueryGetIntersectionTEXT(query, true));
    sum += float(rayQueryGetIntersectionInstanceCustomIndexEXT(query, true));
    sum += float(rayQueryGetIntersectionInstanceIdEXT(query, true));
    sum += float(rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(query, true));
    sum += float(rayQueryGetIntersectionGeometryIndexEXT(query, true));
    sum += float(rayQueryGetIntersectionPrimitiveIndexEXT(query, true));
    sum += float(rayQueryGetIntersectionBarycentricsEXT(query, true));
    sum += float(rayQueryGetIntersectionFrontFaceEXT(query, true));
    sum += float(rayQueryGetIntersectionObjectRayDirectionEXT(query, true));
    sum += float(rayQueryGetIntersectionObjectRayOriginEXT(query, true));
    sum += float(rayQueryGetIntersectionObjectToWorldEXT(query, true));
    sum += float(rayQueryGetIntersectionWorldToObjectEXT(query, true));
    sum += float(rayQueryIsSphereHitNV(query, true));
    sum += float(rayQueryIsLSSHitNV(query, true));
    sum += float(rayQueryGetIntersectionSpherePositionNV(query, true));
    sum += float(rayQueryGetIntersectionSphereRadiusNV(query, true));
    sum += float(rayQueryGetIntersectionLSSHitValueNV(query, true));
    vec3 corners[3], ends[2];
    float radii[2];
    rayQueryGetIntersectionTriangleVertexPositionsEXT(query, false, corners);
    rayQueryGetIntersectionLSSPositionsNV(query, false, ends);
    rayQueryGetIntersectionLSSRadiiNV(query, false, radii);
    sum += fetchMicroTriangleVertexPositionNV(scene, 0, 1, 2, ivec2(0)).x;
    sum += fetchMicroTriangleVertexBarycentricNV(scene, 0, 1, 2, ivec2(0)).x;
}
