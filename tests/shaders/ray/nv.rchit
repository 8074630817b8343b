// GL_NV_ray_tracing passes locations, and needs no newer SPIR-V than 1.0.
// has: OpTraceNV OpExecuteCallableNV Decoration.Location Capability.RayTracingNV SPV_NV_ray_tracing
// lacks: Capability.RayTracingKHR
#version 460
#extension GL_NV_ray_tracing : require

layout(binding = 0) uniform accelerationStructureNV scene;
layout(location = 0) rayPayloadNV vec3 next;
layout(location = 1) rayPayloadInNV vec3 color;
layout(location = 0) callableDataNV float data;
layout(shaderRecordNV) buffer Record { float reach; };
hitAttributeNV vec2 weights;

void main() {
    vec3 point = gl_WorldRayOriginNV + gl_WorldRayDirectionNV * gl_HitTNV;
    traceNV(scene, gl_RayFlagsOpaqueNV, 0xff, 0, 1, 0, point, gl_RayTminNV, gl_ObjectToWorldNV[0], reach, 0);
    executeCallableNV(gl_HitKindNV, 0);
    color = next * data * weights.x;
}
