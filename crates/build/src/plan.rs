//! Works out what a manifest asks for: its shaders, their modules and the files, whose names must not clash.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::manifest::{self, Document, Place, Variant};
use crate::{Emit, Failure, emit, sources};

const MAX_MODULES: usize = 1_000_000;

pub struct Plan {
    pub emit: Emit,
    /// The manifest's folder.
    pub root: PathBuf,
    pub shaders: Vec<Shader>,
    pub files: Vec<File>,
    pub folders: Vec<PathBuf>,
}

pub struct Shader {
    /// From the root. The compiler knows it by this name, wherever the build runs.
    pub source: String,
    /// What its outputs are named after.
    pub stem: String,
    pub variants: Arc<[Variant]>,
    /// The number of its first module. Modules are numbered through the whole plan.
    pub first: usize,
}

pub struct File {
    pub name: String,
    /// The numbers of those that it holds.
    pub modules: Range<usize>,
}

impl Shader {
    pub fn modules(&self) -> Range<usize> {
        self.first..self.first + self.variants.len()
    }
}

impl Plan {
    pub fn module_count(&self) -> usize {
        self.shaders.last().map_or(0, |shader| shader.modules().end)
    }

    pub fn module(&self, number: usize) -> (&Shader, &Variant) {
        let shader = &self.shaders[self.shaders.partition_point(|shader| shader.first <= number) - 1];
        (shader, &shader.variants[number - shader.first])
    }

    /// A path from the root, as the user would write it.
    pub fn shown(&self, path: &str) -> String {
        self.root.join(path).to_string_lossy().into()
    }
}

/// The names that are taken, each with the source that took it.
#[derive(Default)]
struct Claims(HashMap<String, String>);

impl Claims {
    /// Case does not count, since some file systems ignore it.
    fn claim(&mut self, name: &str, source: &str, place: &Place) -> Result<(), Failure> {
        let Some(other) = self.0.insert(name.to_lowercase(), source.into()) else { return Ok(()) };
        let (owners, hint) = match other == source {
            true => (format!("both of `{source}`"), "rename a variant, or give one group a `name`"),
            false => {
                (format!("of `{other}` and of `{source}`"), "rename a source, or set `name = \"{stem}_{extension}\"`")
            }
        };
        Err(place.error_with_hint(format!("two outputs have the name `{name}`, {owners}"), hint))
    }
}

fn stem(pattern: &str, source: &str) -> String {
    let name = source.rsplit('/').next().unwrap_or(source);
    let name = name.strip_suffix(".glsl").filter(|rest| rest.contains('.')).unwrap_or(name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    pattern.split("{stem}").map(|part| part.replace("{extension}", extension)).collect::<Vec<_>>().join(stem)
}

pub fn make(path: &Path, emit: Emit) -> Result<Plan, Failure> {
    let name = path.to_string_lossy();
    let text = halfshade::read_file(path).map_err(|error| format!("cannot read the manifest '{name}': {error}"))?;
    let text = text.replace("\r\n", "\n");
    let document = Document { name: &name, text: &text };
    let parsed = document.parse()?;
    let root = path.parent().unwrap_or(path).to_owned();
    let mut plan = Plan { emit, root, shaders: Vec::new(), files: Vec::new(), folders: Vec::new() };
    let (mut claims, mut folders) = (Claims::default(), BTreeSet::new());
    for group in manifest::read(&document.value(&parsed))? {
        let (variants, places): (Vec<_>, Vec<_>) = group.variants.into_iter().unzip();
        let variants: Arc<[Variant]> = variants.into();
        for (source, place) in sources::find(&plan.root, &group.sources, &mut folders)? {
            let (stem, first) = (stem(group.name, &source), plan.module_count());
            let shader = Shader { source, stem, variants: variants.clone(), first };
            if shader.modules().end > MAX_MODULES {
                return Err(place.error(format!("the manifest has more modules than the limit of {MAX_MODULES}")));
            }
            if shader.stem.contains(|it: char| it.is_control() || matches!(it, '"' | '\\')) {
                return Err(place.error(format!("{:?} cannot name outputs: rename the source", shader.stem)));
            }
            // A clash among one shader's variants is the fault of a variant, and any other that of the source.
            let (mut own, names) = (Claims::default(), emit::names(emit, &shader));
            for (name, variant) in &names {
                own.claim(name, &shader.source, variant.map_or(&place, |index| &places[index]))?;
                claims.claim(name, &shader.source, &place)?;
            }
            plan.files.extend(emit::files(emit, &shader));
            plan.shaders.push(shader);
        }
    }
    if emit == Emit::Rust {
        let name = format!("{}.rs", path.file_stem().unwrap_or_default().display());
        plan.files.push(File { name, modules: 0..plan.module_count() });
    }
    let folder = |folder: &String| {
        Some(plan.root.join(folder).components().collect::<PathBuf>()).filter(|it| it != Path::new(""))
    };
    plan.folders = folders.iter().map(|it| folder(it).unwrap_or(".".into())).collect();
    Ok(plan)
}
