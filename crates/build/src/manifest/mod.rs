//! Reads a manifest into groups of sources, each with its variants. `docs/variants.md` describes the format.
//!
//! The format is a promise: a manifest that a release accepts means the same to every later one. So a release may add
//! keys, which earlier ones refuse as unknown, and any other change takes a new version beside the old.

mod axis;
mod settings;
mod toml;

use std::collections::HashMap;
use std::rc::Rc;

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
const MAX_AXES: usize = 1024;
/// The sizes of all variants' settings together, since each variant gets its own copy.
const MAX_SETTINGS: usize = 128 << 20;
/// Each key of `exclude` is tried on each variant.
const MAX_TRIES: usize = 10_000_000;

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

/// For each axis that it names, the values that it matches, sorted.
type Exclusion<'a> = Vec<(&'a str, Vec<String>)>;

/// What the manifest gives to every group, and a group then adds to or replaces.
#[derive(Clone, Default)]
struct Scope<'a> {
    name: &'a str,
    settings: Vec<Rc<[Setting]>>,
    precision: Option<Rc<Axis<'a>>>,
    exclusions: Vec<Rc<[Exclusion<'a>]>>,
}

/// The name of an axis, and those of its values that a group has.
type Selection<'s, 'a> = (&'a str, Vec<&'s Choice<'a>>);

fn whole<'s, 'a>(axis: &'s Axis<'a>) -> Selection<'s, 'a> {
    (axis.name, axis.values.iter().collect())
}

/// What the groups so far have used of the limits.
#[derive(Default)]
struct Used {
    variants: usize,
    settings: usize,
    tries: usize,
}

fn too_many_variants(place: &Place) -> Failure {
    place.error(format!("the manifest has more variants than the limit of {MAX_VARIANTS}"))
}

fn too_many_axes(place: &Place) -> Failure {
    place.error(format!("there are more axes than the limit of {MAX_AXES}"))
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
    let mut declared = vec![Axis::of_tables(VARIANT, &table.take_entries("variants")?)?];
    for entry in table.take_entries("axes")? {
        if declared.len() > MAX_AXES {
            return Err(too_many_axes(&entry.place));
        }
        declared.push(Axis::declared(&entry)?);
    }
    let (variants, axes) = (&declared[0], &declared[1..]);
    let outer = Scope { name: "{stem}", ..Scope::default() }.with(&mut table, &declared)?;
    table.finish()?;

    let (mut all, mut used) = (Vec::new(), Used::default());
    if !sources.is_empty() || groups.is_empty() {
        all.push(outer.group(&root.place, sources, declared.iter().map(whole).collect(), &mut used)?);
    }
    for group in groups {
        let mut table = group.table()?;
        let (sources, scope) = (table.take_list("sources"), outer.clone().with(&mut table, &declared)?);
        let mut own = vec![match table.take("variants") {
            Some(names) => (VARIANT, names.list().iter().map(|name| variants.find(name)).collect::<Result<_, _>>()?),
            None => whole(variants),
        }];
        if let Some(names) = table.take("axes") {
            for name in names.list() {
                if own.len() > MAX_AXES {
                    return Err(too_many_axes(&name.place));
                }
                own.push(whole(find_axis(axes, name.text()?, &name.place)?));
            }
        } else {
            own.extend(axes.iter().map(whole));
        }
        table.finish()?;
        all.push(scope.group(&group.place, sources, own, &mut used)?);
    }
    Ok(all)
}

fn find_axis<'s, 'a>(axes: &'s [Axis<'a>], name: &str, place: &Place) -> Result<&'s Axis<'a>, Failure> {
    axes.iter().find(|axis| axis.name == name).ok_or_else(|| place.unknown("axis", name, axes.iter().map(|it| it.name)))
}

fn exclusion<'a>(rule: &Value<'a>, declared: &[Axis<'a>]) -> Result<Exclusion<'a>, Failure> {
    let mut exclusion = Vec::new();
    for entry in rule.table()?.entries {
        let mut names: Vec<String> = if entry.key == PRECISION {
            Axis::precisions(&entry.value)?.values.into_iter().map(|value| value.name).collect()
        } else {
            let axis = find_axis(declared, entry.key, &entry.place)?;
            entry
                .value
                .list()
                .iter()
                .map(|value| axis.find(value).map(|it| it.name.clone()))
                .collect::<Result<_, _>>()?
        };
        names.sort();
        exclusion.push((entry.key, names));
    }
    Ok(exclusion)
}

impl<'a> Scope<'a> {
    /// Takes in the keys that the manifest and a group have in common.
    fn with(mut self, table: &mut Table<'a>, declared: &[Axis<'a>]) -> Result<Scope<'a>, Failure> {
        if let Some(value) = table.take(PRECISION) {
            self.precision = Some(Axis::precisions(&value)?.into());
        }
        self.exclusions
            .push(table.take_list("exclude").iter().map(|rule| exclusion(rule, declared)).collect::<Result<_, _>>()?);
        if let Some(value) = table.take("name") {
            self.name = value.text()?;
            let rest = self.name.replace("{stem}", "x").replace("{extension}", "x");
            if rest.is_empty() || rest.contains(['{', '}', '/', '\\', ':']) {
                let hint =
                    "write a file name without a folder, in which `{stem}` and `{extension}` stand for the source's";
                return Err(value.place.error_with_hint(format!("`{}` cannot name outputs", self.name), hint));
            }
        }
        self.settings.push(settings::take(table)?.into());
        Ok(self)
    }

    fn group(
        &self,
        place: &Place<'a>,
        sources: Vec<Value<'a>>,
        axes: Vec<Selection<'_, 'a>>,
        used: &mut Used,
    ) -> Result<Group<'a>, Failure> {
        if sources.is_empty() {
            return Err(place.error_with_hint("there are no `sources`", "add, for example, `sources = [\"*.comp\"]`"));
        }
        let precision = self.precision.as_deref().map(whole);
        let axes: Vec<_> = precision.into_iter().chain(axes).filter(|axis| !axis.1.is_empty()).collect();
        let count = axes.iter().fold(1usize, |count, axis| count.saturating_mul(axis.1.len()));
        used.variants = used.variants.saturating_add(count);
        if used.variants > MAX_VARIANTS {
            return Err(too_many_variants(place));
        }
        let exclusions: Vec<_> = self.exclusions.iter().flat_map(|it| it.iter()).collect();
        used.tries += count * exclusions.iter().map(|it| it.len()).sum::<usize>();
        if used.tries > MAX_TRIES {
            let message = format!("the variants times the keys of `exclude` are more than the limit of {MAX_TRIES}");
            return Err(place.error(message));
        }
        let positions: HashMap<&str, usize> = axes.iter().zip(0..).map(|(axis, position)| (axis.0, position)).collect();
        // One that names an axis which the group lacks matches nothing.
        let exclusions: Vec<Vec<_>> = exclusions
            .iter()
            .filter_map(|it| it.iter().map(|(name, values)| Some((*positions.get(name)?, values))).collect())
            .collect();
        let (mut variants, mut families) = (Vec::new(), HashMap::new());
        for mut number in 0..count {
            // The last axis runs fastest.
            let mut chosen = Vec::new();
            for (_, values) in axes.iter().rev() {
                chosen.push(values[number % values.len()]);
                number /= values.len();
            }
            chosen.reverse();
            let matches =
                |(position, values): &(usize, &Vec<String>)| values.binary_search(&chosen[*position].name).is_ok();
            if exclusions.iter().any(|exclusion| exclusion.iter().all(matches)) {
                continue;
            }
            let names: Vec<&str> = chosen.iter().map(|choice| choice.name.as_str()).collect();
            let levels = self.settings.iter().chain(chosen.iter().flat_map(|it| &it.settings));
            let settings: Vec<&Setting> = levels.flat_map(|level| level.iter()).collect();
            used.settings += settings.iter().map(|it| it.size()).sum::<usize>();
            used.settings += names.iter().map(|name| settings::OVERHEAD + name.len()).sum::<usize>();
            if used.settings > MAX_SETTINGS {
                let limit = MAX_SETTINGS >> 20;
                return Err(place.error(format!("the settings of all variants are over the limit of {limit} MiB")));
            }
            let uses_images = settings.iter().any(|it| matches!(it, Setting::Precision(it) if it.uses_images()));
            let free = axes.first().is_some_and(|axis| [PRECISION, VARIANT].contains(&axis.0));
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
