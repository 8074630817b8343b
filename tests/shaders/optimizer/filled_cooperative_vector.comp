// A cooperative vector that `-O` finds to be constant needs no further capability.
// args: -O --target-env vulkan1.3
// has: OpCooperativeVectorStoreNV
// lacks: Capability.ReplicatedCompositesEXT
#version 460
#extension GL_EXT_long_vector : require
#extension GL_NV_cooperative_vector : require
layout(binding = 0) buffer Data { float data[]; };

void main() {
    vector<float, 8> ones = vector<float, 8>(1.0);
    coopVecStoreNV(coopvecNV<float, 8>(ones), data, 0);
}
