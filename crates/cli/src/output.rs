//! Writes a run's results: all of them, or none and no damage to what was there.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Where a result goes.
#[derive(Clone)]
pub enum Destination {
    StandardOutput,
    File(PathBuf),
}

impl Destination {
    /// The file, or standard output for `-`.
    pub fn of(path: &Path) -> Destination {
        if path == Path::new("-") { Destination::StandardOutput } else { Destination::File(path.into()) }
    }
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn report(text: &str) {
    if !text.is_empty() {
        _ = io::stderr().write_all(text.as_bytes());
    }
}

/// Writes to standard output.
pub fn print(text: impl AsRef<[u8]>) -> Result<(), String> {
    let mut stream = io::stdout().lock();
    let outcome = stream.write_all(text.as_ref()).and_then(|()| stream.flush());
    outcome.map_err(|error| format!("cannot write to standard output: {error}"))
}

/// Writes each result. Files that exist are replaced only when all the rest has been written.
pub fn save(results: &[(Destination, Vec<u8>)]) -> Result<(), String> {
    let failed = |path: &Path, error: io::Error| format!("cannot write output file: '{}': {error}", path.display());
    let mut drafts = Drafts(Vec::new());
    for (destination, bytes) in results {
        match destination {
            Destination::StandardOutput => print(bytes)?,
            Destination::File(path) => drafts.write(path, bytes).map_err(|error| failed(path, error))?,
        }
    }
    for (draft, path) in &drafts.0 {
        fs::rename(draft, path).map_err(|error| failed(path, error))?;
    }
    drafts.0.clear();
    Ok(())
}

/// Temporary files, each with the path that it is meant for. Dropping removes them.
struct Drafts(Vec<(PathBuf, PathBuf)>);

impl Drafts {
    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        match fs::symlink_metadata(path) {
            // A device, a pipe or a link such as /dev/stdout must stay what it is.
            Ok(metadata) if !metadata.is_file() => return fs::write(path, bytes),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let draft = path.with_file_name(format!(".halfshade-{}-{}", std::process::id(), self.0.len()));
        let mut file = File::create_new(&draft)?;
        self.0.push((draft, path.into()));
        file.write_all(bytes)
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        for (draft, _) in &self.0 {
            _ = fs::remove_file(draft);
        }
    }
}

/// A path with more text at its end.
pub fn with_suffix(path: impl Into<PathBuf>, suffix: &str) -> PathBuf {
    let mut path = path.into();
    path.as_mut_os_string().push(suffix);
    path
}
