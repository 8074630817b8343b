//! The reader of SPIR-V modules, with each of its styles.
#![no_main]

use halfshade::dis::{Style, disassemble, words_of};

libfuzzer_sys::fuzz_target!(init: halfshade_fuzz::report_overflows(), |data: &[u8]| {
    let Ok(words) = words_of(data) else { return };
    for style in [Style::SpirvDis, Style::RawIds, Style::Glslang] {
        if let Err(damage) = disassemble(&words, style) {
            assert!(damage.offset <= data.len(), "{damage}");
            return;
        }
    }
    halfshade::reflect::Requirements::of(&words);
});
