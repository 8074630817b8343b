//! Prints any SPIR-V module as text.

mod assembly;
mod decode;
mod grammar;
mod listing;
mod names;
mod number;

use std::fmt;

const MAGIC: u32 = 0x0723_0203;
const MAX_BYTES: usize = 16 << 20;
const MAX_INSTRUCTIONS: usize = 1_000_000;
/// A name is repeated at every use, so a small module can have a great deal of text.
const MAX_TEXT: usize = 128 << 20;

/// The form of a disassembly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// As `spirv-dis` prints it, with names for ids. `spirv-as` reads it back.
    #[default]
    SpirvDis,
    /// As `spirv-dis --raw-id` prints it. `spirv-as --preserve-numeric-ids` gives back the same words.
    RawIds,
    /// As `glslang -H` prints it.
    Glslang,
}

/// What keeps a module from being read: damage, or a size past a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// Where the fault is, in bytes from the start of the module.
    pub offset: usize,
    /// What is wrong there.
    pub message: String,
}

impl Damage {
    fn at(word: usize, message: impl Into<String>) -> Damage {
        Damage { offset: word * 4, message: message.into() }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "at byte offset {} (word {}): {}", self.offset, self.offset / 4, self.message)
    }
}

impl std::error::Error for Damage {}

/// The words of a saved module, in either byte order.
pub fn words_of(bytes: &[u8]) -> Result<Vec<u32>, Damage> {
    let (words, rest) = bytes.as_chunks();
    let read = match words.first() {
        Some(&first) if first == MAGIC.to_be_bytes() => u32::from_be_bytes,
        Some(&first) if first == MAGIC.to_le_bytes() => u32::from_le_bytes,
        _ => return Err(decode::not_a_module()),
    };
    if !rest.is_empty() {
        return Err(Damage::at(words.len(), "the module ends in the middle of a word"));
    }
    Ok(words.iter().map(|&word| read(word)).collect())
}

/// A module as it is saved, in little-endian order.
pub fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Text that refuses to grow past [`MAX_TEXT`].
#[derive(Default)]
struct Text(String);

impl fmt::Write for Text {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        if self.0.len() + more.len() > MAX_TEXT {
            return Err(fmt::Error);
        }
        self.0.write_str(more)
    }
}

/// The text of a module. It need not be valid, as long as each instruction is well formed.
pub fn disassemble(words: &[u32], style: Style) -> Result<String, Damage> {
    let module = decode::module(words)?;
    let mut text = Text::default();
    if style == Style::Glslang {
        let mut printer = listing::Printer::new();
        text.0 = listing::header(&module);
        module.visit(|it| printer.instruction(&mut text, it))?;
    } else {
        let names = if style == Style::RawIds { Default::default() } else { names::of(&module)? };
        let printer = assembly::Printer { names };
        text.0 = assembly::header(&module);
        module.visit(|it| printer.instruction(&mut text, it))?;
    }
    Ok(text.0)
}
