//! Sources and includes from the file system.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{FileCache, IncludeRequest, Includer, Source, decode};

/// The most bytes that [`read`] takes.
pub const MAX_FILE_SIZE: usize = 64 << 20;

/// Reads a source to its end, and [`decode`]s it.
pub fn read(reader: impl Read) -> io::Result<String> {
    // A large header is not copied, since each fresh page costs a short run as much as lexing it.
    let bytes = read_bytes(reader)?;
    match decode(&bytes) {
        Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).map_err(io::Error::other),
        text => Ok(text.into_owned()),
    }
}

/// Reads to the end, or fails past [`MAX_FILE_SIZE`].
pub fn read_bytes(reader: impl Read) -> io::Result<Vec<u8>> {
    // Most shaders fit.
    let mut bytes = Vec::with_capacity(32 << 10);
    reader.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_SIZE {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_SIZE >> 20)));
    }
    Ok(bytes)
}

/// Reads the source at a path, and [`decode`]s it.
pub fn read_file(path: impl AsRef<Path>) -> io::Result<String> {
    let path = path.as_ref();
    // Windows says no more of a folder than that access is denied.
    let explain = |error: io::Error| match error.kind() {
        ErrorKind::PermissionDenied if path.is_dir() => ErrorKind::IsADirectory.into(),
        _ => error,
    };
    read(File::open(path).map_err(explain)?)
}

/// Finds `#include "file"` beside the including file and then in a list of folders, and `#include <file>` in the list.
#[derive(Clone, Debug, Default)]
pub struct FileIncluder {
    folders: Vec<PathBuf>,
    search_outer_files: bool,
    /// The folder of each file that is being read, outermost first.
    open: Vec<PathBuf>,
    name: String,
    /// The latest file, as it came from the disk or from the cache.
    own_text: String,
    cached_text: Arc<str>,
    cache: Option<FileCache>,
}

impl FileIncluder {
    /// An includer with no folders in its list.
    pub fn new() -> FileIncluder {
        FileIncluder::default()
    }

    /// Adds a folder to the end of the list, as `-I` does.
    pub fn folder(&mut self, folder: impl Into<PathBuf>) -> &mut FileIncluder {
        self.folders.push(folder.into());
        self
    }

    /// Reads through a cache, from whose root the folders and the names of files then start.
    pub fn cache(&mut self, cache: FileCache) -> &mut FileIncluder {
        self.cache = Some(cache);
        self
    }

    /// Before the list, also looks beside the files through which the including file was reached, as glslang does.
    pub fn search_outer_files(&mut self, value: bool) -> &mut FileIncluder {
        self.search_outer_files = value;
        self
    }
}

impl Includer for FileIncluder {
    fn include(&mut self, request: IncludeRequest) -> Result<Source<'_>, String> {
        self.open.truncate(if self.search_outer_files { request.depth.saturating_sub(1) } else { 0 });
        self.open.push(Path::new(request.from).parent().unwrap_or(Path::new("")).into());
        let wanted = PathBuf::from(request.path.replace('\\', "/"));
        let beside = if request.system && wanted.is_relative() { &[] } else { &self.open[..] };
        let is_lossy = |name: &str| name.contains(char::REPLACEMENT_CHARACTER);
        for folder in beside.iter().rev().chain(&self.folders) {
            let path = folder.join(&wanted);
            let outcome = match &self.cache {
                Some(cache) => cache.read(&path).map(|text| self.cached_text = text),
                None => read_file(&path).map(|text| self.own_text = text),
            };
            match outcome {
                Ok(()) => {
                    self.name = path.to_string_lossy().into_owned();
                    return Ok(Source {
                        name: &self.name,
                        text: if self.cache.is_some() { &self.cached_text } else { &self.own_text },
                    });
                }
                Err(error) => match error.kind() {
                    // A file's name is text, and has lost the bytes that are not.
                    ErrorKind::NotFound if folder.to_str().is_some_and(is_lossy) && !folder.exists() => {
                        return Err(format!("the name of the folder {} is not UTF-8: rename it", folder.display()));
                    }
                    ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => {}
                    _ => return Err(format!("cannot read {}: {error}", path.display())),
                },
            }
        }
        Err(if request.system {
            "no include folder has it"
        } else {
            "it is neither beside this file nor in an include folder"
        }
        .into())
    }
}
