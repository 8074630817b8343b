//! Makes the tests of each shader: one that needs only Rust, and ignored ones that need the tools and a device.

mod hlsl;

use std::path::Path;
use std::sync::Arc;

use halfshade::{Compiler, Diagnostic, FileIncluder, Input, Optimization, Options, Severity};
use libtest_mimic::Trial;

use crate::case::{Case, Mark};
use crate::vulkan::Shaders;
use crate::{Result, contents, execute, report, tools};

/// The tests of every shader under a folder, which is also where `#include <...>` looks.
pub fn trials(folder: &Path) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for path in glob::glob(&format!("{}/**/*.*", glob::Pattern::escape(&folder.to_string_lossy())))? {
        let path = path?;
        let name = path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
        if halfshade::stage_of_file(&name).is_none() && !name.ends_with(".wgsl") {
            continue;
        }
        for case in Case::all(&path, &halfshade::read_file(&path)?).map_err(|fault| format!("{name}: {fault}"))? {
            let name = case.variant.as_ref().map_or(name.clone(), |variant| format!("{name}::{variant}"));
            let test = Arc::new(Test { case, includes: folder.into() });
            let trial = |judge: &str, check: fn(&Test) -> Result| {
                let test = Arc::clone(&test);
                Trial::test(format!("{judge}::{name}"), move || Ok(check(&test)?))
            };
            trials.push(trial("compile", Test::compiles_as_marked));
            if !test.case.is_refused() {
                trials
                    .push(trial("device", |test| test.holds_on_device(Test::halfshade_module)).with_ignored_flag(true));
            }
            if !test.case.is_refused() {
                trials.push(
                    trial("optimized", |test| test.runs_as_expected(Test::optimized_module).map(drop))
                        .with_ignored_flag(true),
                );
            }
            trials.extend(hlsl::trials(&name, &test));
            if !test.case.glslang_is_wrong && !test.case.is_wgsl() {
                trials.push(trial("glslang", Test::holds_for_glslang).with_ignored_flag(true));
            }
        }
    }
    if trials.is_empty() { Err(format!("{} has no shaders", folder.display()).into()) } else { Ok(trials) }
}

struct Test {
    case: Case,
    includes: Box<Path>,
}

impl Test {
    /// A module and its warnings.
    fn halfshade(
        &self,
        path: &Path,
        text: &str,
        options: &Options,
    ) -> std::result::Result<(Vec<u32>, Vec<Diagnostic>), halfshade::Error> {
        let (name, mut includer, mut compiler) = (path.to_string_lossy(), FileIncluder::new(), Compiler::new());
        let input = Input::new(&name, text).includer(includer.folder(&*self.includes));
        compiler.compile(input, options).map(|output| (output.words().into(), output.warnings().into()))
    }

    fn halfshade_module(&self, path: &Path, text: &str) -> Result<Vec<u32>> {
        Ok(self.halfshade(path, text, &self.case.options)?.0)
    }

    fn optimized_module(&self, path: &Path, text: &str) -> Result<Vec<u32>> {
        Ok(self.halfshade(path, text, self.case.options.clone().optimization(Optimization::Performance))?.0)
    }

    fn glslang_module(&self, path: &Path, text: &str) -> Result<Vec<u32>> {
        Ok(tools::glslang(path, text, &self.includes, &self.case.arguments)??)
    }

    fn compiles_as_marked(&self) -> Result {
        let case = &self.case;
        let diagnostics = match self.halfshade(&case.path, &case.text, &case.options) {
            Ok((module, warnings)) => contents::check(&module, &case.contents).map(|()| warnings)?,
            Err(error) if error.kind() == halfshade::ErrorKind::Source => error.diagnostics().into(),
            Err(error) => return Err(error.into()),
        };
        let is_at = |diagnostic: &Diagnostic, mark: &Mark| {
            let location = diagnostic.location.as_ref().filter(|location| Path::new(&location.file) == case.path);
            (location.map_or(0, |location| location.line), diagnostic.severity) == (mark.line, mark.severity)
        };
        let mut faults = Vec::new();
        for mark in &case.marks {
            let said: Vec<_> = diagnostics.iter().filter(|one| is_at(one, mark)).map(Diagnostic::summary).collect();
            if !said.iter().any(|summary| summary.contains(&mark.text)) {
                faults.push(format!("line {}: expected {:?} {:?}, got {said:?}", mark.line, mark.severity, mark.text));
            }
        }
        let unmarked = diagnostics.iter().filter(|one| !case.marks.iter().any(|mark| is_at(one, mark)));
        faults.extend(unmarked.map(|diagnostic| format!("unexpected {}", diagnostic.render(false))));
        report(faults)
    }

    fn holds_on_device(&self, compile: fn(&Test, &Path, &str) -> Result<Vec<u32>>) -> Result {
        contents::check(&self.runs_as_expected(compile)?, &self.case.contents)
    }

    /// Validates the modules that `compile` makes, and runs them if the test expects values. Returns the shader's own.
    fn runs_as_expected(&self, compile: fn(&Test, &Path, &str) -> Result<Vec<u32>>) -> Result<Vec<u32>> {
        let case = &self.case;
        let valid = |path: &Path, text: &str| {
            let validate = if case.is_wgsl() { tools::validate_core } else { tools::validate };
            compile(self, path, text).and_then(|module| validate(&module, case.target).map(|()| module))
        };
        let module = &valid(&case.path, &case.text)?;
        match &case.vertex_shader {
            _ if case.expectations.is_empty() => Ok(()),
            Some(path) => {
                let vertex = &valid(path, &halfshade::read_file(path)?)?;
                execute::check(case, Shaders::Graphics { vertex, fragment: module })
            }
            None if case.is_wgsl() || case.path.extension() == Some("comp".as_ref()) => {
                execute::check(case, Shaders::Compute(module))
            }
            None => Err("only a compute shader, or a fragment shader with a `vertex`, can run".into()),
        }
        .map(|()| module.clone())
    }

    fn holds_for_glslang(&self) -> Result {
        let case = &self.case;
        if !case.is_refused() {
            return self.holds_on_device(Test::glslang_module);
        }
        let faulty: Vec<u32> = case.marks.iter().filter(|m| m.severity == Severity::Error).map(|m| m.line).collect();
        let messages =
            |text: &str| tools::glslang(&case.path, text, &self.includes, &case.arguments).map(|run| run.err());
        let blames = |messages: &Option<String>, line: u32| {
            messages.as_ref().is_some_and(|messages| {
                let mut errors = messages.lines().filter(|message| message.starts_with("ERROR"));
                line == 0 || errors.any(|message| message.contains(&format!(":{line}:")))
            })
        };
        let (all, mut faults) = (messages(&case.text)?, Vec::new());
        // glslang stops at some errors, so a line that it did not reach is tried without the other faulty ones.
        for &line in faulty.iter().filter(|&&line| !blames(&all, line)) {
            let kept =
                (1..).zip(case.text.lines()).map(|(n, text)| if n != line && faulty.contains(&n) { "" } else { text });
            let alone = messages(&kept.collect::<Vec<_>>().join("\n"))?;
            if !blames(&alone, line) {
                faults.push(format!("line {line}: glslang finds no error here\n{}", alone.unwrap_or_default()));
            }
        }
        report(faults)
    }
}
