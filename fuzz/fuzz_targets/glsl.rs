//! GLSL, whose stage is the extension that a last line such as `//frag` gives. Without one, it is a compute shader.
#![no_main]

libfuzzer_sys::fuzz_target!(init: halfshade_fuzz::report_overflows(), |data: &[u8]| {
    let last = data.rsplit(|&byte| byte == b'/').next().and_then(|last| str::from_utf8(last).ok());
    halfshade_fuzz::compile(
        data,
        last.filter(|last| halfshade::Stage::from_extension(last).is_some()).unwrap_or("comp"),
    );
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    halfshade_fuzz::mutate(data, size, max_size, seed)
});
