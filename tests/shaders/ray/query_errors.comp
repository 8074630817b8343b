// A query is an object that cannot be copied or stored.
// args: --target-env vulkan1.2
// glslang: stops at the first of these that it finds in a function
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_opacity_micromap_ray_query_mode : require

shared rayQueryEXT common_query; // error: no storage qualifier
layout(constant_id = 0) const bool gl_EnableOpacityMicromapEXT = true; // error: cannot be redeclared in this way

void main() {
    rayQueryEXT first, second;
    second = first; // error: cannot be assigned
    bool committed = true;
    rayQueryGetIntersectionTEXT(first, committed); // error: constant
    accelerationStructureEXT scene; // error: must be a uniform
}
