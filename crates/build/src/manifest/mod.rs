//! Reads a manifest into groups of sources, each with its variants. `docs/variants.md` describes the format.
//!
//! The format is a promise: a manifest that a release accepts means the same to every later one. So a release may add
//! keys, which earlier ones refuse as unknown, and any other change takes a new version beside the old.

mod axis;
mod settings;
mod toml;

pub use self::settings::Recipe;
pub use self::toml::{Document, Place, Value};
use crate::Failure;
use axis::{Axis, Choice, PRECISION, VARIANT};
use settings::Setting;
use toml::Table;

/// The newest version, and that of a manifest which states none. The latter must never change.
const VERSION: i64 = 1;
/// Of the whole manifest, before exclusions.
const MAX_VARIANTS: usize = 16_384;

pub struct Group<'a> {
    pub sources: Vec<Value<'a>>,
    /// The outputs' name, with `{stem}` and `{extension}` in it.
    pub name: &'a str,
    pub variants: Vec<(Variant, Place<'a>)>,
}

pub struct Variant {
    /// Empty if there are no axes.
    pub name: String,
    /// Variants of one family do the same work through the same bindings, so a device may take any.
    pub family: usize,
    pub recipe: Recipe,
}

/// For each axis that it names, the values that it matches.
type Exclusion<'a> = Vec<(&'a str, Vec<String>)>;

/// What the manifest gives to every group, and a group then adds to or replaces.
#[derive(Clone, Default)]
struct Scope<'a> {
    name: &'a str,
    settings: Vec<Setting>,
    precision: Option<Axis<'a>>,
    exclusions: Vec<Exclusion<'a>>,
}

pub fn read<'a>(root: &Value<'a>) -> Result<Vec<Group<'a>>, Failure> {
    let mut table = root.table()?;
    // First, since a later version may have keys that this one lacks.
    if let Some(version) = table.take("version")
        && version.integer()? != VERSION
    {
        let hint = format!("this release of halfshade reads version {VERSION}; a greater one needs a newer release");
        return Err(version.place.error_with_hint(format!("unknown manifest version {}", version.integer()?), hint));
    }
    let (sources, groups) = (table.take_list("sources"), table.take_list("groups"));
    let variants = Axis::of_tables(VARIANT, &table.take_entries("variants")?)?;
    let axes = table.take_entries("axes")?.iter().map(Axis::declared).collect::<Result<Vec<_>, _>>()?;
    let declared = [std::slice::from_ref(&variants), &axes].concat();
    let outer = Scope { name: "{stem}", ..Scope::default() }.with(&mut table, &declared)?;
    table.finish()?;

    let (mut all, mut room) = (Vec::new(), MAX_VARIANTS);
    if !sources.is_empty() || groups.is_empty() {
        all.push(outer.group(&root.place, sources, &declared, &mut room)?);
    }
    for group in groups {
        let mut table = group.table()?;
        let (sources, scope) = (table.take_list("sources"), outer.clone().with(&mut table, &declared)?);
        let mut own = declared.clone();
        if let Some(names) = table.take("variants") {
            own[0].values = names.list().iter().map(|name| variants.find(name).cloned()).collect::<Result<_, _>>()?;
        }
        if let Some(names) = table.take("axes") {
            own.truncate(1);
            for name in names.list() {
                own.push(find_axis(&axes, name.text()?, &name.place)?.clone());
            }
        }
        table.finish()?;
        all.push(scope.group(&group.place, sources, &own, &mut room)?);
    }
    Ok(all)
}

fn find_axis<'s, 'a>(axes: &'s [Axis<'a>], name: &str, place: &Place) -> Result<&'s Axis<'a>, Failure> {
    axes.iter().find(|axis| axis.name == name).ok_or_else(|| place.unknown("axis", name, axes.iter().map(|it| it.name)))
}

fn exclusion<'a>(rule: &Value<'a>, declared: &[Axis<'a>]) -> Result<Exclusion<'a>, Failure> {
    let mut exclusion = Vec::new();
    for entry in rule.table()?.entries {
        let values = if entry.key == PRECISION {
            Axis::precisions(&entry.value)?.values
        } else {
            let axis = find_axis(declared, entry.key, &entry.place)?;
            entry.value.list().iter().map(|value| axis.find(value).cloned()).collect::<Result<_, _>>()?
        };
        exclusion.push((entry.key, values.into_iter().map(|value| value.name).collect()));
    }
    Ok(exclusion)
}

impl<'a> Scope<'a> {
    /// Takes in the keys that the manifest and a group have in common.
    fn with(mut self, table: &mut Table<'a>, declared: &[Axis<'a>]) -> Result<Scope<'a>, Failure> {
        if let Some(value) = table.take(PRECISION) {
            self.precision = Some(Axis::precisions(&value)?);
        }
        for rule in table.take_list("exclude") {
            self.exclusions.push(exclusion(&rule, declared)?);
        }
        if let Some(value) = table.take("name") {
            self.name = value.text()?;
            let rest = self.name.replace("{stem}", "x").replace("{extension}", "x");
            if rest.is_empty() || rest.contains(['{', '}', '/', '\\', ':']) {
                let hint =
                    "write a file name without a folder, in which `{stem}` and `{extension}` stand for the source's";
                return Err(value.place.error_with_hint(format!("`{}` cannot name outputs", self.name), hint));
            }
        }
        self.settings.extend(settings::take(table)?);
        Ok(self)
    }

    /// `room` is how many more variants the manifest may have.
    fn group(
        &self,
        place: &Place<'a>,
        sources: Vec<Value<'a>>,
        axes: &[Axis<'a>],
        room: &mut usize,
    ) -> Result<Group<'a>, Failure> {
        if sources.is_empty() {
            return Err(place.error_with_hint("there are no `sources`", "add, for example, `sources = [\"*.comp\"]`"));
        }
        let axes: Vec<&Axis> = self.precision.iter().chain(axes).filter(|axis| !axis.values.is_empty()).collect();
        let count = axes.iter().fold(1usize, |count, axis| count.saturating_mul(axis.values.len()));
        let too_many = || place.error(format!("the manifest has more variants than the limit of {MAX_VARIANTS}"));
        *room = room.checked_sub(count).ok_or_else(too_many)?;
        let (mut variants, mut families) = (Vec::new(), std::collections::HashMap::new());
        for mut number in 0..count {
            // The last axis runs fastest.
            let digit = |axis: &&Axis<'a>| {
                let index = number % axis.values.len();
                number /= axis.values.len();
                index
            };
            let digits: Vec<usize> = axes.iter().rev().map(digit).collect();
            let chosen: Vec<&Choice> =
                axes.iter().zip(digits.iter().rev()).map(|(axis, &it)| &axis.values[it]).collect();
            let matches = |(name, values): &(&str, Vec<String>)| {
                axes.iter().zip(&chosen).any(|(axis, choice)| axis.name == *name && values.contains(&choice.name))
            };
            if self.exclusions.iter().any(|exclusion| exclusion.iter().all(matches)) {
                continue;
            }
            let names: Vec<&str> = chosen.iter().map(|choice| choice.name.as_str()).collect();
            let settings: Vec<_> = self.settings.iter().chain(chosen.iter().flat_map(|it| &it.settings)).collect();
            let uses_images = settings.iter().any(|it| matches!(it, Setting::Precision(it) if it.uses_images()));
            let free = axes.first().is_some_and(|axis| [PRECISION, VARIANT].contains(&axis.name));
            let next = families.len();
            let family = *families.entry((uses_images, names[usize::from(free)..].to_vec())).or_insert(next);
            let variant = Variant { name: names.join("_"), family, recipe: Recipe::new(&settings) };
            variants.push((variant, chosen.last().map_or(place, |choice| &choice.place).clone()));
        }
        if variants.is_empty() {
            return Err(sources[0].place.error("`exclude` leaves these sources no variant"));
        }
        Ok(Group { sources, name: self.name, variants })
    }
}
