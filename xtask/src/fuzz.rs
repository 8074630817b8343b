//! Seeds a fuzz target's corpus, runs it, and has `spirv-val` check the modules of the inputs that it has collected.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, root};

/// The largest input. Fuzzing is faster on small ones, and tests cover the limits.
const MAX_LENGTH: usize = 12_000;
const STAGES: &str = "vert tesc tese geom frag comp task mesh rgen rint rahit rchit rmiss rcall";

fn files(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy()));
    Ok(glob::glob(&pattern)?.collect::<std::result::Result<_, _>>()?)
}

/// The inputs that a file gives a target.
fn seeds(target: &str, path: &Path) -> Result<Vec<Vec<u8>>> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let is_glsl = STAGES.split(' ').any(|stage| stage == extension);
    Ok(match (target, &*extension) {
        ("glsl", _) if is_glsl => vec![[fs::read(path)?, format!("\n//{extension}").into()].concat()],
        ("preprocessor", _) if is_glsl => vec![fs::read(path)?],
        ("wgsl", "wgsl") | ("spirv", "spv") | ("manifest", "toml") => vec![fs::read(path)?],
        ("manifest", "md") => {
            let text = fs::read_to_string(path)?;
            text.split("```toml").skip(1).filter_map(|block| Some(block.split_once("```")?.0.into())).collect()
        }
        _ => Vec::new(),
    })
}

fn cargo_fuzz(target: &str, flags: &[String]) -> Command {
    let mut command = Command::new("cargo");
    // The product has no `unsafe` on these paths, so a sanitizer would only slow it down.
    command.current_dir(root()).args(["+nightly", "fuzz", "run", "--sanitizer=none", "--codegen-units=16", target]);
    command
        .args([
            "--",
            "-timeout=10",
            "-entropic_scale_per_exec_time=1",
            "-rss_limit_mb=2048",
            &format!("-max_len={MAX_LENGTH}"),
        ])
        .args(flags);
    command
}

fn validate(target: &str) -> Result {
    let (folder, mut invalid) = (root().join("fuzz/target/modules").join(target), 0);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder)?;
    if !cargo_fuzz(target, &["-runs=0".into()]).env("HALFSHADE_FUZZ_MODULES", &folder).status()?.success() {
        return Err("the corpus has a finding".into());
    }
    let (modules, mut seen) = (files(&folder, "*.spv")?, std::collections::HashSet::new());
    for module in &modules {
        let name = module.file_stem().unwrap_or_default().to_string_lossy();
        let environment = name.rsplit('-').next().unwrap_or_default();
        if !seen.insert(fs::read(module)?) {
            continue;
        }
        let mut command = Command::new("spirv-val");
        if target == "glsl" {
            command.args([
                "--scalar-block-layout",
                "--workgroup-scalar-block-layout",
                "--allow-offset-texture-operand",
            ]);
        }
        let output = command.args(["--target-env", environment]).arg(module).output()?;
        if !output.status.success() {
            println!("{}: {}", module.display(), String::from_utf8_lossy(&output.stderr).trim());
            invalid += 1;
        }
    }
    println!("{invalid} of {} different modules are invalid", seen.len());
    if invalid == 0 { Ok(()) } else { Err("spirv-val refuses some modules".into()) }
}

pub fn run(target: &str, seconds: &str, folders: &[&str]) -> Result {
    let corpus = root().join("fuzz/corpus").join(target);
    fs::create_dir_all(&corpus)?;
    let own = ["tests", "examples", "bench/shaders", "docs"].map(|folder| root().join(folder));
    for (index, folder) in own.into_iter().chain(folders.iter().map(PathBuf::from)).enumerate() {
        for (number, path) in files(&folder, "**/*.*")?.iter().filter(|path| path.is_file()).enumerate() {
            for (part, seed) in seeds(target, path)?.iter().filter(|seed| seed.len() <= MAX_LENGTH).enumerate() {
                fs::write(corpus.join(format!("seed-{index}-{number}-{part}")), seed)?;
            }
        }
    }
    let seconds: u32 = seconds.parse()?;
    if seconds > 0 && !cargo_fuzz(target, &[format!("-max_total_time={seconds}")]).status()?.success() {
        return Err("the fuzzer has a finding, in fuzz/artifacts".into());
    }
    if matches!(target, "glsl" | "wgsl") { validate(target) } else { Ok(()) }
}
