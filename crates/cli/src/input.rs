//! Reads the files that a command line names.

use std::io;
use std::path::Path;

use halfshade::{Input, Source};

pub struct File {
    pub name: String,
    pub text: String,
}

fn unreadable(name: &str) -> impl FnOnce(io::Error) -> String {
    move |error| format!("cannot open input file: '{name}': {error}")
}

/// The name and the bytes of a file, or of standard input for `-`.
pub fn read_bytes(path: &Path) -> Result<(String, Vec<u8>), String> {
    let (name, bytes) = match path == Path::new("-") {
        true => ("<stdin>".into(), halfshade::read_bytes(io::stdin().lock())),
        false => (path.to_string_lossy(), std::fs::File::open(path).and_then(halfshade::read_bytes)),
    };
    let bytes = bytes.map_err(unreadable(&name))?;
    Ok((name.into(), bytes))
}

impl File {
    pub fn read(path: &Path) -> Result<File, String> {
        let name = path.to_string_lossy().into_owned();
        let text = halfshade::read_file(path).map_err(unreadable(&name))?;
        Ok(File { name, text })
    }

    /// The file, or standard input for `-`.
    pub fn read_or_standard_input(path: &Path) -> Result<File, String> {
        read_bytes(path).map(|(name, bytes)| File { name, text: halfshade::decode(&bytes).into() })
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
