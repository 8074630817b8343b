// The shader says by a constant, which may be specialized, whether its queries meet opacity micromaps.
// args[default]: --target-env vulkan1.2
// args[fixed]: --target-env vulkan1.2 -DFIXED
// args[specialized]: --target-env vulkan1.2 -DSPECIALIZED
// has: ExecutionMode.OpacityMicromapIdKHR SPV_KHR_opacity_micromap
// has[default]: OpConstantFalse
// has[fixed]: OpConstantTrue
// has[specialized]: OpSpecConstantFalse Decoration.SpecId
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_opacity_micromap_ray_query_mode : require

#if defined(FIXED)
const bool gl_EnableOpacityMicromapEXT = true;
#elif defined(SPECIALIZED)
layout(constant_id = 4) gl_EnableOpacityMicromapEXT;
#endif

void main() {}
