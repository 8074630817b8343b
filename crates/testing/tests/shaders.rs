//! The tests of each shader in `tests/shaders` and `examples`.

use std::path::Path;

use halfshade_testing::{Result, trials};

fn main() -> Result {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
    let mut all = trials(&root.join("tests/shaders"))?;
    all.extend(trials(&root.join("examples"))?);
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), all).exit()
}
