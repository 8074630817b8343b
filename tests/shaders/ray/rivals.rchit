// An entry point cannot use two incoming payloads.
// args: --target-env vulkan1.2
// glslang: accepts it, and writes an invalid module
#version 460
#extension GL_EXT_ray_tracing : require

layout(location = 0) rayPayloadInEXT float first;
layout(location = 1) rayPayloadInEXT float second; // error: only one incoming payload

void main() {
    first = second;
}
