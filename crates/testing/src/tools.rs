//! The outside programs that judge a test: `spirv-val`, and `glslang` as a second opinion on its expectations.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output};

use halfshade::{Client, Target};
use tempfile::NamedTempFile;

use crate::Result;

fn run(command: &mut Command) -> Result<Output> {
    Ok(command.output().map_err(|error| format!("cannot run {}: {error}", command.get_program().display()))?)
}

/// Scalar block layout, and the varying texel offsets of `maintenance8`.
const OPTIONAL_FEATURES: &[&str] = &["--scalar-block-layout", "--allow-offset-texture-operand"];

fn environment(target: Target) -> String {
    match target.client {
        Client::Vulkan { minor } => format!("vulkan1.{minor}"),
        Client::OpenGl => "opengl4.5".into(),
    }
}

/// Checks a module with `spirv-val`, for a device that has the scalar block layout.
pub fn validate(module: &[u32], target: Target) -> Result {
    validate_in(module, &environment(target))
}

/// The same, for an environment by `spirv-val`'s name for it.
pub fn validate_in(module: &[u32], environment: &str) -> Result {
    validate_with(module, environment, OPTIONAL_FEATURES)
}

/// Checks a module for a device that has no optional layout feature.
pub fn validate_core(module: &[u32], target: Target) -> Result {
    validate_with(module, &environment(target), &[])
}

fn validate_with(module: &[u32], environment: &str, features: &[&str]) -> Result {
    let mut file = NamedTempFile::new()?;
    file.write_all(&module.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?;
    let output = run(Command::new("spirv-val").args(features).args(["--target-env", environment]).arg(file.path()))?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

/// glslang's module for `text`, as if that were the file at `path`, or else its messages.
pub fn glslang(
    path: &Path,
    text: &str,
    includes: &Path,
    arguments: &[String],
) -> Result<std::result::Result<Vec<u32>, String>> {
    let (folder, name) = (tempfile::tempdir()?, path.file_name().ok_or("the shader has no name")?);
    std::fs::write(folder.path().join(name), text)?;
    let includes = [includes, &path.with_file_name("")].map(|folder| format!("-I{}", folder.display()));
    let mut command = Command::new("glslang");
    command.current_dir(&folder).args(["-V", "-C", "-o", "out.spv"]).args(includes).args(arguments).arg(name);
    let output = run(&mut command)?;
    if !output.status.success() {
        return Ok(Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into()));
    }
    let bytes = std::fs::read(folder.path().join("out.spv"))?;
    Ok(Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()))
}
