//! `halfshade build`.

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueEnum};
use halfshade_build::{Emit, Failure, Report, Summary};
use indicatif::ProgressBar;

use crate::{Outcome, output};

#[derive(Args)]
pub struct Build {
    /// The TOML file that lists the sources and their variants
    manifest: PathBuf,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What to write
    #[arg(long, value_enum, default_value_t = Form::Spv)]
    emit: Form,
    /// How many threads work [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Write a Make rule from the outputs to all that they depend on
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// Touch this file after a successful build, and make it the depfile's target
    #[arg(long, value_name = "FILE")]
    stamp: Option<PathBuf>,
    /// Build nothing: print a line "output PATH" for each output, and "folder PATH" for each folder that is searched
    #[arg(long, conflicts_with_all = ["depfile", "stamp"])]
    list: bool,
    /// Print only errors and warnings
    #[arg(short, long)]
    quiet: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// STEM.VARIANT.spv for each module
    Spv,
    /// STEM.spv.h for each shader
    C,
    /// One Rust file, named after the manifest
    Rust,
    /// STEM.VARIANT.hlsl for each module
    Hlsl,
}

impl Build {
    pub fn run(self) -> Outcome {
        let started = Instant::now();
        let emit = match self.emit {
            Form::Spv => Emit::Spirv,
            Form::Hlsl => Emit::Hlsl,
            Form::C => Emit::C,
            Form::Rust => Emit::Rust,
        };
        let outcome = match halfshade_build::Build::new(&self.manifest, emit) {
            Ok(build) if self.list => match build.listing(&self.out) {
                Ok(listing) => return output::print(listing).map(|()| 0),
                Err(failure) => Err(failure),
            },
            build => build.and_then(|build| self.make(build)),
        };
        show(outcome.as_ref().map_or_else(|failure| &failure.reports, |summary| &summary.warnings));
        let Ok(Summary { shaders, modules, written, unchanged, .. }) = outcome else { return Ok(1) };
        if !self.quiet {
            let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
            let (modules, shaders, files) =
                (count(modules, "module"), count(shaders, "shader"), count(written, "file"));
            let seconds = started.elapsed().as_secs_f64();
            output::print(format!(
                "Built {modules} of {shaders} in {seconds:.2} s: {files} written, {unchanged} unchanged\n"
            ))?;
        }
        Ok(0)
    }

    fn make(&self, mut build: halfshade_build::Build) -> Result<Summary, Failure> {
        if let Some(threads) = self.jobs {
            build.threads(threads);
        }
        if let Some(path) = &self.depfile {
            build.depfile(path);
        }
        if let Some(path) = &self.stamp {
            build.stamp(path);
        }
        let bar = (io::stderr().is_terminal() && !self.quiet).then(|| ProgressBar::new(build.module_count() as u64));
        let outcome = build.run(&self.out, || bar.iter().for_each(|bar| bar.inc(1)));
        bar.iter().for_each(ProgressBar::finish_and_clear);
        outcome
    }
}

fn show(reports: &[Report]) {
    reports.iter().for_each(|report| output::report(&(report.render(output::has_color()) + "\n\n")));
}
