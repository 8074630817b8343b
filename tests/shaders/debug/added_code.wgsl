// Code that stands on no line, and a half that is only read, have valid debug information.
// args: -gV
// lacks: Capability.Float16
enable f16;
override scale = 2.0;
var<private> start = scale * 3;

@fragment
fn main(@location(0) half: f16) -> @location(0) f32 {
    let copy = half;
    return start;
}
