// The last array of a uniform block may have no size, but then it has no length either.
// args[indexed]: --target-env vulkan1.2
// args[measured]: --target-env vulkan1.2 -DMEASURED
// has[indexed]: OpTypeRuntimeArray
#version 460
#extension GL_EXT_uniform_buffer_unsized_array : require

layout(binding = 0) uniform Table { int index; float values[]; };
layout(binding = 1) buffer Result { float value; };

void main() {
    value = values[index];
#ifdef MEASURED
    value = values.length(); // error[measured]: only in a `buffer` block
#endif
}
