//! Errors and warnings, each with the shaders and variants that have it.

use std::fmt;

use halfshade::{Diagnostic, Severity};

/// A fault in an included file can be that of every shader.
const MAX_SHADERS_SHOWN: usize = 8;

/// One error or warning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// As the first variant that has it shows it.
    pub diagnostic: Diagnostic,
    /// The sources that have it, each with the names of the variants. Empty for a fault of the manifest or a file.
    pub shaders: Vec<(String, Vec<String>)>,
}

impl Report {
    /// A warning about the manifest or a file.
    pub(crate) fn warning(mut diagnostic: Diagnostic) -> Report {
        diagnostic.severity = Severity::Warning;
        Report { diagnostic, shaders: Vec::new() }
    }

    /// The diagnostic with its source lines, and then the variants. `color` adds a terminal's escape codes.
    pub fn render(&self, color: bool) -> String {
        let mut text = self.diagnostic.render(color);
        for (source, variants) in self.shaders.iter().take(MAX_SHADERS_SHOWN) {
            text += &format!("\n  in {source}");
            if variants.iter().any(|name| !name.is_empty()) {
                text += &format!(", as {}", variants.join(", "));
            }
        }
        if self.shaders.len() > MAX_SHADERS_SHOWN {
            text += &format!("\n  and in {} more shaders", self.shaders.len() - MAX_SHADERS_SHOWN);
        }
        text
    }
}

/// A build that failed. `Debug` shows what `Display` does, so a build script can return it from `main`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Failure {
    /// At least one error, and any warnings.
    pub reports: Vec<Report>,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure { reports: vec![Report { diagnostic, shaders: Vec::new() }] }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Failure {
        Diagnostic::error(message).into()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.reports.iter().map(|report| report.render(false)).collect::<Vec<_>>().join("\n\n"))
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Failure {}
