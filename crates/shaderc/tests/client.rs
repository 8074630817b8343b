//! Builds client.c against libshaderc's own header, and runs it on the shared and on the static library.

#![cfg(target_os = "linux")]

use std::env;
use std::process::Command;

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs a C compiler, and shaderc/shaderc.h on its include path or under $SHADERC_INCLUDE_DIR"]
fn a_c_program_runs_on_both_libraries() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("client");
    for library in ["libhalfshade_shaderc.so", "libhalfshade_shaderc.a"] {
        let mut compiler = Command::new(env::var_os("CC").unwrap_or("cc".into()));
        if let Some(include) = env::var_os("SHADERC_INCLUDE_DIR") {
            compiler.arg("-I").arg(include);
        }
        compiler.args(["-Wall", "-Werror", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client.c")]);
        // Cargo builds the libraries beside this test.
        compiler.arg(env::current_exe().unwrap().with_file_name(library));
        run(compiler.args(["-lpthread", "-ldl", "-lm", "-o"]).arg(&program));
        run(&mut Command::new(&program));
    }
}
