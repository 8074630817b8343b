//! Prints any SPIR-V module as text.

mod assembly;
mod decode;
mod grammar;
mod listing;
mod names;
mod number;

use std::fmt;

const MAGIC: u32 = 0x0723_0203;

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

/// What keeps a module from being read.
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

/// The text of a module. It need not be valid, as long as each instruction is well formed.
pub fn disassemble(words: &[u32], style: Style) -> Result<String, Damage> {
    let module = decode::module(words)?;
    Ok(match style {
        Style::SpirvDis => assembly::Assembly { names: names::of(&module), module }.to_string(),
        Style::RawIds => assembly::Assembly { names: Default::default(), module }.to_string(),
        Style::Glslang => listing::Listing(module).to_string(),
    })
}
