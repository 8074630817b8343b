// Writing the depth asks for the modes that go with it (4.4.2).
// has: ExecutionMode.DepthReplacing ExecutionMode.DepthGreater ExecutionMode.OriginUpperLeft BuiltIn.FragDepth
#version 460
layout(depth_greater) out float gl_FragDepth;

void main() { gl_FragDepth = gl_FragCoord.z + 0.125; }
