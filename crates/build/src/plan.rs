//! Works out what a manifest asks for: its shaders, their modules and the files, whose names must not clash.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::manifest::{self, Document, Place, Variant};
use crate::sources::Search;
use crate::{Emit, Failure, Report, emit};

const MAX_MODULES: usize = 1_000_000;
/// Of a shader's name and a variant's together, in bytes.
const MAX_NAME: usize = 255;
/// Of those of all modules.
const MAX_NAMES: usize = 64 << 20;

pub struct Plan {
    pub emit: Emit,
    /// The manifest's folder.
    pub root: PathBuf,
    pub shaders: Vec<Shader>,
    pub files: Vec<File>,
    pub folders: Vec<PathBuf>,
    pub warnings: Vec<Report>,
}

pub struct Shader {
    /// From the root. The compiler knows it by this name, wherever the build runs.
    pub source: String,
    /// What its outputs are named after.
    pub stem: String,
    /// What its symbols are named after.
    pub symbol: String,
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
struct Claims<'a>(HashMap<String, &'a str>);

impl<'a> Claims<'a> {
    /// Case does not count, since some file systems ignore it.
    fn claim(&mut self, name: &str, source: &'a str, place: &Place) -> Result<(), Failure> {
        let Some(other) = self.0.insert(name.to_lowercase(), source) else { return Ok(()) };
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

/// `text` is that of the manifest at `path`.
pub fn make(path: &Path, text: &str, emit: Emit) -> Result<Plan, Failure> {
    let text = text.replace("\r\n", "\n");
    let document = Document { name: &path.to_string_lossy(), text: &text };
    let parsed = document.parse()?;
    let root = path.parent().unwrap_or(path).to_owned();
    let (mut search, mut places, mut names) = (Search::new(&root), Vec::new(), 0);
    let (shaders, files, folders, warnings) = Default::default();
    let mut plan = Plan { emit, root, shaders, files, folders, warnings };
    for group in manifest::read(&document.value(&parsed))? {
        let (variants, own_places): (Vec<_>, Vec<_>) = group.variants.into_iter().unzip();
        let (variants, own_places): (Arc<[Variant]>, Arc<[Place]>) = (variants.into(), own_places.into());
        let loses_debug = variants.iter().position(|variant| variant.recipe.loses_debug);
        if let Some(index) = loses_debug.filter(|_| plan.warnings.is_empty() && emit != Emit::Hlsl) {
            let message = "`debug` has no effect together with `strip_names`: set one of them to `false`";
            plan.warnings.push(Report::warning(own_places[index].diagnostic(message)));
        }
        let longest = variants.iter().map(|variant| variant.name.len()).max().unwrap_or(0);
        for (source, place) in search.find(&group.sources)? {
            let (stem, first) = (stem(group.name, &source), plan.module_count());
            let shader = Shader { source, symbol: stem.clone(), stem, variants: variants.clone(), first };
            if shader.modules().end > MAX_MODULES {
                return Err(place.error(format!("the manifest has more modules than the limit of {MAX_MODULES}")));
            }
            if shader.stem.len() + longest > MAX_NAME {
                return Err(place.error(format!("an output's name is longer than the limit of {MAX_NAME} bytes")));
            }
            names += variants.iter().map(|variant| shader.stem.len() + variant.name.len()).sum::<usize>();
            if names > MAX_NAMES {
                return Err(place.error(format!("the outputs' names are over the limit of {} MiB", MAX_NAMES >> 20)));
            }
            if shader.stem.contains(|it: char| it.is_control() || matches!(it, '"' | '\\')) {
                return Err(place.error(format!("{:?} cannot name outputs: rename the source", shader.stem)));
            }
            plan.shaders.push(shader);
            places.push((place, own_places.clone()));
        }
    }
    emit::separate_symbols(emit, &mut plan.shaders);
    let mut claims = Claims::default();
    for (shader, (place, own_places)) in plan.shaders.iter().zip(&places) {
        // A clash among one shader's variants is the fault of a variant, and any other that of the source.
        let mut own = Claims::default();
        for (name, variant) in emit::names(emit, shader) {
            own.claim(&name, &shader.source, variant.map_or(place, |index| &own_places[index]))?;
            claims.claim(&name, &shader.source, place)?;
        }
        plan.files.extend(emit::files(emit, shader));
    }
    if emit == Emit::Rust {
        let name = format!("{}.rs", crate::line_of(path.file_stem().unwrap_or_default().as_ref())?);
        plan.files.push(File { name, modules: 0..plan.module_count() });
    }
    let folder = |folder: &PathBuf| {
        Some(plan.root.join(folder).components().collect::<PathBuf>()).filter(|it| it != Path::new(""))
    };
    plan.folders = search.watched.iter().map(|it| folder(it).unwrap_or(".".into())).collect();
    Ok(plan)
}
