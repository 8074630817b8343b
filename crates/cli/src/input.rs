//! Reads the files that a command line names.

use std::io;
use std::path::Path;

use halfshade::{Input, Source};

pub struct File {
    pub name: String,
    pub text: String,
}

impl File {
    pub fn read(path: &Path) -> Result<File, String> {
        File::new(path.to_string_lossy().into_owned(), halfshade::read_file(path))
    }

    /// Standard input, under the name that messages give it.
    pub fn standard_input(name: &str) -> Result<File, String> {
        File::new(name.into(), halfshade::read(io::stdin().lock()))
    }

    /// The file, or standard input for `-`.
    pub fn read_or_standard_input(path: &Path) -> Result<File, String> {
        if path == Path::new("-") { File::standard_input("<stdin>") } else { File::read(path) }
    }

    fn new(name: String, text: io::Result<String>) -> Result<File, String> {
        let text = text.map_err(|error| format!("cannot open input file: '{name}': {error}"))?;
        Ok(File { name, text })
    }

    pub fn source(&self) -> Source<'_> {
        Source { name: &self.name, text: &self.text }
    }

    pub fn input(&self) -> Input<'_> {
        Input::new(&self.name, &self.text)
    }
}

/// Refuses a file whose extension says that it is not GLSL.
pub fn require_glsl(path: &Path) -> Result<(), String> {
    let language = match path.extension().and_then(|extension| extension.to_str()) {
        Some("hlsl") => "HLSL",
        Some("wgsl") => "WGSL",
        Some("spvasm") => "SPIR-V assembly",
        _ => return Ok(()),
    };
    Err(format!("'{}': {language} input is not supported", path.display()))
}
