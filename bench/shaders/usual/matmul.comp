// A tiled matrix product on 16-bit storage, with a bias and an activation.
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_control_flow_attributes : require

#define TILE 16
#define AT(row, column, stride) ((row) * (stride) + (column))

layout(local_size_x = TILE, local_size_y = TILE) in;
layout(constant_id = 0) const int ACTIVATION = 0;
layout(constant_id = 1) const float SLOPE = 0.1;

layout(binding = 0) readonly buffer Left { f16vec4 left[]; };
layout(binding = 1) readonly buffer Right { f16vec4 right[]; };
layout(binding = 2) readonly buffer Bias { vec4 bias[]; };
layout(binding = 3) writeonly buffer Product { f16vec4 product[]; };
layout(push_constant) uniform Sizes { uint rows, columns, depth; float scale; } sizes;

shared vec4 left_tile[TILE][TILE];
shared mat4 right_tile[TILE][TILE];

vec4 activate(vec4 x) {
    if (ACTIVATION == 1) return max(x, 0.0);
    if (ACTIVATION == 2) return mix(x * SLOPE, x, greaterThan(x, vec4(0.0)));
    if (ACTIVATION == 3) return 1.0 / (1.0 + exp(-x));
    if (ACTIVATION == 4) return 0.5 * x * (1.0 + tanh(0.7978845 * (x + 0.044715 * x * x * x)));
    return x;
}

void load_tiles(uvec2 place, uvec2 local, uint start) {
    uvec2 inner = start + local;
    bool has_left = place.y < sizes.rows && inner.x < sizes.depth;
    left_tile[local.y][local.x] = has_left ? vec4(left[AT(place.y, inner.x, sizes.depth)]) : vec4(0.0);
    mat4 block = mat4(0.0);
    if (place.x < sizes.columns && inner.y < sizes.depth) {
        [[unroll]] for (uint i = 0; i < 4; i++) block[i] = vec4(right[AT(4 * inner.y + i, place.x, sizes.columns)]);
    }
    right_tile[local.y][local.x] = block;
}

void main() {
    const uvec2 place = gl_GlobalInvocationID.xy, local = gl_LocalInvocationID.xy;
    vec4 sum = vec4(0.0);
    for (uint start = 0; start < sizes.depth; start += TILE) {
        load_tiles(place, local, start);
        barrier();
        [[unroll]] for (uint k = 0; k < TILE; k++) sum += right_tile[k][local.x] * left_tile[local.y][k];
        barrier();
    }
    if (any(greaterThanEqual(place, uvec2(sizes.columns, sizes.rows)))) return;
    product[AT(place.y, place.x, sizes.columns)] = f16vec4(activate(sum * sizes.scale + bias[place.x]));
}
