//! Rules in Make's syntax, which tell a build system what an output depends on.

/// Ninja reads this as it is, and would keep a backslash before it.
const MISREAD_BY_MAKE: [char; 1] = ['='];
/// Ninja ends a name at these, and has no escape for them.
const MISREAD_BY_NINJA: [char; 8] = ['\t', '*', '<', '>', '^', '`', ';', '|'];

/// One rule. `target` is already in Make's syntax.
pub fn rule<'a>(target: &str, files: impl IntoIterator<Item = &'a str>) -> Result<String, String> {
    let files = files.into_iter().map(escape).collect::<Result<Vec<_>, _>>()?;
    Ok(format!("{target}: {}\n", files.join(" ")))
}

/// A warning for each of these names that Make or Ninja would not read back, however it is escaped.
pub fn warnings<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let tools = [("Make", &MISREAD_BY_MAKE[..]), ("Ninja", &MISREAD_BY_NINJA)];
    let of_name = |name: &'a str| {
        tools.into_iter().filter_map(move |(tool, misread)| {
            let found = name.matches(misread).next()?;
            Some(format!("{tool} misreads the {found:?} of {name:?} in a depfile: rename the file"))
        })
    };
    names.into_iter().flat_map(of_name).collect()
}

/// A file name as Make and Ninja read it back, but for those that get [`warnings`].
pub fn escape(name: &str) -> Result<String, String> {
    let mut escaped = String::new();
    let mut backslashes = 0;
    for character in name.chars() {
        match character {
            '\n' | '\r' => return Err(format!("a depfile cannot name {name:?}, which has a line break")),
            char::REPLACEMENT_CHARACTER => return Err(format!("a depfile cannot name {name:?}, which is not UTF-8")),
            '$' => escaped.push('$'),
            // Backslashes are plain text unless they stand before one of these.
            ' ' | '\t' | '#' | ':' | '|' => escaped.extend(std::iter::repeat_n('\\', backslashes + 1)),
            // Make takes one backslash away as it looks for a recipe, and another as it splits the names.
            ';' => escaped.extend(std::iter::repeat_n('\\', 3 * backslashes + 3)),
            _ => {}
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        escaped.push(character);
    }
    Ok(escaped)
}
