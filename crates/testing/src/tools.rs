//! The outside programs that judge a test: `spirv-val`, `dxc`, and `glslang` as a second opinion on its expectations.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output};

use halfshade::{Client, Target};
use tempfile::NamedTempFile;

use crate::Result;

fn run(command: &mut Command) -> Result<Output> {
    Ok(command.output().map_err(|error| format!("cannot run {}: {error}", command.get_program().display()))?)
}

/// Runs a tool, and fails with what it says if it does.
pub fn run_tool(command: &mut Command) -> Result {
    let output = run(command)?;
    let said = || format!("{}: {}", command.get_program().display(), String::from_utf8_lossy(&output.stderr)).into();
    if output.status.success() { Ok(()) } else { Err(said()) }
}

/// The words of a module's file.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// Scalar block layout, and the varying texel offsets of `maintenance8`.
const OPTIONAL_FEATURES: &[&str] = &["--scalar-block-layout", "--allow-offset-texture-operand"];

/// The name that the tools have for a target.
pub fn environment(target: Target) -> String {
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
    run_tool(Command::new("spirv-val").args(features).args(["--target-env", environment]).arg(file.path()))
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
    Ok(Ok(words(&std::fs::read(folder.path().join("out.spv"))?)))
}

/// Whether whoever runs the tests has no DXC and knows it.
pub fn is_without_dxc() -> bool {
    std::env::var_os("HALFSHADE_WITHOUT_DXC").is_some()
}

/// Compiles halfshade's HLSL as its first lines say.
pub struct Dxc<'a> {
    lines: Vec<&'a str>,
    definitions: Vec<String>,
    folder: tempfile::TempDir,
}

impl<'a> Dxc<'a> {
    pub fn new(hlsl: &'a str, definitions: Vec<String>) -> Result<Dxc<'a>> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("shader.hlsl"), hlsl)?;
        Ok(Dxc { lines: hlsl.lines().map_while(|line| line.strip_prefix("// dxc ")).collect(), definitions, folder })
    }

    fn run(&self, arguments: &str) -> Result {
        let mut command = Command::new("dxc");
        command.current_dir(&self.folder).args(&self.definitions).args(arguments.split(' '));
        run_tool(command.args(["-Fo", "shader.out", "shader.hlsl"]))
    }

    /// Compiles each entry point to DXIL.
    pub fn check_dxil(&self) -> Result {
        self.lines.iter().try_for_each(|line| self.run(line))
    }

    /// The SPIR-V of `main`, or else of the first entry point, for Vulkan 1.`minor`.
    pub fn spirv(&self, minor: u8, more: &str) -> Result<Vec<u32>> {
        let main = self.lines.iter().find(|line| line.split(' ').any(|word| word == "main")).or(self.lines.first());
        let main = main.ok_or("the HLSL has no entry point")?;
        self.run(&format!("{main} -spirv -O0 -fspv-target-env=vulkan1.{minor}{more}"))?;
        Ok(words(&std::fs::read(self.folder.path().join("shader.out"))?))
    }
}
