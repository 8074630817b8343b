//! The arguments of the compatible command lines, and the values that all command lines share.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use halfshade::SpirvVersion;
pub use halfshade::target_named as environment;

const MAX_RESPONSE_FILES: usize = 100;

/// The arguments that are still to be read, with each `@FILE` replaced by the words of that file.
pub struct Arguments {
    /// The next one is last.
    rest: Vec<OsString>,
    /// The response files and the files of limits that have been read.
    pub files: Vec<PathBuf>,
}

impl Arguments {
    pub fn new(mut words: Vec<OsString>) -> Result<Arguments, String> {
        let mut arguments = Arguments { rest: Vec::with_capacity(words.len()), files: Vec::new() };
        while let Some(word) = words.pop() {
            require_whole_path(&word, &["@"])?;
            // As in C compilers, a word that names no file is an ordinary argument.
            let path = word.as_encoded_bytes().starts_with(b"@").then(|| PathBuf::from(&word.to_string_lossy()[1..]));
            let Some(path) = path.filter(|path| path.exists()) else {
                arguments.rest.push(word);
                continue;
            };
            if arguments.files.len() == MAX_RESPONSE_FILES {
                return Err(format!("response files exceed the limit of {MAX_RESPONSE_FILES}"));
            }
            let text = arguments.read(&path)?.replace("\r\n", "\n");
            let inner = if cfg!(windows) { split_as_windows(&text) } else { shlex::split(&text) };
            let inner = inner.ok_or_else(|| format!("'{}' ends inside a quotation", path.display()))?;
            words.extend(inner.into_iter().map(OsString::from));
        }
        Ok(arguments)
    }

    /// The text of a file that holds settings.
    pub fn read(&mut self, path: &Path) -> Result<String, String> {
        self.files.push(path.into());
        Ok(crate::input::File::read(path)?.text)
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

/// Splits as Windows splits a command line: only `"` quotes, and backslashes are plain text unless one follows them.
fn split_as_windows(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut is_quoted, mut backslashes) = (Vec::new(), None::<String>, false, 0);
    for character in text.chars() {
        if character.is_ascii_whitespace() && !is_quoted {
            words.extend(word.take());
        } else if character == '"' {
            let word = word.get_or_insert_default();
            word.truncate(word.len() - usize::div_ceil(backslashes, 2));
            if backslashes % 2 == 1 { word.push('"') } else { is_quoted = !is_quoted }
        } else {
            word.get_or_insert_default().push(character);
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}

/// Refuses a path that is not UTF-8 in one word with any of `options`, from which it cannot be cut unchanged.
pub fn require_whole_path(word: &OsStr, options: &[&str]) -> Result<(), String> {
    if options.iter().any(|option| word.as_encoded_bytes().starts_with(option.as_bytes())) && word.to_str().is_none() {
        return Err(format!("the path in {word:?} is not UTF-8: rename it"));
    }
    Ok(())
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

#[test]
fn on_windows_backslashes_and_hashes_are_text() {
    let words = split_as_windows(r#"-IC:\lib #a "C:\my lib\\" -DX=\"it's\" """#).unwrap();
    assert_eq!(words, [r"-IC:\lib", "#a", r"C:\my lib\", r#"-DX="it's""#, ""]);
    assert_eq!(split_as_windows("\"open"), None);
}
