//! The `halfshade` program: picks its command line by its own name or its first argument.

mod arguments;
mod commands;
mod depfile;
mod format;
mod glslang;
mod glslc;
mod input;
mod limits;
mod output;
mod registers;
mod shader;

use std::ffi::{OsStr, OsString};
use std::path::Path;

use arguments::Arguments;
use halfshade::Compiler;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// An exit status, or a fault of the command line or of a file, for the caller to print.
type Outcome = Result<i32, String>;

/// A command line of another compiler, and what precedes a message about it.
type Mode = (fn(&mut Compiler, Arguments) -> Outcome, &'static str);

fn compatible_mode(name: &OsStr) -> Option<Mode> {
    let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
    if is("glslang") || is("glslangValidator") {
        Some((glslang::run, "glslang: Error"))
    } else {
        is("glslc").then_some((glslc::run, "glslc: error"))
    }
}

fn main() {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let by_name = words.first().and_then(|path| compatible_mode(Path::new(path).file_stem()?)).map(|mode| (mode, 1));
    let mut compiler = Compiler::new();
    let (outcome, prefix) = match by_name.or_else(|| Some((compatible_mode(words.get(1)?)?, 2))) {
        Some(((run, prefix), used)) => {
            words.drain(..used);
            (Arguments::new(words).and_then(|arguments| run(&mut compiler, arguments)), prefix)
        }
        None => (commands::run(&mut compiler, words), "error"),
    };
    // Leaving from here spares the time to free the compiler's memory.
    std::process::exit(outcome.unwrap_or_else(|message| {
        output::report(&format!("{prefix}: {message}\n"));
        1
    }))
}
