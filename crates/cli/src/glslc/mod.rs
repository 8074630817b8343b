//! glslc's command line: runs what it asks for, and reports as glslc does.

mod parse;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use halfshade::dis::Style;
use halfshade::{Compiler, Diagnostic, Output, Stage};
use parse::{Command, Dependencies, Job};

use crate::arguments::Arguments;
use crate::input::{self, File};
use crate::output::{self, Destination};
use crate::{Outcome, depfile, format};

pub fn run(compiler: &mut Compiler, arguments: Arguments) -> Outcome {
    let mut command = parse::parse(arguments)?;
    if let Some(text) = &command.answer {
        return output::print(text).map(|()| 0);
    }
    require_distinct_outputs(&command)?;
    let (mut tally, mut status) = (Tally::default(), 0);
    for job in std::mem::take(&mut command.jobs) {
        status |= run_job(compiler, &mut command, &job, &mut tally).unwrap_or_else(|message| {
            output::report(&format!("glslc: error: {message}\n"));
            1
        });
    }
    output::report(&tally.summary());
    Ok(status)
}

/// `-c` names each output after its source, without the folder.
fn require_distinct_outputs(command: &Command) -> Result<(), String> {
    let mut sources = BTreeMap::new();
    for job in command.jobs.iter().filter(|_| command.jobs.len() > 1 && !command.only_preprocesses()) {
        let name = module_name(command, &job.path);
        if let Some(other) = sources.insert(name.clone(), &job.path).filter(|&other| *other != job.path) {
            let [name, first, second] = [&name, other, &job.path].map(|path| path.display());
            return Err(format!("'{name}' would be the output of both '{first}' and '{second}'"));
        }
    }
    Ok(())
}

fn run_job(compiler: &mut Compiler, command: &mut Command, job: &Job, tally: &mut Tally) -> Outcome {
    if !job.is_glsl {
        input::require_glsl(&job.path)?;
    }
    let file = File::read_or_standard_input(&job.path)?;
    let mut includer = command.includer.clone();
    let input = file.input().stage(job.stage).includer(&mut includer);
    let outcome = if command.only_preprocesses() {
        compiler
            .preprocess(input, &command.options)
            .map(|made| finish(command, job, &file, &made, made.text().into(), tally))
    } else {
        let made = compiler.compile(input, &command.options);
        made.map(|made| {
            let words = made.words();
            let product = if command.assembly {
                format::text(words, Style::SpirvDis)?.into()
            } else {
                command.format.encode(words)
            };
            finish(command, job, &file, &made, product, tally)
        })
    };
    outcome.unwrap_or_else(|error| {
        tally.report(error.diagnostics(), &file.name);
        Ok(1)
    })
}

/// Reports the warnings of a job that succeeded, and saves its results.
fn finish<T: ?Sized>(
    command: &Command,
    job: &Job,
    file: &File,
    made: &Output<T>,
    product: Vec<u8>,
    tally: &mut Tally,
) -> Outcome {
    tally.report(made.warnings(), &file.name);
    let default_path = || match (command.only_preprocesses(), command.each_file) {
        (true, _) => "-".into(),
        (false, true) => module_name(command, &job.path),
        (false, false) => "a.spv".into(),
    };
    let destination = Destination::of(&command.output.clone().unwrap_or_else(default_path));
    let included = made.included_files();
    let named = command.setting_files.iter().chain([&job.path]).map(PathBuf::as_path);
    let inputs: Vec<_> = named.chain(included.iter().map(Path::new)).collect();
    let Some(dependencies) = command.dependencies else {
        return output::save(&[(destination, product)], &inputs).map(|()| 0);
    };

    let named = command.output.clone().filter(|_| dependencies == Dependencies::Beside);
    let module = named.unwrap_or_else(|| module_name(command, &job.path));
    let target = command.rule_target.clone().map_or_else(|| depfile::target(&module), Ok)?;
    let source = (job.path != Path::new("-")).then_some(file.name.as_str());
    let rule = depfile::rule(&target, &[source.as_slice(), &included].concat())?.into_bytes();
    let depfile = command.depfile.as_deref().map(Destination::of);
    match dependencies {
        Dependencies::Only => output::save(&[(depfile.unwrap_or(destination), rule)], &inputs),
        Dependencies::Beside => {
            let depfile = depfile.unwrap_or_else(|| Destination::File(output::with_suffix(module, ".d")));
            output::save(&[(destination, product), (depfile, rule)], &inputs)
        }
    }
    .map(|()| 0)
}

/// The name that `-c` gives a module: `blur.comp.spv` for `blur.comp`, and `blur.spv` for `blur.glsl`.
fn module_name(command: &Command, source: &Path) -> PathBuf {
    let names_stage = source.extension().and_then(|extension| Stage::from_extension(extension.to_str()?)).is_some();
    let name = if names_stage { source.file_name() } else { source.file_stem() };
    output::with_suffix(name.unwrap_or_default(), if command.assembly { ".spvasm" } else { ".spv" })
}

/// How many messages the whole run has printed.
#[derive(Default)]
struct Tally {
    warnings: usize,
    errors: usize,
}

impl Tally {
    fn report(&mut self, diagnostics: &[Diagnostic], file: &str) {
        let errors = Diagnostic::count_errors(diagnostics);
        self.errors += errors;
        self.warnings += diagnostics.len() - errors;
        output::report(&diagnostics.iter().map(|diagnostic| diagnostic.line(file) + "\n").collect::<String>());
    }

    fn summary(&self) -> String {
        let counts = [(self.warnings, "warning"), (self.errors, "error")].into_iter().filter(|count| count.0 > 0);
        let parts: Vec<_> =
            counts.map(|(count, kind)| format!("{count} {kind}{}", if count > 1 { "s" } else { "" })).collect();
        if parts.is_empty() { String::new() } else { parts.join(" and ") + " generated.\n" }
    }
}
