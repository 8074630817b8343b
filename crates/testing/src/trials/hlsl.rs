//! The route through HLSL: DXC must accept a shader's HLSL as DXIL, and its SPIR-V must compute the expected values.

use std::path::Path;
use std::sync::Arc;

use halfshade::{Compiler, FileIncluder, Input, Stage, Target};
use libtest_mimic::Trial;

use super::Test;
use crate::number::{Kind, Number};
use crate::{Dxc, Result, is_without_dxc};

/// The shaders that do not take this route, with the reason for each.
const EXCEPTIONS: &str = include_str!("../../../../tests/shaders/not-in-hlsl.txt");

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
        None if is_without_dxc() => Vec::new(),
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

    fn dxc_module(&self, path: &Path, text: &str, more: &str) -> Result<Vec<u32>> {
        let hlsl = self.hlsl(path, text)?;
        // The device specializes the constants that are still open in the SPIR-V.
        let fixed = self.case.job.constants.iter().filter(|(id, _)| !hlsl.contains(&format!("SPECIALIZED({id})")));
        let dxc =
            Dxc::new(&hlsl, fixed.map(|&(id, value)| format!("-DSPEC_CONSTANT_{id}={}", literal(value))).collect())?;
        let module = dxc.check_dxil().and_then(|()| dxc.spirv(u8::from(self.case.target != Target::vulkan(0)), more));
        module.map_err(|error| format!("{error}\n{hlsl}").into())
    }
}
