//! `#pragma shader_stage(...)`, with which a source names its own stage.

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

/// The stage that a preprocessed text names.
pub(crate) fn find(text: &str) -> Result<Option<Stage>, String> {
    let mut found = None;
    for argument in text.lines().filter_map(argument) {
        let name = argument.trim_matches(['(', ')', ' ', '\t']);
        let stage = stage_named(name).ok_or_else(|| format!("`#pragma {KEYWORD}` names no stage: `{name}`"))?;
        if let Some(other) = found.replace(stage).filter(|&other| other != stage) {
            return Err(format!("`#pragma {KEYWORD}` names two stages: {} and {}", other.name(), stage.name()));
        }
    }
    Ok(found)
}

fn argument(line: &str) -> Option<&str> {
    let rest = ["#", "pragma", KEYWORD].iter().try_fold(line, |rest, word| rest.trim_start().strip_prefix(word))?;
    rest.trim_start().starts_with('(').then_some(rest)
}
