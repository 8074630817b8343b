// `@align` and `@size` move members and pad structs, and a buffer that core Vulkan can lay out keeps its members (14.4).
// uniform 0: 1 _*7 2 3 _*6 4 _*7 5 6 _*6
// storage 1: -1*32
// push: 1.0 2.0 3.0 4.0 9u
// expect 1: 1 -1*7 2 3 -1*6 4 -1*7 5 6 -1*6
// lacks: OpBitcast
struct Padded { a: i32, @align(32) b: i32, @size(12) c: i32 }
struct Immediates { matrix: mat2x2f, count: u32 }
@group(0) @binding(0) var<uniform> source: array<Padded, 2>;
@group(0) @binding(1) var<storage, read_write> copy: array<Padded, 2>;
var<immediate> immediates: Immediates;

@compute @workgroup_size(1)
fn main() {
    copy = source;
    if immediates.matrix[1].x != 3 || immediates.count != 9 { copy[0].a = 0; }
}
