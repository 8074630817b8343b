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
use halfshade::{Diagnostic, FileCache};
use plan::Plan;
pub use report::{Failure, Report};
pub use save::is_standard_output;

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
        let unreadable = |error| format!("cannot read the manifest '{}': {error}", manifest.display());
        let text = halfshade::read_file(&manifest).map_err(unreadable)?;
        Build::from_text(manifest, &text, emit)
    }

    /// As [`Build::new`], for a manifest whose text is at hand. `manifest` is not read: it names the text in messages,
    /// and paths start at its folder. Only the folders and names that the patterns ask for are looked at.
    pub fn from_text(manifest: impl Into<PathBuf>, text: &str, emit: Emit) -> Result<Build, Failure> {
        let manifest = manifest.into();
        let threads = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        Ok(Build { plan: plan::make(&manifest, text, emit)?, manifest, threads, depfile: None, stamp: None })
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

    /// What `--list` prints: a line `output PATH` for each file in `out`, and `folder PATH` for each folder to watch.
    pub fn listing(&self, out: &Path) -> Result<String, Failure> {
        let outputs = self.outputs().map(|name| ("output", out.join(name)));
        let folders = self.watched(out).into_iter().map(|folder| ("folder", folder));
        outputs.chain(folders).map(|(kind, path)| Ok(format!("{kind} {}\n", line_of(&path)?))).collect()
    }

    /// The folders, but not those that only the build fills: it would never be up to date.
    fn watched(&self, out: &Path) -> Vec<PathBuf> {
        let here = std::env::current_dir().unwrap_or_default();
        let (out, root) = (here.join(out), here.join(&self.plan.root));
        let has_sources = self.plan.shaders.iter().any(|shader| root.join(&shader.source).starts_with(&out));
        self.folders().iter().filter(|folder| has_sources || !here.join(folder).starts_with(&out)).cloned().collect()
    }

    /// Compiles everything and then, if nothing failed, replaces the files in `out` that differ. `progress` is called
    /// after each module, from any thread.
    pub fn run(&self, out: &Path, progress: impl Fn() + Sync) -> Result<Summary, Failure> {
        let (plan, started) = (&self.plan, SystemTime::now());
        let cache = FileCache::new(&plan.root);
        let (products, reports) = compile::all(plan, &cache, self.threads, &progress)?;
        let mut warnings = [plan.warnings.clone(), reports].concat();
        let inputs = [vec![self.manifest.clone()], cache.paths(), self.watched(out)].concat();
        let depfile = match &self.depfile {
            Some(path) => Some((path.as_path(), self.rules(out, &inputs, &mut warnings)?)),
            None => None,
        };
        let stamp = self.stamp.as_deref().map(|path| (path, started));
        let files = save::Files { folder: out, names: self.outputs().collect(), depfile, stamp, inputs: &inputs };
        let contents = emit::Contents::new(plan, &products);
        let written = files.save(self.threads, |index| contents.of(&plan.files[index]))?;
        let (shaders, modules) = (plan.shaders.len(), products.len());
        Ok(Summary { shaders, modules, written, unchanged: plan.files.len() - written, warnings, inputs })
    }

    /// The depfile. Each input has an empty rule too, so that Make goes on when it has been deleted.
    fn rules(&self, out: &Path, inputs: &[PathBuf], warnings: &mut Vec<Report>) -> Result<String, Failure> {
        let targets = self.stamp.clone().map_or_else(|| self.outputs().map(|it| out.join(it)).collect(), |it| vec![it]);
        let targets = targets.iter().map(|path| line_of(path)).collect::<Result<Vec<_>, _>>()?;
        let inputs = inputs.iter().map(|path| line_of(path)).collect::<Result<Vec<_>, _>>()?;
        // The outputs have the names of inputs, in one folder.
        let doubts = depfile::warnings(targets.iter().take(1).chain(&inputs).copied());
        warnings.extend(doubts.into_iter().map(|message| Report::warning(Diagnostic::error(message))));
        let targets = targets.into_iter().map(depfile::escape).collect::<Result<Vec<_>, _>>()?;
        let mut rules = depfile::rule(&targets.join(" "), inputs.iter().copied())?;
        for input in &inputs[1..] {
            rules += &(depfile::escape(input)? + ":\n");
        }
        Ok(rules)
    }
}

/// A path as one line of text, for another program to read.
fn line_of(path: &Path) -> Result<&str, String> {
    match path.to_str() {
        None => Err(format!("the name {path:?} is not UTF-8: rename it")),
        Some(text) if text.contains(['\n', '\r']) => Err(format!("the name {path:?} has a line break: rename it")),
        Some(text) => Ok(text),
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
    for input in &summary.inputs {
        println!("cargo::rerun-if-changed={}", line_of(input)?);
    }
    for warning in &summary.warnings {
        warning.render(false).lines().for_each(|line| println!("cargo::warning={line}"));
    }
    Ok(summary)
}
