//! The kinds of rows that describe the language, and the index that finds a row by its name. The rows themselves are
//! in [`crate::language`].

pub mod function;
pub mod gate;
pub mod keyword;
pub mod layout;
pub mod type_name;
pub mod variable;

use crate::language::FAMILIES;

/// What one part of the language or one extension adds.
pub struct Table {
    pub keywords: &'static [keyword::KeywordRow],
    pub layouts: &'static [layout::LayoutRow],
    pub variables: &'static [variable::VariableRow],
    pub functions: &'static [function::FunctionRow],
}

impl Table {
    pub const EMPTY: Table = Table { keywords: &[], layouts: &[], variables: &[], functions: &[] };

    const fn len(&self) -> usize {
        self.keywords.len() + self.layouts.len() + self.variables.len() + self.functions.len()
    }

    const fn row(&self, index: usize) -> Row {
        let layouts = self.keywords.len();
        let variables = layouts + self.layouts.len();
        let functions = variables + self.variables.len();
        if index < layouts {
            Row::Keyword(&self.keywords[index])
        } else if index < variables {
            Row::Layout(&self.layouts[index - layouts])
        } else if index < functions {
            Row::Variable(&self.variables[index - variables])
        } else {
            Row::Function(&self.functions[index - functions])
        }
    }
}

#[derive(Clone, Copy)]
pub enum Row {
    Keyword(&'static keyword::KeywordRow),
    Layout(&'static layout::LayoutRow),
    Variable(&'static variable::VariableRow),
    Function(&'static function::FunctionRow),
}

impl Row {
    const fn name(self) -> &'static str {
        match self {
            Row::Keyword(row) => row.name,
            Row::Layout(row) => row.name,
            Row::Variable(row) => row.name,
            Row::Function(row) => row.name,
        }
    }
}

/// Table `index`, counting through all families.
const fn table(mut index: usize) -> Option<&'static Table> {
    let mut families = FAMILIES;
    while let [family, rest @ ..] = families {
        if index < family.len() {
            return Some(family[index]);
        }
        (index, families) = (index - family.len(), rest);
    }
    None
}

const SLOTS: usize = 4096;
const VACANT: u8 = u8::MAX;

#[derive(Clone, Copy)]
struct Slot {
    /// More bits of the hash, so that a miss seldom touches a row.
    tag: u8,
    table: u8,
    row: u16,
}

/// FNV-1a, which the compiler can run at build time.
const fn hash(name: &str) -> (usize, u8) {
    let (mut hash, mut rest) = (0x811c_9dc5_u32, name.as_bytes());
    while let [byte, tail @ ..] = rest {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        rest = tail;
    }
    ((hash ^ hash >> 13) as usize % SLOTS, (hash >> 24) as u8)
}

/// An open-addressed table, filled at build time. The rows of one name lie along its probe sequence, in order.
static INDEX: [Slot; SLOTS] = {
    let mut slots = [Slot { tag: 0, table: VACANT, row: 0 }; SLOTS];
    let (mut index, mut used) = (0, 0);
    while let Some(table) = table(index) {
        let mut row = 0;
        while row < table.len() {
            let (mut at, tag) = hash(table.row(row).name());
            while slots[at].table != VACANT {
                at = (at + 1) % SLOTS;
            }
            slots[at] = Slot { tag, table: index as u8, row: row as u16 };
            row += 1;
            used += 1;
            assert!(used < SLOTS * 2 / 3 && index < VACANT as usize, "the index needs more slots");
        }
        index += 1;
    }
    slots
};

/// Every row with this name.
pub fn rows(name: &str) -> impl Iterator<Item = Row> {
    let (start, tag) = hash(name);
    (start..)
        .map(|at| INDEX[at % SLOTS])
        .take_while(|slot| slot.table != VACANT)
        .filter(move |slot| slot.tag == tag)
        .filter_map(|slot| Some(table(slot.table.into())?.row(slot.row.into())))
        .filter(move |row| row.name() == name)
}
