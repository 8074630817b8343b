// Debug information changes no result, whatever the control flow.
// args[lines]: -g
// args[plain]: -gV
// args[source]: -gVS --target-env vulkan1.3
// args[optimized]: -gVS -O
// has[lines]: OpLine
// has[plain]: SPV_KHR_non_semantic_info
// lacks[plain]: OpLine
// has[source]: OpModuleProcessed
#version 460
#extension GL_GOOGLE_include_directive : require
#include <put.glsl>

struct Pair { int first; ivec2 rest[2]; };
layout(constant_id = 0) const int COUNT = 2;
const int TWICE = COUNT * 2;
shared int cells[TWICE];
int seed = live(5);

int pick(const int which, int scale, out Pair pair) {
    pair = Pair(which, ivec2[](ivec2(1), ivec2(2)));
    switch (which) {
    case 0:
        const int zero = scale * 0;
        return zero;
        int never;
    case 1: scale++;
    default: break;
    }
    return which > 1 && seed++ > 0 ? seed : scale;
}

void main() {
    const mat2 unused = mat2(1.0);
    for (int i = 0; i < 3; i++) {
        Pair pair;
        put(pick(i, 10, pair)); // = 0 11 6
        cells[i] = pair.first;
    }
    int n = 0;
    do { if (++n == 2) continue; } while (n < 4);
    while (bool more = n < 6) n++;
    put(n + cells[live(1)]); // = 7
}
