//! `halfshade link-names`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use clap::Args;

use crate::{Outcome, output};

const NAMES: [&str; 3] = ["glslc", "glslang", "glslangValidator"];
/// Every release of the program has this in a help text.
const MARK: &str = "halfshade, with glslc's command line.";

#[derive(Args)]
pub struct LinkNames {
    /// The folder for the names [default: the program's own]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Also replace files that are not halfshade
    #[arg(long)]
    force: bool,
}

impl LinkNames {
    pub fn run(self) -> Outcome {
        let program = env::current_exe().and_then(fs::canonicalize);
        let program = program.map_err(|error| format!("cannot find the program itself: {error}"))?;
        let folder = self.folder.unwrap_or_else(|| program.with_file_name(""));
        let failed = |path: &Path, error| format!("cannot make '{}': {error}", path.display());
        let real = fs::create_dir_all(&folder).and_then(|()| folder.canonicalize());
        let real = real.map_err(|error| failed(&folder, error))?;
        let names = NAMES.map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
        if let Some(other) = names.iter().map(|name| folder.join(name)).find(|path| !self.force && is_foreign(path)) {
            return Err(format!("'{}' is not halfshade: give --force to replace it", other.display()));
        }
        for name in names.iter().filter(|name| real.join(name) != program) {
            // The old name stays until the new one is made.
            let (path, new) = (folder.join(name), folder.join(format!(".{name}.halfshade-new")));
            _ = fs::remove_file(&new);
            let outcome = link(&program, &real, &new).and_then(|()| fs::rename(&new, &path));
            _ = fs::remove_file(&new);
            outcome.map_err(|error| failed(&path, error))?;
            output::print(format!("{}\n", path.display()))?;
        }
        Ok(0)
    }
}

/// Whether something is there that is neither a link to this program, of any release, nor a copy of it.
fn is_foreign(path: &Path) -> bool {
    let is_link = || fs::read_link(path).is_ok_and(|to| to.file_stem().is_some_and(|name| name == "halfshade"));
    let is_copy = || path.is_file() && fs::read(path).is_ok_and(|it| String::from_utf8_lossy(&it).contains(MARK));
    path.symlink_metadata().is_ok() && !is_link() && !is_copy()
}

/// A link beside the program is relative, so that their folder can move.
#[cfg(unix)]
fn link(program: &Path, folder: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(program.strip_prefix(folder).unwrap_or(program), path)
}

#[cfg(not(unix))]
fn link(program: &Path, _: &Path, path: &Path) -> io::Result<()> {
    fs::hard_link(program, path).or_else(|_| fs::copy(program, path).map(drop))
}
