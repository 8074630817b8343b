// A `continuing` block that uses what the body declares, and that a `continue` reaches.
// storage 0: 0 0
// expect 0: 20 40
@group(0) @binding(0) var<storage, read_write> result: array<i32, 2>;

@compute @workgroup_size(1)
fn main() {
    var i = 0;
    loop {
        let twice = i * 2;
        var pair = array(twice, 1);
        if i % 2 == 0 { continue; }
        result[1] += twice * 5;
        continuing {
            result[0] += twice;
            i += pair[1];
            break if i == 5;
        }
    }
}
