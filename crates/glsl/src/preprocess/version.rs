//! `#version`, and which versions each target and stage allows.

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::source::Span;
use halfshade_ir::{Stage, Target};

use super::directive::Keyword;
use super::{Preprocessor, scan};
use crate::options::{Profile, Version};
use crate::token::Kind;

/// Why a version cannot be compiled, if it cannot.
fn refusal(version: Version, stage: Stage, target: Target) -> Option<String> {
    let es = version.profile == Profile::Es;
    let for_target = match es {
        true => 310,
        false if target.is_vulkan() => 140,
        false => 330,
    };
    let (for_desktop, for_es) = match stage {
        Stage::Vertex | Stage::Fragment => (0, Some(0)),
        Stage::TessControl | Stage::TessEvaluation | Stage::Geometry => (150, Some(310)),
        Stage::Compute => (420, Some(310)),
        Stage::Task | Stage::Mesh => (450, Some(320)),
        _ => (460, None),
    };
    let suffix = if es { " es" } else { "" };
    match if es { for_es } else { Some(for_desktop) } {
        _ if version.profile == Profile::Compatibility && target.is_vulkan() => {
            Some("Vulkan has no compatibility profile".into())
        }
        _ if version.number < for_target => Some(format!("SPIR-V needs `#version {for_target}{suffix}` or later")),
        Some(least) if version.number >= least => None,
        Some(least) => Some(format!("{} shaders need `#version {least}{suffix}` or later", stage.name())),
        None => Some(format!("{} shaders need `#version {for_desktop}`", stage.name())),
    }
}

impl Preprocessor {
    /// Reads the `#version` line that a file starts with.
    pub(super) fn read_version(&mut self, stage: Stage, forced: Option<Version>) {
        let line = self.version_line();
        let span = line.as_ref().map_or(Span::between(self.file_start, self.file_start), |line| line.0);
        self.version = match (forced, line) {
            (Some(version), _) | (None, Some((_, Ok(version)))) => version,
            (None, Some((_, Err(message)))) => return self.fail(span, message),
            // A fragment of a shader can be preprocessed, though not compiled.
            (None, None) if self.listing.is_some() => {
                return self.version = Version { number: 110, profile: Profile::Core };
            }
            (None, None) => return self.refuse_unversioned(),
        };
        if self.listing.is_some() {
            let profile = match self.version {
                Version { profile: Profile::Es, number: 300.. } => " es",
                Version { profile: Profile::Compatibility, .. } => " compatibility",
                _ => "",
            };
            self.keep_line(span, format!("#version {}{profile}", self.version.number));
        } else if let Some(message) = refusal(self.version, stage, self.target) {
            self.fail(span, message);
        }
    }

    fn version_line(&mut self) -> Option<(Span, Result<Version, String>)> {
        let hash = self.first_token;
        if self.sources.text().as_bytes()[hash] != b'#' {
            return None;
        }
        let (Keyword::Version, span) = self.directive_keyword(hash) else {
            self.cursor.at = self.file_start;
            return None;
        };
        let number = self.lex();
        let profile = Some(self.lex()).filter(|profile| !profile.is_end());
        self.expect_line_end();
        self.skip_line();
        let mut version = match number.kind {
            Kind::Number => Version::named(self.spelling(number), profile.map(|profile| self.spelling(profile))),
            _ => Err("`#version` needs a number, such as 450".into()),
        };
        if matches!(version, Ok(Version { profile: Profile::Es, number: 300.. }))
            && self.sources.text()[self.file_start..hash].contains(['\n', '\r'])
        {
            version = Err("in GLSL ES, `#version` must be on the first line".into());
        }
        Some((span, version))
    }

    /// Blames a `#version` that comes too late, or else the start of the file.
    fn refuse_unversioned(&mut self) {
        let mut span = Span::between(self.file_start, self.file_start);
        while let Some(hash) =
            scan::next_directive(self.sources.text().as_bytes(), self.cursor.at, self.cursor.file_end)
        {
            if let (Keyword::Version, late) = self.directive_keyword(hash) {
                span = late;
                break;
            }
        }
        let error = Diagnostic::error(span, "a shader must start with `#version`");
        self.report(error.with_hint("put a line such as `#version 450` before everything but comments"));
        self.fatal = true;
    }
}
