//! Source files that many compilations share, each read once.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::read_file;

type Text = Result<Arc<str>, Arc<io::Error>>;

/// Reads each file once, for any number of threads. Clones share their contents.
#[derive(Clone, Debug)]
pub struct FileCache {
    root: PathBuf,
    files: Arc<Mutex<Files>>,
}

#[derive(Debug, Default)]
struct Files {
    by_name: BTreeMap<PathBuf, Text>,
    /// One file may have many names.
    by_identity: BTreeMap<PathBuf, Text>,
}

impl FileCache {
    /// A cache in which relative paths start at `root`.
    pub fn new(root: impl Into<PathBuf>) -> FileCache {
        FileCache { root: root.into(), files: Arc::default() }
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The text of a file, as [`read_file`] gave it the first time.
    pub fn read(&self, path: &Path) -> io::Result<Arc<str>> {
        let Files { by_name, by_identity } = &mut *self.files();
        let text = by_name.entry(path.into()).or_insert_with(|| {
            let whole = self.root.join(path);
            let read = || read_file(&whole).map(Arc::from).map_err(Arc::new);
            by_identity.entry(whole.canonicalize().unwrap_or(whole.clone())).or_insert_with(read).clone()
        });
        text.clone().map_err(|error| io::Error::new(error.kind(), error))
    }

    /// The paths that have been read, sorted, each behind the root.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.files().by_name.iter().filter(|file| file.1.is_ok()).map(|file| self.root.join(file.0)).collect()
    }
}
