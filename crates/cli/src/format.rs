//! The forms in which a module is saved: binary, or numbers for a C compiler.

use halfshade::dis::{Style, bytes_of, disassemble};

use crate::VERSION;

#[derive(Clone, Default, PartialEq)]
pub enum Format {
    #[default]
    Binary,
    /// glslang's `-x`.
    Hex,
    /// glslang's `--vn`, with the array's name.
    Header(String),
    /// glslc's `-mfmt=num`.
    Numbers,
    /// glslc's `-mfmt=c`.
    Initializer,
}

impl Format {
    pub fn header(name: String) -> Result<Format, String> {
        let is_identifier = |part: &str| {
            part.starts_with(|first: char| !first.is_numeric())
                && part.chars().all(|character| character.is_alphanumeric() || matches!(character, '_' | '$'))
        };
        if name.split("::").all(is_identifier) {
            Ok(Format::Header(name))
        } else {
            Err(format!("the variable name {name:?} is not a C identifier"))
        }
    }

    pub fn encode(&self, words: &[u32]) -> Vec<u8> {
        match self {
            Format::Binary => bytes_of(words),
            Format::Hex => list(format!("\t// halfshade {VERSION}\n\t"), words, 8, "\n\t", "\n"),
            Format::Header(name) => {
                let start = format!("\t// halfshade {VERSION}\n\t #pragma once\nconst uint32_t {name}[] = {{\n\t");
                list(start, words, 8, "\n\t", "\n};\n")
            }
            Format::Numbers => list(String::new(), words, 4, "\n", "\n"),
            Format::Initializer => list("{".into(), words, 4, "\n", "}\n"),
        }
    }
}

/// A module that was just compiled, as text. `spirv_instruction` can put into it what no grammar describes.
pub fn text(words: &[u32], style: Style) -> Result<String, String> {
    disassemble(words, style).map_err(|damage| format!("cannot disassemble the module: {damage}"))
}

fn list(start: String, words: &[u32], per_line: usize, line_break: &str, end: &str) -> Vec<u8> {
    let mut text = start.into_bytes();
    halfshade_build::hex_list(&mut text, words, per_line, line_break);
    text.extend_from_slice(end.as_bytes());
    text
}
