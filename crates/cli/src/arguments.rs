//! The arguments of the compatible command lines, and the values that all command lines share.

use std::ffi::OsString;
use std::path::PathBuf;

use halfshade::SpirvVersion;
pub use halfshade::target_named as environment;

const MAX_RESPONSE_FILES: usize = 100;

/// The arguments that are still to be read, with each `@FILE` replaced by the words of that file.
pub struct Arguments {
    /// The next one is last.
    rest: Vec<OsString>,
}

impl Arguments {
    pub fn new(mut words: Vec<OsString>) -> Result<Arguments, String> {
        let mut rest = Vec::with_capacity(words.len());
        let mut files = 0;
        while let Some(word) = words.pop() {
            // As in C compilers, a word that names no file is an ordinary argument.
            let path = word.as_encoded_bytes().starts_with(b"@").then(|| PathBuf::from(&word.to_string_lossy()[1..]));
            let Some(path) = path.filter(|path| path.exists()) else {
                rest.push(word);
                continue;
            };
            files += 1;
            if files > MAX_RESPONSE_FILES {
                return Err(format!("response files exceed the limit of {MAX_RESPONSE_FILES}"));
            }
            let text = crate::input::File::read(&path)?.text.replace("\r\n", "\n");
            let inner = shlex::split(&text).ok_or_else(|| format!("'{}' ends inside a quotation", path.display()))?;
            words.extend(inner.into_iter().map(OsString::from));
        }
        Ok(Arguments { rest })
    }

    /// The path that must follow `option`.
    pub fn path(&mut self, option: &str) -> Result<PathBuf, String> {
        self.next().map(PathBuf::from).ok_or_else(|| format!("argument to '{option}' is missing"))
    }

    /// The text that must follow `option`.
    pub fn text(&mut self, option: &str) -> Result<String, String> {
        Ok(self.path(option)?.to_string_lossy().into_owned())
    }

    /// The number that must follow `option`.
    pub fn number(&mut self, option: &str) -> Result<u32, String> {
        let text = self.text(option)?;
        text.parse().map_err(|_| invalid(&text, option))
    }

    /// Takes the next argument if `parse` makes something of it.
    pub fn optional<T>(&mut self, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = parse(self.rest.last()?.to_str()?)?;
        self.rest.pop();
        Some(value)
    }
}

impl Iterator for Arguments {
    type Item = OsString;

    fn next(&mut self) -> Option<OsString> {
        self.rest.pop()
    }
}

pub fn invalid(value: &str, option: &str) -> String {
    format!("invalid value '{value}' in '{option}'")
}

/// Refuses an option of the original that is for `purpose`.
pub fn refuse<T>(option: &str, purpose: &str) -> Result<T, String> {
    Err(format!("'{option}' is not supported: halfshade does not do {purpose}"))
}

/// Reads a SPIR-V version behind a prefix, as in `spv1.4`.
pub fn spirv_version(name: &str, prefix: &str) -> Option<SpirvVersion> {
    SpirvVersion::from_minor(name.strip_prefix(prefix)?.strip_prefix("1.")?.parse().ok()?)
}
