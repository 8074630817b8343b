//! Installs the committed product outside the checkout, in each way that the docs give, and uses it.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::process::{cargo, output, run};
use crate::{Result, library, root};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const UNPUBLISHED: [&str; 4] = ["halfshade-testing", "halfshade-random", "halfshade-example", "xtask"];

/// The README's main job, by the program's own name and by those of the compilers that it stands in for.
fn use_program(prefix: &Path) -> Result {
    let program = |name: &str| {
        let mut command = Command::new(prefix.join("bin").join(format!("{name}{EXE_SUFFIX}")));
        command.current_dir(prefix);
        command
    };
    fs::copy(root().join("examples/scale_relu.comp"), prefix.join("scale_relu.comp"))?;
    output(program("halfshade").arg("link-names"))?;
    for (name, first) in [("halfshade", "compile"), ("glslc", "-c"), ("glslangValidator", "-V")] {
        output(program(name).args([first, "scale_relu.comp", "-DFP16_ARITHMETIC", "-o", &format!("{name}.spv")]))?;
        output(Command::new("spirv-val").arg(prefix.join(format!("{name}.spv"))))?;
    }
    output(program("halfshade").arg("build").arg(root().join("examples/shaders.toml")).args(["--out", "out"])).map(drop)
}

fn install(folder: &Path, prefix: &str, profile: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder).args([
        "install",
        "--quiet",
        "--profile",
        profile,
        "--target-dir=target",
        "--root",
        prefix,
    ]);
    command
}

fn from_packages(folder: &Path, profile: &str) -> Result {
    let mut package = cargo("package");
    package.args(["--quiet", "--workspace", "--no-verify", "--allow-dirty", "--target-dir"]).arg(folder);
    run(package.args(UNPUBLISHED.map(|name| format!("--exclude={name}"))))?;
    let mut command = install(folder, "packaged", profile);
    for entry in fs::read_dir(folder.join("package"))? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        let Some(name) = file.strip_suffix(&format!("-{VERSION}.crate")) else { continue };
        run(Command::new("tar").current_dir(folder).args(["-xzf", &format!("package/{file}")]))?;
        command.arg("--config").arg(format!("patch.crates-io.{name}.path='{name}-{VERSION}'"));
    }
    run(command.args(["--path", &format!("halfshade-cli-{VERSION}")]))?;
    use_program(&folder.join("packaged"))
}

fn from_git(folder: &Path, profile: &str) -> Result {
    let checkout = std::path::absolute(root())?.to_string_lossy().replace('\\', "/");
    let url = format!("file:///{}", checkout.trim_start_matches('/'));
    run(install(folder, "cloned", profile).args(["--locked", "--git", &url, "halfshade-cli"]))?;
    use_program(&folder.join("cloned"))
}

fn c_library(folder: &Path, profile: &str) -> Result {
    let (prefix, program) = (folder.join("c library"), folder.join("client"));
    library::install(&prefix, profile)?;
    let script = r#"eval "cc \"\$0\" ${SHADERC_INCLUDE_DIR:+-I\"\$SHADERC_INCLUDE_DIR\"} $(pkg-config --libs halfshade-shaderc) -o \"\$1\"""#;
    let mut compiler = Command::new("sh");
    compiler.args(["-c", script]).arg(root().join("crates/shaderc/tests/client.c")).arg(&program);
    run(compiler.env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig")))?;
    run(Command::new(&program).envs(["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"].map(|name| (name, prefix.join("lib")))))
}

pub fn check(profile: &str) -> Result {
    let folder = tempfile::tempdir()?;
    [from_packages, from_git, c_library].iter().try_for_each(|check| check(folder.path(), profile))?;
    println!("halfshade installs and works from its packages, from git, and as a C library");
    Ok(())
}
