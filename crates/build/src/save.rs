//! Replaces files so that each is whole at every moment, even if the process is killed.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Failure;

/// New contents wait under `.NAME` and this, until they are renamed to `NAME`.
const WAITING: &str = ".halfshade-new";

fn failed(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| format!("cannot write '{}': {error}", path.display()).into()
}

fn waiting_path(path: &Path) -> PathBuf {
    path.with_file_name(OsString::from_iter([".".as_ref(), path.file_name().unwrap_or_default(), WAITING.as_ref()]))
}

/// Makes the folder, and removes what a killed build left waiting for one of these files.
pub fn prepare<'a>(folder: &Path, names: impl Iterator<Item = &'a str>) -> Result<(), Failure> {
    let names: HashSet<&str> = names.collect();
    let sweep = || {
        fs::create_dir_all(folder)?;
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name();
            let awaited = name.to_str().and_then(|name| name.strip_prefix('.')?.strip_suffix(WAITING));
            if awaited.is_some_and(|name| names.contains(name)) {
                fs::remove_file(folder.join(name))?;
            }
        }
        Ok(())
    };
    sweep().map_err(failed(folder))
}

/// Gives a file these contents, and returns whether it had others.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<bool, Failure> {
    let attempt = || {
        let old = fs::metadata(path).ok();
        match &old {
            // A device or a pipe must not be renamed away.
            Some(old) if !old.is_file() => return fs::write(path, bytes).map(|()| true),
            Some(old) if old.len() == bytes.len() as u64 && fs::read(path)? == bytes => return Ok(false),
            _ => {}
        }
        if old.is_none() && create_whole(path, bytes).is_ok() {
            return Ok(true);
        }
        let waiting = waiting_path(path);
        let written = create_whole(&waiting, bytes).or_else(|_| fs::write(&waiting, bytes));
        written.and_then(|()| fs::rename(&waiting, path)).inspect_err(|_| _ = fs::remove_file(&waiting)).map(|()| true)
    };
    attempt().map_err(failed(path))
}

/// Writes a file that has no name until it is complete.
#[cfg(target_os = "linux")]
fn create_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::io::Write;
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

/// Makes sure of a file with this time: that of the build's start, so that a source saved meanwhile is newer.
pub fn touch(path: &Path, time: SystemTime) -> Result<(), Failure> {
    File::create(path).and_then(|file| file.set_modified(time)).map_err(failed(path))
}
