//! WGSL.
#![no_main]

libfuzzer_sys::fuzz_target!(init: halfshade_fuzz::report_overflows(), |data: &[u8]| {
    halfshade_fuzz::compile(data, "wgsl");
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    halfshade_fuzz::mutate(data, size, max_size, seed)
});
