// GL_ARM_tensors.
// args[valid]: --target-env vulkan1.3
// args[faulty]: --target-env vulkan1.3 -DFAULTY
// has[valid]: OpTensorReadARM OpTensorWriteARM OpTensorQuerySizeARM Decoration.NonWritable
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_ARM_tensors : require

layout(binding = 0) uniform readonly tensorARM<int8_t, 2> source;
layout(binding = 1) uniform writeonly tensorARM<int8_t, 1> targets[2];

uint width(readonly tensorARM<int8_t, 2> tensor) { return tensorSizeARM(tensor, 1); }

void main() {
    int8_t run[4];
    tensorReadARM(source, uint[](0, width(source)), run, gl_TensorOperandsOutOfBoundsValueARM, int8_t(-1));
    tensorWriteARM(targets[1], uint[](3), run[2], gl_TensorOperandsNonTemporalARM);
#ifdef FAULTY
    tensorReadARM(source, uint[](0), run); // error[faulty]: 2 coordinates
    tensorReadARM(targets[0], uint[](0), run); // error[faulty]: writeonly
    tensorWriteARM(targets[0], uint[](0), 1.0); // error[faulty]: int8_t
    tensorSizeARM(source, 2); // error[faulty]: rank 2
#endif
}
