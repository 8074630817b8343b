//! The shaders to time: the project's own, generated large ones, or a user's.

use std::path::{Path, PathBuf};

use crate::Result;

/// Shaders of one language, whose figures are averaged.
pub struct Workload {
    pub name: String,
    pub is_wgsl: bool,
    pub files: Vec<PathBuf>,
}

/// The GLSL and the WGSL shaders directly in a folder.
pub fn in_folder(name: &str, folder: &Path) -> Result<Vec<Workload>> {
    let entries = std::fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<PathBuf>>>()?;
    paths.sort();
    let workload = |(language, is_wgsl): (&str, bool)| {
        let fits = |path: &&PathBuf| match is_wgsl {
            true => path.extension().is_some_and(|extension| extension == "wgsl"),
            false => halfshade::stage_of_file(&path.to_string_lossy()).is_some(),
        };
        Workload { name: format!("{name} {language}"), is_wgsl, files: paths.iter().filter(fits).cloned().collect() }
    };
    Ok([("GLSL", false), ("WGSL", true)]
        .map(workload)
        .into_iter()
        .filter(|workload| !workload.files.is_empty())
        .collect())
}

const LARGE_FUNCTIONS: usize = 1000;

/// A chain of small functions with loops and branches, from a head, a function with `N` and `M` in it, and a tail.
fn large([head, function, tail]: [&str; 3]) -> String {
    let numbered = |n: usize| function.replace('N', &n.to_string()).replace('M', &(n - 1).to_string());
    [head.to_owned()].into_iter().chain((1..=LARGE_FUNCTIONS).map(numbered)).collect::<String>()
        + &tail.replace("LAST", &LARGE_FUNCTIONS.to_string())
}

const LARGE_GLSL: [&str; 3] = [
    "#version 450\nlayout(binding = 0) buffer Data { vec4 data[]; };\nvec4 step0(vec4 x) { return x; }\n",
    "vec4 stepN(vec4 x) {
    vec4 sum = data[N];
    for (int i = 0; i < 4; i++) { sum += x * data[N + i].wzyx; }
    if (sum.x > N.5) { sum = clamp(sum, vec4(0.0), x); }
    return stepM(sum);
}\n",
    "void main() { data[0] = stepLAST(data[1]); }\n",
];
const LARGE_WGSL: [&str; 3] = [
    "@group(0) @binding(0) var<storage, read_write> data: array<vec4f>;\nfn step0(x: vec4f) -> vec4f { return x; }\n",
    "fn stepN(x: vec4f) -> vec4f {
    var sum = data[N];
    for (var i = 0; i < 4; i++) { sum += x * data[N + i].wzyx; }
    if sum.x > N.5 { sum = clamp(sum, vec4f(0.0), x); }
    return stepM(sum);
}\n",
    "@compute @workgroup_size(1) fn main() { data[0] = stepLAST(data[1]); }\n",
];

pub fn own(scratch: &Path) -> Result<Vec<Workload>> {
    let (shaders, generated) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders"), scratch.join("large"));
    std::fs::create_dir(&generated)?;
    std::fs::write(generated.join("large.comp"), large(LARGE_GLSL))?;
    std::fs::write(generated.join("large.wgsl"), large(LARGE_WGSL))?;
    let folders = [("tiny", shaders.join("tiny")), ("usual", shaders.join("usual")), ("large", generated)];
    Ok(folders
        .iter()
        .map(|(name, folder)| in_folder(name, folder))
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}
