//! Links the release program statically where glibc allows it, since loading shared libraries would take a large
//! share of a run. `HALFSHADE_LINK=dynamic` turns this off.
//!
//! `-C target-feature=+crt-static` would do it for the whole build, which then could not make the shared C library.
//! So this gives the linker, for the program alone, a folder in which each shared library that rustc asks for is a
//! script that names the static one. A trial program is linked and run first; if that fails, nothing is changed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The libraries that Rust's standard library names on GNU/Linux, and the archives that stand for them.
const LIBRARIES: [(&str, &str); 7] = [
    ("c", "-l:libc.a -l:libgcc_eh.a -l:libgcc.a"),
    ("gcc_s", "-l:libgcc_eh.a -l:libgcc.a"),
    ("dl", "-l:libdl.a"),
    ("m", "-l:libm.a"),
    ("pthread", "-l:libpthread.a"),
    ("rt", "-l:librt.a"),
    ("util", "-l:libutil.a"),
];

/// Uses the arguments, a thread and unwinding: the parts that a wrong static link breaks.
const TRIAL: &str = "fn main() {
    assert!(std::env::args().count() == 1 && std::thread::spawn(|| panic!()).join().is_err());
}";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=HALFSHADE_LINK");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let is_native_glibc = variable("TARGET") == variable("HOST") && variable("TARGET").ends_with("-linux-gnu");
    if !is_native_glibc || variable("PROFILE") != "release" || variable("HALFSHADE_LINK") == "dynamic" {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    for (name, archives) in LIBRARIES {
        fs::write(folder.join(format!("lib{name}.so")), format!("GROUP({archives})\n"))?;
    }
    let arguments = [format!("-L{}", folder.display()), "-static".into(), "-no-pie".into()];
    if trial_runs(&folder, &arguments, variable).unwrap_or(false) {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
    Ok(())
}

fn trial_runs(folder: &Path, arguments: &[String], variable: impl Fn(&str) -> String) -> io::Result<bool> {
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, TRIAL)?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    Ok(rustc.output()?.status.success() && Command::new(&program).output()?.status.success())
}
