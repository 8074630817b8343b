//! The ways from a sample's text to a module on the device.

use std::path::Path;
use std::process::Command;

use halfshade::{Compiler, Input, Optimization, Options};
use halfshade_testing::{Dxc, Result, environment, run_tool, words};

use crate::Sample;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Route {
    Plain,
    Optimized,
    /// Through DXC, and with `-O` for odd seeds.
    Hlsl,
    /// glslc for GLSL, and naga for WGSL.
    Peer,
}

/// Where a route has ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// HLSL lacks an operation, and halfshade has said so.
    Unsupported,
    Compilation,
    /// By `spirv-val`, or by DXC as it makes DXIL.
    Validation,
    /// DXC makes DXIL, but no SPIR-V.
    Translation,
    Results,
}

#[derive(Debug)]
pub struct Difference {
    pub stage: Stage,
    pub message: String,
}

fn at<T>(stage: Stage, outcome: Result<T>) -> std::result::Result<T, Difference> {
    outcome.map_err(|error| Difference { stage, message: error.to_string() })
}

impl Route {
    fn options(self, sample: &Sample) -> Options {
        let optimization = match self {
            Route::Optimized if sample.seed % 8 == 7 => Optimization::Size,
            Route::Optimized => Optimization::Performance,
            Route::Hlsl if sample.seed % 2 == 1 => Optimization::Performance,
            _ => Optimization::None,
        };
        Options::new().target(sample.target()).optimization(optimization).clone()
    }

    /// What this route's compiler makes of a sample: SPIR-V or HLSL. A peer's module is looked for in `folder` first.
    pub fn compile(self, sample: &Sample, folder: &Path) -> std::result::Result<Vec<u8>, Difference> {
        let (name, mut compiler, options) = (sample.file_name(), Compiler::new(), self.options(sample));
        let (input, made) = (Input::new(&name, &sample.text), folder.join(format!("{name}.spv")));
        let compile = move || -> Result<Vec<u8>> {
            Ok(match self {
                Route::Hlsl => compiler.compile_hlsl(input, &options)?.text().into(),
                Route::Peer if made.exists() => std::fs::read(&made)?,
                Route::Peer => run_peer(&[sample], folder).and_then(|()| Ok(std::fs::read(&made)?))?,
                _ => compiler.compile(input, &options)?.words().iter().flat_map(|word| word.to_le_bytes()).collect(),
            })
        };
        let outcome = compile();
        let is_unsupported = outcome.as_ref().is_err_and(|error| error.to_string().contains("HLSL cannot express"));
        at(if is_unsupported { Stage::Unsupported } else { Stage::Compilation }, outcome)
    }

    /// Validates and runs what [`Route::compile`] has made.
    pub fn check(self, sample: &Sample, product: &[u8]) -> std::result::Result<(), Difference> {
        let module = if self == Route::Hlsl { through_dxc(product, sample.seed)? } else { words(product) };
        let validate = if sample.is_wgsl() { halfshade_testing::validate_core } else { halfshade_testing::validate };
        // The peers' modules often break a rule and yet run.
        if matches!(self, Route::Plain | Route::Optimized) {
            at(Stage::Validation, validate(&module, sample.target()))?;
        }
        at(Stage::Results, sample.check(&module))
    }

    /// Takes a sample along the whole route.
    pub fn take(self, sample: &Sample) -> std::result::Result<(), Difference> {
        let folder = at(Stage::Compilation, tempfile::tempdir().map_err(Into::into))?;
        self.check(sample, &self.compile(sample, folder.path())?)
    }

    /// If a sample fails on this route: the smallest that fails at the same stage, and how.
    pub fn shrink(self, sample: &Sample) -> Option<(Sample, Difference)> {
        let stage = self.take(sample).err()?.stage;
        let small = sample.shrink(|smaller| self.take(smaller).is_err_and(|difference| difference.stage == stage));
        self.take(&small).err().map(|difference| (small, difference))
    }
}

/// Has the peer write `NAME.spv` into `folder` for each sample that it accepts. glslc takes long to start, so it gets
/// all that have one target together.
pub fn run_peer(samples: &[&Sample], folder: &Path) -> Result {
    let mut samples = samples.to_vec();
    samples.sort_by_key(|sample| environment(sample.target()));
    let mut outcome = Ok(());
    for group in samples.chunk_by(|a, b| !a.is_wgsl() && a.target() == b.target()) {
        group.iter().try_for_each(|sample| std::fs::write(folder.join(sample.file_name()), &sample.text))?;
        let (first, mut command) = (group[0], Command::new(if group[0].is_wgsl() { "naga" } else { "glslc" }));
        command.current_dir(folder).args(group.iter().map(|sample| sample.file_name()));
        if first.is_wgsl() {
            command.env("RUST_BACKTRACE", "0").arg(first.file_name() + ".spv").args(["--spirv-version", "1.3"]);
        } else {
            command.args(["-c", "-w", &format!("--target-env={}", environment(first.target()))]);
        }
        outcome = outcome.and(run_tool(&mut command).map(drop));
    }
    outcome
}

/// DXC's SPIR-V. One sample in eight is also compiled to DXIL, which takes as long again.
fn through_dxc(text: &[u8], seed: u64) -> std::result::Result<Vec<u32>, Difference> {
    let text = String::from_utf8_lossy(text);
    let dxc = at(Stage::Validation, Dxc::new(&text, Vec::new()))?;
    let module = dxc.spirv(1, "");
    if seed % 16 < 2 || module.is_err() {
        at(Stage::Validation, dxc.check_dxil())?;
    }
    at(Stage::Translation, module)
}
