//! The compilers and their interfaces, and how each is measured. Every measurement is a process of its own, so that
//! its peak memory is its own too.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use wait4::Wait4;

use crate::Result;

/// How often a cold run is repeated. The least time counts.
const COLD_RUNS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Plain,
    Optimized,
    Debug,
    Hlsl,
}

impl Mode {
    pub fn name(self) -> &'static str {
        ["SPIR-V", "-O", "-g", "HLSL"][self as usize]
    }

    pub fn named(name: &str) -> Result<Mode> {
        Ok([Mode::Plain, Mode::Optimized, Mode::Debug, Mode::Hlsl]
            .into_iter()
            .find(|mode| mode.name() == name)
            .ok_or("unknown mode")?)
    }
}

#[derive(Clone, Copy)]
pub struct Measure {
    pub microseconds: f64,
    pub peak_bytes: u64,
    pub output_bytes: u64,
}

#[derive(Clone)]
pub enum Way {
    /// One process a shader: the program and the arguments that come first.
    Cold(PathBuf, &'static [&'static str]),
    /// In one process: `halfshade`, `naga`, or the path of a library with libshaderc's interface.
    Warm(PathBuf),
}

#[derive(Clone)]
pub struct Contender {
    pub name: &'static str,
    pub way: Way,
}

pub struct Tools {
    build: PathBuf,
    glslang: Option<PathBuf>,
    glslc: Option<PathBuf>,
    naga: Option<PathBuf>,
    libshaderc: Option<PathBuf>,
}

fn on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path)
        .map(|folder| folder.join(format!("{name}{EXE_SUFFIX}")))
        .find(|file| file.is_file());
    if found.is_none() {
        eprintln!("`{name}` is not on PATH, so it is left out");
    }
    found
}

impl Tools {
    pub fn find(build: &Path) -> Tools {
        let (glslang, glslc, naga) = (on_path("glslang"), on_path("glslc"), on_path("naga"));
        let beside = |name: &str| {
            Some(glslc.as_ref()?.parent()?.join(format!("../lib/{DLL_PREFIX}{name}{DLL_SUFFIX}")))
                .filter(|file| file.is_file())
        };
        let libshaderc = std::env::var_os("SHADERC_LIBRARY")
            .map(PathBuf::from)
            .or_else(|| beside("shaderc_shared"))
            .or_else(|| beside("shaderc"));
        if libshaderc.is_none() {
            eprintln!("libshaderc is not beside glslc or at $SHADERC_LIBRARY, so it is left out");
        }
        Tools { build: build.to_owned(), glslang, glslc, naga, libshaderc }
    }

    /// Each of halfshade's interfaces, with the peer that it replaces.
    pub fn matches(&self, is_wgsl: bool) -> Vec<(Contender, Contender)> {
        let program = self.build.join(format!("halfshade{EXE_SUFFIX}"));
        let cold = |name, program: &PathBuf, arguments| Contender { name, way: Way::Cold(program.clone(), arguments) };
        let warm = |name, library: &Path| Contender { name, way: Way::Warm(library.to_owned()) };
        let rust = warm("Rust API", "halfshade".as_ref());
        let pairs = if is_wgsl {
            vec![
                self.naga.as_ref().map(|naga| {
                    (cold("command line", &program, &["compile"]), cold("naga", naga, &["--shader-model", "62"]))
                }),
                Some((rust, warm("naga", "naga".as_ref()))),
            ]
        } else {
            const GLSLANG: &[&str] = &["glslang", "-V", "--target-env", "vulkan1.2"];
            const GLSLC: &[&str] = &["glslc", "--target-env=vulkan1.2"];
            let library = self.build.join(format!("{DLL_PREFIX}halfshade_shaderc{DLL_SUFFIX}"));
            vec![
                self.glslang
                    .as_ref()
                    .map(|peer| (cold("command line", &program, GLSLANG), cold("glslang", peer, &GLSLANG[1..]))),
                self.glslc
                    .as_ref()
                    .map(|peer| (cold("command line", &program, GLSLC), cold("glslc", peer, &GLSLC[1..]))),
                self.libshaderc.as_ref().map(|peer| (warm("C interface", &library), warm("libshaderc", peer))),
                self.libshaderc.as_ref().map(|peer| (rust, warm("libshaderc", peer))),
            ]
        };
        pairs.into_iter().flatten().collect()
    }
}

impl Contender {
    /// What a peer is compared in.
    pub fn modes(&self) -> &'static [Mode] {
        match self.name {
            "naga" => &[Mode::Plain, Mode::Hlsl],
            "glslang" => &[Mode::Plain],
            _ => &[Mode::Plain, Mode::Optimized, Mode::Debug],
        }
    }

    /// For each file, its figures, unless it is refused.
    pub fn measure(&self, mode: Mode, files: &[PathBuf], scratch: &Path) -> Result<Vec<Option<Measure>>> {
        match &self.way {
            Way::Cold(program, arguments) => {
                files.iter().map(|file| self.cold(program, arguments, mode, file, scratch)).collect()
            }
            Way::Warm(library) => warm(library, mode, files),
        }
    }

    fn cold(
        &self,
        program: &Path,
        arguments: &[&str],
        mode: Mode,
        file: &Path,
        scratch: &Path,
    ) -> Result<Option<Measure>> {
        let output = scratch.join(if mode == Mode::Hlsl { "out.hlsl" } else { "out.spv" });
        let mut command = Command::new(program);
        command.args(arguments).arg(file).stdout(Stdio::null()).stderr(Stdio::null());
        match mode {
            _ if self.name == "naga" => command.arg(&output),
            Mode::Plain => command.arg("-o").arg(&output),
            Mode::Hlsl => command.args(["--to", "hlsl", "-o"]).arg(&output),
            Mode::Optimized | Mode::Debug => command.args([mode.name(), "-o"]).arg(&output),
        };
        let mut best = Measure { microseconds: f64::MAX, peak_bytes: 0, output_bytes: 0 };
        for _ in 0..COLD_RUNS {
            let done = command.spawn()?.wait4()?;
            if !done.status.success() {
                return Ok(None);
            }
            let microseconds = best.microseconds.min((done.rusage.utime + done.rusage.stime).as_secs_f64() * 1e6);
            best = Measure { microseconds, peak_bytes: done.rusage.maxrss, output_bytes: output.metadata()?.len() };
        }
        Ok(Some(best))
    }
}

fn warm(library: &Path, mode: Mode, files: &[PathBuf]) -> Result<Vec<Option<Measure>>> {
    let mut child = Command::new(std::env::current_exe()?)
        .arg("--warm")
        .arg(library)
        .arg(mode.name())
        .args(files)
        .stdout(Stdio::piped())
        .spawn()?;
    let mut text = String::new();
    child.stdout.take().ok_or("no pipe")?.read_to_string(&mut text)?;
    let done = child.wait4()?;
    if !done.status.success() {
        return Err(format!("the run of {} failed", library.display()).into());
    }
    let measure = |line: &str| {
        let (time, size) = line.split_once(' ')?;
        Some(Measure {
            microseconds: time.parse().ok()?,
            peak_bytes: done.rusage.maxrss,
            output_bytes: size.parse().ok()?,
        })
    };
    Ok(text.lines().map(measure).collect())
}
