//! `cargo xtask bench`: halfshade beside its peers, in one run. docs/performance.md describes the method.

mod contenders;
mod report;
mod warm;
mod workloads;

use std::path::{Path, PathBuf};

use contenders::{Measure, Mode, Tools};
use report::Row;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: cargo xtask bench [--chart FILE.svg] [FOLDER]";

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--warm", library, mode, files @ ..] => warm::run(library, Mode::named(mode)?, files),
        [build, "--chart", chart, folder @ ..] if folder.len() < 2 => {
            run(build.as_ref(), folder.first(), Some(chart.as_ref()))
        }
        [build, folder @ ..] if folder.len() < 2 && folder.iter().all(|folder| !folder.starts_with('-')) => {
            run(build.as_ref(), folder.first(), None)
        }
        _ => Err(USAGE.into()),
    }
}

/// `build` is the folder with the release build of the program and the C library.
fn run(build: &Path, folder: Option<&&str>, chart: Option<&Path>) -> Result {
    let (tools, scratch) = (Tools::find(build), tempfile::tempdir()?);
    let workloads = match folder {
        Some(folder) => workloads::in_folder(folder, &PathBuf::from(folder))?,
        None => workloads::own(scratch.path())?,
    };
    let mut rows = Vec::new();
    for workload in &workloads {
        for (ours, peer) in tools.matches(workload.is_wgsl) {
            for &mode in peer.modes() {
                let measure =
                    |contender: &contenders::Contender| contender.measure(mode, &workload.files, scratch.path());
                // A shader that either side refuses counts for neither.
                let pairs: Vec<(Measure, Measure)> =
                    measure(&ours)?.into_iter().zip(measure(&peer)?).filter_map(|(a, b)| a.zip(b)).collect();
                rows.extend((!pairs.is_empty()).then(|| Row::new(&workload.name, &ours, &peer, mode, &pairs)));
            }
        }
    }
    print!("{}", report::tables(&rows));
    chart.map_or(Ok(()), |path| Ok(std::fs::write(path, report::chart(&rows))?))
}
