// Each storage qualifier and function belongs to some stages, and a location must name a variable.
// args: --target-env vulkan1.2
// glslang: stops at the first of these that it finds in a function
#version 460
#extension GL_EXT_ray_tracing : require

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadEXT vec4 payload;
layout(location = 0) rayPayloadInEXT vec4 incoming; // error: overlaps
layout(location = 1) rayPayloadEXT float open[]; // error: needs a size
layout(location = 2) rayPayloadEXT float set = 1.0; // error: cannot have an initializer
layout(location = 3) rayPayloadEXT sampler2D image; // error: opaque
layout(location = 0) callableDataInEXT int data; // error: not available in closest-hit
layout(location = 0) hitAttributeEXT vec2 placed; // error: no layout qualifier
hitAttributeEXT vec2 weights;
layout(shaderRecordEXT, binding = 1) buffer Record { float reach; }; // error: no `binding`
layout(shaderRecordEXT) uniform Wrong { float other; }; // error: cannot stand on
layout(primitive_culling); // error: GL_EXT_ray_flags_primitive_culling

void main() {
    int location = 0;
    traceRayEXT(scene, 0, 0, 0, 0, 0, vec3(0), 0, vec3(1), 1, 7); // error: no `rayPayloadEXT` variable has location 7
    traceRayEXT(scene, 0, 0, 0, 0, 0, vec3(0), 0, vec3(1), 1, location); // error: constant
    weights.x = 0; // error: only an intersection shader
    reach = 0; // error: shader record
    reportIntersectionEXT(1.0, 0); // error: not available in closest-hit
    ignoreIntersectionEXT; // error: not available in closest-hit
}
