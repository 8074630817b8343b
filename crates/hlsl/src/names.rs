//! Names that are legal in HLSL and hide no other. A local name is free again when its scope ends.

use std::fmt::Write;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use halfshade_ir::List;
use hashbrown::HashTable;

use crate::reserved::{has_reserved_prefix, is_reserved};

/// A name in [`Names`], or, without any text, the number of a temporary. The default is no name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Id(List);

impl Id {
    pub fn temporary(number: u32) -> Id {
        Id(List { start: number, len: 0 })
    }

    pub fn as_temporary(self) -> Option<u32> {
        (self.0.len == 0).then_some(self.0.start)
    }

    pub fn is_set(self) -> bool {
        self != Id::default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Type,
    Global,
    Local,
    /// A member of a struct. It may hide anything but a type or another member.
    Member,
}

struct Entry {
    id: Id,
    kind: Kind,
    /// The last suffix that was tried on this name, so that many namesakes take linear time.
    suffix: u32,
}

/// How many suffixes in a row a name tries, before it takes one that no name has tried.
const MAX_TRIES: u32 = 16;

#[derive(Default)]
pub struct Names {
    /// The last of those suffixes. A count in an [`Entry`] starts anew with its scope, and this one never does.
    far_suffix: u32,
    text: String,
    taken: HashTable<Entry>,
    scoped: Vec<Id>,
}

fn hash(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}

impl Names {
    pub fn clear(&mut self) {
        self.text.clear();
        self.taken.clear();
        self.scoped.clear();
        self.far_suffix = 0;
    }

    pub fn text(&self, id: Id) -> &str {
        &self.text[id.0.range()]
    }

    /// The free name that is closest to the joined `parts`, which are not all empty.
    pub fn claim(&mut self, parts: &[&str], kind: Kind) -> Id {
        let start = self.text.len();
        parts.iter().for_each(|part| self.push_legal(part));
        if has_reserved_prefix(&self.text[start..]) {
            self.text.insert(start, 'x');
        }
        if is_reserved(&self.text[start..]) {
            self.text.push('_');
        }
        self.claim_tail(start, kind)
    }

    /// A name made of another and a suffix.
    pub fn claim_after(&mut self, stem: Id, suffix: &str, kind: Kind) -> Id {
        let start = self.text.len();
        self.text.extend_from_within(stem.0.range());
        self.text.push_str(suffix);
        self.claim_tail(start, kind)
    }

    /// DXC takes only ASCII in names, so any other character is spelled by its number.
    fn push_legal(&mut self, text: &str) {
        for character in text.chars() {
            if character.is_ascii_alphanumeric() || character == '_' {
                self.text.push(character);
            } else {
                _ = write!(self.text, "u{:04x}", u32::from(character));
            }
        }
    }

    /// The entry that keeps a name of this kind from being the text in `range`.
    fn obstacle(&mut self, range: std::ops::Range<usize>, kind: Kind) -> Option<&mut Entry> {
        let (all, wanted) = (&self.text, &self.text[range]);
        let clashes = |other: Kind| other == Kind::Type || (other == Kind::Member) == (kind == Kind::Member);
        self.taken.find_mut(hash(wanted), |entry| clashes(entry.kind) && &all[entry.id.0.range()] == wanted)
    }

    fn claim_tail(&mut self, start: usize, kind: Kind) -> Id {
        let (end, mut tries) = (self.text.len(), 0);
        while self.obstacle(start..self.text.len(), kind).is_some() {
            tries += 1;
            let last = match self.obstacle(start..end, kind) {
                Some(entry) if tries <= MAX_TRIES => &mut entry.suffix,
                _ => &mut self.far_suffix,
            };
            *last += 1;
            let suffix = *last;
            self.text.truncate(end);
            _ = write!(self.text, "_{suffix}");
        }
        let (text, id) = (&self.text, Id(List::since(start, self.text.as_bytes())));
        let entry = Entry { id, kind, suffix: 0 };
        self.taken.insert_unique(hash(&text[start..]), entry, |entry| hash(&text[entry.id.0.range()]));
        if matches!(kind, Kind::Local | Kind::Member) {
            self.scoped.push(id);
        }
        id
    }

    /// Opens a scope for locals or members.
    pub fn mark(&self) -> usize {
        self.scoped.len()
    }

    pub fn release(&mut self, mark: usize) {
        for id in self.scoped.drain(mark..) {
            if let Ok(entry) = self.taken.find_entry(hash(&self.text[id.0.range()]), |entry| entry.id == id) {
                entry.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(names: &mut Names, wanted: &str, kind: Kind) -> String {
        let id = names.claim(&[wanted], kind);
        names.text(id).into()
    }

    #[test]
    fn names_become_legal() {
        let names = &mut Names::default();
        let wanted = ["float3x4", "line", "lerp", "_12", "__spirv__", "größe", "Texture2DMS", "a*/b", "float5"];
        let legal = [
            "float3x4_",
            "line_",
            "lerp_",
            "_12_",
            "x__spirv__",
            "gru00f6u00dfe",
            "xTexture2DMS",
            "au002au002fb",
            "float5",
        ];
        assert_eq!(wanted.map(|name| claim(names, name, Kind::Global)), legal);
    }

    #[test]
    fn a_long_run_of_taken_suffixes_is_passed_once() {
        let names = &mut Names::default();
        (1..100).for_each(|number| _ = claim(names, &format!("x_{number}"), Kind::Global));
        for second in ["x_100", "x_101"] {
            let mark = names.mark();
            assert_eq!(["x", "x"].map(|name| claim(names, name, Kind::Local)), ["x", second]);
            names.release(mark);
        }
    }

    #[test]
    fn names_hide_nothing_and_return_with_their_scope() {
        let names = &mut Names::default();
        claim(names, "i_1", Kind::Global);
        claim(names, "Light", Kind::Type);
        let mark = names.mark();
        assert_eq!(["i", "i", "i"].map(|name| claim(names, name, Kind::Local)), ["i", "i_2", "i_3"]);
        assert_eq!(["i", "i", "Light"].map(|name| claim(names, name, Kind::Member)), ["i", "i_1", "Light_1"]);
        names.release(mark);
        assert_eq!(claim(names, "i", Kind::Local), "i");
    }
}
