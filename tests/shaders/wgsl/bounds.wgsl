// An index that is out of bounds stays within its array, whatever the driver does (6.5.6). The runner turns
// robustBufferAccess off, and a driver's own check would give zeros, not these last elements.
// storage 0: 1 2 3 4 5 6
// storage 1: 7 8 9
// uniform 2: 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0
// texture 3 2 2: separate 1 2 3 4 5
// image 4 2 1: 0u 0u
// expect 0: 1 -1 3 4 5 -2
// expect 4: 6u 0u
struct Data { fixed: array<i32, 2>, guard: i32, rest: array<i32> }
@group(0) @binding(0) var<storage, read_write> data: Data;
@group(0) @binding(1) var<storage> plain: array<i32>;
@group(0) @binding(2) var<uniform> columns: mat2x4f;
@group(0) @binding(3) var picture: texture_2d<i32>;
@group(0) @binding(4) var canvas: texture_storage_2d<r32uint, write>;
var<workgroup> cells: array<i32, 3>;
var<private> own = array(1, 2, 3);
const TABLE = array(4, 5, 6);

@compute @workgroup_size(1)
fn main() {
    let far = live_i(1000000);
    let negative = live_i(-1);
    put(vec4(data.fixed[far], data.fixed[2 * live_u(1)], data.rest[far], data.rest[negative])); // = 2 2 6 6
    put(vec2(plain[3], plain[live_u(0xffffffff)])); // = 9 9
    data.fixed[far] = -1;
    data.rest[3] = -2;
    put(vec2(columns[far][0], columns[0][negative])); // = 5.0 4.0
    var local = vec3(1, 2, 3);
    local[far] = 9;
    cells[negative] = 8;
    let value = array(local, local.zyx);
    put(vec4(local.z, cells[2], own[far], TABLE[far])); // = 9 8 3 6
    put(value[far][far]); // = 1
    let known = 7;
    put(own[known]); // = 3
    put(vec3(textureLoad(picture, vec2(far, 0), 0).x, textureLoad(picture, vec2(far), 0).x, textureLoad(picture, vec2(1), far).x)); // = 2 4 5
    put(textureDimensions(picture, far)); // = 1u 1u
    textureStore(canvas, vec2(0, 0), vec4(6));
    textureStore(canvas, vec2(far, 0), vec4(7));
    textureStore(canvas, vec2(1, negative), vec4(8));
}
