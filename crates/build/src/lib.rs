//! Builds every variant of the shaders that a manifest lists, in one process and on all cores.
//!
//! In a Cargo build script, [`cargo`] does it all:
//!
//! ```no_run
//! halfshade_build::cargo("shaders.toml")?;
//! # Ok::<(), halfshade_build::Failure>(())
//! ```
//!
//! The crate then has the modules through `include!(concat!(env!("OUT_DIR"), "/shaders.rs"))`.

#![deny(missing_docs)]

mod compile;
pub mod depfile;
mod emit;
mod manifest;
mod parallel;
mod plan;
mod report;
mod save;
mod sources;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use emit::{Emit, hex_list};
use halfshade::FileCache;
use plan::Plan;
pub use report::{Failure, Report};

/// A manifest that has been read and checked, with the files that its patterns match.
pub struct Build {
    manifest: PathBuf,
    plan: Plan,
    threads: NonZero<usize>,
    depfile: Option<PathBuf>,
    stamp: Option<PathBuf>,
}

/// What a build did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Summary {
    /// How many shaders it compiled.
    pub shaders: usize,
    /// How many modules it made of them.
    pub modules: usize,
    /// How many files it wrote.
    pub written: usize,
    /// How many files were right already, and were left alone.
    pub unchanged: usize,
    /// The warnings, each once.
    pub warnings: Vec<Report>,
    /// The manifest, every file that was read, and the folders in which a new file would be a source.
    pub inputs: Vec<PathBuf>,
}

impl Build {
    /// Reads a manifest, for one form of output.
    pub fn new(manifest: impl Into<PathBuf>, emit: Emit) -> Result<Build, Failure> {
        let manifest = manifest.into();
        let threads = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        Ok(Build { plan: plan::make(&manifest, emit)?, manifest, threads, depfile: None, stamp: None })
    }

    /// Sets how many threads work. The default is one for each core, and the output is the same for any number.
    pub fn threads(&mut self, threads: NonZero<usize>) -> &mut Build {
        self.threads = threads;
        self
    }

    /// Also writes a Make rule from the outputs to all the inputs.
    pub fn depfile(&mut self, path: impl Into<PathBuf>) -> &mut Build {
        self.depfile = Some(path.into());
        self
    }

    /// Touches a file after each successful build, and makes it the depfile's only target. An output that has not
    /// changed keeps its time, so it cannot tell a build system that the build has run.
    pub fn stamp(&mut self, path: impl Into<PathBuf>) -> &mut Build {
        self.stamp = Some(path.into());
        self
    }

    /// How many modules the build makes.
    pub fn module_count(&self) -> usize {
        self.plan.module_count()
    }

    /// The names of the files that the build makes.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.plan.files.iter().map(|file| file.name.as_str())
    }

    /// The folders that the manifest's patterns search.
    pub fn folders(&self) -> &[PathBuf] {
        &self.plan.folders
    }

    /// Compiles everything and then, if nothing failed, replaces the files in `out` that differ. `progress` is called
    /// after each module, from any thread.
    pub fn run(&self, out: &Path, progress: impl Fn() + Sync) -> Result<Summary, Failure> {
        let (plan, started) = (&self.plan, SystemTime::now());
        let cache = FileCache::new(&plan.root);
        let (products, warnings) = compile::all(plan, &cache, self.threads, &progress)?;
        let inputs = [vec![self.manifest.clone()], cache.paths(), plan.folders.clone()].concat();
        let rule = self.depfile.as_ref().map(|path| self.rule(out, &inputs).map(|rule| (path, rule))).transpose()?;

        save::prepare(out, self.outputs())?;
        let contents = emit::Contents::new(plan, &products);
        let save = |(): &mut (), index: usize| {
            let file = &plan.files[index];
            save::replace(&out.join(&file.name), &contents.of(file))
        };
        let changes = parallel::map(self.threads, plan.files.len(), save).into_iter().collect::<Result<Vec<_>, _>>()?;
        if let Some((path, rule)) = rule {
            save::replace(path, rule.as_bytes())?;
        }
        self.stamp.iter().try_for_each(|path| save::touch(path, started))?;
        let written = changes.iter().filter(|&&changed| changed).count();
        let (shaders, modules) = (plan.shaders.len(), products.len());
        Ok(Summary { shaders, modules, written, unchanged: changes.len() - written, warnings, inputs })
    }

    fn rule(&self, out: &Path, inputs: &[PathBuf]) -> Result<String, Failure> {
        let targets = self.stamp.clone().map_or_else(|| self.outputs().map(|it| out.join(it)).collect(), |it| vec![it]);
        let targets = targets.iter().map(|path| depfile::escape(&path.to_string_lossy()));
        let inputs: Vec<_> = inputs.iter().map(|path| path.to_string_lossy()).collect();
        Ok(depfile::rule(&targets.collect::<Result<Vec<_>, _>>()?.join(" "), inputs.iter().map(AsRef::as_ref))?)
    }
}

/// For a build script: builds `NAME.toml` into `NAME.rs` in `OUT_DIR`, and tells Cargo the warnings and what to watch.
pub fn cargo(manifest: impl Into<PathBuf>) -> Result<Summary, Failure> {
    let out = std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set: call this from a build script".to_owned())?;
    let mut build = Build::new(manifest, Emit::Rust)?;
    if let Some(threads) = std::env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()) {
        build.threads(threads);
    }
    let summary = build.run(out.as_ref(), || {})?;
    for input in summary.inputs.iter().map(|path| path.to_string_lossy()) {
        if input.contains(['\n', '\r']) {
            return Err(format!("Cargo cannot watch {input:?}, which has a line break").into());
        }
        println!("cargo::rerun-if-changed={input}");
    }
    for warning in &summary.warnings {
        warning.render(false).lines().for_each(|line| println!("cargo::warning={line}"));
    }
    Ok(summary)
}
