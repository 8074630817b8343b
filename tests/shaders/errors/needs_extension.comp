// A type or a function of an extension that is not enabled names that extension.
// args: --target-env vulkan1.1
#version 460

void main() {
    float16_t h; // error: types_float16
    int64_t wide; // error: types_int64
    float x = float(1.0hf); // error: types_float16
    subgroupAdd(1); // error: GL_KHR_shader_subgroup_arithmetic
}
