//! GLSL's preprocessor, as it makes text and as it feeds the parser. Shared tokens must change nothing.
#![no_main]

use halfshade::{Input, Options};
use halfshade_fuzz::{COMPILER, Headers, expect_no_bug};

libfuzzer_sys::fuzz_target!(init: halfshade_fuzz::report_overflows(), |data: &[u8]| {
    let (text, mut options) = (halfshade::decode(data), Options::shaderc());
    options.define("sfp", "float").define("psc(x)", "(x == 0 ? p.x : x)");
    COMPILER.with_borrow_mut(|compiler| {
        expect_no_bug(compiler.preprocess(Input::new("input.comp", &text).includer(&mut Headers(&text)), &options));
        let [alone, shared] = [false, true].map(|shares| {
            let (mut headers, options) = (Headers(&text), options.share_tokens(shares));
            let output = compiler.compile(Input::new("input.comp", &text).includer(&mut headers), options);
            output
                .map(|it| it.words().to_vec())
                .map_err(|it| Vec::from_iter(it.diagnostics().iter().map(|it| it.line(""))))
        });
        assert_eq!(alone, shared);
    });
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    halfshade_fuzz::mutate(data, size, max_size, seed)
});
