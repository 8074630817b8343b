//! A manifest, which is read and planned in a folder with a few shaders. Nothing is built.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use halfshade_build::{Build, Emit};

/// Deep within its own folder, so that a `..` in a pattern finds nothing else.
const PROJECT: &str = "a/b/c/d";

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join(PROJECT);
    fs::create_dir_all(project.join("shaders")).unwrap();
    for name in
        ["a.comp", "shaders/a.comp", "shaders/b.comp", "shaders/b.frag", "shaders/c.wgsl", "shaders/square.glsl"]
    {
        fs::write(project.join(name), "").unwrap();
    }
    folder
});

libfuzzer_sys::fuzz_target!(init: halfshade_fuzz::report_overflows(), |data: &[u8]| {
    // A pattern that starts at the root, or climbs far, would search the whole machine.
    let text = halfshade::decode(data);
    if ["\"/", "'/", "\n/", "\"\\", "'\\", "\n\\"].iter().any(|start| text.contains(start))
        || text.matches("..").count() > 3
    {
        return;
    }
    let path = FOLDER.path().join(PROJECT).join("shaders.toml");
    match Build::from_text(path, &text, [Emit::Spirv, Emit::C, Emit::Rust, Emit::Hlsl][data.len() % 4]) {
        Ok(build) => assert!(build.outputs().all(|name| !name.is_empty())),
        Err(failure) => assert!(!failure.to_string().is_empty()),
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    halfshade_fuzz::mutate(data, size, max_size, seed)
});
