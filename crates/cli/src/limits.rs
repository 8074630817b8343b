//! Resource limits as text: pairs of a name and a number, as in a `.conf` file.

use halfshade::{Limit, Limits, Options};

/// Switches in glslang's files that bear only on ESSL 100, for which there is no SPIR-V.
const ESSL_100_SWITCHES: [&str; 9] = [
    "nonInductiveForLoops",
    "whileLoops",
    "doWhileLoops",
    "generalUniformIndexing",
    "generalAttributeMatrixVectorIndexing",
    "generalVaryingIndexing",
    "generalSamplerIndexing",
    "generalVariableIndexing",
    "generalConstantMatrixVectorIndexing",
];

/// Sets the limits that `text` lists, and returns the names in it that are not limits.
pub fn apply<'a>(text: &'a str, options: &mut Options) -> Result<Vec<&'a str>, String> {
    let mut unknown = Vec::new();
    let mut words = text.split_whitespace();
    while let Some(name) = words.next() {
        let value = words.next().ok_or_else(|| format!("missing value after limit: {name}"))?;
        let value = value.parse().map_err(|_| format!("invalid integer for the limit {name}: {value}"))?;
        match Limit::from_name(name) {
            Some(limit) => _ = options.limit(limit, value),
            None if ESSL_100_SWITCHES.contains(&name) => {}
            None => unknown.push(name),
        }
    }
    Ok(unknown)
}

pub fn list(limits: &Limits) -> String {
    Limit::all().map(|limit| format!("{} {}\n", limit.name(), limits.get(limit))).collect()
}
