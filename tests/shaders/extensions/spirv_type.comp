// A type that GL_EXT_spirv_intrinsics declares by its opcode, with instructions that take it.
// args: --target-env vulkan1.2
// has: OpTypeRayQueryKHR OpRayQueryProceedKHR Capability.RayQueryKHR SPV_KHR_ray_query
#version 460
#extension GL_EXT_spirv_intrinsics : require
#define Query spirv_type(extensions = ["SPV_KHR_ray_query"], capabilities = [4472], id = 4472)
layout(std430, binding = 0) buffer Data { uint steps; };
spirv_instruction(id = 4477) bool proceed(spirv_by_reference Query query);

void main() {
    Query query;
    while (proceed(query)) steps++;
}
