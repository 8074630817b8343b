//! The rules of `--depfile` and `-M`.

use std::path::Path;

use halfshade_build::depfile;

use crate::output;

/// One rule, with a warning for each name that a build system would misread. `target` is already in Make's syntax.
pub fn rule(target: &str, files: &[&str]) -> Result<String, String> {
    warn(files);
    depfile::rule(target, files.iter().copied())
}

/// A file as the target of a rule.
pub fn target(path: &Path) -> Result<String, String> {
    let name = path.to_string_lossy();
    warn(&[&name]);
    depfile::escape(&name)
}

fn warn(names: &[&str]) {
    for message in depfile::warnings(names.iter().copied()) {
        output::report(&format!("warning: {message}\n"));
    }
}
