// GL_EXT_abort ends the invocation with a text and values. Two texts of one length share a type.
// args: --target-env vulkan1.3
// has: OpAbortKHR OpConstantDataKHR Decoration.UTFEncodedKHR SPV_KHR_abort SPV_KHR_constant_data
#version 450
#extension GL_EXT_abort : require

layout(location = 0) in vec3 normal;

void main() {
    if (normal.x > 1.0) abortEXT("long: %v3f %d", normal, true);
    if (normal.y > 1.0) abortEXT("wide: %v3f %f", normal, 2.0lf);
    if (normal.z > 1.0) abortEXT("four");
    abortEXT();
}
