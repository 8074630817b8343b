//! Identifiers as dense integers. A name is hashed once, in the lexer.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// An interned name. No output may depend on its number, which varies with what was compiled before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(pub u32);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Outlives a compilation, so that tables indexed by [`Symbol`] stay warm.
#[derive(Default)]
pub struct Interner {
    table: HashTable<Entry>,
    ranges: Vec<(u32, u32)>,
    text: String,
}

/// Most names fit in `ends`, so that finding them reads nothing but the table.
struct Entry {
    ends: [u64; 2],
    len: u32,
    symbol: Symbol,
}

/// The length up to which a name's first and last eight bytes are all of it.
const SHORT: usize = 16;

/// The first eight bytes of a name in little-endian order, filled up with zeros.
fn head(name: &[u8]) -> u64 {
    name.iter().take(8).rev().fold(0, |head, &byte| head << 8 | u64::from(byte))
}

#[inline(always)]
fn hash(ends: [u64; 2], name: &[u8]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    if name.len() <= SHORT {
        hasher.write_u128(u128::from(ends[0]) << 64 | u128::from(ends[1]));
    } else {
        hasher.write(name);
    }
    hasher.finish()
}

impl Interner {
    pub fn intern(&mut self, name: &str) -> Symbol {
        self.intern_with_head(head(name.as_bytes()), name.as_bytes())
    }

    /// For the lexer, which has the first eight bytes at hand. `name` is UTF-8.
    #[inline(always)]
    pub(crate) fn intern_with_head(&mut self, head: u64, name: &[u8]) -> Symbol {
        let ends = [head, name.last_chunk().map_or(0, |&last| u64::from_le_bytes(last))];
        let known = if name.len() <= SHORT {
            self.table.find(hash(ends, name), |entry| entry.ends == ends && entry.len as usize == name.len())
        } else {
            self.find_long(name)
        };
        match known {
            Some(entry) => entry.symbol,
            None => self.insert(ends, name),
        }
    }

    #[inline(never)]
    fn find_long(&self, name: &[u8]) -> Option<&Entry> {
        self.table.find(hash([0; 2], name), |entry| {
            let (start, end) = self.ranges[entry.symbol.index()];
            self.text.as_bytes()[start as usize..end as usize] == *name
        })
    }

    #[cold]
    fn insert(&mut self, ends: [u64; 2], name: &[u8]) -> Symbol {
        let Interner { table, ranges, text } = self;
        let symbol = Symbol(ranges.len() as u32);
        let start = text.len() as u32;
        text.push_str(str::from_utf8(name).expect("names are cut from text at character boundaries"));
        ranges.push((start, text.len() as u32));
        table.insert_unique(hash(ends, name), Entry { ends, len: name.len() as u32, symbol }, |entry| {
            let (start, end) = ranges[entry.symbol.index()];
            hash(entry.ends, &text.as_bytes()[start as usize..end as usize])
        });
        symbol
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        let (start, end) = self.ranges[symbol.index()];
        &self.text[start as usize..end as usize]
    }

    /// One more than the greatest [`Symbol::index`].
    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    /// The length of all names together.
    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }
}
