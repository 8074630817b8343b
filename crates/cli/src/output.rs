//! Writes a run's results: all of them, or none and no damage to what was there.

use std::fs::{self, File, Metadata};
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// The first bytes of a SPIR-V module.
const MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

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

/// Whether messages may have a terminal's colours.
pub fn has_color() -> bool {
    io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes to standard output.
pub fn print(text: impl AsRef<[u8]>) -> Result<(), String> {
    print_with(|stream| stream.write_all(text.as_ref()))
}

pub fn print_with(write: impl FnOnce(&mut io::StdoutLock) -> io::Result<()>) -> Result<(), String> {
    let mut stream = io::stdout().lock();
    let outcome = write(&mut stream).and_then(|()| stream.flush());
    outcome.map_err(|error| format!("cannot write to standard output: {error}"))
}

/// Writes each result. If one fails, or would overwrite another or one of `inputs`, the files are put back as they were.
///
/// A file is overwritten where it is: that keeps its links and permissions, and renaming a new file over it would
/// add a quarter to the time of a small run.
pub fn save(results: &[(Destination, Vec<u8>)], inputs: &[&Path]) -> Result<(), String> {
    let failed = |path: &Path, error: io::Error| format!("cannot write output file: '{}': {error}", path.display());
    let mut changes = Vec::new();
    let written = results.iter().try_for_each(|(destination, bytes)| match destination {
        Destination::StandardOutput => print(bytes),
        Destination::File(path) if halfshade_build::is_standard_output(path) => print(bytes),
        Destination::File(path) => write(path, bytes, inputs, &mut changes).map_err(|error| failed(path, error)),
    });
    let outcome = written.and_then(|()| {
        changes.iter().try_for_each(|change| change.finish().map_err(|error| failed(change.path, error)))
    });
    if outcome.is_err() {
        for change in changes.iter_mut().rev() {
            _ = change.undo();
        }
    }
    outcome
}

/// A file that is being written, and what it takes to put it back.
struct Change<'a> {
    path: &'a Path,
    file: File,
    length: u64,
    /// `None` if there was no file.
    old_length: Option<u64>,
    overwritten: Vec<u8>,
}

/// What all names of one file have in common.
#[cfg(unix)]
fn identity(_: &Path, metadata: &Metadata) -> impl PartialEq + use<> {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

#[cfg(not(unix))]
fn identity(path: &Path, _: &Metadata) -> impl PartialEq + use<> {
    path.canonicalize().unwrap_or(path.into())
}

fn write<'a>(path: &'a Path, bytes: &[u8], inputs: &[&Path], changes: &mut Vec<Change<'a>>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A device or a pipe has no contents to keep.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let old_length = old.as_ref().map(Metadata::len);
    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    let length = bytes.len() as u64;
    let mut overwritten = vec![0; length.min(old_length.unwrap_or(0)) as usize];
    if !overwritten.is_empty() {
        file.read_exact(&mut overwritten)?;
        file.rewind()?;
    }
    if let Some(old) = old {
        let is_same = |other: &Path| fs::metadata(other).is_ok_and(|it| identity(other, &it) == identity(path, &old));
        if changes.iter().any(|change| is_same(change.path)) {
            return Err(io::Error::other("it is also another output"));
        }
        // No module is compiled from a module, which spares the usual run a look at its inputs.
        let renews_module = overwritten.starts_with(&MAGIC) && bytes.starts_with(&MAGIC);
        if !renews_module && inputs.iter().any(|input| is_same(input)) {
            return Err(io::Error::other("it is also an input"));
        }
    }
    let outcome = file.write_all(bytes);
    changes.push(Change { path, file, length, old_length, overwritten });
    outcome
}

impl Change<'_> {
    /// Cuts off what is left of a longer file.
    fn finish(&self) -> io::Result<()> {
        if self.old_length > Some(self.length) { self.file.set_len(self.length) } else { Ok(()) }
    }

    /// Needs no space on the disk that the file does not have already.
    fn undo(&mut self) -> io::Result<()> {
        let Some(old_length) = self.old_length else { return fs::remove_file(fs::canonicalize(self.path)?) };
        self.file.set_len(old_length)?;
        self.file.rewind()?;
        self.file.write_all(&self.overwritten)
    }
}

/// A path with more text at its end.
pub fn with_suffix(path: impl Into<PathBuf>, suffix: &str) -> PathBuf {
    let mut path = path.into();
    path.as_mut_os_string().push(suffix);
    path
}
