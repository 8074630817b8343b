//! Builds C programs against libshaderc's own header, and runs them on the shared and on the static library.

#![cfg(target_os = "linux")]

use std::env;
use std::path::Path;
use std::process::Command;

use tempfile::TempPath;

const LIBRARIES: [&str; 2] = ["libhalfshade_shaderc.so", "libhalfshade_shaderc.a"];

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
}

fn build(source: &str, library: &str) -> TempPath {
    let program = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let mut compiler = Command::new(env::var_os("CC").unwrap_or("cc".into()));
    if let Some(include) = env::var_os("SHADERC_INCLUDE_DIR") {
        compiler.arg("-I").arg(include);
    }
    compiler.args(["-Wall", "-Werror"]).arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(source));
    // Cargo builds the libraries beside this test.
    compiler.arg(env::current_exe().unwrap().with_file_name(library));
    run(compiler.args(["-lpthread", "-ldl", "-lm", "-o"]).arg(&program));
    program
}

#[test]
#[ignore = "needs a C compiler, and shaderc/shaderc.h on its include path or under $SHADERC_INCLUDE_DIR"]
fn c_programs_run_on_both_libraries() {
    for library in LIBRARIES {
        for source in ["client.c", "threads.c"] {
            let program = build(source, library);
            run(&mut Command::new(&program));
        }
    }
}

#[test]
#[ignore = "needs the same, and valgrind"]
fn valgrind_finds_no_leak_or_error() {
    for source in ["client.c", "threads.c"] {
        let mut valgrind = Command::new("valgrind");
        valgrind.args([
            "--quiet",
            "--error-exitcode=1",
            "--leak-check=full",
            "--show-leak-kinds=all",
            "--errors-for-leak-kinds=all",
        ]);
        let program = build(source, LIBRARIES[0]);
        run(valgrind.arg(&program));
    }
}
