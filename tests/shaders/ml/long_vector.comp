// GL_EXT_long_vector: constructors, operators and built-ins, folded and at run time, and with a specialized length.
// args[valid]: --target-env vulkan1.3
// args[faulty]: --target-env vulkan1.3 -DFAULTY
// has[valid]: Capability.LongVectorEXT OpTypeVectorIdEXT OpDot OpIAddCarry
// glslang: it folds no long vectors, and stops at the first error
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_long_vector : require
#extension GL_NV_cooperative_vector : require

layout(constant_id = 0) const int N = 6;
layout(binding = 0) buffer Data { vector<float, 5> five; vector<uint16_t, 7> shorts; vector<bool, 9> flags; float total; };

const vector<int, 5> COUNTS = vector<int, 5>(ivec3(1, 2, 3), 4, 5) * 2;
float sized[COUNTS[4] == 10 && COUNTS.length() == 5 ? 1 : -1];

void main() {
    vec3 plain = vector<float, 3>(five);
    five = mix(five, vector<float, 5>(plain, 1, 2), lessThan(five, vector<float, 5>(COUNTS)));
    shorts = uaddCarry(shorts, shorts, shorts);
    flags = not(flags);
    vector<float, N> specialized = vector<float, N>(total);
    specialized = vector<float, N>(coopvecNV<float, N>(specialized));
    five = vector<float, 5>(coopvecNV<float16_t, 5>(five));
    total = dot(specialized, max(specialized, 0.5)) + float(vector<float, 1>(total) * 2.0);
#ifdef FAULTY
    vector<float> bare; // error[faulty]: <type, length>
    vector<float, 0> empty; // error[faulty]: at least 1
    five.x; // error[faulty]: no members
    five[5]; // error[faulty]: outside
    five + specialized; // error[faulty]: cannot take
    vector<float, 5>(plain); // error[faulty]: needs 5 components
#endif
}
