//! `halfshade check`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use halfshade::{Compiler, Diagnostic, Location};
use serde_json::{Value, json};

use crate::shader::{Shader, show};
use crate::{Outcome, output};

#[derive(Args)]
pub struct Check {
    /// The shaders, each by itself; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// How to report
    #[arg(long, value_enum, default_value_t = MessageFormat::Human)]
    message_format: MessageFormat,
    #[command(flatten)]
    shader: Shader,
}

#[derive(Clone, Copy, ValueEnum)]
enum MessageFormat {
    /// With source lines, on standard error
    Human,
    /// One object a line, on standard output
    Json,
}

impl Check {
    pub fn run(self, compiler: &mut Compiler) -> Outcome {
        let (options, mut includer) = self.shader.settings();
        let mut status = 0;
        for path in &self.files {
            let file =
                self.shader.read(path).map_err(|message| halfshade::Error::new(halfshade::ErrorKind::Source, message));
            let name = file.as_ref().map_or_else(|_| path.to_string_lossy().into_owned(), |file| file.name.clone());
            let result = file.and_then(|file| compiler.check(self.shader.input(&file, &mut includer), &options));
            status |= i32::from(result.is_err());
            let diagnostics = result.as_ref().map_or_else(|error| error.diagnostics(), |made| made.warnings());
            match self.message_format {
                MessageFormat::Human => show(diagnostics, &name),
                MessageFormat::Json => output::print(
                    diagnostics.iter().map(|one| format!("{}\n", to_json(one, &name))).collect::<String>(),
                )?,
            }
        }
        Ok(status)
    }
}

fn to_json(diagnostic: &Diagnostic, file: &str) -> Value {
    let located = |message: &str, at: Option<&Location>| {
        json!({
            "message": message,
            "file": at.map_or(file, |at| &at.file),
            "line": at.map(|at| at.line),
            "column": at.map(|at| at.column),
            "length": at.map(|at| at.length),
        })
    };
    let mut object = located(&diagnostic.message, diagnostic.location.as_ref());
    object["severity"] = diagnostic.severity_name().into();
    object["hint"] = diagnostic.hint.clone().into();
    object["notes"] = diagnostic.notes.iter().map(|note| located(&note.message, Some(&note.location))).collect();
    object["rendered"] = diagnostic.render(false).into();
    object
}
