//! Reads TOML values with their places, so that every fault can be shown at its line.

use std::ops::Range;

use halfshade::{Diagnostic, Location};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::Failure;

const MAX_BYTES: usize = 2 << 20;
/// Each `.` and `{` may open a table, which takes the parser a kilobyte.
const MAX_TABLES: usize = 250_000;
/// The parser's own limit.
const MAX_DEPTH: usize = 80;

/// A manifest's name and text.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

/// A stretch of a manifest.
#[derive(Clone)]
pub struct Place<'a>(Document<'a>, Range<usize>);

#[derive(Clone)]
pub struct Value<'a> {
    pub place: Place<'a>,
    value: &'a DeValue<'a>,
}

#[derive(Clone)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub place: Place<'a>,
    pub value: Value<'a>,
}

/// The entries that have not been taken yet, in the order of the file.
pub struct Table<'a> {
    pub entries: Vec<Entry<'a>>,
    /// The keys that were asked for.
    known: Vec<&'static str>,
}

impl<'a> Document<'a> {
    pub fn parse(self) -> Result<Spanned<DeValue<'a>>, Failure> {
        if self.text.len() > MAX_BYTES {
            return Err(Place(self, 0..0).error(format!("the manifest is over the limit of {} MiB", MAX_BYTES >> 20)));
        }
        if let Some((at, _)) = self.text.match_indices(['.', '{']).nth(MAX_TABLES) {
            let message = format!("the manifest has more dots and braces than the limit of {MAX_TABLES}");
            return Err(Place(self, at..at + 1).error(message));
        }
        let fault = |error: toml::de::Error| {
            let too_deep = format!("the manifest is nested deeper than the limit of {MAX_DEPTH}");
            let message = if error.message().contains("recursion") { &too_deep } else { error.message() };
            Place(self, error.span().unwrap_or_default()).error(message)
        };
        Ok(Spanned::new(0..0, DeValue::Table(DeTable::parse(self.text).map_err(fault)?.into_inner())))
    }

    pub fn value(self, value: &'a Spanned<DeValue<'a>>) -> Value<'a> {
        Value { place: Place(self, value.span()), value: value.get_ref() }
    }
}

impl Place<'_> {
    pub fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(message);
        diagnostic.location = Some(Location::in_text(self.0.name, self.0.text, self.1.clone()));
        diagnostic
    }

    pub fn error(&self, message: impl Into<String>) -> Failure {
        self.diagnostic(message).into()
    }

    pub fn error_with_hint(&self, message: impl Into<String>, hint: impl Into<String>) -> Failure {
        let mut failure = self.error(message);
        failure.reports[0].diagnostic.hint = Some(hint.into());
        failure
    }

    /// The fault of a name that is none of `known`.
    pub fn unknown<'k>(&self, what: &str, name: &str, known: impl IntoIterator<Item = &'k str>) -> Failure {
        let known: Vec<_> = known.into_iter().map(|name| format!("`{name}`")).collect();
        let hint = if known.is_empty() { "there is none".into() } else { format!("use one of {}", known.join(", ")) };
        self.error_with_hint(format!("unknown {what} `{name}`"), hint)
    }
}

impl<'a> Value<'a> {
    fn expected(&self, what: &str) -> Failure {
        self.place.error(format!("expected {what} here, and not this {}", self.value.type_str()))
    }

    pub fn text(&self) -> Result<&'a str, Failure> {
        self.value.as_str().ok_or_else(|| self.expected("a string"))
    }

    pub fn flag(&self) -> Result<bool, Failure> {
        self.value.as_bool().ok_or_else(|| self.expected("`true` or `false`"))
    }

    pub fn integer(&self) -> Result<i64, Failure> {
        let integer = self.value.as_integer().ok_or_else(|| self.expected("an integer"))?;
        i64::from_str_radix(integer.as_str(), integer.radix()).map_err(|_| self.expected("a 64-bit number"))
    }

    /// A string, or a number as text.
    pub fn word(&self) -> Result<String, Failure> {
        match self.value {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(_) => Ok(self.integer()?.to_string()),
            DeValue::Float(float) => Ok(float.as_str().into()),
            _ => Err(self.expected("a string or a number")),
        }
    }

    /// A string, a number, `true` or `false` as text.
    pub fn name(&self) -> Result<String, Failure> {
        self.value.as_bool().map_or_else(|| self.word(), |flag| Ok(flag.to_string()))
    }

    pub fn as_flag(&self) -> Option<bool> {
        self.value.as_bool()
    }

    /// What `parse` makes of a string.
    pub fn named<T>(&self, what: &str, examples: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, Failure> {
        let name = self.text()?;
        parse(name)
            .ok_or_else(|| self.place.error_with_hint(format!("`{name}` is not {what}"), format!("use {examples}")))
    }

    /// The elements of an array. Any other value is a list of one.
    pub fn list(&self) -> Vec<Value<'a>> {
        match self.value {
            DeValue::Array(values) => values.iter().map(|value| self.place.0.value(value)).collect(),
            _ => vec![self.clone()],
        }
    }

    pub fn is_table(&self) -> bool {
        self.value.is_table()
    }

    pub fn table(&self) -> Result<Table<'a>, Failure> {
        let (table, document) = (self.value.as_table().ok_or_else(|| self.expected("a table"))?, self.place.0);
        let entries = table.iter().map(|(key, value)| Entry {
            key: key.get_ref(),
            place: Place(document, key.span()),
            value: document.value(value),
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|entry| entry.place.1.start);
        Ok(Table { entries, known: Vec::new() })
    }
}

impl<'a> Table<'a> {
    pub fn take(&mut self, key: &'static str) -> Option<Value<'a>> {
        self.known.push(key);
        let index = self.entries.iter().position(|entry| entry.key == key)?;
        Some(self.entries.remove(index).value)
    }

    /// The elements under a key, of which there are none if it is missing.
    pub fn take_list(&mut self, key: &'static str) -> Vec<Value<'a>> {
        self.take(key).map_or(Vec::new(), |value| value.list())
    }

    /// The entries of the table under a key, of which there are none if it is missing.
    pub fn take_entries(&mut self, key: &'static str) -> Result<Vec<Entry<'a>>, Failure> {
        self.take(key).map_or(Ok(Vec::new()), |value| Ok(value.table()?.entries))
    }

    /// Refuses any key that was not taken.
    pub fn finish(self) -> Result<(), Failure> {
        self.entries.first().map_or(Ok(()), |entry| Err(entry.place.unknown("key", entry.key, self.known)))
    }
}
