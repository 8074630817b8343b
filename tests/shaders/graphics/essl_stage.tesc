#version 310 es
// ESSL 3.10 has tessellation, and a point size in it, only by extensions.
// args[plain]: -DPLAIN
// args[box]: -DBOX
// error[plain] 22: GL_EXT_tessellation_shader
// glslang: it writes a bounding box as an output without a location.
#ifdef BOX
#extension GL_EXT_tessellation_shader : require
#extension GL_EXT_tessellation_point_size : require
#extension GL_EXT_primitive_bounding_box : require
#endif

layout(vertices = 3) out;

void main() {
    float size = gl_in[0].gl_PointSize; // error[plain]: GL_EXT_tessellation_point_size
#ifdef BOX
    gl_BoundingBoxEXT[0] = vec4(size); // error[box]: SPIR-V has no
#endif
}

