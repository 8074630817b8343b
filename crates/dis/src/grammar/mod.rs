//! The syntax of every instruction and enumerant in Khronos's grammars. The tables hold no pointers, so they cost
//! nothing until they are read.

use Category::*;
use Count::*;

/// How an operand is read. The names are the grammar's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Category {
    /// The core instructions, or an extended set.
    Instructions,
    BitEnum,
    ValueEnum,
    IdResultType,
    IdResult,
    IdRef,
    IdScope,
    IdMemorySemantics,
    LiteralInteger,
    LiteralFloat,
    LiteralString,
    LiteralContextDependentNumber,
    LiteralExtInstInteger,
    LiteralSpecConstantOpInteger,
    PairLiteralIntegerIdRef,
    PairIdRefLiteralInteger,
    PairIdRefIdRef,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    Any,
}

/// A run of entries in one of the tables.
#[derive(Clone, Copy)]
struct Run(u16, u16);

impl Run {
    fn range(self) -> std::ops::Range<usize> {
        usize::from(self.0)..usize::from(self.0) + usize::from(self.1)
    }
}

/// A kind of operand, or a set of instructions.
pub struct Kind {
    pub category: Category,
    name: Run,
    items: Run,
}

/// An instruction, an enumerant or a bit of a mask.
pub struct Item {
    pub value: u32,
    name: Run,
    operands: Run,
}

const fn kind(category: Category, name: u16, length: u16, items: u16, count: u16) -> Kind {
    Kind { category, name: Run(name, length), items: Run(items, count) }
}

const fn item(value: u32, name: u16, length: u16, operands: u16, count: u16) -> Item {
    Item { value, name: Run(name, length), operands: Run(operands, count) }
}

include!("generated.rs");

pub fn instruction(opcode: u32) -> Option<&'static Item> {
    KINDS[0].find(opcode)
}

/// The instructions that an `OpExtInstImport` names. Some names end in a version.
pub fn extended_set(import: &str) -> Option<&'static Kind> {
    KINDS[1..].iter().find(|kind| kind.category == Instructions && import.starts_with(kind.name()))
}

impl Kind {
    pub fn name(&self) -> &'static str {
        &NAMES[self.name.range()]
    }

    pub fn find(&self, value: u32) -> Option<&'static Item> {
        let items = &ITEMS[self.items.range()];
        items.binary_search_by_key(&value, |item| item.value).ok().map(|index| &items[index])
    }

    /// The named bits that a mask has, lowest first.
    pub fn bits(&self, mask: u32) -> impl Iterator<Item = &'static Item> + use<> {
        ITEMS[self.items.range()].iter().filter(move |item| item.value.is_power_of_two() && mask & item.value != 0)
    }
}

impl Item {
    pub fn name(&self) -> &'static str {
        &NAMES[self.name.range()]
    }

    pub fn operands(&self) -> impl Iterator<Item = (&'static Kind, Count)> + use<> {
        OPERANDS[self.operands.range()].iter().map(|&(kind, count)| (&KINDS[usize::from(kind)], count))
    }
}
