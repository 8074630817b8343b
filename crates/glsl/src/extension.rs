//! The extensions that `#extension` accepts, and sets of them.

mod table;

use halfshade_ir::SpirvVersion;
pub use table::Ext;
use table::{ALL, ROWS};

use crate::options::{Profile, Version};

struct Row {
    name: &'static str,
    since: Since,
    implies: &'static [Ext],
    needs: &'static [Needs],
}

/// The first desktop and ES versions that predefine an extension's macro. Shaders choose their path by these macros,
/// so they are glslang's, which leaves out some extensions that it supports.
struct Since {
    desktop: u16,
    es: u16,
}

const fn since(desktop: u16, es: u16) -> Since {
    Since { desktop, es }
}

const NO: u16 = u16::MAX;
const BOTH: Since = since(0, 0);
const DESKTOP: Since = since(0, NO);
const ES: Since = since(NO, 0);
const NEVER: Since = since(NO, NO);

/// A condition on the `#extension` line that enables an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// This version of SPIR-V or a later one.
    Spirv(SpirvVersion),
    /// A task, mesh or fragment shader of version 450 or 320 es or later.
    MeshPipeline,
    /// This other extension is not enabled.
    Without(Ext),
    /// SPIR-V cannot express the extension at all.
    NoSpirv,
}

impl Ext {
    pub fn all() -> impl Iterator<Item = Ext> {
        ALL.iter().copied()
    }

    /// The extension of this name, which starts with `GL_`.
    pub fn from_name(name: &str) -> Option<Ext> {
        ROWS.binary_search_by(|row| row.name.cmp(name)).ok().map(|index| ALL[index])
    }

    /// The name, with `GL_`.
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    /// Whether a macro of its name is predefined.
    pub fn has_macro(self, version: Version) -> bool {
        let since = &ROWS[self as usize].since;
        version.number >= if version.profile == Profile::Es { since.es } else { since.desktop }
    }

    /// This extension and all that are enabled with it.
    pub fn with_implied(self) -> ExtSet {
        ROWS[self as usize].implies.iter().fold(ExtSet::of(&[self]), |set, implied| set.or(implied.with_implied()))
    }

    pub fn needs(self) -> &'static [Needs] {
        ROWS[self as usize].needs
    }
}

const WORDS: usize = ALL.len().div_ceil(64);

/// A set of extensions.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ExtSet([u64; WORDS]);

impl ExtSet {
    pub const EMPTY: ExtSet = ExtSet([0; WORDS]);
    pub const ALL: ExtSet = ExtSet::of(ALL);

    pub const fn of(mut extensions: &[Ext]) -> ExtSet {
        let mut set = ExtSet::EMPTY;
        while let [first, rest @ ..] = extensions {
            set.0[*first as usize / 64] |= 1 << (*first as usize % 64);
            extensions = rest;
        }
        set
    }

    pub const fn or(mut self, other: ExtSet) -> ExtSet {
        let mut word = 0;
        while word < WORDS {
            self.0[word] |= other.0[word];
            word += 1;
        }
        self
    }

    pub const fn without(mut self, extension: Ext) -> ExtSet {
        self.0[extension as usize / 64] &= !(1 << (extension as usize % 64));
        self
    }

    pub const fn has(self, extension: Ext) -> bool {
        self.0[extension as usize / 64] >> (extension as usize % 64) & 1 != 0
    }

    pub const fn intersects(self, other: ExtSet) -> bool {
        let (mut word, mut common) = (0, 0);
        while word < WORDS {
            common |= self.0[word] & other.0[word];
            word += 1;
        }
        common != 0
    }

    pub const fn is_empty(self) -> bool {
        !self.intersects(self)
    }

    pub fn iter(self) -> impl Iterator<Item = Ext> {
        let ExtSet(mut words) = self;
        std::iter::from_fn(move || {
            let (index, word) = words.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
            let extension = ALL[index * 64 + word.trailing_zeros() as usize];
            *word &= *word - 1;
            Some(extension)
        })
    }
}

impl std::fmt::Debug for ExtSet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_extension_is_found_by_its_name() {
        for extension in Ext::all() {
            assert_eq!(Ext::from_name(extension.name()), Some(extension), "the table is out of order");
        }
        assert!(ExtSet::ALL.iter().eq(Ext::all()));
    }

    #[test]
    fn implication_is_transitive() {
        assert!(Ext::ANDROID_extension_pack_es31a.with_implied().has(Ext::EXT_shader_io_blocks));
        assert!(!Ext::EXT_buffer_reference.with_implied().has(Ext::EXT_buffer_reference2));
    }
}
