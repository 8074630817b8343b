// A ray flag needs its capability even when it is written as a number.
// args: --target-env vulkan1.2
// has: SPV_EXT_opacity_micromap
// glslang: it makes an invalid module.
#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;

void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 1025, 255, vec3(0), 0.0, vec3(1), 1.0);
}
