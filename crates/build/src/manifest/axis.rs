//! The ways in which variants differ: the built-in precisions, `[variants]` and `[axes]`. Each is an axis, and a
//! variant is one value of every axis.

use std::collections::HashMap;
use std::rc::Rc;

use halfshade::Precision;

use super::settings::{self, Setting};
use super::toml::{Entry, Place, Value};
use crate::Failure;

pub const PRECISION: &str = "precision";
pub const VARIANT: &str = "variant";
const MAX_EXTENDS: usize = 64;
/// Each value of an axis has a copy of its name.
const MAX_NAME: usize = 255;

pub struct Axis<'a> {
    pub name: &'a str,
    pub values: Vec<Choice<'a>>,
    /// The index of each of the values, by its name.
    indices: HashMap<String, usize>,
}

/// One value of an axis.
pub struct Choice<'a> {
    pub name: String,
    pub place: Place<'a>,
    /// Those of the values that it extends, and then its own.
    pub settings: Vec<Rc<[Setting]>>,
}

impl<'a> Choice<'a> {
    /// The name becomes a part of the names of files and symbols.
    fn new(name: String, place: &Place<'a>, settings: Vec<Rc<[Setting]>>) -> Result<Choice<'a>, Failure> {
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')) {
            let hint = "use ASCII letters, digits, `_` and `-`";
            return Err(place.error_with_hint(format!("`{name}` cannot be a part of a variant's name"), hint));
        }
        Ok(Choice { name, place: place.clone(), settings })
    }
}

impl<'a> Axis<'a> {
    fn new(name: &'a str, values: Vec<Choice<'a>>) -> Axis<'a> {
        let indices = values.iter().enumerate().rev().map(|(index, value)| (value.name.clone(), index)).collect();
        Axis { name, values, indices }
    }

    /// `"all"`, a name, or a list of names.
    pub fn precisions(value: &Value<'a>) -> Result<Axis<'a>, Failure> {
        let mut values = Vec::new();
        for one in value.list() {
            let precisions = match one.text()? {
                "all" => Precision::all().collect(),
                name => vec![name.parse().map_err(|message: String| one.place.error(message + ", or `all`"))?],
            };
            for precision in precisions {
                values.push(Choice::new(
                    precision.to_string(),
                    &one.place,
                    vec![[Setting::Precision(precision)].into()],
                )?);
            }
            if values.len() > super::MAX_VARIANTS {
                return Err(super::too_many_variants(&one.place));
            }
        }
        Ok(Axis::new(PRECISION, values))
    }

    /// An entry of `[axes]`: a table of values with their settings, or a list of what the macro of its name may be.
    pub fn declared(entry: &Entry<'a>) -> Result<Axis<'a>, Failure> {
        let name = entry.key;
        if !settings::is_identifier(name) || [PRECISION, VARIANT].contains(&name) {
            let hint = format!("use an identifier other than `{PRECISION}` and `{VARIANT}`");
            return Err(entry.place.error_with_hint(format!("`{name}` cannot be the name of an axis"), hint));
        }
        let count = if entry.value.is_table() { 0 } else { entry.value.list().len() };
        if count > super::MAX_VARIANTS {
            return Err(super::too_many_variants(&entry.place));
        }
        if name.len() > MAX_NAME {
            return Err(entry.place.error(format!("the name of an axis is longer than the limit of {MAX_NAME} bytes")));
        }
        let define = |value: &Value<'a>| {
            Choice::new(value.name()?, &value.place, vec![[settings::definition(name, value)?].into()])
        };
        let axis = match entry.value.is_table() {
            true => Axis::of_tables(name, &entry.value.table()?.entries)?,
            false => Axis::new(name, entry.value.list().iter().map(define).collect::<Result<_, _>>()?),
        };
        if axis.values.is_empty() {
            Err(entry.place.error(format!("the axis `{name}` has no values")))
        } else {
            Ok(axis)
        }
    }

    /// Values that have settings of their own, and may extend one another.
    pub fn of_tables(name: &'a str, entries: &[Entry<'a>]) -> Result<Axis<'a>, Failure> {
        let indices: HashMap<&str, usize> = entries.iter().zip(0..).map(|(entry, index)| (entry.key, index)).collect();
        let mut own = Vec::new();
        for entry in entries {
            let mut table = entry.value.table()?;
            let parent = table.take("extends").map(|value| match indices.get(value.text()?) {
                Some(&index) => Ok((index, value.place)),
                None => Err(value.place.unknown("variant to extend", value.text()?, entries.iter().map(|it| it.key))),
            });
            own.push((parent.transpose()?, Rc::<[Setting]>::from(settings::take(&mut table)?)));
            table.finish()?;
        }
        let choice = |(index, entry): (usize, &Entry<'a>)| {
            let mut chain = vec![index];
            while let Some((parent, place)) = &own[chain[chain.len() - 1]].0 {
                if let Some(start) = chain.iter().position(|link| link == parent) {
                    let circle: Vec<_> = chain[start..].iter().chain([parent]).map(|&link| entries[link].key).collect();
                    return Err(place.error(format!("`extends` is circular: {}", circle.join(" extends "))));
                }
                if chain.len() > MAX_EXTENDS {
                    return Err(place.error(format!("a chain of `extends` is longer than the limit of {MAX_EXTENDS}")));
                }
                chain.push(*parent);
            }
            Choice::new(entry.key.into(), &entry.place, chain.iter().rev().map(|&link| own[link].1.clone()).collect())
        };
        Ok(Axis::new(name, entries.iter().enumerate().map(choice).collect::<Result<_, _>>()?))
    }

    /// The value that the manifest names here.
    pub fn find(&self, value: &Value) -> Result<&Choice<'a>, Failure> {
        let (name, known) = (value.name()?, self.values.iter().map(|choice| choice.name.as_str()));
        let what = format!("value of `{}`:", self.name);
        self.indices
            .get(&name)
            .map(|&index| &self.values[index])
            .ok_or_else(|| value.place.unknown(&what, &name, known))
    }
}
