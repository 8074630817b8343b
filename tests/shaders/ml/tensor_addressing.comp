// GL_NV_cooperative_matrix2: loads and stores through layouts and views, with decoding functions.
// args[valid]: --target-env vulkan1.3
// args[faulty]: --target-env vulkan1.3 -DFAULTY
// has[valid]: OpCooperativeMatrixStoreTensorNV Capability.CooperativeMatrixBlockLoadsNV SPV_NV_cooperative_matrix_decode_vector
// glslang[faulty]: it lets some of these through
#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_NV_cooperative_matrix_decode_vector : require

layout(binding = 0) buffer Data { float16_t data[]; };
layout(buffer_reference) buffer Block { f16vec2 pair; };

float16_t one(const in Block block, const in uint outer[2], const in uint inner[2]) { return block.pair[inner[1]]; }
f16vec2 both(const in Block block, const in uint outer[2], const in uint inner[2]) { return block.pair; }
float16_t changing(Block block, const in uint outer[2], const in uint inner[2]) { return block.pair.x; }

void main() {
    tensorLayoutNV<2, gl_CooperativeMatrixClampModeRepeatNV> whole = createTensorLayoutNV(2, gl_CooperativeMatrixClampModeRepeatNV);
    whole = setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(whole, 1, 2), 64, 64);
    whole = setTensorLayoutClampValueNV(setTensorLayoutStrideNV(whole, 32, 1), 0);
    tensorViewNV<2, false, 1, 0> transposed = setTensorViewClipNV(createTensorViewNV(2, false, 1, 0), 0, 8, 0, 8);
    tensorViewNV<2, true, 0, 1> shaped = createTensorViewNV(2, true, 0, 1);
    shaped = setTensorViewStrideNV(setTensorViewDimensionsNV(shaped, 16, 16), 16, 1);
    coopmat<float16_t, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseA> tile;
    coopMatLoadTensorNV(tile, data, 0, sliceTensorLayoutNV(whole, 0, 16, 16, 16), transposed, one, both);
    coopMatLoadTensorNV(tile, data, 0, whole, one);
    coopMatStoreTensorNV(tile, data, 0, whole, transposed);
#ifdef FAULTY
    createTensorLayoutNV(6); // error[faulty]: limit of 5
    createTensorViewNV(2, false, 1, 1); // error[faulty]: each dimension once
    sliceTensorLayoutNV(whole, 0, 16); // error[faulty]: takes 4 numbers
    coopMatLoadTensorNV(tile, data, 0, whole, both); // error[faulty]: function of the form
    coopMatLoadTensorNV(tile, data, 0, whole, changing); // error[faulty]: const in
    coopMatLoadTensorNV(tile, data, 0, whole, 1); // error[faulty]: name of a function
#endif
}
