// A 16-bit value that is only loaded and named is valid SPIR-V.
// has: Capability.Float16
enable f16;
@group(0) @binding(0) var<uniform> source: f16;

@compute @workgroup_size(1)
fn main() {
    let named = source;
}
