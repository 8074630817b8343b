//! The keys that set how a shader is compiled. The manifest, a group, a variant and an axis's value all take them.

use std::collections::BTreeMap;

use halfshade::hlsl::ShaderModel;
use halfshade::{DebugInfo, FileIncluder, Optimization, Options, Precision, Stage, Target, Warnings};

use super::toml::{Entry, Table, Value};
use crate::Failure;

/// One setting. Of a list, the later ones win.
#[derive(Clone)]
pub enum Setting {
    Precision(Precision),
    /// `None` removes the macro.
    Define(String, Option<String>),
    Override(String, String),
    Preamble(String),
    IncludeFolder(String),
    Target(Target),
    ShaderModel(ShaderModel),
    Stage(Stage),
    Entry(String),
    Optimize(Optimization),
    Debug(bool),
    StripNames(bool),
    Warnings(Warnings),
}

/// What a setting or an axis counts for in a variant's size, besides its text.
pub const OVERHEAD: usize = 64;

impl Setting {
    /// About the bytes that it takes in a [`Recipe`].
    pub fn size(&self) -> usize {
        let text = match self {
            Setting::Define(name, value) => name.len() + value.as_ref().map_or(0, String::len),
            Setting::Override(name, value) => name.len() + value.len(),
            Setting::Preamble(text) | Setting::IncludeFolder(text) | Setting::Entry(text) => text.len(),
            _ => 0,
        };
        OVERHEAD + text
    }
}

/// All that the compiler is given besides a source.
pub struct Recipe {
    pub options: Options,
    pub includer: FileIncluder,
    pub stage: Option<Stage>,
    /// It asks for debug information, and strips it.
    pub loses_debug: bool,
}

pub fn take(table: &mut Table) -> Result<Vec<Setting>, Failure> {
    let mut settings = table.take_entries("defines")?.iter().map(define).collect::<Result<Vec<_>, _>>()?;
    for Entry { key, value, .. } in table.take_entries("overrides")? {
        let number = || value.word().ok().filter(|word| word.parse::<f64>().is_ok());
        let number = value.as_flag().map(|flag| flag.to_string()).or_else(number);
        let number = number.ok_or_else(|| value.place.error("an override is a number, `true` or `false`"))?;
        settings.push(Setting::Override(key.into(), number));
    }
    for (key, make) in [("preamble", Setting::Preamble as fn(_) -> _), ("include_dirs", Setting::IncludeFolder)] {
        for value in table.take_list(key) {
            settings.push(make(value.text()?.into()));
        }
    }
    if let Some(value) = table.take("target_env") {
        let names = "`vulkan1.0` to `vulkan1.4`, or `opengl`";
        settings.push(Setting::Target(value.named("a target environment", names, halfshade::target_named)?));
    }
    if let Some(value) = table.take("shader_model") {
        settings
            .push(Setting::ShaderModel(value.named("a shader model", "`\"6.0\"` to `\"6.6\"`", |it| it.parse().ok())?));
    }
    if let Some(value) = table.take("stage") {
        settings.push(Setting::Stage(value.named(
            "a stage",
            "`vert`, `frag`, `comp` or the like",
            halfshade::stage_named,
        )?));
    }
    if let Some(value) = table.take("entry") {
        settings.push(Setting::Entry(value.text()?.into()));
    }
    if let Some(value) = table.take("optimize") {
        settings.push(Setting::Optimize(match value.as_flag() {
            Some(true) => Optimization::Performance,
            Some(false) => Optimization::None,
            None if value.text().is_ok_and(|text| text == "size") => Optimization::Size,
            None => return Err(value.place.error("expected `true` or `false` here, or `\"size\"`")),
        }));
    }
    for (key, make) in [("debug", Setting::Debug as fn(_) -> _), ("strip_names", Setting::StripNames)] {
        settings.extend(table.take(key).map(|value| value.flag()).transpose()?.map(make));
    }
    if let Some(value) = table.take("warnings") {
        let levels = [("report", Warnings::Report), ("ignore", Warnings::Ignore), ("deny", Warnings::Deny)];
        let level = |name: &str| levels.iter().find(|level| level.0 == name).map(|level| level.1);
        settings.push(Setting::Warnings(value.named("a way with warnings", "`report`, `ignore` or `deny`", level)?));
    }
    Ok(settings)
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}

fn define(entry: &Entry) -> Result<Setting, Failure> {
    let (name, parameters) = entry.key.split_once('(').unwrap_or((entry.key, ")"));
    if !is_identifier(name) || parameters.find(')').is_none_or(|end| end + 1 != parameters.len()) {
        let hint = "write `NAME`, or `\"NAME(a, b)\"` for a macro with parameters";
        return Err(entry.place.error_with_hint(format!("`{}` is not the name of a macro", entry.key), hint));
    }
    definition(entry.key, &entry.value)
}

/// `key` is a macro's name, with its parameters if it has any.
pub fn definition(key: &str, value: &Value) -> Result<Setting, Failure> {
    Ok(match value.as_flag() {
        Some(false) => Setting::Define(key.split('(').next().unwrap_or(key).into(), None),
        Some(true) => Setting::Define(key.into(), Some("1".into())),
        None => Setting::Define(key.into(), Some(value.word()?)),
    })
}

impl Recipe {
    pub fn new(settings: &[&Setting]) -> Recipe {
        let mut recipe =
            Recipe { options: Options::new(), includer: FileIncluder::new(), stage: None, loses_debug: false };
        let options = recipe.options.include_by_default(true);
        // Any level may redefine a precision's macros, and a preamble sees the macros of every level.
        let mut settings = settings.to_vec();
        settings.sort_by_key(|it| (!matches!(it, Setting::Precision(_)), matches!(it, Setting::Preamble(_))));
        let (mut overrides, mut debug, mut strip_names) = (BTreeMap::new(), false, false);
        for setting in settings {
            match *setting {
                Setting::Precision(precision) => _ = options.precision(precision),
                Setting::Define(ref name, Some(ref value)) => _ = options.define(name, value),
                Setting::Define(ref name, None) => _ = options.undefine(name),
                Setting::Override(ref name, ref value) => _ = overrides.insert(name, value),
                Setting::Preamble(ref text) => _ = options.preamble(text),
                Setting::IncludeFolder(ref folder) => _ = recipe.includer.folder(folder),
                Setting::Target(target) => _ = options.target(target),
                Setting::ShaderModel(model) => _ = options.shader_model(model),
                Setting::Stage(stage) => recipe.stage = Some(stage),
                Setting::Entry(ref name) => _ = options.source_entry_point(name).entry_point(name),
                Setting::Optimize(level) => _ = options.optimization(level),
                Setting::Debug(on) => debug = on,
                Setting::StripNames(on) => strip_names = on,
                Setting::Warnings(level) => _ = options.warnings(level),
            }
        }
        for (name, value) in overrides {
            options.override_value(name, value);
        }
        options.debug_info(if debug { DebugInfo::Lines } else { DebugInfo::None }).strip_names(strip_names);
        recipe.loses_debug = debug && strip_names;
        recipe
    }
}
