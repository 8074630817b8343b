//! WGSL.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| halfshade_fuzz::compile(data, "wgsl"));
