//! Replaces a build's files: all of them or none, and so that each is whole even if the process is killed.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{Failure, parallel};

/// New contents wait under `.NAME` and this, until they are renamed to `NAME`.
const WAITING: &str = ".halfshade-new";
/// The most bytes that file systems allow in a name.
const MAX_NAME: usize = 255;
/// As on Linux.
const MAX_LINKS: usize = 40;

/// Whether a path is a name of standard output. Opening it anew would lose its place in a file.
pub fn is_standard_output(path: &Path) -> bool {
    cfg!(unix) && ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
}

/// All that a build writes, and what it must not write over.
pub struct Files<'a> {
    pub folder: &'a Path,
    pub names: Vec<&'a str>,
    pub depfile: Option<(&'a Path, String)>,
    /// With the time of the build's start, so that a source saved meanwhile is newer.
    pub stamp: Option<(&'a Path, SystemTime)>,
    pub inputs: &'a [PathBuf],
}

/// How far a file is when all have been written once.
enum Staged {
    Unchanged,
    /// There was no file, so a failure only has to remove it.
    Created,
    Waiting,
    /// A device or a pipe, which must not be renamed away.
    Device(Vec<u8>),
}

impl Files<'_> {
    /// Gives each of `names` its contents, and returns how many had others.
    pub fn save(&self, threads: NonZero<usize>, contents: impl Fn(usize) -> Vec<u8> + Sync) -> Result<usize, Failure> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let new_folders: Vec<_> = self.folder.ancestors().take_while(is_missing).collect();
        let outcome = self.places().and_then(|places| self.write(&places, threads, contents));
        for folder in new_folders.iter().filter(|_| outcome.is_err()) {
            _ = fs::remove_dir(folder);
        }
        outcome
    }

    /// The path of each file as the user gave it: the outputs, the depfile and the stamp.
    fn given(&self, index: usize) -> PathBuf {
        let mut others = self.depfile.iter().map(|it| it.0).chain(self.stamp.map(|it| it.0));
        match self.names.get(index) {
            Some(name) => self.folder.join(name),
            None => others.nth(index - self.names.len()).unwrap_or(self.folder).into(),
        }
    }

    fn failed(&self, index: usize, reason: impl std::fmt::Display) -> Failure {
        format!("cannot write '{}': {reason}", self.given(index).display()).into()
    }

    /// Where each file really is. No two may be in one place, and none in that of an input.
    fn places(&self) -> Result<Vec<PathBuf>, Failure> {
        let prepared = self.prepare().map_err(|error| format!("cannot write '{}': {error}", self.folder.display()));
        let (folder, links) = prepared?;
        let count = self.names.len() + usize::from(self.depfile.is_some()) + usize::from(self.stamp.is_some());
        let place = |index| match self.names.get(index) {
            Some(name) if !links.contains(OsStr::new(name)) => Ok(folder.join(name)),
            _ => resolve(&self.given(index)).map_err(|error| self.failed(index, error)),
        };
        let places = (0..count).map(place).collect::<Result<Vec<_>, _>>()?;
        let inputs: Vec<_> = self.inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut taken: HashMap<_, _> = inputs.iter().map(|path| (path.as_os_str(), "an input")).collect();
        for (index, place) in places.iter().enumerate() {
            if let Some(other) = taken.insert(place.as_os_str(), "another output").filter(|_| !is_device(place)) {
                return Err(self.failed(index, format!("it is also {other} of the build")));
            }
        }
        Ok(places)
    }

    /// Makes the folder, and removes what a killed build left waiting. Returns its real path and the links in it.
    fn prepare(&self) -> io::Result<(PathBuf, HashSet<OsString>)> {
        fs::create_dir_all(self.folder)?;
        let (mut links, mut left) = (HashSet::new(), HashSet::new());
        for entry in fs::read_dir(self.folder)? {
            let entry = entry?;
            if entry.file_type()?.is_symlink() {
                links.insert(entry.file_name());
            } else if entry.file_name().as_encoded_bytes().ends_with(WAITING.as_bytes()) {
                left.insert(entry.path());
            }
        }
        if !left.is_empty() {
            let awaited = self.names.iter().map(|name| waiting_path(&self.folder.join(name)));
            awaited.filter(|path| left.contains(path)).try_for_each(fs::remove_file)?;
        }
        Ok((self.folder.canonicalize()?, links))
    }

    fn write(
        &self,
        places: &[PathBuf],
        threads: NonZero<usize>,
        contents: impl Fn(usize) -> Vec<u8> + Sync,
    ) -> Result<usize, Failure> {
        let count = places.len() - usize::from(self.stamp.is_some());
        let staged = parallel::map(threads, count, |(): &mut (), index| match &self.depfile {
            Some((_, rule)) if index == self.names.len() => stage(&places[index], rule.clone().into()),
            _ => stage(&places[index], contents(index)),
        });
        let outcome = self.commit(places, &staged, threads);
        if outcome.is_err() {
            for (index, place) in places.iter().enumerate() {
                match staged.get(index) {
                    Some(Ok(Staged::Created)) => _ = fs::remove_file(place),
                    Some(Ok(Staged::Unchanged | Staged::Device(_))) => {}
                    _ => _ = fs::remove_file(waiting_path(place)),
                }
            }
        }
        outcome.map(|()| staged[..self.names.len()].iter().filter(|it| !matches!(it, Ok(Staged::Unchanged))).count())
    }

    /// Does all else that can fail, and then renames.
    fn commit(
        &self,
        places: &[PathBuf],
        staged: &[io::Result<Staged>],
        threads: NonZero<usize>,
    ) -> Result<(), Failure> {
        let staged = staged.iter().zip(0..).map(|(it, index)| it.as_ref().map_err(|error| self.failed(index, error)));
        let staged = staged.collect::<Result<Vec<_>, _>>()?;
        let last = places.len() - 1;
        let stamp = self.stamp.map(|(_, time)| stage_stamp(&places[last], time)).transpose();
        let stamp = stamp.map_err(|error| self.failed(last, error))?;
        let mut waiting = Vec::new();
        for (index, staged) in staged.into_iter().enumerate() {
            match staged {
                Staged::Device(bytes) => send(&places[index], bytes).map_err(|error| self.failed(index, error))?,
                Staged::Waiting => waiting.push(index),
                Staged::Unchanged | Staged::Created => {}
            }
        }
        let rename = |(): &mut (), at: usize| {
            let place = &places[waiting[at]];
            fs::rename(waiting_path(place), place).map_err(|error| self.failed(waiting[at], error))
        };
        parallel::map(threads, waiting.len(), rename).into_iter().collect::<Result<(), _>>()?;
        stamp.map_or(Ok(()), |touch| touch().map_err(|error| self.failed(last, error)))
    }
}

fn is_device(path: &Path) -> bool {
    is_standard_output(path) || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// A path without links, whether or not there is a file at its end.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    if is_device(&path) {
        return Ok(path);
    }
    for _ in 0..MAX_LINKS {
        let folder = Path::new(".").join(path.parent().unwrap_or(&path));
        match (fs::read_link(&path), path.file_name()) {
            (Ok(target), _) => path = folder.join(target),
            (Err(_), Some(name)) => return Ok(folder.canonicalize()?.join(name)),
            (Err(_), None) => return Err(io::ErrorKind::IsADirectory.into()),
        }
    }
    Err(io::Error::other("its symbolic links go in a circle"))
}

fn waiting_path(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default();
    if ".".len() + name.len() + WAITING.len() > MAX_NAME {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(name);
        return path.with_file_name(format!(".{hash:016x}{WAITING}"));
    }
    path.with_file_name(OsString::from_iter([".".as_ref(), name, WAITING.as_ref()]))
}

/// Writes the new contents without touching any old ones.
fn stage(path: &Path, bytes: Vec<u8>) -> io::Result<Staged> {
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() || is_standard_output(path) => return Ok(Staged::Device(bytes)),
        Ok(old) if old.len() == bytes.len() as u64 && fs::read(path)? == bytes => return Ok(Staged::Unchanged),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        Err(_) if create_whole(path, &bytes).is_ok() => return Ok(Staged::Created),
        _ => {}
    }
    let waiting = waiting_path(path);
    create_whole(&waiting, &bytes).or_else(|_| fs::write(&waiting, &bytes)).map(|()| Staged::Waiting)
}

fn send(device: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_standard_output(device) {
        return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
    }
    fs::write(device, bytes)
}

/// Makes sure that the stamp can be written, and returns what touches it. Until then a new one must not be seen.
fn stage_stamp(path: &Path, time: SystemTime) -> io::Result<impl FnOnce() -> io::Result<()>> {
    let waiting = (!path.exists()).then(|| waiting_path(path));
    let file = File::options().write(true).create(true).truncate(false).open(waiting.as_deref().unwrap_or(path))?;
    Ok(move || file.set_modified(time).and_then(|()| waiting.map_or(Ok(()), |waiting| fs::rename(waiting, path))))
}

/// Writes a file that has no name until it is complete.
#[cfg(target_os = "linux")]
fn create_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?);
    file.write_all(bytes)?;
    // Linking by the descriptor is quicker, and before Linux 6.10 takes a privilege.
    rustix::fs::linkat(&file, "", CWD, path, AtFlags::EMPTY_PATH).or_else(|_| {
        rustix::fs::linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, path, AtFlags::SYMLINK_FOLLOW)
    })?;
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn create_whole(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
