//! Finds the files that a group's patterns match.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use glob::{MatchOptions, Pattern};

use crate::Failure;
use crate::manifest::{Place, Value};

const WILDCARDS: [char; 3] = ['*', '?', '['];
const MAX_PATTERN: usize = 1024;
/// How many folders the wildcards of one manifest may match, and how many names they may be tried on.
const MAX_FOLDERS: usize = 100_000;
const MAX_NAMES: usize = 4_000_000;
/// A folder with one of these belongs to CMake, Ninja or Cargo. It changes in every build, so it cannot be watched.
const BUILD_MARKS: [&str; 3] = ["CMakeFiles", "build.ninja", "CACHEDIR.TAG"];

struct Entry {
    name: OsString,
    is_folder: bool,
    is_link: bool,
}

/// A path from the root that the parts of a pattern have matched so far, and whether changes in it are watched.
type Found = (PathBuf, bool);

/// The search for all the sources of one manifest.
#[derive(Default)]
pub struct Search {
    root: PathBuf,
    listings: HashMap<PathBuf, Rc<[Entry]>>,
    folder_count: usize,
    name_count: usize,
    /// The folders in which a new file could be a source, from the root.
    pub watched: BTreeSet<PathBuf>,
}

impl Search {
    pub fn new(root: &Path) -> Search {
        Search { root: Path::new(".").join(root), ..Search::default() }
    }

    /// Each file by its path from the root, with `/` between the parts, and the first pattern that matches it. A
    /// pattern that starts with `!` takes files out again.
    pub fn find<'a>(&mut self, patterns: &[Value<'a>]) -> Result<BTreeMap<String, Place<'a>>, Failure> {
        let mut files = BTreeMap::new();
        for value in patterns {
            let (text, place) = (value.text()?, &value.place);
            let (pattern, removes) = text.strip_prefix('!').map_or((text, false), |rest| (rest, true));
            let found = self.matches(pattern, !removes).map_err(|message| place.error(message))?;
            if found.is_empty() && !removes {
                let hint = "paths start at the manifest's folder";
                return Err(place.error_with_hint(format!("`{pattern}` matches no file"), hint));
            }
            for path in found {
                if removes { _ = files.remove(&path) } else { _ = files.entry(path).or_insert_with(|| place.clone()) }
            }
        }
        match patterns.last() {
            Some(last) if files.is_empty() => Err(last.place.error("the patterns with `!` leave no source")),
            _ => Ok(files),
        }
    }

    fn matches(&mut self, pattern: &str, is_watched: bool) -> Result<Vec<String>, String> {
        if pattern.len() > MAX_PATTERN {
            return Err(format!("the pattern is longer than the limit of {MAX_PATTERN} bytes"));
        }
        let mut path = PathBuf::from(pattern.replace('\\', "/"));
        if path.ends_with("**") {
            path.push("*");
        }
        let mut parts = path.components().filter(|part| *part != Component::CurDir).peekable();
        let (mut found, mut has_wildcard) = (vec![(PathBuf::new(), is_watched)], false);
        while let Some(part) = parts.next() {
            let (text, is_last) = (part.as_os_str().to_string_lossy(), parts.peek().is_none());
            let is_wildcard = matches!(part, Component::Normal(_)) && text.contains(WILDCARDS);
            has_wildcard |= is_wildcard;
            if has_wildcard {
                self.watched.extend(found.iter().filter(|it| it.1).map(|it| it.0.clone()));
            }
            if text == "**" {
                found = self.descend(found)?;
            } else if is_wildcard {
                let name =
                    Pattern::new(&text).map_err(|error| format!("`{pattern}` is not a pattern: {}", error.msg))?;
                found = self.select(found, &name, !is_last)?;
            } else {
                self.count_folders(if has_wildcard && !is_last { found.len() } else { 0 })?;
                found.iter_mut().for_each(|it| it.0.push(part));
                found.retain(
                    |it| if is_last { self.root.join(&it.0).is_file() } else { self.root.join(&it.0).is_dir() },
                );
            }
        }
        let root = path.is_absolute().then(|| std::path::absolute(&self.root).ok()).flatten().unwrap_or_default();
        let name = |(path, _): &Found| match path.strip_prefix(&root).unwrap_or(path).to_str() {
            Some(name) => Ok(name.replace(std::path::MAIN_SEPARATOR, "/")),
            None => Err(format!("the name {path:?} is not UTF-8: rename it")),
        };
        found.iter().filter(|it| !it.0.as_os_str().is_empty()).map(name).collect()
    }

    /// The folders or else the files in `folders` that have such a name.
    fn select(&mut self, folders: Vec<Found>, name: &Pattern, wants_folders: bool) -> Result<Vec<Found>, String> {
        // As in a shell. Editors keep hidden copies of the files that are open.
        let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
        let mut found = Vec::new();
        for (folder, is_watched) in folders {
            for entry in self.list(&folder)?.iter() {
                if entry.is_folder == wants_folders && name.matches_with(&entry.name.to_string_lossy(), options) {
                    self.count_folders(wants_folders.into())?;
                    found.push((folder.join(&entry.name), is_watched));
                }
            }
        }
        Ok(found)
    }

    /// The folders, and all below them that are not hidden.
    fn descend(&mut self, mut found: Vec<Found>) -> Result<Vec<Found>, String> {
        let (given, mut next, mut followed) = (found.len(), 0, HashSet::new());
        while let Some((folder, is_watched)) = found.get(next).cloned() {
            let entries = self.list(&folder)?;
            let is_build = next >= given && entries.iter().any(|it| BUILD_MARKS.iter().any(|&mark| it.name == mark));
            found[next].1 &= !is_build;
            for entry in entries.iter().filter(|it| it.is_folder && !it.name.as_encoded_bytes().starts_with(b".")) {
                let path = folder.join(&entry.name);
                let real = |path: &Path| self.root.join(path).canonicalize().unwrap_or_default();
                if entry.is_link && (real(&folder).starts_with(real(&path)) || !followed.insert(real(&path))) {
                    continue;
                }
                self.count_folders(1)?;
                found.push((path, is_watched && !is_build));
            }
            next += 1;
        }
        Ok(found)
    }

    fn list(&mut self, folder: &Path) -> Result<Rc<[Entry]>, String> {
        let entries = match self.listings.get(folder) {
            Some(entries) => entries.clone(),
            None => {
                let read = read_folder(&self.root.join(folder));
                let read = read.map_err(|error| format!("cannot search '{}': {error}", folder.display()))?;
                self.listings.entry(folder.into()).or_insert(read.into()).clone()
            }
        };
        self.count_names(entries.len()).map(|()| entries)
    }

    fn count_folders(&mut self, more: usize) -> Result<(), String> {
        self.folder_count += more;
        if self.folder_count > MAX_FOLDERS {
            return Err(format!("the wildcards match more folders than the limit of {MAX_FOLDERS}"));
        }
        Ok(())
    }

    fn count_names(&mut self, more: usize) -> Result<(), String> {
        self.name_count += more;
        if self.name_count > MAX_NAMES {
            return Err(format!("the wildcards are tried on more names than the limit of {MAX_NAMES}"));
        }
        Ok(())
    }
}

/// The files and folders in a folder, by name. A link counts as what it leads to.
fn read_folder(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let is_link = entry.file_type()?.is_symlink();
        let kind = if is_link { entry.path().metadata().map(|it| it.file_type()) } else { entry.file_type() };
        if let Some(kind) = kind.ok().filter(|kind| kind.is_dir() || kind.is_file()) {
            entries.push(Entry { name: entry.file_name(), is_folder: kind.is_dir(), is_link });
        }
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}
