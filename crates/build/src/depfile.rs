//! Rules in Make's syntax, which tell a build system what an output depends on.

/// One rule. `target` is already in Make's syntax.
pub fn rule<'a>(target: &str, files: impl IntoIterator<Item = &'a str>) -> Result<String, String> {
    let files = files.into_iter().map(escape).collect::<Result<Vec<_>, _>>()?;
    Ok(format!("{target}: {}\n", files.join(" ")))
}

/// A file name as Make and Ninja read it back.
pub fn escape(name: &str) -> Result<String, String> {
    let mut escaped = String::new();
    let mut backslashes = 0;
    for character in name.chars() {
        match character {
            '\n' | '\r' => return Err(format!("a depfile cannot name {name:?}, which has a line break")),
            '$' => escaped.push('$'),
            // Backslashes are plain text unless they stand before one of these.
            ' ' | '\t' | '#' | ':' => escaped.extend(std::iter::repeat_n('\\', backslashes + 1)),
            _ => {}
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        escaped.push(character);
    }
    Ok(escaped)
}
