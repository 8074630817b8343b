//! Picks the best precision variant of a shader for the device, runs it and checks the result.
//!
//! Each argument names a feature to do without, such as `shaderFloat16`.

mod vulkan;

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use half::f16;
use shaders::Feature;
use shaders::square::Variant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = vulkan::Gpu::open()?;
    let has = |feature: Feature| {
        let present = match feature {
            Feature::ShaderFloat16 => gpu.half_arithmetic,
            Feature::StorageBuffer16BitAccess => gpu.half_storage,
        };
        present && !std::env::args().any(|argument| argument == feature.name())
    };
    let variant = Variant::Fp32.best(has).ok_or("no variant suits the device")?;

    // Every variant but the first keeps vectors as halves.
    let encode = |number: f32| match variant {
        Variant::Fp32 => number.to_ne_bytes().to_vec(),
        _ => f16::from_f32(number).to_ne_bytes().to_vec(),
    };
    let numbers = (1..=16u8).map(f32::from);
    let mut data: Vec<u8> = numbers.clone().flat_map(encode).collect();
    gpu.run(variant.words(), &mut data)?;
    if !numbers.flat_map(|number| encode(number * number)).eq(data) {
        return Err(format!("{}: the squares are wrong", variant.name()).into());
    }
    println!("{}: the squares are right", variant.name());
    Ok(())
}
