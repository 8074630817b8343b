// Several views and viewports from one vertex shader.
// has: BuiltIn.ViewportMaskNV BuiltIn.SecondaryPositionNV BuiltIn.SecondaryViewportMaskNV BuiltIn.PositionPerViewNV
// has: Decoration.ViewportRelativeNV Decoration.SecondaryViewportRelativeNV BuiltIn.ViewIndex
#version 450
#extension GL_NV_viewport_array2 : require
#extension GL_NV_stereo_view_rendering : require
#extension GL_NVX_multiview_per_view_attributes : require
#extension GL_OVR_multiview : require

layout(num_views = 2) in;
layout(viewport_relative, secondary_view_offset = 1) out int gl_Layer;

void main() {
    gl_ViewportMask[0] = 1;
    gl_SecondaryViewportMaskNV[0] = 2;
    gl_SecondaryPositionNV = gl_PositionPerViewNV[1] = vec4(gl_ViewID_OVR);
}
