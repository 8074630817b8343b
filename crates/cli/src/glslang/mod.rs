//! glslang's command line: runs what it asks for, and reports as glslang does.

mod parse;

use std::path::{Path, PathBuf};

use halfshade::{Compiler, Diagnostic, Error, ErrorKind, Input, Limits, Stage};
use parse::Command;

use crate::arguments::Arguments;
use crate::input::{self, File};
use crate::output::{self, Destination};
use crate::{Outcome, VERSION, depfile, format, limits};

/// The release whose command line this is, in the form that build scripts look for.
const GLSLANG_VERSION: &str = "11:16.6.0";
const FAILED_COMPILE: i32 = 2;

pub fn run(compiler: &mut Compiler, arguments: Arguments) -> Outcome {
    let mut command = parse::parse(arguments)?;
    if let Some(text) = answer(&command) {
        output::print(text)?;
        if command.paths.is_empty() && !command.standard_input {
            return Ok(0);
        }
    }
    let files = read(&command)?;
    if files.is_empty() {
        return output::print(include_str!("help.txt")).map(|()| 1);
    }
    if command.preprocess {
        preprocess(compiler, &mut command, &files)
    } else {
        compile(compiler, &mut command, &files)
    }
}

/// The text that an option such as `--version` asks for.
fn answer(command: &Command) -> Option<String> {
    Some(match command.question? {
        parse::Question::Help => include_str!("help.txt").into(),
        parse::Question::Limits => limits::list(&Limits::default()),
        parse::Question::BareVersion => format!("{GLSLANG_VERSION}\n"),
        parse::Question::Version => format!(
            "Glslang Version: {GLSLANG_VERSION}\nESSL Version: 3.20\nGLSL Version: 4.60\n\
             SPIR-V Version 0x00010600, Revision 1\nThis is halfshade {VERSION}, with that glslang's command line.\n"
        ),
    })
}

fn read(command: &Command) -> Result<Vec<(Stage, File)>, String> {
    if command.standard_input {
        let stage = command.stage.ok_or("must provide -S when --stdin is given")?;
        // A file that is named as well only lends its name to messages.
        let name = command.paths.first().map_or("stdin".into(), |path| path.to_string_lossy());
        return Ok(vec![(stage, File { name: name.into(), ..File::read_or_standard_input(Path::new("-"))? })]);
    }
    let read_one = |path: &PathBuf| {
        input::require_glsl(path)?;
        let file = File::read(path)?;
        let stage = command.stage.or_else(|| halfshade::stage_of_file(&file.name));
        Ok((stage.ok_or_else(|| format!("the name '{}' tells no stage: give one with -S", file.name))?, file))
    };
    command.paths.iter().map(read_one).collect()
}

fn preprocess(compiler: &mut Compiler, command: &mut Command, files: &[(Stage, File)]) -> Outcome {
    let mut status = 0;
    for (stage, file) in files {
        match compiler.preprocess(file.input().stage(*stage).includer(&mut command.includer), &command.options) {
            Ok(made) => {
                report(command, made.warnings());
                output::print(made.text())?;
            }
            Err(error) => status = fail(command, &error)?,
        }
    }
    Ok(status)
}

/// Makes one module of each stage's files.
fn compile(compiler: &mut Compiler, command: &mut Command, files: &[(Stage, File)]) -> Outcome {
    let stages: Vec<Stage> = Stage::all().filter(|&stage| files.iter().any(|file| file.0 == stage)).collect();
    if stages.len() > 1 && command.output.is_some() {
        return Err("-o names one file, but there is a module for each stage".into());
    }
    if stages.len() > 1 && command.maps_automatically {
        return Err("--amb and --aml are not supported across stages: compile each stage by itself".into());
    }
    let mut dependencies: Vec<String> = files.iter().map(|file| file.1.name.clone()).collect();
    let (mut results, mut paths, mut status) = (Vec::new(), Vec::new(), 0);
    for stage in stages {
        let sources: Vec<_> = files.iter().filter(|file| file.0 == stage).map(|file| file.1.source()).collect();
        if !command.silent && !command.quiet {
            output::report(&sources.iter().flat_map(|source| [source.name, "\n"]).collect::<String>());
        }
        match compiler.compile(Input::linked(&sources).stage(stage).includer(&mut command.includer), &command.options) {
            Ok(made) => {
                report(command, made.warnings());
                dependencies.extend(made.included_files().into_iter().map(String::from));
                if let Some(style) = command.disassembly {
                    results.push((Destination::StandardOutput, format::text(made.words(), style)?.into()));
                }
                let path = command.output.clone().unwrap_or_else(|| output::with_suffix(stage.extension(), ".spv"));
                results.push((Destination::File(path.clone()), command.format.encode(made.words())));
                paths.push(path);
            }
            Err(error) => status = fail(command, &error)?,
        }
    }
    if status != 0 {
        return output::print("SPIR-V is not generated for failed compile or link\n").map(|()| status);
    }
    if let Some(path) = &command.depfile {
        let names: Vec<_> = dependencies.iter().map(String::as_str).collect();
        let rule = |target: &PathBuf| depfile::rule(&depfile::target(target)?, &names);
        results.push((Destination::File(path.clone()), paths.iter().map(rule).collect::<Result<String, _>>()?.into()));
    }
    let paths = if command.standard_input { &[] } else { &command.paths[..] };
    let named = command.setting_files.iter().chain(paths).map(PathBuf::as_path);
    let inputs: Vec<_> = named.chain(dependencies[files.len()..].iter().map(Path::new)).collect();
    output::save(&results, &inputs).map(|()| 0)
}

/// Reports a failure. One that is not the shader's fault is told even under `-s`.
fn fail(command: &Command, error: &Error) -> Outcome {
    if error.kind() != ErrorKind::Source {
        return Err(error.diagnostics()[0].summary());
    }
    report(command, error.diagnostics());
    Ok(FAILED_COMPILE)
}

fn report(command: &Command, diagnostics: &[Diagnostic]) {
    if command.silent || diagnostics.is_empty() {
        return;
    }
    let mut text: String = diagnostics.iter().map(|diagnostic| line(command, diagnostic)).collect();
    let errors = Diagnostic::count_errors(diagnostics);
    if errors > 0 {
        text += &format!("ERROR: {errors} compilation errors.  No code generated.\n");
    }
    output::report(&(text + "\n"));
}

fn line(command: &Command, diagnostic: &Diagnostic) -> String {
    let place = diagnostic.location.as_ref().map_or(String::new(), |at| {
        let absolute = command.absolute_paths.then(|| std::path::absolute(&at.file).ok()).flatten();
        let column = if command.columns { format!("{}:", at.column) } else { String::new() };
        format!("{}:{}:{column} ", absolute.as_deref().unwrap_or(Path::new(&at.file)).display(), at.line)
    });
    format!("{}: {place}{}\n", diagnostic.severity_name().to_ascii_uppercase(), diagnostic.summary())
}
