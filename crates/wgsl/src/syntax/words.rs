//! Symbols. The words that WGSL defines are in a hash table that is built at compile time; the others are interned.

use std::collections::BTreeMap;

use halfshade_ir::spv::{Dim, ImageFormat};
use halfshade_ir::{Scalar, Type};

use super::Kind;
use crate::builtins::{ROWS, Row};
use crate::check::types::{Access, Space, TextureClass};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(pub u32);

/// What a word means where no declaration hides it.
#[derive(Clone, Copy)]
pub enum Meaning {
    Unknown,
    Token(Kind),
    Numeric(Type),
    /// `vecN` or `matCxR`, by columns and rows.
    Shape(u8, u8),
    Array,
    Atomic,
    Buffer,
    Pointer,
    Sampler {
        comparison: bool,
    },
    Texture {
        class: TextureClass,
        dim: Dim,
        arrayed: bool,
    },
    Space(Space),
    Access(Access),
    Format(ImageFormat, Scalar),
    /// An index into the built-in functions.
    Function(u8),
}

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn meaning(self) -> Meaning {
        TABLE.meanings.get(self.index()).copied().unwrap_or(Meaning::Unknown)
    }

    pub fn function(self) -> Option<&'static Row> {
        if let Meaning::Function(index) = self.meaning() { Some(&ROWS[usize::from(index)]) } else { None }
    }
}

/// The first predeclared word whose meaning passes a test.
pub fn name_of(test: impl Fn(Meaning) -> bool) -> &'static str {
    TABLE.meanings.iter().position(|&meaning| test(meaning)).map_or("?", |index| TABLE.text(index))
}

const RESERVED: &str = "NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become \
    cast catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept \
    const_cast consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast \
    enum explicit export extends extern external fallthrough filter final finally friend from fxgroup get goto \
    groupshared highp impl implements import inline instanceof interface layout lowp macro macro_rules match mediump \
    meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent \
    noperspective null nullptr of operator package packoffset partition pass patch pixelfragment precise precision \
    premerge priv protected pub public readonly ref regardless register reinterpret_cast require resource restrict \
    self set shared sizeof smooth snorm static static_assert static_cast std subroutine super target template this \
    thread_local throw trait try type typedef typeid typename typeof union unless unorm unsafe unsized use using \
    varying virtual volatile wgsl where with writeonly yield ";

#[rustfmt::skip]
const KEYWORDS: &[(&str, Kind)] = &[
    ("alias", Kind::Alias), ("break", Kind::Break), ("case", Kind::Case), ("const", Kind::Const),
    ("const_assert", Kind::ConstAssert), ("continue", Kind::Continue), ("continuing", Kind::Continuing),
    ("default", Kind::Default), ("diagnostic", Kind::Diagnostic), ("discard", Kind::Discard), ("else", Kind::Else),
    ("enable", Kind::Enable), ("false", Kind::False), ("fn", Kind::Fn), ("for", Kind::For), ("if", Kind::If),
    ("let", Kind::Let), ("loop", Kind::Loop), ("override", Kind::Override), ("requires", Kind::Requires),
    ("return", Kind::Return), ("struct", Kind::Struct), ("switch", Kind::Switch), ("true", Kind::True),
    ("var", Kind::Var), ("while", Kind::While), ("_", Kind::Underscore),
];

const fn texture(class: TextureClass, dim: Dim, arrayed: bool) -> Meaning {
    Meaning::Texture { class, dim, arrayed }
}

const PREDECLARED: &[(&str, Meaning)] = {
    use TextureClass::*;
    &[
        ("bool", Meaning::Numeric(Type::BOOL)),
        ("i32", Meaning::Numeric(Type::I32)),
        ("u32", Meaning::Numeric(Type::U32)),
        ("f32", Meaning::Numeric(Type::F32)),
        ("f16", Meaning::Numeric(Type::of(Scalar::F16))),
        ("array", Meaning::Array),
        ("atomic", Meaning::Atomic),
        ("buffer", Meaning::Buffer),
        ("ptr", Meaning::Pointer),
        ("sampler", Meaning::Sampler { comparison: false }),
        ("sampler_comparison", Meaning::Sampler { comparison: true }),
        ("texture_1d", texture(Sampled, Dim::Dim1D, false)),
        ("texture_2d", texture(Sampled, Dim::Dim2D, false)),
        ("texture_2d_array", texture(Sampled, Dim::Dim2D, true)),
        ("texture_3d", texture(Sampled, Dim::Dim3D, false)),
        ("texture_cube", texture(Sampled, Dim::Cube, false)),
        ("texture_cube_array", texture(Sampled, Dim::Cube, true)),
        ("texture_multisampled_2d", texture(Multisampled, Dim::Dim2D, false)),
        ("texture_depth_2d", texture(Depth, Dim::Dim2D, false)),
        ("texture_depth_2d_array", texture(Depth, Dim::Dim2D, true)),
        ("texture_depth_cube", texture(Depth, Dim::Cube, false)),
        ("texture_depth_cube_array", texture(Depth, Dim::Cube, true)),
        ("texture_depth_multisampled_2d", texture(DepthMultisampled, Dim::Dim2D, false)),
        ("texture_external", texture(External, Dim::Dim2D, false)),
        ("texture_storage_1d", texture(Storage, Dim::Dim1D, false)),
        ("texture_storage_2d", texture(Storage, Dim::Dim2D, false)),
        ("texture_storage_2d_array", texture(Storage, Dim::Dim2D, true)),
        ("texture_storage_3d", texture(Storage, Dim::Dim3D, false)),
        ("function", Meaning::Space(Space::Function)),
        ("private", Meaning::Space(Space::Private)),
        ("workgroup", Meaning::Space(Space::Workgroup)),
        ("uniform", Meaning::Space(Space::Uniform)),
        ("storage", Meaning::Space(Space::Storage)),
        ("immediate", Meaning::Space(Space::Immediate)),
        ("read", Meaning::Access(Access::READ)),
        ("write", Meaning::Access(Access::WRITE)),
        ("read_write", Meaning::Access(Access::READ_WRITE)),
    ]
};

/// SPIR-V has no name for `bgra8unorm`, so the image view alone tells it.
#[rustfmt::skip]
const FORMATS: &[(Scalar, &[(&str, ImageFormat)])] = {
    use ImageFormat as F;
    &[
        (Scalar::F32, &[
            ("rgba8unorm", F::Rgba8), ("rgba8snorm", F::Rgba8Snorm), ("rgba16unorm", F::Rgba16),
            ("rgba16snorm", F::Rgba16Snorm), ("rgba16float", F::Rgba16f), ("rg8unorm", F::Rg8),
            ("rg8snorm", F::Rg8Snorm), ("rg16unorm", F::Rg16), ("rg16snorm", F::Rg16Snorm), ("rg16float", F::Rg16f),
            ("r32float", F::R32f), ("rg32float", F::Rg32f), ("rgba32float", F::Rgba32f), ("bgra8unorm", F::Unknown),
            ("r8unorm", F::R8), ("r8snorm", F::R8Snorm), ("r16unorm", F::R16), ("r16snorm", F::R16Snorm),
            ("r16float", F::R16f), ("rgb10a2unorm", F::Rgb10A2), ("rg11b10ufloat", F::R11fG11fB10f),
        ]),
        (Scalar::U32, &[
            ("rgba8uint", F::Rgba8ui), ("rgba16uint", F::Rgba16ui), ("rg8uint", F::Rg8ui), ("rg16uint", F::Rg16ui),
            ("r32uint", F::R32ui), ("rg32uint", F::Rg32ui), ("rgba32uint", F::Rgba32ui), ("r8uint", F::R8ui),
            ("r16uint", F::R16ui), ("rgb10a2uint", F::Rgb10a2ui),
        ]),
        (Scalar::I32, &[
            ("rgba8sint", F::Rgba8i), ("rgba16sint", F::Rgba16i), ("rg8sint", F::Rg8i), ("rg16sint", F::Rg16i),
            ("r32sint", F::R32i), ("rg32sint", F::Rg32i), ("rgba32sint", F::Rgba32i), ("r8sint", F::R8i),
            ("r16sint", F::R16i),
        ]),
    ]
};

/// The first symbol that is not one of WGSL's words.
const WORDS: usize = 448;
const SLOTS: usize = 2048;
pub const HASH_START: u32 = 0x811c_9dc5;

/// FNV-1a, which the lexer applies while it scans a word.
#[inline(always)]
pub const fn hash_byte(hash: u32, byte: u8) -> u32 {
    (hash ^ byte as u32).wrapping_mul(0x0100_0193)
}

const fn first_slot(hash: u32) -> usize {
    (hash ^ hash >> 16) as usize % SLOTS
}

/// It holds no pointers, so loading the program does not touch it.
struct Table {
    /// One more than a symbol, or 0.
    slots: [u16; SLOTS],
    hashes: [u32; WORDS],
    meanings: [Meaning; WORDS],
    /// Where each word starts in `bytes`.
    starts: [u16; WORDS + 1],
    bytes: [u8; 4608],
    count: usize,
}

static TABLE: Table = Table::build();

impl Table {
    const fn add(&mut self, word: &[u8], meaning: Meaning) {
        let (start, mut hash, mut index) = (self.starts[self.count] as usize, HASH_START, 0);
        while index < word.len() {
            self.bytes[start + index] = word[index];
            hash = hash_byte(hash, word[index]);
            index += 1;
        }
        let mut slot = first_slot(hash);
        while self.slots[slot] != 0 {
            slot = (slot + 1) % SLOTS;
        }
        (self.hashes[self.count], self.meanings[self.count]) = (hash, meaning);
        self.count += 1;
        (self.slots[slot], self.starts[self.count]) = (self.count as u16, (start + word.len()) as u16);
    }

    /// `vecN` or `matCxR`, and its predeclared aliases.
    const fn add_shape(&mut self, columns: u8, rows: u8) {
        let (mut word, length) = if columns == 1 { (*b"vecN___", 4) } else { (*b"matCxR_", 6) };
        word[3] = b'0' + columns;
        word[length - 1] = b'0' + rows;
        self.add(word.split_at(length).0, Meaning::Shape(columns, rows));
        let suffixes = [(b'f', Scalar::F32), (b'h', Scalar::F16), (b'i', Scalar::I32), (b'u', Scalar::U32)];
        let mut index = 0;
        while index < if columns == 1 { 4 } else { 2 } {
            word[length] = suffixes[index].0;
            let ty = Type::matrix(suffixes[index].1, columns as u32, rows as u32);
            self.add(word.split_at(length + 1).0, Meaning::Numeric(ty));
            index += 1;
        }
    }

    const fn build() -> Table {
        macro_rules! each {
            ($index:ident < $count:expr => $body:expr) => {{
                let mut $index = 0;
                while $index < $count {
                    $body;
                    $index += 1;
                }
            }};
        }
        let mut table = Table {
            slots: [0; SLOTS],
            hashes: [0; WORDS],
            meanings: [Meaning::Unknown; WORDS],
            starts: [0; WORDS + 1],
            bytes: [0; 4608],
            count: 0,
        };
        each!(i < KEYWORDS.len() => table.add(KEYWORDS[i].0.as_bytes(), Meaning::Token(KEYWORDS[i].1)));
        each!(i < PREDECLARED.len() => table.add(PREDECLARED[i].0.as_bytes(), PREDECLARED[i].1));
        each!(i < 12 => table.add_shape(1 + i / 3, 2 + i % 3));
        each!(i < ROWS.len() => table.add(ROWS[i].name.as_bytes(), Meaning::Function(i as u8)));
        each!(i < FORMATS.len() => {
            let (scalar, formats) = FORMATS[i];
            each!(j < formats.len() => table.add(formats[j].0.as_bytes(), Meaning::Format(formats[j].1, scalar)))
        });
        let (reserved, mut start) = (RESERVED.as_bytes(), 0);
        each!(end < reserved.len() => if reserved[end] == b' ' {
            table.add(reserved.split_at(end).0.split_at(start).1, Meaning::Token(Kind::Reserved));
            start = end + 1;
        });
        table
    }

    #[inline]
    fn word(&self, index: usize) -> &[u8] {
        &self.bytes[self.starts[index].into()..self.starts[index + 1].into()]
    }

    fn text(&self, index: usize) -> &str {
        std::str::from_utf8(self.word(index)).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    start: u32,
    end: u32,
    /// One more than the index of the next in its bucket, or 0.
    next: u32,
}

/// The most words in one bucket. Any more go to a tree, so that words with colliding hashes stay cheap.
const MAX_CHAIN: usize = 16;

/// The words of one source that are not WGSL's own.
#[derive(Default)]
pub struct Symbols {
    entries: Vec<Entry>,
    /// One more than the index of the first entry of each, or 0.
    buckets: Vec<u32>,
    spilled: BTreeMap<Box<[u8]>, u32>,
}

impl Symbols {
    /// Prepares for a source of so many bytes.
    pub fn reset(&mut self, length: usize) {
        self.entries.clear();
        self.buckets.clear();
        self.buckets.resize(64 + length / 32, 0);
        self.spilled.clear();
    }

    pub fn count(&self) -> usize {
        WORDS + self.entries.len()
    }

    /// The symbol of `source[start..end]`, whose bytes have this hash.
    #[inline]
    pub fn intern(&mut self, source: &[u8], start: usize, end: usize, hash: u32) -> Symbol {
        let (word, mut slot) = (&source[start..end], first_slot(hash));
        while let Some(index) = usize::from(TABLE.slots[slot]).checked_sub(1) {
            if TABLE.hashes[index] == hash && TABLE.word(index) == word {
                return Symbol(index as u32);
            }
            slot = (slot + 1) % SLOTS;
        }
        let bucket = ((u64::from(hash.wrapping_mul(0x9e37_79b9)) * self.buckets.len() as u64) >> 32) as usize;
        let (first, new) = (self.buckets[bucket], self.entries.len() as u32);
        let (mut link, mut length) = (first, 0);
        while let Some(index) = link.checked_sub(1) {
            let entry = self.entries[index as usize];
            if entry.hash == hash && &source[entry.start as usize..entry.end as usize] == word {
                return Symbol(WORDS as u32 + index);
            }
            (link, length) = (entry.next, length + 1);
        }
        if length < MAX_CHAIN {
            self.buckets[bucket] = new + 1;
        } else if let Some(known) = self.spill(word, new) {
            return Symbol(WORDS as u32 + known);
        }
        self.entries.push(Entry { hash, start: start as u32, end: end as u32, next: first });
        Symbol(WORDS as u32 + new)
    }

    /// The index of a word whose bucket is full, if it has one. Otherwise it gets the index `new`.
    #[cold]
    fn spill(&mut self, word: &[u8], new: u32) -> Option<u32> {
        Some(*self.spilled.entry(word.into()).or_insert(new)).filter(|&index| index != new)
    }

    pub fn text<'a>(&self, symbol: Symbol, source: &'a str) -> &'a str {
        match symbol.index().checked_sub(WORDS) {
            Some(index) => &source[self.entries[index].start as usize..self.entries[index].end as usize],
            None => TABLE.text(symbol.index()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_with_one_hash_stay_apart_in_short_chains() {
        let source: String = (0..100).map(|number| format!("w{number:02}")).collect();
        let mut symbols = Symbols::default();
        symbols.reset(source.len());
        for number in (0..100).chain(0..100) {
            assert_eq!(symbols.intern(source.as_bytes(), 3 * number, 3 * number + 3, 7).index(), WORDS + number);
        }
        assert_eq!(symbols.spilled.len(), 100 - MAX_CHAIN);
    }
}
