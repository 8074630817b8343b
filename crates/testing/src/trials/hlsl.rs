//! The route through HLSL: DXC must accept a shader's HLSL as DXIL, and its SPIR-V must compute the expected values.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use halfshade::{Compiler, FileIncluder, Input, Stage, Target};
use libtest_mimic::Trial;

use super::Test;
use crate::Result;
use crate::number::{Kind, Number};

/// The shaders that do not take this route, with the reason for each.
const EXCEPTIONS: &str = include_str!("../../../../tests/shaders/not-in-hlsl.txt");
/// Whoever sets this has no DXC and knows it.
const WITHOUT_DXC: &str = "HALFSHADE_WITHOUT_DXC";

/// Makes DXC's SPIR-V use the wave intrinsics that DXIL uses.
const NATIVE_WAVES: &str = " -DNATIVE_WAVES -fspv-extension=KHR";

type Compile = fn(&Test, &Path, &str) -> Result<Vec<u32>>;

/// The tests of one shader, if HLSL has its stage.
pub(super) fn trials(name: &str, test: &Arc<Test>) -> Vec<Trial> {
    let stage = halfshade::stage_of_file(&test.case.path.to_string_lossy());
    if test.case.is_refused() || !matches!(stage, None | Some(Stage::Compute | Stage::Vertex | Stage::Fragment)) {
        return Vec::new();
    }
    let mut rows = EXCEPTIONS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    let (test, title) = (Arc::clone(test), format!("hlsl::{name}"));
    match rows.find(|row| name.starts_with(row.0)).map(|row| row.1.strip_prefix("error: ")) {
        Some(Some(message)) => vec![Trial::test(title, move || Ok(test.is_refused_in_hlsl(message)?))],
        Some(None) => Vec::new(),
        None if std::env::var_os(WITHOUT_DXC).is_some() => Vec::new(),
        None => {
            let mut routes: Vec<(String, Compile)> =
                vec![(title.clone(), |test, path, text| test.dxc_module(path, text, ""))];
            if test.hlsl(&test.case.path, &test.case.text).is_ok_and(|text| text.contains("NATIVE_WAVES")) {
                routes.push((title + "::native-waves", |test, path, text| test.dxc_module(path, text, NATIVE_WAVES)));
            }
            let trial = |(title, compile): (String, Compile)| {
                let test = Arc::clone(&test);
                Trial::test(title, move || Ok(test.runs_as_expected(compile).map(drop)?)).with_ignored_flag(true)
            };
            routes.into_iter().map(trial).collect()
        }
    }
}

/// A number as HLSL writes it.
fn literal(number: Number) -> String {
    match (number.kind, number.size) {
        (Kind::Float, 2) => format!("asfloat16(uint16_t({}))", number.bits),
        (Kind::Float, 4) => format!("asfloat({}u)", number.bits),
        (Kind::Float, _) => format!("{:?}L", f64::from_bits(number.bits)),
        (Kind::Signed, size) => ((number.bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)).to_string(),
        _ => number.bits.to_string(),
    }
}

fn dxc(command: &mut Command, text: &str) -> Result {
    let missing =
        |error| format!("cannot run dxc: {error}. Put it on PATH, or set {WITHOUT_DXC} to leave HLSL untested");
    let output = command.output().map_err(missing)?;
    let said = String::from_utf8_lossy(&output.stderr);
    if output.status.success() { Ok(()) } else { Err(format!("{command:?} failed: {said}\n{text}").into()) }
}

impl Test {
    fn hlsl(&self, path: &Path, text: &str) -> std::result::Result<String, halfshade::Error> {
        let (name, mut includer, mut compiler) = (path.to_string_lossy(), FileIncluder::new(), Compiler::new());
        let input = Input::new(&name, text).includer(includer.folder(&*self.includes));
        compiler.compile_hlsl(input, &self.case.options).map(|output| output.text().into())
    }

    fn is_refused_in_hlsl(&self, message: &str) -> Result {
        match self.hlsl(&self.case.path, &self.case.text) {
            Err(error) if error.diagnostics().iter().any(|one| one.message.contains(message)) => Ok(()),
            outcome => Err(format!("expected an error with {message:?}, got {outcome:?}").into()),
        }
    }

    /// Compiles each entry point as the HLSL's first lines say, and returns the SPIR-V of `main`, or else of the first.
    fn dxc_module(&self, path: &Path, text: &str, more: &str) -> Result<Vec<u32>> {
        let (hlsl, folder) = (self.hlsl(path, text)?, tempfile::tempdir()?);
        let (source, object) = (folder.path().join("shader.hlsl"), folder.path().join("shader.out"));
        std::fs::write(&source, &hlsl)?;
        let command = |arguments: &str| {
            let mut command = Command::new("dxc");
            // The device specializes the constants that are still open in the SPIR-V.
            let fixed = self.case.job.constants.iter().filter(|(id, _)| !hlsl.contains(&format!("SPECIALIZED({id})")));
            command.args(fixed.map(|&(id, value)| format!("-DSPEC_CONSTANT_{id}={}", literal(value))));
            command.args(arguments.split(' ')).arg("-Fo").arg(&object).arg(&source);
            command
        };
        let lines: Vec<&str> = hlsl.lines().map_while(|line| line.strip_prefix("// dxc ")).collect();
        lines.iter().try_for_each(|line| dxc(&mut command(line), &hlsl))?;
        let main = lines.iter().find(|line| line.split(' ').any(|word| word == "main")).or(lines.first());
        let minor = u8::from(self.case.target != Target::vulkan(0));
        let arguments =
            format!("{} -spirv -O0 -fspv-target-env=vulkan1.{minor}{more}", main.ok_or("the HLSL has no entry point")?);
        dxc(&mut command(&arguments), &hlsl)?;
        Ok(std::fs::read(&object)?.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
    }
}
