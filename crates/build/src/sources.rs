//! Finds the files that a group's patterns match.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use glob::Pattern;

use crate::Failure;
use crate::manifest::{Place, Value};

const WILDCARDS: [char; 3] = ['*', '?', '['];

/// Each file by its path from `root`, with `/` between the parts, and the first pattern that matches it. A pattern
/// that starts with `!` takes files out again. `folders` gains those in which a new file could match.
pub fn find<'a>(
    root: &Path,
    patterns: &[Value<'a>],
    folders: &mut BTreeSet<String>,
) -> Result<BTreeMap<String, Place<'a>>, Failure> {
    let mut files = BTreeMap::new();
    for value in patterns {
        let (text, place) = (value.text()?, &value.place);
        let (pattern, removes) = text.strip_prefix('!').map_or((text, false), |rest| (rest, true));
        let mut found = matches(root, pattern, Path::is_file).map_err(|message| place.error(message))?;
        // As in a shell. Editors keep hidden copies of the files that are open.
        let is_hidden = |path: &str| path.rsplit('/').next().is_some_and(|name| name.starts_with('.'));
        found.retain(|path| is_hidden(pattern) || !is_hidden(path));
        if found.is_empty() {
            return Err(
                place.error_with_hint(format!("`{pattern}` matches no file"), "paths start at the manifest's folder")
            );
        }
        for path in found {
            if removes { _ = files.remove(&path) } else { _ = files.entry(path).or_insert_with(|| place.clone()) }
        }
        let Some(wildcard) = pattern.find(WILDCARDS).filter(|_| !removes) else { continue };
        let first = pattern[..wildcard].rfind('/').map_or(0, |slash| slash + 1);
        for end in [first].into_iter().chain(pattern.match_indices('/').map(|it| it.0).filter(|&end| end > first)) {
            folders.extend(matches(root, &pattern[..end], Path::is_dir).map_err(|message| place.error(message))?);
        }
    }
    match patterns.last() {
        Some(last) if files.is_empty() => Err(last.place.error("the patterns with `!` leave no source")),
        _ => Ok(files),
    }
}

fn matches(root: &Path, pattern: &str, keep: fn(&Path) -> bool) -> Result<Vec<String>, String> {
    let text = |path: &Path| path.to_str().map(String::from).ok_or_else(|| format!("{path:?} is not Unicode"));
    let root =
        std::path::absolute(root.join(".")).map_err(|error| format!("cannot find the manifest's folder: {error}"))?;
    let whole = text(&PathBuf::from(Pattern::escape(&text(&root)?)).join(pattern))?;
    let mut found = Vec::new();
    for path in glob::glob(&whole).map_err(|error| format!("`{pattern}` is not a pattern: {}", error.msg))? {
        let path = path.map_err(|error| format!("cannot search '{}': {}", error.path().display(), error.error()))?;
        if keep(&path) {
            let relative: PathBuf = path.strip_prefix(&root).unwrap_or(&path).components().collect();
            found.push(text(&relative)?.replace(std::path::MAIN_SEPARATOR, "/"));
        }
    }
    Ok(found)
}
