//! `#pragma shader_stage(...)`, with which a source names its own stage.

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::source::{Sources, Span};

use crate::Stage;

const KEYWORD: &str = "shader_stage";

const NAMES: [(&str, Stage); 14] = [
    ("vertex", Stage::Vertex),
    ("tesscontrol", Stage::TessControl),
    ("tesseval", Stage::TessEvaluation),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
    ("task", Stage::Task),
    ("mesh", Stage::Mesh),
    ("raygen", Stage::RayGeneration),
    ("intersect", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closest", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
];

/// The stage that has this name in the pragma, such as `compute`, or this file extension, such as `comp`.
pub fn stage_named(name: &str) -> Option<Stage> {
    NAMES.iter().find(|row| row.0 == name).map(|row| row.1).or_else(|| Stage::from_extension(name))
}

/// Whether a text is worth preprocessing to look for the pragma.
pub(crate) fn may_be_in(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), KEYWORD.as_bytes()).is_some()
}

/// The stage that a preprocessed text names. `sources` is what it was made from.
pub(crate) fn find(text: &str, sources: &Sources) -> Result<Option<Stage>, Diagnostic> {
    let mut found = None;
    for name in text.lines().filter_map(argument) {
        let fault =
            |what: String| Diagnostic::error(place(sources.text(), name), format!("`#pragma {KEYWORD}` {what}"));
        let stage = stage_named(name).ok_or_else(|| fault(format!("names no stage: `{name}`")))?;
        if let Some(other) = found.replace(stage).filter(|&other| other != stage) {
            return Err(fault(format!("names two stages: {} and {}", other.name(), stage.name())));
        }
    }
    Ok(found)
}

/// The first line that is the pragma with this argument.
fn place(text: &str, name: &str) -> Option<Span> {
    let mut end = 0;
    text.split_inclusive('\n').find_map(|line| {
        end += line.len();
        argument(line).is_some_and(|own| own.starts_with(name)).then(|| Span::between(end - line.len(), end - 1))
    })
}

fn argument(line: &str) -> Option<&str> {
    let rest = ["#", "pragma", KEYWORD].iter().try_fold(line, |rest, word| rest.trim_start().strip_prefix(word))?;
    rest.trim_start().starts_with('(').then(|| rest.trim_matches(['(', ')', ' ', '\t']))
}
