//! Identifiers as dense integers. A name is hashed once, in the lexer.

use std::hash::BuildHasher;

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
    table: HashTable<Symbol>,
    ranges: Vec<(u32, u32)>,
    text: String,
}

impl Interner {
    pub fn intern(&mut self, name: &str) -> Symbol {
        let hash = |name: &str| FixedState::default().hash_one(name);
        if let Some(&known) = self.table.find(hash(name), |&symbol| self.text(symbol) == name) {
            return known;
        }
        let Interner { table, ranges, text } = self;
        let symbol = Symbol(ranges.len() as u32);
        ranges.push((text.len() as u32, (text.len() + name.len()) as u32));
        text.push_str(name);
        table.insert_unique(hash(name), symbol, |s| {
            hash(&text[ranges[s.index()].0 as usize..ranges[s.index()].1 as usize])
        });
        symbol
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        let (start, end) = self.ranges[symbol.index()];
        &self.text[start as usize..end as usize]
    }

    /// One more than the greatest [`Symbol::index`].
    pub fn count(&self) -> usize {
        self.ranges.len()
    }
}
