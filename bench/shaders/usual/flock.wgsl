// One step of a flock, a tile of neighbours at a time.
struct Bird { position: vec3f, mass: f32, velocity: vec3f, age: u32 }
struct Rules { step: f32, sight: f32, crowding: f32, top_speed: f32, weights: vec3f, bounds: mat4x4f }
struct Neighbours { centre: vec3f, heading: vec3f, push: vec3f, count: u32 }

const TILE = 64u;

@group(0) @binding(0) var<uniform> rules: Rules;
@group(0) @binding(1) var<storage> before: array<Bird>;
@group(0) @binding(2) var<storage, read_write> after: array<Bird>;
@group(0) @binding(3) var<storage, read_write> escaped: atomic<u32>;
var<workgroup> tile: array<Bird, TILE>;

fn notice(seen: ptr<function, Neighbours>, own: Bird, other: Bird) {
    let apart = own.position - other.position;
    let gap = length(apart);
    if gap == 0.0 || gap > rules.sight { return; }
    (*seen).centre += other.position;
    (*seen).heading += other.velocity;
    (*seen).count++;
    if gap < rules.crowding { (*seen).push += apart * other.mass / (gap * gap); }
}

fn steer(own: Bird, seen: Neighbours) -> vec3f {
    let count = f32(max(seen.count, 1u));
    let urges = mat3x3f(seen.centre / count - own.position, seen.heading / count - own.velocity, seen.push);
    let velocity = own.velocity + select(vec3f(), urges * rules.weights, seen.count > 0u) / own.mass;
    return normalize(velocity) * clamp(length(velocity), 0.0, rules.top_speed);
}

@compute @workgroup_size(TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let total = arrayLength(&before);
    var own = before[min(id.x, total - 1u)];
    var seen: Neighbours;
    for (var start = 0u; start < total; start += TILE) {
        tile[lane] = before[min(start + lane, total - 1u)];
        workgroupBarrier();
        for (var i = 0u; i < min(TILE, total - start); i++) { notice(&seen, own, tile[i]); }
        workgroupBarrier();
    }
    if id.x >= total { return; }
    own.velocity = steer(own, seen);
    own.position += own.velocity * rules.step;
    own.age = (own.age + 1u) % 1000u;
    if any(abs((rules.bounds * vec4f(own.position, 1.0)).xyz) > vec3f(1.0)) {
        own.velocity = -own.velocity;
        atomicAdd(&escaped, 1u);
    }
    after[id.x] = own;
}
