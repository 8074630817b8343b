// GL_EXT_expect_assume: a wrong expectation changes no value.
// args: --target-env vulkan1.3
// has: OpExpectKHR OpAssumeTrueKHR
#version 460
#extension GL_EXT_expect_assume : require
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

void main() {
    assumeEXT(live(1) > 0);
    put(expectEXT(live(ivec2(3, 4)), ivec2(0))); // = 3 4
    put(expectEXT(live(1) == 1, false)); // = true
}
