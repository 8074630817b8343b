//! The quick run, on fixed seeds.

use std::process::Command;

use halfshade::Language;
use halfshade_random::{Route, Sample, Stage};

/// In a debug build, this runs the IR verifier too.
#[test]
fn samples_compile() {
    let folder = tempfile::tempdir().unwrap();
    for language in [Language::Glsl, Language::Wgsl] {
        for sample in (0..60).map(|seed| Sample::new(language, seed)) {
            for route in [Route::Plain, Route::Optimized, Route::Hlsl] {
                match route.compile(&sample, folder.path()) {
                    Err(difference) if difference.stage != Stage::Unsupported => panic!("{}", difference.message),
                    _ => {}
                }
            }
        }
    }
}

#[test]
fn shrinking_keeps_what_shows_the_fault_and_little_else() {
    let sample = (0..).map(|seed| Sample::new(Language::Glsl, seed)).find(|it| it.text.contains("switch")).unwrap();
    let small = sample.shrink(|smaller| smaller.text.contains("switch"));
    assert!(small.text.contains("switch") && small.text.len() * 2 < sample.text.len(), "{}", small.text);
}

fn run(language: &str, count: &str) {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new(env!("CARGO_BIN_EXE_halfshade-random")));
    command.args([language, count, "--folder"]).arg(folder.path());
    if halfshade_testing::is_without_dxc() {
        command.arg("--routes=plain,optimized,peer");
    }
    let output = command.output().unwrap();
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        output.status.success(),
        "{report}\nShrink one with: cargo xtask random {language} 1 --first SEED --shrink"
    );
    // The peer vouches for the interpreter.
    let agreed = report.lines().find_map(|line| line.strip_prefix("Peer Right: ")?.split(' ').next()?.parse().ok());
    assert!(agreed > Some(count.parse::<u32>().unwrap() * 3 / 4), "{report}");
}

#[test]
#[ignore = "needs spirv-val, glslc, dxc and a device"]
fn glsl_computes_what_it_should() {
    run("glsl", "400");
}

#[test]
#[ignore = "needs spirv-val, naga, dxc and a device"]
fn wgsl_computes_what_it_should() {
    run("wgsl", "200");
}
